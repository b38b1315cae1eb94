/*
 * cu-budget: transactions, or scenarios to merge, in; scenarios out, when the input ends. Memory
 * grows with the number of scenarios and tests alone.
 */
#ifndef CU_BUDGET_H
#define CU_BUDGET_H

#include "cli/program.h"
#include "record/config.h"
#include "slice_lines.h"

#include <cu/scenario.h>

typedef struct CuBudgetSettings {
    CuPolicy policy;
    CuGrouping by;
    CuText focus;
    CuTexts scenarios;
    CuTexts tags;
    CuTexts ignore;
    CuText logs_dir;
    CuCount samples;
    bool raw_logs;
    const CuConfig *config;
    CuText config_flag; /* the path after --config, for the commands that a report suggests */
    CuText baseline; /* the file whose grouping cu_budget_from_flags looks up; the usual one unless
                        set */
    CuGrouping saved_by; /* with saved_focus, for a run whose flags and config name none */
    CuText saved_focus;
} CuBudgetSettings;

extern const CuOptionGroup cu_budget_options;

/* The settings must outlive it. NULL after an error, which is in the sink's context. */
CuStage *cu_budget_create(const CuBudgetSettings *settings, CuStage *sink);

/*
 * Moves the samples of `part`, which has seen the next part of the input and is not finished, to
 * the cu-budget stage that `chain` leads to. When that part begins with a slice from inside a file,
 * `line_offset` is how much too high its line numbers are; otherwise it is 0. A slice has no named
 * tests.
 */
bool cu_budget_absorb(CuStage *chain, CuStage *part, uint64_t line_offset);

/* Needs cu_config_options and cu_budget_options. */
CuStageMaker cu_budget_from_flags;

#endif
