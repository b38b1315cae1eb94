/* Whether the recorded programs do again what they did when they were recorded. */
#ifndef CU_REPLAY_VERIFY_H
#define CU_REPLAY_VERIFY_H

#include "machine.h"

typedef struct CuVerification {
    CuResult result;
    CuText objection; /* why it is not verified; absent when it is */
    bool ran_nothing; /* the runtime refused it for a cause that replay leaves out, such as a
                         signature */
} CuVerification;

/* False only when the executor fails. It may amend the transaction's sysvars. */
bool cu_verify(CuMachine *machine, CuArena *arena, CuRecordedTransaction *transaction,
               CuVerification *verification);

/* The innermost `failed:` text of a log. Absent when it has none. */
CuText cu_logged_failure(const CuTexts *logs);

/* The same, or else the error, or `success`. */
CuText cu_describe_outcome(const CuResult *result);

#endif
