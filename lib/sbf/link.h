/* Symbols and relocations. After them, every version's code reads as v3's does. */
#ifndef CU_SBF_LINK_H
#define CU_SBF_LINK_H

#include "image.h"

/*
 * Checks and relocates a file's bytes, which are aligned and outlive the image. A fault is exit 5.
 * cu_close_image must follow, whatever this returns.
 */
bool cu_open_image(CuContext *context, CuImage *image, const char *path, char *bytes, size_t size);

/* Where a call with an immediate goes. */
typedef struct CuCallee {
    const CuSyscall *syscall;
    CuCount slot; /* of a function. With neither, it is a syscall that we know only by its hash */
} CuCallee;

CuCallee cu_callee_of(const CuImage *image, size_t slot);
/* The name of a callee that is no function. */
CuText cu_syscall_name(CuArena *arena, const CuImage *image, size_t slot);

#endif
