/* What every text format says about a whole run. */
#ifndef CU_SUMMARY_H
#define CU_SUMMARY_H

#include "report/page.h"

/* Whether any limit or baseline could have failed the run. */
bool cu_is_gated(const CuReport *report);

/* The run's status, but UNKNOWN whenever its exit code says that something was not measured. */
CuStatus cu_verdict_status(const CuReport *report);

/* `PASS`, or `FAIL (exit 1)`. */
CuText cu_name_verdict(CuArena *arena, const CuReport *report);

/* The line that a report opens with: the verdict, and how many scenarios are behind it. */
CuText cu_describe_verdict(CuArena *arena, const CuReport *report);

/* For a failed run whose report went elsewhere: the verdict, and the first reason for it. */
CuText cu_describe_failure(CuArena *arena, const CuReport *report);

/* Adds a sentence for what did not run, and one for what does not count. */
void cu_list_omissions(CuArena *arena, const CuReport *report, CuTexts *lines);

/* What the reader must know beside the verdict, such as what is not gated. A sentence each. */
CuTexts cu_list_warnings(CuArena *arena, const CuReport *report);

/* What was read, how it was compared, and which instructions no test ran. A sentence each. */
CuTexts cu_list_background(CuArena *arena, const CuReport *report);

#endif
