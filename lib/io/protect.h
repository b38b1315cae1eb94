/* The files that a run needs, and that its output must therefore not replace. */
#ifndef CU_PROTECT_H
#define CU_PROTECT_H

#include "base/context.h"

/* Each does nothing for what is no regular file. `path` may be NULL. */
void cu_protect_descriptor(CuContext *context, int descriptor);
void cu_protect_path(CuContext *context, const char *path);

/* Exit 2 when `path` is such a file, by any name. NULL and "-" are none. */
bool cu_check_not_an_input(CuContext *context, const char *path);

#endif
