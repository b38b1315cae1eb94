/*
 * Solana's JSON-RPC. Besides what http.h retries, this retries the errors that a node sends under
 * HTTP 200 while it catches up. Any other failure is exit 3. Link with -lcurl.
 */
#ifndef CU_RPC_H
#define CU_RPC_H

#include "cli/rpc_options.h"
#include "data/value.h"

enum {
    CU_RPC_MAX_HELD_BYTES = 256 << 20, /* of a reply to cu_rpc_call */
    CU_RPC_MAX_STREAMED_BYTES = 1 << 30,
};

typedef struct CuRpc CuRpc;

/* What is absent from `settings` takes its default. NULL after an error. */
CuRpc *cu_rpc_open(CuContext *context, const CuRpcSettings *settings);
/* Takes NULL. */
void cu_rpc_close(CuRpc *rpc);

/* The node's URL with no key in it, for messages and records. */
const char *cu_rpc_origin(const CuRpc *rpc);

/* The level that the user asked for, as a request spells it. */
const char *cu_rpc_commitment(const CuRpc *rpc);
CuContext *cu_rpc_context(const CuRpc *rpc);

/* `params` is a JSON list. The result lives in `arena`, and is NULL when the node gave null. */
bool cu_rpc_call(CuRpc *rpc, CuArena *arena, const char *method, CuText params,
                 const CuValue **result);

/* The result of a method that the node may lack. Any failure gives NULL, and is no error. */
const CuValue *cu_rpc_probe(CuRpc *rpc, CuArena *arena, const char *method, CuText params);

typedef struct CuRpcQuery {
    const char *method;
    CuText params;     /* a JSON list */
    CuText if_null;    /* when set, a null result is this fault, and is retried */
    CuText member;     /* `"key":value`, to write at the start of the reply; may be absent */
    bool at_most_once; /* only a rate limit is waited out */
} CuRpcQuery;

/* Where replies are written. */
typedef struct CuRpcOutput {
    int descriptor;
    const char *name;
} CuRpcOutput;

typedef enum CuRpcOutcome {
    CU_RPC_WRITTEN,
    CU_RPC_NULL,
    CU_RPC_SLOT_SKIPPED,
} CuRpcOutcome;

/*
 * Writes the whole reply as one line, if it has a result. A large one passes through a temporary
 * file, so that memory stays small and a reply that is cut short writes nothing.
 */
bool cu_rpc_stream(CuRpc *rpc, const CuRpcQuery *query, CuRpcOutput output, CuRpcOutcome *outcome);

#endif
