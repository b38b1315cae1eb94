/* The profiles that a baseline keeps, and what changed between those of two samples. */
#ifndef CU_FUNCTION_COSTS_H
#define CU_FUNCTION_COSTS_H

#include "base/arena.h"

#include <cu/binary.h>
#include <cu/scenario.h>

/*
 * Adds to a baseline's `table` the profiles with these ids, from the run or else from the `old`
 * table, which may be NULL. The table stays sorted, and has no id twice.
 */
void cu_keep_profiles(CuArena *arena, CuKeptProfiles *table, const CuTexts *ids,
                      const CuProfiles *run, const CuKeptProfiles *old);

/* Two samples that were paired, each as the ids of its profiles and the place to look them up. */
typedef struct CuCodePair {
    const CuKeptProfiles *kept;
    const CuTexts *before;
    const CuProfiles *profiles;
    const CuTexts *after;
    const CuCosts *old_functions; /* what a baseline of version 2 has in place of `before` */
} CuCodePair;

/*
 * Sets `functions` and `code` when both samples were traced, and adds a note when only one was.
 * The results point into the pair's profiles.
 */
void cu_blame_code(CuArena *arena, const CuCodePair *pair, CuBlames *functions, CuCodeChange **code,
                   CuTexts *notes);

#endif
