#include "gather.h"

#include "base/number.h"
#include "baseline_file.h"
#include "entry.h"
#include "kept_profiles.h"
#include "measured_builds.h"
#include "model/program_change.h"
#include "record/records.h"
#include "record/verdict.h"

static CuText why_no_entry(const CuScenario *scenario) {
    if (scenario->unknown_reason.length)
        return scenario->unknown_reason;
    if (scenario->verdicts.count)
        return scenario->verdicts.items[0].reason;
    return CU_TEXT("it has no `baseline_entry`, as only the reports of cu-tools do");
}

/* A row that stands for hidden samples is gated as soon as there is a baseline. */
static bool is_required(const CuScenario *scenario) {
    return cu_fold_verdicts(CU_EXIT_OK, &scenario->verdicts) == CU_EXIT_UNMEASURED ||
           (scenario->origin == CU_ORIGIN_UNSEEN &&
            cu_is_on(scenario->policy.fail_on_regression, true));
}

static void take_scenario(CuGathered *gathered, const CuScenario *scenario) {
    CuArena *arena = gathered->arena;
    if (scenario->baseline == CU_BASELINE_VANISHED)
        return;
    CuGatheredScenario kept = {.name = cu_copy(arena, scenario->name)};
    if (scenario->baseline_entry) {
        kept.entry = cu_clone(arena, &cu_baseline_entry_schema, scenario->baseline_entry);
        kept.entry->name = kept.entry->scenario = kept.name;
        kept.row = kept.entry;
    } else {
        CuScenario names = *scenario;
        names.state = NULL;
        kept.row = cu_clone(arena, &cu_baseline_entry_schema, cu_row_of(arena, &names));
        kept.row->name = kept.name;
        kept.refusal = cu_copy(arena, why_no_entry(scenario));
        kept.damaged = scenario->unknown_reason.length && scenario->state && scenario->state->seen;
        kept.absent = scenario->declared && !scenario->origin;
        kept.required = is_required(scenario);
    }
    *CU_APPEND(arena, gathered->scenarios) = kept;
}

static void take_program(CuGathered *gathered, const CuProgram *program) {
    CuArena *arena = gathered->arena;
    CuProgramEntry entry = cu_program_entry(arena, cu_clone(arena, &cu_program_schema, program));
    *CU_APPEND(arena, gathered->programs) = entry;
}

static bool push(CuStage *stage, CuRecord *record) {
    CuGathered *gathered = (CuGathered *)stage;
    CuArena *arena = gathered->arena;
    if (record->type == CU_RECORD_RUN) {
        gathered->run = *(CuRun *)cu_clone(arena, &cu_run_schema, record->run);
    } else if (record->type == CU_RECORD_TOTALS) {
        gathered->totals = *(CuTotals *)cu_clone(arena, &cu_totals_schema, record->totals);
    } else if (record->type == CU_RECORD_SCENARIO) {
        take_scenario(gathered, record->scenario);
    } else if (record->type == CU_RECORD_PROGRAM) {
        take_program(gathered, record->program);
    } else if (record->type == CU_RECORD_PROFILE) {
        const CuProfile *profile = cu_clone(arena, &cu_profile_schema, record->profile);
        *CU_APPEND(arena, gathered->profiles) = *profile;
    }
    return !stage->sink || cu_forward(stage, record);
}

void cu_gather_open(CuGathered *gathered, CuContext *context, CuArena *arena, CuStage *sink) {
    *gathered =
        (CuGathered){.stage = {.push = push, .context = context, .sink = sink}, .arena = arena};
}

void cu_gather_report(CuGathered *gathered, CuReport *report) {
    if (report->metadata.run)
        gathered->run = *report->metadata.run;
    if (report->summary.input)
        gathered->totals = *report->summary.input;
    gathered->profiles = report->profiles;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        take_scenario(gathered, scenario);
    CU_EACH (const CuProgram, program, report->programs)
        take_program(gathered, program);
}

/* The reference has no programs: the run's are today's files, whichever capture is read. */
const CuBaseline *cu_gathered_reference(CuGathered *gathered, CuText capture) {
    CuArena *arena = gathered->arena;
    CuBaseline *baseline = CU_NEW(arena, CuBaseline);
    CuText fault = gathered->totals.problem;
    cu_take(&fault, cu_join(arena, capture, CU_TEXT(": ")).data); /* The error names it. */
    CU_EACH (const CuGatheredScenario, scenario, gathered->scenarios)
        if (scenario->entry)
            *CU_APPEND(arena, baseline->records) = *scenario->entry;
        else if (scenario->damaged && !fault.length)
            fault = cu_format(arena, "%s: %s", scenario->name.data, scenario->refusal.data);
    if (!baseline->records.count)
        fault = cu_or(fault, CU_TEXT("it has no scenario with an exact figure"));
    if (fault.length) {
        cu_set_error(gathered->stage.context, CU_EXIT_UNMEASURED, "cannot compare with %.*s: %.*s",
                     CU_SHOW(capture), CU_SHOW(fault));
        return NULL;
    }
    CU_SORT(baseline->records, cu_order_by_name);
    cu_add_build(arena, &baseline->builds, baseline);
    cu_collect_profiles(arena, baseline, &gathered->profiles);
    return baseline;
}
