/* Divides a run's files into shares of about one size, for a thread each. */
#ifndef CU_SHARES_H
#define CU_SHARES_H

#include "cu-parse/parse.h"

/* A whole file, or a slice of one. */
typedef struct CuPiece {
    CuListedFile file;
    bool continues; /* it follows a slice of the same file, in the share before */
    bool stops;     /* another follows it, in the next share */
    CuSlice slice;  /* when either holds */
    bool has_transactions;
} CuPiece;

static inline bool cu_is_slice(const CuPiece *piece) {
    return piece->continues || piece->stops;
}

typedef CU_LIST(CuPiece) CuShare;
typedef CU_LIST(CuShare) CuShares;

/* At most `jobs` shares, in the order of the input. None when some file is a pipe. */
CuShares cu_divide_files(CuArena *arena, const CuListedFiles *files, size_t jobs);

#endif
