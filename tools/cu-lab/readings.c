#include "lab.h"

#include "base/codec.h"
#include "base/figures.h"
#include "base/number.h"
#include "model/solana.h"
#include "record/records.h"

#include <inttypes.h>

enum { LONGEST_REASON = 200 };

typedef struct Visit {
    CuContext *context;
    CuLabReadings *readings;
    const CuTransaction *transaction;
    size_t run;
    CuArena scratch;
} Visit;

static bool same_count(CuCount a, CuCount b) {
    return a.known == b.known && a.value == b.value;
}

static const char *describe(CuArena *arena, const CuLabReading *reading) {
    if (!reading->seen)
        return "absent";
    if (reading->trouble.length)
        return cu_format(arena, "n/a (%.*s)", CU_SHOW(reading->trouble)).data;
    return cu_format(arena, "%s CU bracketed, %s whole",
                     cu_grouped_or_absent(reading->bracketed).text,
                     cu_grouped_or_absent(reading->whole).text)
        .data;
}

static CuLabPrimitive *primitive_named(Visit *visit, CuText name) {
    CuLabReadings *readings = visit->readings;
    CuLabPrimitive *primitive = cu_map_get(&readings->by_name, name);
    if (primitive)
        return primitive;
    if (readings->primitives.count == CU_LAB_MAX_PRIMITIVES ||
        name.length > CU_LAB_MAX_NAME_BYTES) {
        CuSource source = visit->transaction->source;
        cu_set_error(visit->context, CU_EXIT_DATA,
                     "%.*s:%" PRIu64 ": past the limit of %d primitives, with names of up to %d "
                     "bytes; keep figures that vary out of scope names",
                     CU_SHOW(source.file), source.line, CU_LAB_MAX_PRIMITIVES,
                     CU_LAB_MAX_NAME_BYTES);
        return NULL;
    }
    primitive = CU_NEW(readings->arena, CuLabPrimitive);
    primitive->name = cu_copy(readings->arena, name);
    primitive->order = readings->primitives.count;
    *CU_APPEND(readings->arena, readings->primitives) = primitive;
    cu_map_put(&readings->by_name, primitive->name, primitive);
    return primitive;
}

static bool add_reading(Visit *visit, CuText name, CuLabReading reading) {
    CuArena *arena = visit->readings->arena;
    CuLabPrimitive *primitive = primitive_named(visit, name);
    if (!primitive)
        return false;
    while (primitive->runs.count <= visit->run)
        *CU_APPEND(arena, primitive->runs) = (CuLabReading){0};
    CuLabReading *kept = &primitive->runs.items[visit->run];
    if (!kept->seen) {
        *kept = reading;
        kept->trouble = cu_copy(arena, reading.trouble);
        return true;
    }
    if (!same_count(kept->bracketed, reading.bracketed) ||
        !kept->trouble.length != !reading.trouble.length)
        return cu_fail(visit->context, CU_EXIT_UNMEASURED,
                       "%.*s:%" PRIu64 ": %.*s is %s here, but %s at line %" PRIu64
                       "; a primitive has one cost, so give each case a name of its own",
                       CU_SHOW(visit->transaction->source.file), reading.line, CU_SHOW(name),
                       describe(arena, &reading), describe(arena, kept), kept->line);
    if (!same_count(kept->disc, reading.disc))
        kept->disc = (CuCount){0};
    if (!same_count(kept->whole, reading.whole)) {
        kept->whole = (CuCount){0};
        kept->whole_varies = true;
    }
    return true;
}

static CuText failure(Visit *visit, CuText error) {
    CuText cause =
        cu_elide(&visit->scratch, cu_or(error, CU_TEXT("no cause given")), LONGEST_REASON);
    return cu_join(&visit->scratch, CU_TEXT("failed: "), cause);
}

/* The runtime can reject a transaction whose log shows nothing but success. */
static bool failed_after_its_log(const CuTransaction *transaction) {
    CU_EACH (const CuFrame, frame, transaction->instructions)
        if (frame->status != CU_OUTCOME_SUCCESS)
            return false;
    return transaction->status == CU_OUTCOME_FAILED && !transaction->unseen;
}

