/*
 * cu-budget: transactions, or scenarios to merge, in; scenarios out, when the input ends. Memory
 * grows with the number of scenarios alone.
 */
#ifndef CU_BUDGET_H
#define CU_BUDGET_H

#include "program.h"

#include <cu/scenario.h>

#define CU_DEFAULT_LOGS_DIR ".cu/logs"

typedef struct CuBudgetSettings {
    CuPolicy policy;
    CuGrouping by;
    CuText focus;
    CuTexts scenarios;
    CuTexts tags;
    CuText logs_dir;
    CuCount samples;
    bool raw_logs;
} CuBudgetSettings;

extern const CuOptionGroup cu_budget_options;

/* Needs cu_config_options and cu_budget_options. */
CuStageMaker cu_budget_create;

/* Whether the run's --scenario and --tag take a scenario. */
bool cu_is_selected(const CuRun *run, CuText name, const CuTexts *tags);

#endif
