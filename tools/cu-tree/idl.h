/* A program as its IDL describes it: Anchor's, of any version, Shank's or Codama's. */
#ifndef CU_TREE_IDL_H
#define CU_TREE_IDL_H

#include "base/arena.h"

#include <cu/transaction.h>

enum {
    CU_MAX_DISCRIMINATOR_BYTES = 32, /* a frame keeps this much of its instruction data */
    CU_MAX_NAME_BYTES = 256,
};

/* The data of the call that emit_cpi! makes: SHA-256 of `anchor:event`, eight bytes, reversed. */
#define CU_EVENT_CALL_TAG "e445a52e51cb9a1d"

/* Stands in a discriminator for a hex digit that may be any. */
#define CU_ANY_DIGIT '.'

typedef struct CuDiscriminator {
    CuText hex;   /* how the data begins */
    CuCount size; /* of the whole data, when that must match too */
} CuDiscriminator;

/* An instruction or an event. */
typedef struct CuIdlItem {
    CuText name;
    /*
     * Any one of them will do. An old IDL has lost the name that was hashed, so it gives several.
     */
    CU_LIST(CuDiscriminator) discriminators;
    CuTexts accounts;
    bool covered; /* some transaction has run it */
} CuIdlItem;

typedef CU_LIST(CuIdlItem) CuIdlItems;

typedef struct CuIdl {
    CuText flag; /* its path, when --idl gave it */
    CuText label;
    CuText program_id; /* an old IDL has none until its program is deployed */
    CuText ran_as;     /* as in CuCoverage */
    bool anchor;       /* the program has Anchor's own errors */
    CuIdlItems instructions;
    CuIdlItems events;
    CU_LIST(CuNamedError) errors;
} CuIdl;

typedef CU_LIST(CuIdl) CuIdls;

#endif
