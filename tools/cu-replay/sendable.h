/*
 * Makes a recorded transaction one that the executor takes. Rust tests leave out signatures, and
 * Mollusk also runs calls that have no payer, on accounts that have no lamports.
 */
#ifndef CU_REPLAY_SENDABLE_H
#define CU_REPLAY_SENDABLE_H

#include "result.h"
#include "transaction.h"

typedef struct CuSendable {
    CuText bytes;
    CuAccounts accounts;
} CuSendable;

CuSendable cu_make_sendable(CuArena *arena, const CuRecordedTransaction *transaction,
                            const CuAccounts *accounts);

/* For a transaction with no fee: takes what cu_make_sendable added out of its result. */
void cu_undo_fee_payer(CuArena *arena, const CuAccounts *accounts, CuResult *result);

#endif
