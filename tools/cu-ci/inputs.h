/* Which files a run reads. */
#ifndef CU_INPUTS_H
#define CU_INPUTS_H

#include "cli/program.h"

/* Where `cu-ci test` keeps its recording, which a command with no other input reads. */
#define CU_KEPT_CAPTURE ".cu/capture.ndjson"

/*
 * Pushes the programs and their traces, and then the captures. Those are the operands; without any,
 * the config's `inputs` and each scenario's file in the logs folder, or else the kept recording.
 */
bool cu_feed_captures(CuInvocation *invocation, CuStage *head);

#endif
