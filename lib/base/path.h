/* The parts of a path, as text. None of these looks at the file system. */
#ifndef CU_PATH_H
#define CU_PATH_H

#include "text.h"

/* All before the last `/`. Empty when there is none, and for a path in the root. */
CuText cu_parent_path(CuText path);

/* All after the last `/`, or the whole path when there is none. */
CuText cu_last_part(CuText path);

/* Whether `path` is beneath `folder`, which does not end in `/`. */
bool cu_is_inside(CuText path, CuText folder);

#endif
