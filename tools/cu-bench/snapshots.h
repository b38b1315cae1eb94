/* Accounts saved by `cu-fetch --accounts` or `solana account --output json`. */
#ifndef CU_BENCH_SNAPSHOTS_H
#define CU_BENCH_SNAPSHOTS_H

#include "world.h"

/* Of the text of all the files of one plan. */
enum { CU_MAX_SNAPSHOT_BYTES = 256 << 20 };

/* Appends the accounts of a text that holds one snapshot, several in a row, or lists of them. */
bool cu_parse_snapshots(CuContext *context, CuArena *arena, CuText text, const char *file,
                        CuBenchAccounts *accounts);

bool cu_load_snapshots(CuContext *context, CuArena *arena, const CuPlan *plan,
                       CuBenchAccounts *accounts);

#endif
