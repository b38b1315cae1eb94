/*
 * Tracing is slow, so only one transaction of each code path is traced. A second run, in which a
 * try of a search is free, tells the paths apart, and tells how many tries each call made.
 */
#ifndef CU_REPLAY_CODE_PATH_H
#define CU_REPLAY_CODE_PATH_H

#include "machine.h"

typedef struct CuCodePath {
    uint64_t key;       /* equal for transactions that differ only in their tries; never 0 */
    CuCounts try_costs; /* for each `invoke` line, what its own tries of the syscalls cost */
    bool may_search;    /* some call tries an address, or checks a point on the curve */
} CuCodePath;

/* `result` is the transaction's on the recorded programs. False only when the executor fails. */
bool cu_find_code_path(CuMachine *machine, CuArena *arena, const CuRecordedTransaction *transaction,
                       const CuResult *result, CuCodePath *path);

/* A key that only transactions with the same bytes and state share. */
uint64_t cu_own_path_key(const CuRecordedTransaction *transaction);

#endif
