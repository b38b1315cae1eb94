/* Keeps a config's scenarios in force when a label or an IDL renames their rows. */
#ifndef CU_ALIASES_H
#define CU_ALIASES_H

#include "sampler.h"

/* Gives each declared scenario that has no sample to the rows that now stand for it, if any do. */
void cu_adopt_renamed(CuSampler *sampler);

#endif
