/* The last stage: gathers records into a report, and folds their verdicts into its exit code. */
#ifndef CU_COLLECTOR_H
#define CU_COLLECTOR_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/report.h>

/* A collector has nothing to destroy: the report lives in `arena`. */
typedef struct CuCollector {
    CuStage stage;
    CuArena *arena;
    CuReport report;
} CuCollector;

void cu_collector_open(CuCollector *collector, CuContext *context, CuArena *arena);

#endif
