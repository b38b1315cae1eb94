/* From the paths and patterns that a user gives to the files that they stand for. */
#ifndef CU_FOLDER_H
#define CU_FOLDER_H

#include "base/arena.h"
#include "base/context.h"

typedef struct CuListedFile {
    CuText path;
    bool named; /* it was given itself, and not only found in a folder */
} CuListedFile;

typedef CU_LIST(CuListedFile) CuListedFiles;

/*
 * Lists each path in turn: a file, `-`, or a folder with all that is in it, sorted. A file that is
 * reached twice is listed once, and a note names whatever is left out. A missing path is exit 2.
 */
bool cu_list_files(CuContext *context, CuArena *arena, const CuTexts *paths, CuListedFiles *files);

/*
 * The paths that match a shell pattern, in which `**` is any number of folders, sorted. A path that
 * exists stands for itself, whatever its characters. `pattern` ends in NUL.
 */
CuTexts cu_expand_pattern(CuArena *arena, CuText pattern);

#endif
