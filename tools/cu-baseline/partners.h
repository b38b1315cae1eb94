/* Decides which test of the baseline each test of the run is. docs/gate.md gives the rules. */
#ifndef CU_PARTNERS_H
#define CU_PARTNERS_H

#include "base/map.h"

#include <cu/report.h>

typedef struct CuWholeTest CuWholeTest;

/* What one side knows of a test, over all its scenarios. */
struct CuWholeTest {
    CuText name;
    CuWholeTest *partner; /* NULL when it is new or removed */
    CuWholeTest *owner;   /* the test that it is the set-up of, if any */
    bool has_namesakes;   /* on either side */
    uint64_t samples;
    uint64_t cu;
    uint64_t cu_without_luck;
    /* These three are sums of hashes, so that no order of scenarios or sends changes them. */
    uint64_t sends;
    uint64_t costs;
    uint64_t costs_without_luck;
};

typedef struct CuSuite {
    CuMap by_name;
    CU_LIST(CuWholeTest *) tests;
    bool has_sends;
    bool has_luck;
} CuSuite;

/* Ready for use when zeroed. Add the run's tests, and then pair them. */
typedef struct CuPartners {
    CuSuite before;
    CuSuite after;
    CuMap files;     /* of the run's tests */
    size_t expected; /* the baseline's tests that the run should have, without their set-up */
    size_t missing;  /* those of them that it lacks */
} CuPartners;

/* A test whose transactions were all blocked is in no scenario. */
void cu_add_run_tests(CuArena *arena, CuPartners *partners, const CuRoster *roster);
void cu_add_blocked_tests(CuArena *arena, CuPartners *partners, const CuTotals *totals);

/* Only the entries that `run` selects say what a test of the baseline sends. */
void cu_pair_tests(CuArena *arena, CuPartners *partners, const CuBaseline *baseline,
                   const CuRun *run);

static inline bool cu_run_has_test(const CuPartners *partners, CuText name) {
    return cu_map_get(&partners->after.by_name, name) != NULL;
}

/* Whether the run has a test of this name that is none of the baseline's. */
bool cu_is_new_test(const CuPartners *partners, CuText name);

bool cu_run_has_file_of(const CuPartners *partners, CuText test);

/* Whether it lacks so many tests that it was probably filtered, or is a shard. */
static inline bool cu_is_partial_run(const CuPartners *partners) {
    return 3 * partners->missing > partners->expected;
}

/* Parts the tests whose names differ in more than a namesake's number. */
void cu_forget_renames(CuArena *arena, CuPartners *partners);

void cu_free_partners(CuPartners *partners);

#endif
