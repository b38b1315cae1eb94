/* The names that an IDL gives frames, each found by hash. */
#ifndef CU_TREE_IDL_INDEX_H
#define CU_TREE_IDL_INDEX_H

#include "base/map.h"
#include "idl.h"

/* Instructions or events, by their data. */
typedef struct CuDataIndex {
    CuMap by_start;         /* from the digits before a discriminator's first gap, to a chain */
    uint64_t start_lengths; /* a bit for each length of those starts, in bytes */
} CuDataIndex;

typedef struct CuIdlIndex {
    CuIdl *idl;
    CuDataIndex instructions;
    CuDataIndex events;
    CuMap by_name;       /* to an instruction */
    CuMap by_plain_name; /* the same, by cu_plain_name */
    CuMap errors;        /* by the bytes of their codes */
} CuIdlIndex;

/* The index points into `arena` and the IDL. */
CuIdlIndex *cu_index_idl(CuArena *arena, CuIdl *idl);
void cu_idl_index_free(CuIdlIndex *index);

/*
 * For a finished frame of the IDL's program: fills in what it lacks of `instruction`, `accounts`,
 * `events` and `named_error`, and marks the instruction as covered. `data_bytes` is known when the
 * capture has the data. `fallback` is the name to use when the data gives none, and may be absent.
 * `arena` is the frame's, and the frame then points into the IDL.
 */
void cu_apply_idl(CuArena *arena, const CuIdlIndex *index, CuFrame *frame, CuCount data_bytes,
                  CuText fallback);

/* Whether a frame of some other program has the name, or the hashed data, of one of its
 * instructions. */
bool cu_resembles_idl(CuArena *arena, const CuIdlIndex *index, const CuFrame *frame);

CuCoverage cu_idl_coverage(CuArena *arena, const CuIdl *idl);

/* In lower case and without `_` and `-`, so that `take_offer` and `TakeOffer` are one name. */
CuText cu_plain_name(CuArena *arena, CuText name);

#endif
