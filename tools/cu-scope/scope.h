/* cu-scope: transactions in, the same with their scopes out. Memory is bounded by one of them. */
#ifndef CU_SCOPE_H
#define CU_SCOPE_H

#include "program.h"

CuStageMaker cu_scope_create;

#endif
