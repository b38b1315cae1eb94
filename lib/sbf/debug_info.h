/* The source line of each instruction, with the calls that were inlined there, from DWARF. */
#ifndef CU_DEBUG_INFO_H
#define CU_DEBUG_INFO_H

#include "image.h"

typedef struct CuDebugInfo CuDebugInfo;
typedef struct CuSourcePlace CuSourcePlace;

/* A place in one function. */
struct CuSourcePlace {
    CuText function;      /* demangled */
    CuText file;          /* as the debug information names it; may be absent */
    CuText build_folder;  /* what a relative `file` starts from; may be absent */
    uint64_t line;        /* 0 for an instruction that the compiler made out of several lines */
    CuText declared_file; /* where the function begins */
    uint64_t declared_line;
    const CuSourcePlace *caller; /* the place that it was inlined at; NULL if it was not inlined */
};

/* NULL when neither the image nor its unstripped build has debug information that can be read. */
CuDebugInfo *cu_open_debug_info(const CuImage *image, bool *is_corrupt);
/* Takes NULL. */
void cu_close_debug_info(CuDebugInfo *info);

/* The innermost place. It is all zero for code that no compilation unit describes. */
CuSourcePlace cu_source_at(CuDebugInfo *info, size_t slot);

#endif
