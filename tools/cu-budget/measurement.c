#include "measurement.h"

#include "base/number.h"
#include "model/costs.h"
#include "model/histogram.h"
#include "model/solana.h"

#include <inttypes.h>

const CuSample *cu_costliest_sample(const CuState *state) {
    return state && state->samples.count ? &state->samples.items[state->samples.count - 1] : NULL;
}

bool cu_has_unread_markers(const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames) {
        CU_EACH (const CuText, line, frame->logs)
            if (!frame->marker_cu && !frame->damage &&
                (cu_starts(*line, CU_READING_PREFIX) ||
                 cu_starts(*line, CU_MESSAGE_PREFIX "CU_PROFILER_BEGIN name=")))
                return true;
        if (cu_has_unread_markers(&frame->children))
            return true;
    }
    return false;
}

/* As cu-profiler's report has them. */
static CuText shortened(CuArena *arena, CuText line) {
    static const CuPair markers[] = {
        {CU_LITERAL("CU_PROFILER_BEGIN name="), CU_LITERAL("scope-begin: ")},
        {CU_LITERAL("CU_PROFILER_END name="), CU_LITERAL("scope-end: ")},
        {CU_LITERAL("CU_PROFILER_POINT name="), CU_LITERAL("scope-point: ")},
    };
    if (cu_take(&line, CU_DATA_PREFIX))
        return cu_join(arena, CU_TEXT("data: "), line);
    if (cu_take(&line, CU_MESSAGE_PREFIX))
        for (size_t i = 0; i < CU_LENGTH(markers); i++)
            if (cu_take(&line, markers[i].key.data))
                return cu_join(arena, markers[i].value, cu_take_word(&line));
    return line;
}

static CuFrames for_report(CuArena *arena, const CuFrames *frames) {
    CuFrames copies = {cu_arena_array(arena, frames->count, sizeof(CuFrame)), frames->count,
                       frames->count};
    for (size_t i = 0; i < frames->count; i++) {
        CuFrame *copy = &copies.items[i];
        *copy = frames->items[i];
        copy->logs = (CuTexts){0};
        CU_EACH (const CuText, line, frames->items[i].logs)
            *CU_APPEND(arena, copy->logs) = shortened(arena, *line);
        copy->children = for_report(arena, &copy->children);
    }
    return copies;
}

/* The lines again, in today's spelling and without their prefixes. */
static void list_lines(CuArena *arena, const CuFrame *frame, CuTexts *lines) {
    *CU_APPEND(arena, *lines) = cu_format(arena, "Program %.*s invoke [%" PRIu64 "]",
                                          CU_SHOW(frame->program_id), frame->depth);
    size_t before_consumed = frame->logs.count;
    if (before_consumed && cu_starts(frame->logs.items[before_consumed - 1], CU_RETURN_PREFIX))
        before_consumed--;
    size_t log = 0;
    CU_EACH (const CuFrame, child, frame->children) {
        for (; log < cu_min(child->log_index, before_consumed); log++)
            *CU_APPEND(arena, *lines) = frame->logs.items[log];
        list_lines(arena, child, lines);
    }
    for (; log < before_consumed; log++)
        *CU_APPEND(arena, *lines) = frame->logs.items[log];
    if (frame->remaining.known)
        *CU_APPEND(arena, *lines) = cu_format(
            arena, "Program %.*s consumed %" PRIu64 " of %" PRIu64 " compute units",
            CU_SHOW(frame->program_id), frame->units_consumed.value, frame->remaining.value);
    for (; log < frame->logs.count; log++)
        *CU_APPEND(arena, *lines) = frame->logs.items[log];
    if (frame->status != CU_OUTCOME_UNKNOWN)
        *CU_APPEND(arena, *lines) = cu_format(
            arena, "Program %.*s %s%.*s", CU_SHOW(frame->program_id),
            frame->status == CU_OUTCOME_FAILED ? "failed: " : "success", CU_SHOW(frame->error));
}

static uint64_t units_of_calls(const CuFrame *frame, uint64_t first, uint64_t count) {
    uint64_t units = 0;
    for (uint64_t i = first; i < frame->children.count && i - first < count; i++)
        units = cu_add(units, frame->children.items[i].units_consumed.value);
    return units;
}

/* What lies in a direct CPI or in a measured scope of the top-level frame at `index`. */
static uint64_t attributed_units(const CuTransaction *sample, size_t index) {
    const CuFrame *frame = &sample->instructions.items[index];
    uint64_t units = units_of_calls(frame, 0, UINT64_MAX);
    uint64_t covered_below = UINT64_MAX; /* Scopes nested deeper lie inside one that is counted. */
    CU_EACH (const CuScope, scope, sample->scopes) {
        if (scope->frame.count != 1 || scope->frame.items[0] != index ||
            scope->nesting > covered_below)
            continue;
        covered_below = scope->bracketed_cu.known ? scope->nesting : UINT64_MAX;
        units = cu_add(units, cu_subtract(scope->bracketed_cu.value,
                                          units_of_calls(frame, scope->first_call, scope->calls)));
    }
    return units;
}

