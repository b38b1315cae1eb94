/* The capture that `cu-ci test` kept, when a command reads it without being told to. */
#ifndef CU_LAST_RECORDING_H
#define CU_LAST_RECORDING_H

#include "cli/options.h"

/*
 * If the run reads it, says so. Gives a sentence that names the programs which were rebuilt since,
 * or an absent text when there are none.
 */
CuText cu_announce_last_recording(CuInvocation *invocation);

/* The same, but a rebuilt program is exit 3: the figures would be those of the build before. */
bool cu_check_last_recording(CuInvocation *invocation);

#endif
