/* Saving, approving and pruning. */
#ifndef CU_UPDATE_H
#define CU_UPDATE_H

#include "gather.h"

typedef enum CuUpdateKind { CU_SAVE, CU_APPROVE, CU_PRUNE } CuUpdateKind;

typedef struct CuUpdateSettings {
    CuUpdateKind kind;
    const char *path;
    CuTexts names; /* of the scenarios and programs to approve; none means all that changed */
} CuUpdateSettings;

/* Changes the file to follow the run. Errors and notes go to the run's context. */
bool cu_update_baseline(const CuUpdateSettings *settings, CuGathered *run);

#endif
