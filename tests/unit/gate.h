/* Builds the stages of the gate from their settings, and feeds them made-up calls. */
#ifndef CU_UNIT_GATE_H
#define CU_UNIT_GATE_H

#include "unit.h"

#include "base/number.h"
#include "cu-baseline/baseline.h"
#include "cu-budget/budget.h"
#include "cu-diagnose/diagnose.h"
#include "model/collector.h"

#define VAULT "GYVb4hWw8D22pkScWSZZB1QjT7jmuFkPCR1a9DCe1GjY"
#define ORACLE "Apxu8KPHGa9pB95wr3YSXNdsLpCk8czBVnwHZaNYwY14"

/* One call of vault::Swap. It spends `first`, calls the oracle if `called` is set, and spends
 * `last`. */
typedef struct Sent {
    uint64_t first;
    uint64_t called;
    uint64_t last;
    const char *test;
    const char *accounts;
    bool fails;
    bool is_cut;
} Sent;

typedef struct Run {
    const Sent *items;
    size_t count;
} Run;

#define RUN(...)                                                                                   \
    ((Run){(const Sent[]){__VA_ARGS__}, sizeof((const Sent[]){__VA_ARGS__}) / sizeof(Sent)})

static CuArena arena;

static inline int free_arena(void **state) {
    (void)state;
    cu_arena_free(&arena);
    return 0;
}

static inline CuFrame frame_of(const char *id, const char *label, const char *instruction,
                               uint64_t own, uint64_t total, uint64_t left) {
    return (CuFrame){.program_id = cu_text(id),
                     .label = cu_text(label),
                     .instruction = cu_text(instruction),
                     .status = CU_OUTCOME_SUCCESS,
                     .basis = CU_BASIS_REPORTED,
                     .units_consumed = cu_count(total),
                     .self_units = cu_count(own),
                     .remaining = cu_count(left)};
}

static inline void send_call(CuStage *stage, const Sent *sent, uint64_t line) {
    const uint64_t limit = 1400000;
    uint64_t own = sent->first + sent->last;
    CuFrame price =
        frame_of(ORACLE, "oracle", "Price", sent->called, sent->called, limit - sent->first);
    CuFrame swap = frame_of(VAULT, "vault", "Swap", own, own + sent->called, limit);
    swap.line = line;
    swap.children = sent->called ? (CuFrames){&price, 1, 1} : (CuFrames){0};
    swap.status = sent->fails ? CU_OUTCOME_FAILED : CU_OUTCOME_SUCCESS;
    swap.basis = sent->is_cut ? CU_BASIS_LOWER_BOUND : CU_BASIS_REPORTED;
    CuTransaction transaction = {.source = {CU_TEXT("a.log"), line},
                                 .test = cu_text(sent->test),
                                 .accounts_digest = cu_text(sent->accounts),
                                 .status = swap.status,
                                 .total_cu = swap.units_consumed,
                                 .total_basis = swap.basis,
                                 .instructions = {&swap, 1, 1}};
    assert_true(cu_push(stage, CU_RECORD_TRANSACTION, &transaction));
}

static inline void measure(Run run, CuPolicy policy, const CuRegressionSettings *regression,
                           CuStage *sink) {
    const CuConfig config = {.defaults = policy};
    const CuBudgetSettings settings = {.config = &config};
    const CuBaselineSettings file = {0};
    CuStage *comparer = cu_comparer_create(&file, regression, sink);
    CuStage *budget = cu_budget_create(&settings, comparer);
    for (size_t i = 0; i < run.count; i++)
        send_call(budget, &run.items[i], i + 1);
    assert_true(budget->finish(budget) && comparer->finish(comparer));
    budget->destroy(budget);
    comparer->destroy(comparer);
}

/* The first scenario of `after`, compared with `before` unless that is empty. */
static inline const CuScenario *judge(Run before, Run after, CuPolicy policy, CuExit wanted) {
    CuContext context = {0};
    CuRegressionSettings regression = {0};
    if (before.count) {
        CuGathered gathered;
        cu_gather_open(&gathered, &context, &arena, NULL);
        measure(before, (CuPolicy){0}, NULL, &gathered.stage);
        regression.reference = cu_gathered_reference(&gathered, CU_TEXT("before"));
        assert_non_null(regression.reference);
    }
    CuCollector collector;
    const CuDiagnoseSettings settings = {0};
    cu_collector_open(&collector, &context, &arena);
    CuStage *diagnoser = cu_diagnose_create(&settings, &collector.stage);
    measure(after, policy, before.count ? &regression : NULL, diagnoser);
    assert_true(diagnoser->finish(diagnoser) && collector.stage.finish(&collector.stage));
    diagnoser->destroy(diagnoser);
    assert_int_equal(collector.report.summary.exit, wanted);
    return collector.report.scenarios.items;
}

#endif
