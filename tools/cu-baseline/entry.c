#include "entry.h"

#include "base/number.h"
#include "model/confidence.h"
#include "model/costs.h"
#include "model/names.h"
#include "model/stretches.h"
#include "record/records.h"
#include "record/verdict.h"

static void list_labels(CuArena *arena, const CuFrames *frames, CuPairs *labels) {
    CU_EACH (const CuFrame, frame, *frames) {
        if (!cu_pairs_get(labels, frame->program_id).data)
            *CU_APPEND(arena, *labels) = (CuPair){frame->program_id, cu_program_name(frame)};
        list_labels(arena, &frame->children, labels);
    }
}

static CuBaselineSample keep_sample(CuArena *arena, const CuSample *sample) {
    const CuTransaction *run = &sample->run;
    return (CuBaselineSample){.cu = run->total_cu.value,
                              .own_cu = cu_own_units(&run->instructions),
                              .paths = cu_path_costs(arena, &run->instructions, &run->scopes),
                              .stretches = cu_stretch_costs(arena, &run->instructions),
                              .shape = sample->shape,
                              .profiles = sample->profiles};
}

/* Without what only merging needs. */
static CuRoster keep_roster(CuArena *arena, const CuRoster *whole) {
    CuRoster roster = *whole;
    size_t most = whole->tests.count;
    roster.tests = (CuTests){cu_arena_array(arena, most, sizeof(CuTestSamples)), 0, most};
    CU_EACH (const CuTestSamples, test, whole->tests) {
        size_t count = test->samples.count;
        CuTestSamples *kept = CU_APPEND(arena, roster.tests);
        *kept = *test;
        kept->digests = (CuCounts){0};
        kept->samples =
            (CuSampleSets){cu_arena_array(arena, count, sizeof(CuSampleSet)), count, count};
        for (size_t i = 0; i < count; i++) {
            kept->samples.items[i] = test->samples.items[i];
            kept->samples.items[i].source = (CuSource){0};
        }
    }
    return roster;
}

static CuText first_byte_of(CuArena *arena, const CuScenario *scenario) {
    const CuState *state = scenario->state;
    bool is_named = scenario->instruction.length && !cu_is_first_byte_name(scenario->instruction);
    return is_named && state && state->roster.tests.count ? cu_first_byte_of(arena, &state->samples)
                                                          : (CuText){0};
}

CuBaselineEntry *cu_row_of(CuArena *arena, const CuScenario *scenario) {
    CuState *state = scenario->state;
    CuBaselineEntry *row = CU_NEW(arena, CuBaselineEntry);
    *row = (CuBaselineEntry){.name = scenario->name,
                             .program_id = scenario->program_id,
                             .instruction = scenario->instruction,
                             .first_byte = first_byte_of(arena, scenario),
                             .expected = scenario->about.expected};
    if (state && state->costs.count) {
        row->costs = &state->costs;
        row->own = state->own.count ? &state->own : NULL;
        row->roster = state->roster;
    }
    return row;
}

CuBaselineEntry *cu_make_entry(CuArena *arena, const CuScenario *scenario, const CuRun *run) {
    CuState *state = scenario->state;
    CuBaselineEntry *entry = cu_row_of(arena, scenario);
    entry->scenario = scenario->name;
    entry->actual_units = scenario->measurement.total_cu.value;
    entry->budget = scenario->policy.budget;
    entry->timestamp = run->timestamp;
    entry->git_commit = run->commit;
    entry->fingerprint = scenario->fingerprint;
    entry->profiler_version = CU_TEXT(CU_VERSION);
    entry->instrumentation =
        cu_text(scenario->measurement.instrumentation_overhead_pct.known ? "on" : "off");
    entry->confidence = cu_rate_confidence(arena, scenario).level;
    entry->tags = scenario->about.tags;
    entry->roster = keep_roster(arena, &state->roster);
    CuArena scratch = {0}; /* Splitting a cost takes several times the room of its result. */
    CU_EACH (const CuSample, sample, state->samples) {
        cu_arena_reset(&scratch);
        CuBaselineSample kept = keep_sample(&scratch, sample);
        cu_own(arena, &cu_baseline_sample_schema, &kept);
        *CU_APPEND(arena, entry->samples) = kept;
        list_labels(arena, &sample->run.instructions, &entry->labels);
    }
    cu_arena_free(&scratch);
    CU_SORT(entry->labels, cu_order_by_name);
    return entry;
}

bool cu_can_be_saved(const CuScenario *scenario) {
    /* A doubt about its comparison with one baseline does not stop it from becoming the next. */
    if (scenario->baseline_comparison && scenario->baseline_comparison->ambiguous)
        return scenario->baseline_entry != NULL;
    return scenario->measurement.total_cu.known && !scenario->unknown_reason.length &&
           cu_fold_verdicts(CU_EXIT_OK, &scenario->verdicts) != CU_EXIT_UNMEASURED;
}
