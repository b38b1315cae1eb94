/* Finds the type of an account's data, or of an event, in the IDLs. */
#ifndef CU_REPLAY_LAYOUTS_H
#define CU_REPLAY_LAYOUTS_H

#include "data/value.h"

typedef struct CuLayoutOwner {
    CuText address;
    const CuValue *program; /* its part of an IDL */
} CuLayoutOwner;

typedef CU_LIST(CuLayoutOwner) CuLayoutOwners;

/* Also adds the token programs. An IDL that is no JSON is exit 2. */
bool cu_load_layouts(CuContext *context, CuArena *arena, const CuTexts *idls,
                     CuLayoutOwners *owners);

typedef struct CuDataLayout {
    CuText name; /* absent when no IDL describes the data */
    const CuValue *program;
    const CuValue *type;
    size_t start; /* after the discriminator */
} CuDataLayout;

CuDataLayout cu_account_layout(const CuLayoutOwners *owners, CuText owner, CuText data);
CuDataLayout cu_event_layout(const CuLayoutOwners *owners, CuText data);

#endif
