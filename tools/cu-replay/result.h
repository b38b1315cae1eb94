/* What a transaction did on the executor. */
#ifndef CU_REPLAY_RESULT_H
#define CU_REPLAY_RESULT_H

#include "capture/state.h"
#include "model/wire.h"

typedef struct CuInnerCall {
    uint64_t parent; /* the index of its top-level instruction */
    uint64_t depth;
    CuWireCall call;
} CuInnerCall;

typedef struct CuResult {
    CuText error; /* in JSON-RPC's form; absent for a success */
    CuTexts logs;
    uint64_t units;
    CU_LIST(CuInnerCall) calls;
    CuText return_data;
    CuAccounts after;         /* its writable accounts, after a success */
    const CuAccount *refused; /* a program that the executor could not load */
} CuResult;

/* A transaction on one set of programs. */
typedef struct CuSide {
    CuAccounts before;
    CuResult result;
} CuSide;

#endif
