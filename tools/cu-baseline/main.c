#include "baseline.h"
#include "cli/owners.h"
#include "record/stream.h"

#include <unistd.h>

static bool read_scenarios(CuInvocation *invocation, CuStage *update) {
    CuStage *stage = cu_baseline_create_for_update(invocation, update);
    bool ok = cu_read_record_files(invocation->context, &invocation->operands, stage, NULL) &&
              stage->finish(stage);
    stage->destroy(stage);
    return ok;
}

/* The records go on down a pipe, and spare a terminal. */
static bool update(CuInvocation *invocation, CuUpdateKind kind) {
    CuWriter writer;
    if (isatty(STDOUT_FILENO))
        return cu_update_from_flags(invocation, kind, read_scenarios, NULL);
    if (cu_writer_open(&writer, invocation->context))
        cu_update_from_flags(invocation, kind, read_scenarios, &writer.stage);
    return cu_writer_close(&writer);
}

static bool save(CuInvocation *invocation) {
    return update(invocation, CU_SAVE);
}

static bool approve(CuInvocation *invocation) {
    return update(invocation, CU_APPROVE);
}

static bool prune(CuInvocation *invocation) {
    return update(invocation, CU_PRUNE);
}

static CuStage *create_comparer(CuInvocation *invocation, CuStage *sink) {
    if (!cu_measure_reference(invocation, read_scenarios))
        return NULL;
    return cu_baseline_create(invocation, sink);
}

static bool compare(CuInvocation *invocation) {
    return cu_run_filter(invocation, create_comparer);
}

static const CuCommand save_command = {
    .name = "save",
    .operands = "[FILE...]",
    .summary = CU_SAVE_SUMMARY,
    .groups = {&cu_baseline_options},
    .run = save,
    .writes_records = true,
};

static const CuCommand approve_command = {
    .name = "approve",
    .operands = "SCENARIO [FILE...]",
    .summary = CU_APPROVE_SUMMARY,
    .groups = {&cu_baseline_options, &cu_approval_options},
    .run = approve,
    .writes_records = true,
};

static const CuCommand prune_command = {
    .name = "prune",
    .operands = "[FILE...]",
    .summary = CU_PRUNE_SUMMARY,
    .groups = {&cu_baseline_options},
    .run = prune,
    .writes_records = true,
};

static const CuCommand *const commands[] = {&save_command, &approve_command, &prune_command, NULL};

static const CuCommand program = {
    .name = "cu-baseline",
    .operands = "[FILE...]",
    .summary = "Compare each scenario with the baseline, name what grew, and check it against the "
               "regression limits.",
    .groups = {&cu_baseline_options, &cu_regression_options},
    .run = compare,
    .commands = commands,
    .writes_records = true,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
