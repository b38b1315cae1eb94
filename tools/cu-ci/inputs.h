/* Which files a run reads. */
#ifndef CU_INPUTS_H
#define CU_INPUTS_H

#include "capture/outline.h"
#include "cli/program.h"
#include "record/config.h"

/*
 * Pushes the programs and their traces, and then the captures. Those are the operands; without any,
 * the config's `inputs` and each scenario's file in the logs folder, or else the kept recording.
 */
bool cu_feed_captures(CuInvocation *invocation, CuStage *head);

/* The paths that it would read. Empty when it would fail to find them. */
CuTexts cu_list_inputs(CuInvocation *invocation);

/* Whether the kept recording is among them, though no operand names it. */
bool cu_reads_last_recording(CuInvocation *invocation);

/* Their made-up logs would otherwise be read in place of the kept recording. */
CuConfig cu_without_demo_scenarios(CuArena *arena, const CuConfig *config);

#endif
