/* Reading an IDL file of any kind. */
#ifndef CU_TREE_IDL_READ_H
#define CU_TREE_IDL_READ_H

#include "base/context.h"
#include "idl.h"

/* Both add each program of the file, and fail with exit 2. They point into `arena` and `json`. */
bool cu_load_idls(CuContext *context, CuArena *arena, const char *path, CuIdls *idls);
bool cu_parse_idls(CuContext *context, CuArena *arena, CuText json, const char *file, CuIdls *idls);

#endif
