#include "lab.h"

#include "notes.h"
#include "record/stream.h"

typedef struct Lab {
    CuStage stage;
    const CuLabSettings *settings;
    CuLabReadings readings;
    CuLabNotes notes;
} Lab;

static bool push(CuStage *stage, CuRecord *record) {
    Lab *lab = (Lab *)stage;
    /* cu-tree passes on the source of a file with no transaction, which confirms nothing. */
    if (record->type == CU_RECORD_SOURCE && record->source->empty)
        return cu_lab_add_run(stage->context, &lab->readings, record->source->file, &(size_t){0});
    if (cu_is_log_event(record->type))
        return cu_fail(stage->context, CU_EXIT_USAGE,
                       "the input holds log events: put `cu-tree | cu-scope` before this stage");
    switch (record->type) {
    case CU_RECORD_TRANSACTION:
        return cu_lab_read(stage->context, &lab->readings, record->transaction);
    case CU_RECORD_PROVENANCE:
        return cu_lab_read_provenance(stage->context, &lab->readings, record->provenance);
    case CU_RECORD_RUN:
    case CU_RECORD_SCENARIO:
        return cu_fail(stage->context, CU_EXIT_USAGE,
                       "the input holds scenarios, and cu-lab reads transactions: put it right "
                       "after cu-scope");
    default:
        return true;
    }
}

static bool finish(CuStage *stage) {
    Lab *lab = (Lab *)stage;
    CuContext *context = stage->context;
    CuArena *arena = lab->readings.arena;
    CuLabTable table = {0};
    if (!cu_lab_tabulate(context, &lab->readings, lab->settings, &table) ||
        !cu_lab_compare(context, arena, lab->settings, &table))
        return false;
    cu_lab_add_notes(context, &lab->notes, &table);
    return cu_lab_print(context, arena, lab->settings, &table);
}

static void destroy(CuStage *stage) {
    cu_map_free(&((Lab *)stage)->readings.by_name);
}

static bool run(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    Lab lab = {.stage = {.push = push, .finish = finish, .destroy = destroy, .context = context},
               .settings = cu_settings(invocation, &cu_lab_options),
               .readings = {.arena = invocation->arena}};
    CuText notes = lab.settings->notes;
    bool ok =
        (!notes.data || cu_lab_load_notes(context, invocation->arena, notes.data, &lab.notes)) &&
        cu_read_record_files(context, &invocation->operands, &lab.stage, NULL) &&
        finish(&lab.stage);
    destroy(&lab.stage);
    return ok;
}

const CuCommand cu_lab_program = {
    .name = "cu-lab",
    .operands = "[FILE...]",
    .summary = "Make the table of primitive costs from the transactions that cu-scope writes.",
    .groups = {&cu_lab_options},
    .run = run,
};
