/* What a run says about its tests, by name. */
#ifndef CU_TEST_CHANGES_H
#define CU_TEST_CHANGES_H

#include "report/page.h"

/* The tests that only the run has, those that only the baseline has, and those in between. */
typedef struct CuTestChanges {
    CuTexts added;
    CuTexts removed;
    CuPairs renamed; /* the baseline's name and the run's, sorted */
} CuTestChanges;

CuTestChanges cu_find_test_changes(CuArena *arena, const CuReport *report);

/* A sentence for each list, naming at most `most` tests, and one for each file that was moved. */
CuTexts cu_describe_test_changes(CuArena *arena, const CuTestChanges *changes, size_t most);

/* The test of the pair that is shown, and the others that are over the limit. A sentence each. */
CuTexts cu_name_failing_tests(CuArena *arena, const CuScenario *scenario);

/* A row for each test of a scenario, with the largest change first. */
void cu_add_test_table(CuDocument *document, const CuScenario *scenario);

#endif