static void describe_costliest(CuArena *arena, CuMeasurement *measurement,
                               const CuSample *costliest) {
    const CuTransaction *sample = &costliest->run;
    uint64_t total = sample->total_cu.value;
    uint64_t attributed = 0;
    bool sound = sample->total_basis != CU_BASIS_LOWER_BOUND && sample->instructions.count;
    for (size_t i = 0; i < sample->instructions.count; i++) {
        const CuFrame *frame = &sample->instructions.items[i];
        *CU_APPEND(arena, measurement->per_instruction) = (CuInstructionCost){
            i, frame->program_id, frame->label, frame->instruction, frame->units_consumed};
        attributed = cu_add(attributed, attributed_units(sample, i));
        sound &= !frame->damage;
    }
    measurement->logged_cu = sample->logged_cu;
    measurement->transaction_cu = costliest->transaction_cu;
    measurement->requested_limit = sample->requested_limit;
    measurement->unit_price = sample->unit_price;
    measurement->writable_accounts = sample->writable_accounts;
    measurement->signature = sample->signature;
    measurement->error = sample->error;
    measurement->source = (CuSource *)&sample->source;
    if (costliest->transaction_cu.known && sample->requested_limit.known &&
        sample->requested_limit.value >= costliest->transaction_cu.value)
        measurement->over_requested =
            cu_count(sample->requested_limit.value - costliest->transaction_cu.value);
    if (!sound)
        return;
    measurement->own_cu = cu_own_units(&sample->instructions);
    measurement->unattributed_pct =
        total ? cu_percent((double)cu_subtract(total, attributed), total) : cu_real(0);
    uint64_t markers = cu_marker_units(sample->instructions.items, sample->instructions.count);
    if (markers)
        measurement->instrumentation_overhead_pct =
            cu_percent((double)cu_min(markers, total), total);
}

void cu_measure(CuArena *arena, CuScenario *scenario, bool raw_logs) {
    const CuState *state = scenario->state;
    CuMeasurement *measurement = &scenario->measurement;
    const CuSample *costliest = cu_costliest_sample(state);
    measurement->failed_samples = state->failed;
    measurement->damaged_samples = state->damaged;
    measurement->simulation_success =
        (CuSwitch){state->failed == 0, state->failed || state->succeeded};
    if (state->trouble && !cu_is(state->trouble->code, "unverified"))
        *CU_APPEND(arena, scenario->parser_warnings) =
            cu_format(arena, "%.*s:%" PRIu64 ": %.*s: %.*s", CU_SHOW(state->trouble->source.file),
                      state->trouble->source.line, CU_SHOW(state->trouble->code),
                      CU_SHOW(state->trouble->message));
    if (!costliest || !state->costs.count)
        return;
    CuStatistic statistic = scenario->policy.statistic;
    const CuTransaction *sample = &costliest->run;
    measurement->total_cu = measurement->consumed =
        cu_count(cu_statistic(&state->costs, statistic));
    measurement->total_basis = state->unsound                               ? CU_BASIS_LOWER_BOUND
                               : statistic && statistic != CU_STATISTIC_MAX ? CU_BASIS_DERIVED
                                                                            : sample->total_basis;
    measurement->cpi_count = cu_count(state->max_cpi_count);
    measurement->cpi_depth = cu_count(state->max_cpi_depth);
    measurement->sample_stats = CU_NEW(arena, CuSampleStats);
    *measurement->sample_stats = cu_sample_stats(&state->costs);
    describe_costliest(arena, measurement, costliest);
    scenario->call_tree = CU_NEW(arena, CuFrame);
    *scenario->call_tree = (CuFrame){.program_id = CU_TEXT("transaction"),
                                     .label = CU_TEXT("root transaction"),
                                     .status = CU_OUTCOME_UNKNOWN,
                                     .line = sample->source.line,
                                     .units_consumed = sample->total_cu,
                                     .basis = sample->total_basis,
                                     .children = for_report(arena, &sample->instructions)};
    scenario->scopes = sample->scopes;
    scenario->points = sample->points;
    if (!raw_logs)
        return;
    CU_EACH (const CuFrame, frame, sample->instructions)
        list_lines(arena, frame, &scenario->raw_logs);
    CU_EACH (const CuText, line, sample->logs)
        *CU_APPEND(arena, scenario->raw_logs) = *line;
}
