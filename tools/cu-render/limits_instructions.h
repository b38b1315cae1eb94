/* Single instructions, for a client's transaction that no test sent or that it does not name. */
#ifndef CU_LIMITS_INSTRUCTIONS_H
#define CU_LIMITS_INSTRUCTIONS_H

#include "base/arena.h"
#include "model/address.h"

#include <cu/sequence.h>

typedef struct CuOwnLimit {
    CuText name;
    CuDemand demand;
} CuOwnLimit;

typedef CU_LIST(CuOwnLimit) CuOwnLimits;

/* One for each name whose every sample is exact. `instructions` are those of CuTotals. */
CuOwnLimits cu_own_limits(CuArena *arena, const CuSequences *instructions);

/* A real instruction has this name when it is of this program, and its data starts like this. */
typedef struct CuDataStart {
    CuText name;
    CuAddress program;
    CuText bytes;
} CuDataStart;

typedef CU_LIST(CuDataStart) CuDataStarts;

CuDataStarts cu_data_starts(CuArena *arena, const CuSequences *instructions);

#endif
