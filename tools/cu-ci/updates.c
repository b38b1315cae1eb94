/* `cu-ci baseline save`, `approve` and `prune`. */
#include "commands.h"
#include "init_budgets.h"
#include "last_recording.h"
#include "session.h"

static bool measure(CuInvocation *invocation, CuStage *sink) {
    return cu_check_last_recording(invocation) && cu_measure_entries(invocation, sink);
}

static bool measure_to_keep(CuInvocation *invocation, CuStage *sink) {
    return cu_check_last_recording(invocation) && cu_measure_with_luck(invocation, sink);
}

static bool save(CuInvocation *invocation) {
    return cu_update_from_flags(invocation, CU_SAVE, measure_to_keep, NULL);
}

static bool approve(CuInvocation *invocation) {
    return cu_update_from_flags(invocation, CU_APPROVE, measure_to_keep, NULL);
}

typedef struct Unsampled {
    CuStage stage;
    CuArena *arena;
    CuTexts names;
} Unsampled;

static bool has_no_sample(const CuMeasurement *measured) {
    return !measured->sample_stats && !measured->failed_samples && !measured->damaged_samples;
}

static bool note_if_unsampled(CuStage *stage, CuRecord *record) {
    Unsampled *unsampled = (Unsampled *)stage;
    if (record->type == CU_RECORD_SCENARIO && has_no_sample(&record->scenario->measurement))
        *CU_APPEND(unsampled->arena, unsampled->names) =
            cu_copy(unsampled->arena, record->scenario->name);
    return true;
}

static bool prune(CuInvocation *invocation) {
    Unsampled unsampled = {.stage = {.push = note_if_unsampled, .context = invocation->context},
                           .arena = invocation->arena};
    return cu_update_from_flags(invocation, CU_PRUNE, measure, &unsampled.stage) &&
           cu_prune_config(invocation, &unsampled.names);
}

#define USUAL_FLAGS "baseline config scenario ignore idl program"

const CuCommand cu_save_command = {
    .name = "baseline save",
    .operands = "[FILE...]",
    .summary = CU_SAVE_SUMMARY,
    .groups = {CU_MEASURING_GROUPS, &cu_binary_options},
    .usual = USUAL_FLAGS,
    .without = CU_VERDICT_FLAGS "follow",
    .run = save,
};

const CuCommand cu_approve_command = {
    .name = "baseline approve",
    .operands = "SCENARIO [FILE...]",
    .summary = CU_APPROVE_SUMMARY,
    .groups = {CU_MEASURING_GROUPS, &cu_binary_options, &cu_approval_options},
    .usual = "all also from " USUAL_FLAGS,
    .without = CU_VERDICT_FLAGS "follow samples",
    .run = approve,
};

const CuCommand cu_prune_command = {
    .name = "baseline prune",
    .operands = "[FILE...]",
    .summary = CU_PRUNE_SUMMARY,
    .groups = {CU_MEASURING_GROUPS, &cu_binary_options},
    .usual = USUAL_FLAGS,
    .without = CU_VERDICT_FLAGS "follow samples budget",
    .run = prune,
};
