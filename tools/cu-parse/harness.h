/* The lines by which libtest, nextest and `CU_SCENARIO NAME` say what is running. */
#ifndef CU_HARNESS_H
#define CU_HARNESS_H

#include "events.h"

/* nextest runs each test as a process, and may leave out the line that names it. */
typedef enum CuNextest { CU_NO_NEXTEST, CU_NEXTEST_NAMED, CU_NEXTEST_RUNNING } CuNextest;

bool cu_begins_test_process(CuText line);

/* Takes a whole line, or the text in front of a runtime line. True when it was such a line. */
bool cu_read_harness_line(CuEvents *events, CuText text, CuNextest *nextest);

#endif