static CuText trouble_of(Visit *visit, const CuFrame *frame) {
    if (frame->status == CU_OUTCOME_FAILED)
        return failure(visit, frame->named_error ? frame->named_error->name : frame->error);
    if (frame->damage)
        return cu_format(&visit->scratch, "damaged log: %s",
                         cu_enum_name(cu_damage_names, frame->damage));
    if (frame->status != CU_OUTCOME_SUCCESS)
        return CU_TEXT("the log does not end its instruction");
    if (failed_after_its_log(visit->transaction))
        return failure(visit, visit->transaction->error);
    return (CuText){0};
}

static CuLabReading reading_of(Visit *visit, const CuFrame *frame) {
    CuLabReading reading = {.seen = true, .line = frame->line, .trouble = trouble_of(visit, frame)};
    int high = frame->data.length >= 2 ? cu_hex_digit(frame->data.data[0]) : -1;
    int low = high >= 0 ? cu_hex_digit(frame->data.data[1]) : -1;
    if (low >= 0)
        reading.disc = cu_count((unsigned)high << 4 | (unsigned)low);
    if (!reading.trouble.length && frame->basis != CU_BASIS_LOWER_BOUND)
        reading.whole = frame->units_consumed;
    return reading;
}

static const CuFrame *frame_of(const CuTransaction *transaction, const CuScope *scope) {
    const CuFrames *frames = &transaction->instructions;
    const CuFrame *frame = NULL;
    CU_EACH (const uint64_t, index, scope->frame) {
        if (*index >= frames->count)
            return NULL;
        frame = &frames->items[*index];
        frames = &frame->children;
    }
    return frame;
}

/* Scopes come in the order that they begin, so the first one inside another follows it. */
static bool holds_scopes(const CuTransaction *transaction, const CuScope *scope) {
    const CuScope *next = scope + 1;
    return next < transaction->scopes.items + transaction->scopes.count &&
           cu_equal(next->parent, scope->name);
}

static bool read_scope(Visit *visit, const CuScope *scope, bool *bracketed) {
    const CuTransaction *transaction = visit->transaction;
    const CuFrame *frame = frame_of(transaction, scope);
    if (!frame)
        return cu_fail(visit->context, CU_EXIT_DATA,
                       "%.*s:%" PRIu64 ": the scope %.*s is in no frame of its transaction; run "
                       "cu-scope after any filter that removes frames",
                       CU_SHOW(transaction->source.file), transaction->source.line,
                       CU_SHOW(scope->name));
    bracketed[scope->frame.items[0]] = true;
    CuLabReading reading = reading_of(visit, frame);
    reading.holds_scopes = holds_scopes(transaction, scope);
    if (!reading.trouble.length)
        reading.bracketed = scope->bracketed_cu;
    if (!reading.trouble.length && !reading.bracketed.known)
        reading.trouble = scope->warnings.count && scope->warnings.items[0].length
                              ? cu_elide(&visit->scratch, scope->warnings.items[0], LONGEST_REASON)
                              : CU_TEXT("its markers have no readings");
    return add_reading(visit, scope->name, reading);
}

static bool read_unbracketed(Visit *visit, const CuFrame *frame) {
    const CuKnownProgram *known = cu_known_program(frame->program_id);
    if (known && known->metering != CU_METERED)
        return true;
    if (frame->instruction.length)
        return add_reading(visit, frame->instruction, reading_of(visit, frame));
    if (frame->status == CU_OUTCOME_FAILED)
        visit->readings->nameless_failures++;
    return true;
}

/* cu-scope leaves a count on every frame that logs a reading. */
static bool has_uncounted_reading(const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames) {
        if (!frame->markers && !frame->marker_cu && !frame->damage)
            CU_EACH (const CuText, line, frame->logs)
                if (cu_starts(*line, CU_READING_PREFIX))
                    return true;
        if (has_uncounted_reading(&frame->children))
            return true;
    }
    return false;
}

