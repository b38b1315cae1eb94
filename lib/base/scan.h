/*
 * The byte searches that most of the time goes to, with SSE2, AVX2 or NEON where there is one.
 * Each scan returns the first match in [at, end), else `end`, and reads nothing outside that range.
 */
#ifndef CU_SCAN_H
#define CU_SCAN_H

#include <cu/base.h>

/* `quote`, a backslash or a control byte: what ends the plain part of a string. */
const char *cu_scan_string(const char *at, const char *end, char quote);

/* A byte that is not printable ASCII. */
const char *cu_scan_unprintable(const char *at, const char *end);

/* A byte that is neither an ASCII letter nor a digit. */
const char *cu_scan_word(const char *at, const char *end);

enum { CU_PAIR_GROUPS = 8 };

/* One of the bytes `first`, then one of `second`; NULL for `second` means any byte or none. */
typedef struct CuPairGroup {
    const char *first;
    const char *second;
} CuPairGroup;

/*
 * For each half of each of two bytes, a bit for every group that allows it. A group so matches all
 * bytes that mix the halves of its own, which makes this a filter: it misses nothing.
 */
typedef struct CuPairFilter {
    uint8_t low[2][16];
    uint8_t high[2][16];
    bool wide; /* the processor has the vector instructions */
} CuPairFilter;

CuPairFilter cu_pair_filter(const CuPairGroup groups[CU_PAIR_GROUPS]);
const char *cu_scan_pairs(const CuPairFilter *filter, const char *at, const char *end);

enum { CU_STENCIL_BYTES = 192 };

/* A text in which any digit stands for any other, as in a timestamp. */
typedef struct CuStencil {
    /* A byte fits when it is no more than `range` above `lowest`. */
    _Alignas(32) uint8_t lowest[CU_STENCIL_BYTES];
    uint8_t range[CU_STENCIL_BYTES];
    size_t length;
    bool wide;
} CuStencil;

/* `text` has at most CU_STENCIL_BYTES. */
void cu_cut_stencil(CuStencil *stencil, CuText text);
/* Whether the bytes at `at` begin with the text. CU_STENCIL_BYTES of them must be readable. */
bool cu_fits_stencil(const CuStencil *stencil, const char *at);

#endif
