/* One scenario in the baseline and in the run. */
#ifndef CU_SIDES_H
#define CU_SIDES_H

#include "partners.h"

typedef struct CuSides {
    const CuBaseline *baseline; /* with its tests under the run's names */
    const CuBaselineEntry *old;
    const CuBaselineEntry *new;
    const CuProfiles *new_profiles;
    const CuPartners *partners;
    bool allow_missing;
    bool is_saved; /* the baseline is a file, so a replay cannot add to it */
} CuSides;

/* Whether --allow-missing covers this test of the baseline. */
static inline bool cu_is_excused(const CuSides *sides, CuText test) {
    return sides->allow_missing && !cu_run_has_test(sides->partners, test);
}

#endif
