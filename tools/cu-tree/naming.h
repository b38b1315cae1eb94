/* Labels for programs, and names for instructions. */
#ifndef CU_NAMING_H
#define CU_NAMING_H

#include "idl_index.h"
#include "record/config.h"

#include <cu/event.h>

typedef struct CuNamer {
    CuArena arena;
    const CuConfig *config;
    CuMap labels;     /* by address, to a CuText */
    CuText any_label; /* for programs with no other */
    CuIdls idls;
    CU_LIST(CuIdlIndex *) indexes;
    CuMap index_by_address;
    CuMap index_by_label; /* by cu_plain_name */
} CuNamer;

/* Reads `idls`, or else the config's. cu_namer_close must follow, whatever this returns. */
bool cu_namer_open(CuNamer *namer, CuContext *context, const CuConfig *config, const CuTexts *idls);
void cu_namer_close(CuNamer *namer);

void cu_name_frames(CuNamer *namer, CuArena *arena, CuFrames *instructions,
                    const CuCloseEvent *facts);

#endif
