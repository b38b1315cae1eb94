/* What one transaction does otherwise on another build. */
#ifndef CU_REPLAY_BEHAVIOR_H
#define CU_REPLAY_BEHAVIOR_H

#include "layouts.h"
#include "result.h"
#include "transaction.h"

#include <cu/behavior.h>

/* After another outcome, nothing else is compared. */
CuBehaviors cu_compare_behavior(CuArena *arena, CuStore *store, const CuLayoutOwners *layouts,
                                const CuRecordedTransaction *transaction, const CuSide *old,
                                const CuSide *now);

#endif
