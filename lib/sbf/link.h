/* Symbols and relocations. After them, every version's code reads as v3's does. */
#ifndef CU_SBF_LINK_H
#define CU_SBF_LINK_H

#include "image.h"

/*
 * Checks and relocates a file's bytes, which outlive the image. A fault is exit 5.
 * cu_close_image must follow, whatever this returns.
 */
bool cu_open_image(CuContext *context, CuImage *image, const char *path, const char *bytes,
                   size_t size);

/* Stands for a program whose file is not at hand: one function, with code of zeros to fill in. */
void cu_open_blank_image(CuImage *image);
void cu_close_blank_image(CuImage *image);
/* Takes an instruction as a trace has it. The target of a call to a function is not kept. */
void cu_fill_slot(const CuImage *blank, size_t slot, const char *instruction);

static inline bool cu_is_blank_image(const CuImage *image) {
    return !image->bytes.data;
}

/* Where a call with an immediate goes. */
typedef struct CuCallee {
    const CuSyscall *syscall;
    CuCount slot; /* of a function. With neither, it is a syscall that we know only by its hash */
} CuCallee;

CuCallee cu_callee_of(const CuImage *image, size_t slot);
/* The name of a callee that is no function. */
CuText cu_syscall_name(CuArena *arena, const CuImage *image, size_t slot);

#endif
