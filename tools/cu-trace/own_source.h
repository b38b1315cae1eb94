/* From a file's name in the debug information to that file in the project. */
#ifndef CU_OWN_SOURCE_H
#define CU_OWN_SOURCE_H

#include "base/map.h"
#include "io/project.h"
#include "sbf/debug_info.h"

#include <time.h>

/* A file of the project's own source. */
typedef struct CuSourceFile {
    CuText path;  /* absolute */
    CuText shown; /* relative to the project */
    CuText crate; /* of the nearest Cargo.toml; absent when there is none */
    time_t changed;
    CuTexts lines; /* each without its indent */
} CuSourceFile;

/* Set the project's `folder`, and leave the rest zero. */
typedef struct CuOwnSource {
    CuProject project;
    CuMap files;   /* each CuSourceFile that was read, by its path */
    CuMap matches; /* the files that a name in the debug information may mean */
} CuOwnSource;

void cu_close_own_source(CuOwnSource *own);

/* The file that `source` names as `file`. NULL for a library's, and when it cannot be found. */
const CuSourceFile *cu_find_own_source(CuOwnSource *own, const CuSourcePlace *source, CuText file);

#endif
