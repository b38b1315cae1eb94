/* The lines by which cargo, libtest, nextest and `CU_SCENARIO NAME` say what is running. */
#ifndef CU_HARNESS_H
#define CU_HARNESS_H

#include "events.h"

/* nextest runs each test as a process, and may leave out the line that names it. */
typedef enum CuNextest { CU_NO_NEXTEST, CU_NEXTEST_NAMED, CU_NEXTEST_RUNNING } CuNextest;

/* Ready when zeroed. */
typedef struct CuHarness {
    CuNextest nextest;
    uint64_t test_count;    /* on libtest's `running N tests`, until its `test result:` */
    bool scenario_is_inner; /* a test printed the name */
    bool scenario_is_outer; /* it was printed before the run began, and lasts through all its tests
                             */
    CuTexts binaries;       /* the file names of those that cargo has run */
    CuArena arena;
} CuHarness;

void cu_harness_free(CuHarness *harness);

/* Takes a whole line, or the text in front of a runtime line. True when it was such a line. */
bool cu_read_harness_line(CuHarness *harness, CuEvents *events, CuText text);

#endif
