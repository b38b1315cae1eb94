/* How much stack a function uses, from the offsets that its code adds to r10. */
#ifndef CU_STACK_FRAMES_H
#define CU_STACK_FRAMES_H

#include "sbf/routines.h"

/*
 * Solana's compiler fills a v3 frame from r10 - 4096 upward, and any other from r10 downward. Stock
 * LLVM goes downward always, and the file does not say which built it.
 */
bool cu_frames_grow_upward(const CuImage *image);

typedef struct CuFrameSize {
    uint64_t bytes;
    bool is_lower_bound; /* it grows upward, and the size of its last object is not in the code */
} CuFrameSize;

CuFrameSize cu_measure_frame(const CuImage *image, const CuRoutine *routine, bool upward);

#endif
