/* What every program runs in: the only code that prints notes and errors, and picks the exit. */
#ifndef CU_PROGRAM_H
#define CU_PROGRAM_H

#include "options.h"

/* Returns the exit code. */
int cu_main(const CuCommand *program, int argc, char **argv);

/* Makes a stage from the invocation's settings. NULL after an error. */
typedef CuStage *CuStageMaker(CuInvocation *invocation, CuStage *sink);

/* Runs one stage from the operands' records to standard output. */
bool cu_run_filter(CuInvocation *invocation, CuStageMaker *make);

/* Rewrites one status line on stderr, if that is a terminal. NULL clears it. */
void cu_show_progress(const CuContext *context, const char *status);

#endif
