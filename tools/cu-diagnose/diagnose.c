#include "diagnose.h"

#include "base/number.h"
#include "diagnostics.h"
#include "model/confidence.h"
#include "model/policy.h"
#include "record/verdict.h"
#include "rules.h"

#include <stdlib.h>

typedef struct Diagnoser {
    CuStage stage;
    const CuDiagnoseSettings *settings;
    CuRuleEngine *rules;
    bool strict;
    bool needs_scenario; /* under --strict, until one comes */
    bool rules_gate;     /* one of them can fail the run */
    CuArena scratch;
} Diagnoser;

static void apply_flag(const Diagnoser *diagnoser, CuPolicy *policy) {
    if (diagnoser->settings->strict.known)
        policy->fail_on_low_confidence = diagnoser->settings->strict;
}

static bool take_run(Diagnoser *diagnoser, CuRun *run) {
    apply_flag(diagnoser, &run->defaults);
    diagnoser->strict = cu_is_on(run->defaults.fail_on_low_confidence, false);
    diagnoser->needs_scenario = diagnoser->strict;
    cu_rules_stop(diagnoser->rules);
    diagnoser->rules = cu_rules_start(diagnoser->stage.context, &run->rules);
    CU_EACH (const CuRule, rule, run->rules)
        diagnoser->rules_gate |= rule->severity == CU_SEVERITY_ERROR;
    return diagnoser->rules && cu_emit(&diagnoser->stage, CU_RECORD_RUN, run);
}

static bool take_scenario(Diagnoser *diagnoser, CuScenario *scenario) {
    CuArena *arena = &diagnoser->scratch;
    cu_arena_reset(arena);
    diagnoser->needs_scenario = false;
    apply_flag(diagnoser, &scenario->policy);
    CuConfidence confidence = cu_rate_confidence(arena, scenario);
    scenario->confidence = &confidence;
    cu_add_diagnostics(arena, scenario);
    if (confidence.level >= CU_LEVEL_LOW &&
        cu_is_on(scenario->policy.fail_on_low_confidence, false))
        cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_CONFIDENCE,
                       cu_join(arena, CU_TEXT("low confidence under --strict: "),
                               confidence.reasons.items[0]));
    if (diagnoser->rules && !cu_rules_apply(diagnoser->rules, arena, scenario))
        return false;
    scenario->gated |= diagnoser->rules_gate;
    cu_require_measurement(arena, scenario);
    return cu_emit(&diagnoser->stage, CU_RECORD_SCENARIO, scenario);
}

/* A shard that ran nothing would otherwise pass unnoticed among those that did. */
static bool take_totals(Diagnoser *diagnoser, CuRecord *record) {
    CuText file = record->totals->empty_file;
    if (diagnoser->strict && file.length) {
        CuText reason =
            cu_format(&diagnoser->scratch,
                      "%.*s holds no transaction, and --strict is set; check that its tests ran",
                      CU_SHOW(file));
        if (!cu_emit(&diagnoser->stage, CU_RECORD_VERDICT,
                     &(CuVerdict){CU_EXIT_CONFIDENCE, reason}))
            return false;
    }
    return cu_forward(&diagnoser->stage, record);
}

static bool push(CuStage *stage, CuRecord *record) {
    if (cu_is_log_event(record->type) || record->type == CU_RECORD_TRANSACTION)
        return cu_fail_missing_stage(stage->context, record->type);
    if (record->type == CU_RECORD_RUN)
        return take_run((Diagnoser *)stage, record->run);
    if (record->type == CU_RECORD_SCENARIO)
        return take_scenario((Diagnoser *)stage, record->scenario);
    if (record->type == CU_RECORD_TOTALS)
        return take_totals((Diagnoser *)stage, record);
    return cu_forward(stage, record);
}

static bool finish(CuStage *stage) {
    CuVerdict verdict = {CU_EXIT_CONFIDENCE,
                         CU_TEXT("no scenario was measured, and --strict is set")};
    return !((Diagnoser *)stage)->needs_scenario || cu_emit(stage, CU_RECORD_VERDICT, &verdict);
}

static void destroy(CuStage *stage) {
    Diagnoser *diagnoser = (Diagnoser *)stage;
    cu_rules_stop(diagnoser->rules);
    cu_arena_free(&diagnoser->scratch);
    free(diagnoser);
}

CuStage *cu_diagnose_create(const CuDiagnoseSettings *settings, CuStage *sink) {
    Diagnoser *diagnoser = cu_allocate(1, sizeof *diagnoser);
    diagnoser->stage = (CuStage){push, finish, destroy, NULL, sink->context, sink};
    diagnoser->settings = settings;
    return &diagnoser->stage;
}
