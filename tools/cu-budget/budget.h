/*
 * cu-budget: transactions, or scenarios to merge, in; scenarios out, when the input ends. Memory
 * grows with the number of scenarios alone.
 */
#ifndef CU_BUDGET_H
#define CU_BUDGET_H

#include "cli/program.h"
#include "record/config.h"

#include <cu/scenario.h>

typedef struct CuBudgetSettings {
    CuPolicy policy;
    CuGrouping by;
    CuText focus;
    CuTexts scenarios;
    CuTexts tags;
    CuText logs_dir;
    CuCount samples;
    bool raw_logs;
    const CuConfig *config;
    CuText config_flag; /* the path after --config, for the commands that a report suggests */
} CuBudgetSettings;

extern const CuOptionGroup cu_budget_options;

/* The settings must outlive it. NULL after an error, which is in the sink's context. */
CuStage *cu_budget_create(const CuBudgetSettings *settings, CuStage *sink);

/* Needs cu_config_options and cu_budget_options. */
CuStageMaker cu_budget_from_flags;

#endif
