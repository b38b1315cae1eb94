/* Where the difference between two samples lies. */
#ifndef CU_BLAME_H
#define CU_BLAME_H

#include "sides.h"

/* The row for the part of a change of paths that bump searches explain. */
#define CU_NOISE_ROW "(PDA noise)"

/* A sample of each side, by its total. The sets are NULL when only a histogram had it. */
typedef struct CuSamplePair {
    uint64_t before;
    uint64_t after;
    const CuSampleSet *old_set;
    const CuSampleSet *new_set;
    int64_t noise; /* the part of the difference that is put down to the keys */
} CuSamplePair;

/* Sets the figures of the change, its blame, stretches, functions and code, and any notes. */
void cu_blame(CuArena *arena, const CuSides *sides, const CuSamplePair *pair,
              CuComparison *comparison);

#endif
