/* From an image to its `program` record, which points into the image and the arena. */
#ifndef CU_MEASURE_H
#define CU_MEASURE_H

#include "sbf/routines.h"

#include <cu/binary.h>

/* Fills all but the name, the file, the hash and the diagnostics. */
CuProgram cu_measure_program(CuArena *arena, const CuImage *image, uint64_t lamports_per_byte);

/* Adds the diagnostics that the file itself gives grounds for. */
void cu_advise_on_program(CuArena *arena, const CuImage *image, CuProgram *program);

/* Adds those of a Cargo.toml and its workspace. An unreadable or malformed one is exit 2. */
bool cu_advise_on_manifest(CuContext *context, CuArena *arena, const char *path,
                           CuDiagnostics *diagnostics);

#endif
