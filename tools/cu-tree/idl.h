/* Anchor IDLs, of 0.30 and later and of those before, and the names that they give frames. */
#ifndef CU_TREE_IDL_H
#define CU_TREE_IDL_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/transaction.h>

/* A frame keeps this much of its instruction data. */
enum { CU_MAX_DISCRIMINATOR_BYTES = 32 };

/* An instruction or an event. */
typedef struct CuIdlItem {
    CuText name;
    /* In hex. An old IDL has lost the name that was hashed, so it may give several. */
    CuTexts discriminators;
    CuTexts accounts;
    bool covered;
} CuIdlItem;

typedef CU_LIST(CuIdlItem) CuIdlItems;

typedef struct CuIdl {
    CuText flag; /* its path, when --idl gave it */
    CuText label;
    CuText program_id; /* an old IDL has none until its program is deployed */
    bool anchor;       /* false for Shank's, whose programs lack Anchor's own errors */
    CuIdlItems instructions;
    CuIdlItems events;
    CU_LIST(CuNamedError) errors;
} CuIdl;

/* Both fail with exit 2. The IDL points into `arena`, and into `json`. */
bool cu_load_idl(CuContext *context, CuArena *arena, const char *path, CuIdl *idl);
bool cu_parse_idl(CuContext *context, CuArena *arena, CuText json, const char *file, CuIdl *idl);

/*
 * For a finished frame of the IDL's program: fills in what it lacks of `instruction`, `accounts`,
 * `events` and `named_error`, and marks the instruction as covered. `arena` is the frame's, and the
 * frame then points into the IDL.
 */
void cu_apply_idl(CuArena *arena, CuIdl *idl, CuFrame *frame);

CuCoverage cu_idl_coverage(CuArena *arena, const CuIdl *idl);

/* Whether two names are the same but for letter case, `_` and `-`. */
bool cu_same_idl_name(CuText a, CuText b);

#endif