bool cu_lab_add_run(CuContext *context, CuLabReadings *readings, CuText file, size_t *run) {
    CuTexts *runs = &readings->runs;
    file = cu_or(file, CU_TEXT("-"));
    for (*run = 0; *run < runs->count; ++*run)
        if (cu_equal(runs->items[*run], file))
            return true;
    if (runs->count == CU_LAB_MAX_RUNS)
        return cu_fail(context, CU_EXIT_USAGE,
                       "%.*s: each file is a run, and the limit is %d runs; put all the "
                       "transactions of a run in one file",
                       CU_SHOW(file), CU_LAB_MAX_RUNS);
    *CU_APPEND(readings->arena, *runs) = cu_copy(readings->arena, file);
    return true;
}

bool cu_lab_read(CuContext *context, CuLabReadings *readings, const CuTransaction *transaction) {
    if (!transaction->scopes.count && has_uncounted_reading(&transaction->instructions))
        return cu_fail(context, CU_EXIT_USAGE,
                       "the input holds readings and no scopes: put cu-scope before this stage");
    Visit visit = {.context = context, .readings = readings, .transaction = transaction};
    const CuFrames *frames = &transaction->instructions;
    bool *bracketed = cu_arena_array(&visit.scratch, frames->count, sizeof *bracketed);
    bool ok = cu_lab_add_run(context, readings, transaction->source.file, &visit.run);
    CU_EACH (const CuScope, scope, transaction->scopes)
        ok = ok && (scope->segment || read_scope(&visit, scope, bracketed));
    for (size_t i = 0; ok && i < frames->count; i++)
        ok = bracketed[i] || read_unbracketed(&visit, &frames->items[i]);
    readings->transactions++;
    if (transaction->unseen != CU_DAMAGE_NONE)
        readings->damaged++;
    cu_arena_free(&visit.scratch);
    return ok;
}

bool cu_lab_read_provenance(CuContext *context, CuLabReadings *readings, const CuPair *item) {
    for (size_t i = 0; i < readings->provenance.count; i++) {
        const CuPair *kept = &readings->provenance.items[i];
        if (cu_equal(kept->key, item->key) && cu_equal(kept->value, item->value))
            return true;
    }
    if (readings->provenance.count == CU_LAB_MAX_PROVENANCE)
        return cu_fail(context, CU_EXIT_DATA,
                       "the input holds more than the limit of %d different provenance records",
                       CU_LAB_MAX_PROVENANCE);
    *CU_APPEND(readings->arena, readings->provenance) =
        (CuPair){cu_copy(readings->arena, item->key), cu_copy(readings->arena, item->value)};
    return true;
}

static CuLabReading in_run(const CuLabPrimitive *primitive, size_t run) {
    return run < primitive->runs.count ? primitive->runs.items[run] : (CuLabReading){0};
}

/* Absent when the runs agree. */
static CuText disagreement(const CuLabReadings *readings, const CuLabPrimitive *primitive) {
    CuArena *arena = readings->arena;
    CuLabReading first = in_run(primitive, 0);
    for (size_t run = 1; run < readings->runs.count; run++) {
        CuLabReading other = in_run(primitive, run);
        if (first.seen != other.seen || !same_count(first.bracketed, other.bracketed) ||
            !same_count(first.whole, other.whole) || !first.trouble.length != !other.trouble.length)
            return cu_format(arena, "%.*s is %s in %.*s, but %s in %.*s", CU_SHOW(primitive->name),
                             describe(arena, &first), CU_SHOW(readings->runs.items[0]),
                             describe(arena, &other), CU_SHOW(readings->runs.items[run]));
    }
    return (CuText){0};
}

bool cu_lab_require_agreement(CuContext *context, const CuLabReadings *readings) {
    CuText first = {0};
    for (size_t i = 0; i < readings->primitives.count; i++) {
        CuText found = disagreement(readings, readings->primitives.items[i]);
        if (found.length && first.length)
            cu_note(context, CU_NOTE, "%s", found.data);
        first = cu_or(first, found);
    }
    return !first.length ||
           cu_fail(context, CU_EXIT_UNMEASURED,
                   "the runs disagree: %s; each file must be a whole run of the same program, "
                   "with the same keys and data",
                   first.data);
}
