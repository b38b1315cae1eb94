/* The built-in diagnostics. A new one is a function and a row in diagnostics.c. */
#ifndef CU_DIAGNOSTICS_H
#define CU_DIAGNOSTICS_H

#include "base/arena.h"

#include <cu/scenario.h>

/* Appends those that apply. They never change the status. The confidence is set already. */
void cu_add_diagnostics(CuArena *arena, CuScenario *scenario);

#endif
