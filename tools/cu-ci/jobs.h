/*
 * --jobs: each thread measures a share of the input, and the run merges their scenarios. Threads
 * that share a file read some lines on both sides of their edge, and must find the same
 * transactions there. Whenever the result might differ from that of one job, it is dropped.
 */
#ifndef CU_JOBS_H
#define CU_JOBS_H

#include "cli/program.h"

/* Sets `done` when it has pushed the whole input to `head`. Otherwise it has pushed nothing. */
bool cu_feed_by_jobs(CuInvocation *invocation, const CuTexts *paths, CuStage *head, bool *done);

#endif
