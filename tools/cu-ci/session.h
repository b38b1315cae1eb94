/* The stages of the pipeline in one process, passing structs. */
#ifndef CU_SESSION_H
#define CU_SESSION_H

#include "binaries.h"
#include "cli/config_options.h"
#include "cu-baseline/baseline.h"
#include "cu-budget/budget.h"
#include "cu-diagnose/diagnose.h"
#include "cu-parse/parse.h"
#include "cu-render/render.h"
#include "cu-tree/tree.h"
#include "inputs.h"

/* The flags of a command that makes scenarios, and of one that also judges them. */
#define CU_MEASURING_GROUPS                                                                        \
    &cu_config_options, &cu_parse_options, &cu_tree_options, &cu_budget_options,                   \
        &cu_baseline_options, CU_BINARY_READER_GROUPS
#define CU_JUDGING_GROUPS CU_MEASURING_GROUPS, &cu_regression_options, &cu_diagnose_options

/* For a command's `without`: the flags that only matter for plain logs, or for a verdict. */
#define CU_LOG_FLAGS "follow logs-dir samples "
#define CU_VERDICT_FLAGS                                                                           \
    "warn-at-budget-pct min-margin-pct max-cpi-count max-cpi-depth max-unattributed-pct "          \
    "instrumentation-overhead-warn-pct max-size-bytes max-frame-bytes max-heap-bytes "             \
    "fail-on-budget raw-logs manifest lamports-per-byte "

/* Pushes the run's input to the first stage, and does not finish it. */
typedef bool CuFeeder(CuInvocation *invocation, CuStage *head);

/* Runs the captures up to each scenario's `baseline_entry`. */
CuEntrySource cu_measure_entries;
/* The same, after replay has counted the searches of the recordings among them. */
CuEntrySource cu_measure_with_luck;

/* The whole pipeline, for a command with CU_JUDGING_GROUPS. The report is in its arena. */
bool cu_make_report(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline,
                    CuReport *report);

/* cu_make_report, then the report as the flags say, and its verdict as the exit code. */
bool cu_gate(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline);

#endif
