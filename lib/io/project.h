/* The files of the user's project: its built programs, and its own source. */
#ifndef CU_PROJECT_H
#define CU_PROJECT_H

#include "base/arena.h"

/* A file of this name marks a copy of a project, whose builds name the original's files. */
#define CU_PROJECT_COPY_MARK ".cu-copy"

/* Set `folder`, and leave the rest zero. */
typedef struct CuProject {
    CuText folder;
    CuArena arena;
    CuText root;      /* the folder's real path */
    CuText workspace; /* the repository or Cargo workspace around it, or else the root */
    bool is_copy;
    CuTexts builds;      /* the paths of .so and .debug files */
    size_t output_count; /* the first so many of them are in a build's output folder */
    CuTexts sources;     /* the paths of its source files */
} CuProject;

/*
 * Fills in `builds`, the likeliest first, and `sources`. It may be called again, since a test
 * command may build the programs.
 */
void cu_search_project(CuProject *project);

/* Where toolchains and package managers keep other people's code, and builds their own output. */
bool cu_is_library_path(CuText path);

void cu_close_project(CuProject *project);

/* A real path as seen from the project's root. One outside its workspace stays as it is. */
CuText cu_path_in_project(CuArena *arena, const CuProject *project, CuText path);

#endif
