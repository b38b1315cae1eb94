/* The files of the user's project: its built programs, and its own source. */
#ifndef CU_TRACE_PROJECT_H
#define CU_TRACE_PROJECT_H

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

/* Set `folder`, and leave the rest zero. The folder is searched when that is first needed. */
typedef struct CuProject {
    CuText folder;
    CuArena arena;
    CuText root;      /* the folder's real path */
    CuText workspace; /* the repository or Cargo workspace around it, or else the root */
    CuTexts builds;   /* the paths of .so and .debug files */
    CuTexts sources;
    CuMap files;   /* each CuSourceFile that was read, by its path */
    CuMap matches; /* the files that a name in the debug information may mean */
} CuProject;

/* Searches again, since a test command may build the programs. The likeliest come first. */
CuTexts cu_find_builds(CuProject *project);

/* The file that `frame` names as `file`. NULL for a library's, and when it cannot be found. */
const CuSourceFile *cu_find_own_source(CuProject *project, const CuSourceFrame *frame, CuText file);

void cu_close_project(CuProject *project);

#endif
