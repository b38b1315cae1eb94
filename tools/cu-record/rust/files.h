/* Files as exact bytes, and a folder that stands in for another. Every path ends in NUL. */
#ifndef CU_RECORD_RUST_FILES_H
#define CU_RECORD_RUST_FILES_H

#include "base/arena.h"

/* These two give an absent text when they fail. */
CuText cu_read_to_end(CuArena *arena, int descriptor);
CuText cu_read_bytes(CuArena *arena, CuText path);

/* All before the last slash, with no NUL after it. Absent when there is no slash. */
CuText cu_folder_of(CuText path);

/* Replaces the file or link at `path`, and never what a link points to. */
bool cu_write_bytes(CuText path, CuText bytes);

/* A folder of links to the entries of `original`, in which single files can be replaced. */
typedef struct CuOverlay {
    CuText original;
    CuText folder;
} CuOverlay;

/* `path` is that of a file under the original. Returns its path in the overlay, or absent. */
CuText cu_overlay_write(CuArena *arena, const CuOverlay *overlay, CuText path, CuText bytes);

#endif
