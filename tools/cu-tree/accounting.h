/* What a transaction cost, and where one ends when nothing says so. */
#ifndef CU_ACCOUNTING_H
#define CU_ACCOUNTING_H

#include "frames.h"

/*
 * The last instruction has just logged `X of Y`. Returns how many before it belong to an earlier
 * transaction: 0 unless Y breaks the chain of what was left.
 */
size_t cu_find_boundary(const CuFrames *instructions);

/* Fills in every figure, the status and the warnings from the frames and the envelope's facts.
 * `mixed` says that parallel tests hide where the transaction begins and ends. */
void cu_account(CuArena *arena, CuTransaction *transaction, const CuCloseEvent *facts, bool mixed);

#endif
