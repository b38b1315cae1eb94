/* One transaction's line of a capture. */
#ifndef CU_REPLAY_TRANSACTION_H
#define CU_REPLAY_TRANSACTION_H

#include "capture/state.h"
#include "model/wire.h"

typedef struct CuRecordedTransaction {
    CuText line;
    uint64_t kept_number; /* that line's, where what is made from the capture must keep it; or 0 */
    CuText test;
    CuText base64;  /* of its bytes */
    CuText meta;    /* in JSON; absent when it was lost */
    CuText calls;   /* its `cuCalls`, in JSON */
    CuText path;    /* its `cuPath`, on its way through cu-trace */
    bool has_state; /* and so all that follows */
    CuTransactionState state;
    CuAccounts before;
    CuAccounts after; /* those that it changed */
    CuText bytes;
    CuWire wire;
} CuRecordedTransaction;

/* Reads the reader's line, which it then points into. One that was edited is exit 5. */
bool cu_read_transaction(CuCaptureReader *reader, CuArena *arena, CuStore *store,
                         CuRecordedTransaction *transaction);

#endif
