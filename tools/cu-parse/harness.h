/* The lines by which libtest, nextest and `CU_SCENARIO NAME` say what is running. */
#ifndef CU_HARNESS_H
#define CU_HARNESS_H

#include "events.h"

/* Takes a whole line, or the text in front of a runtime line. True when it was such a line. */
bool cu_read_harness_line(CuEvents *events, CuText text, bool *named_by_nextest);

#endif
