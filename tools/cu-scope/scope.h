/* cu-scope: transactions in, the same with their scopes out. Memory is bounded by one of them. */
#ifndef CU_SCOPE_H
#define CU_SCOPE_H

#include "cli/program.h"

CuStage *cu_scope_create(CuStage *sink);

/* cu-scope has no flags. */
CuStageMaker cu_scope_from_flags;

#endif
