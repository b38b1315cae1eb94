/* Whether a transaction failed, and in which instruction. */
#ifndef CU_OUTCOME_H
#define CU_OUTCOME_H

#include "frames.h"

/* Sets the status and the error. An instruction that logged its success may turn out to fail. */
void cu_settle_outcome(CuTransaction *transaction, const CuCloseEvent *facts);

#endif
