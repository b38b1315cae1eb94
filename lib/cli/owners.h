/* Which filter each flag of the pipeline belongs to. */
#ifndef CU_OWNERS_H
#define CU_OWNERS_H

#include <cu/base.h>

/* NULL when it is no filter's. */
const char *cu_owner_of_flag(CuText flag);

#endif
