/* `cu-ci trend`: each scenario of a history file over time. */
#ifndef CU_TREND_H
#define CU_TREND_H

#include "cli/options.h"

extern const CuCommand cu_trend_command;

#endif
