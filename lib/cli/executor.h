/* The Node program that runs transactions for cu-bench and cu-replay. main.js has the protocol. */
#ifndef CU_EXECUTOR_H
#define CU_EXECUTOR_H

#include "data/value.h"
#include "io/child.h"
#include "options.h"

typedef struct CuExecutor {
    CuContext *context;
    CuChild child;
    bool is_running;
    CuBuffer request; /* a JSON object without its closing brace */
} CuExecutor;

/* Every failure of the executor is exit 3. cu_stop_executor must follow, whatever this returns. */
bool cu_start_executor(const CuInvocation *invocation, CuExecutor *executor);
void cu_stop_executor(CuExecutor *executor);

/* Adds `before` and then the bytes, as a JSON string, to the request. */
void cu_request_bytes(CuExecutor *executor, const char *before, CuText bytes);

/* Ends the request, sends it, and waits for the reply, which is kept in `arena`. */
bool cu_ask_executor(CuExecutor *executor, CuArena *arena, const CuValue **reply);

/* Installs the executor's npm packages in the user's cache. */
bool cu_set_up_executor(CuInvocation *invocation);

#endif
