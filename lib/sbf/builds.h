/* Programs read from files, each with the unstripped build that names its functions. */
#ifndef CU_BUILDS_H
#define CU_BUILDS_H

#include "base/sha256.h"
#include "routines.h"

typedef struct CuBuild {
    CuImage image;
    char *bytes;
    CuText name; /* the file's stem */
    CuSha256 sha256;
} CuBuild;

typedef CU_LIST(CuBuild *) CuBuildList;

typedef struct CuBuilds {
    CuBuildList programs; /* in the order of their paths */
    CuBuildList others;
} CuBuilds;

/*
 * Each of `symbols` must be a build of one of `programs`. For a stripped program without one, it
 * looks where `cargo build-sbf` leaves it. cu_close_builds must follow, whatever this returns.
 */
bool cu_open_builds(CuContext *context, CuArena *arena, const CuTexts *programs,
                    const CuTexts *symbols, CuBuilds *builds);
void cu_close_builds(CuBuilds *builds);

/*
 * Adds a file to zeroed or opened `builds`, if it is a program that can be read; else NULL. Of
 * `symbols`, any that is a build of it is used, and the others are passed over.
 */
CuBuild *cu_add_found_build(CuContext *context, CuArena *arena, CuText path, const CuTexts *symbols,
                            CuBuilds *builds);

/* The image that has its symbols and debug information, if any has. */
static inline const CuImage *cu_named_image(const CuImage *image) {
    return image->unstripped ? image->unstripped : image;
}

#endif
