#ifndef CU_REPLAY_COMMAND_H
#define CU_REPLAY_COMMAND_H

#include "cli/options.h"

extern const CuCommand cu_replay_program;

#endif
