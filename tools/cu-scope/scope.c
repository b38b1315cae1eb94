#include "scope.h"

#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "marks.h"
#include "model/costs.h"
#include "model/solana.h"

#include <inttypes.h>
#include <stdlib.h>

/* The cheapest scope costs 404 CU, so the largest budget buys under 3,500; a segment costs 101. */
enum { MAX_SCOPES = 16384, LONGEST_SEGMENT_NAME = 60 };

typedef struct Scoper {
    CuStage stage;
    CuArena arena;
    CuTransaction *transaction;
    CuPairFilter marks;
    CuTreePath at;
    bool changed;
} Scoper;

typedef struct OpenScope {
    size_t index;
    const CuMark *begin;
} OpenScope;

typedef struct FrameWalk {
    Scoper *scoper;
    CuFrame *frame;
    CuText outer; /* the caller's scope around this frame */
    CuCounts path;
    CU_LIST(OpenScope) open;
    const CuMark *last_reading; /* the last that has no marker, with no marker since */
    size_t segments;
} FrameWalk;

static CuText innermost(const FrameWalk *walk) {
    if (!walk->open.count)
        return walk->outer;
    return walk->scoper->transaction->scopes.items[walk->open.items[walk->open.count - 1].index]
        .name;
}

static size_t add_scope(FrameWalk *walk, CuText name, const CuMark *first) {
    CuScopes *scopes = &walk->scoper->transaction->scopes;
    CuScope scope = {.name = name,
                     .frame = walk->path,
                     .parent = innermost(walk),
                     .nesting = walk->open.count,
                     .first_call = first->calls_before,
                     .attribution_method = CU_ATTRIBUTION_UNKNOWN,
                     .confidence = CU_LEVEL_UNKNOWN};
    *CU_APPEND(&walk->scoper->arena, *scopes) = scope;
    return scopes->count - 1;
}

static void leave_unmeasured(FrameWalk *walk, CuScope *scope, const char *why) {
    *CU_APPEND(&walk->scoper->arena, scope->warnings) = cu_text(why);
}

static void unbalance(FrameWalk *walk, const char *what, CuText name) {
    CuArena *arena = &walk->scoper->arena;
    CuTransaction *transaction = walk->scoper->transaction;
    /* A frame that fails or is cut short leaves its scopes open, and that is no fault of theirs. */
    if (walk->frame->status != CU_OUTCOME_SUCCESS || walk->frame->damage)
        return;
    walk->frame->unbalanced = true;
    CU_EACH (const CuWarning, warning, transaction->warnings)
        if (cu_is(warning->code, "unbalanced_markers"))
            return;
    CuText message =
        cu_format(arena, "the scope `%.*s` %s; give each BEGIN one END, on every path out of it",
                  CU_SHOW(name), what);
    *CU_APPEND(arena, transaction->warnings) =
        (CuWarning){CU_TEXT("unbalanced_markers"), message, walk->frame->line};
}

/* `first` and `last` are readings, or markers with `cu=`. */
static void measure(FrameWalk *walk, CuScope *scope, const CuMark *first, const CuMark *last) {
    const CuFrame *frame = walk->frame;
    scope->calls = last->calls_before - first->calls_before;
    if (!first->remaining.known || !last->remaining.known) {
        leave_unmeasured(walk, scope,
                         "it lacks a reading: log the compute units beside both markers");
        return;
    }
    uint64_t bracketed = cu_subtract(first->remaining.value, last->remaining.value);
    if (last->remaining.value > first->remaining.value ||
        (frame->remaining.known && bracketed > frame->units_consumed.value)) {
        leave_unmeasured(walk, scope, "its readings do not fit its frame's cost");
        return;
    }
    uint64_t in_calls =
        scope->calls ? cu_marker_units(&frame->children.items[scope->first_call], scope->calls) : 0;
    CuTransaction *transaction = walk->scoper->transaction;
    scope->bracketed_cu = cu_count(bracketed);
    scope->units_estimated =
        cu_count(cu_subtract(bracketed, cu_add(last->cost_before - first->cost_before, in_calls)));
    if (transaction->total_basis != CU_BASIS_LOWER_BOUND)
        scope->percentage_of_total =
            cu_percent((double)scope->units_estimated.value, transaction->total_cu.value);
    scope->attribution_method = CU_ATTRIBUTION_LOG_DELTA;
    /* Formatting the number for `cu=` costs an amount that the log does not show. */
    scope->confidence =
        first->kind == CU_MARK_READING && last->kind == CU_MARK_READING && !scope->segment
            ? CU_LEVEL_HIGH
            : CU_LEVEL_MEDIUM;
}

static const CuMark *figure_of(const CuMark *marker) {
    return marker->partner ? marker->partner : marker;
}

static void leave_open(FrameWalk *walk, size_t keep) {
    while (walk->open.count > keep) {
        CuScope *scope =
            &walk->scoper->transaction->scopes.items[walk->open.items[--walk->open.count].index];
        leave_unmeasured(walk, scope, "it has no END marker");
        unbalance(walk, "never ends", scope->name);
    }
}

static void end_scope(FrameWalk *walk, const CuMark *end) {
    size_t level = walk->open.count;
    while (level && !cu_equal(walk->open.items[level - 1].begin->name, end->name))
        level--;
    if (!level) {
        unbalance(walk, "ends without having begun", end->name);
        return;
    }
    leave_open(walk, level);
    OpenScope open = walk->open.items[--walk->open.count];
    measure(walk, &walk->scoper->transaction->scopes.items[open.index], figure_of(open.begin),
            figure_of(end));
}

static void add_point(FrameWalk *walk, const CuMark *marker) {
    CuPoint point = {marker->name, walk->path, innermost(walk), figure_of(marker)->remaining, {0}};
    if (point.remaining.known && walk->frame->remaining.known &&
        point.remaining.value <= walk->frame->remaining.value)
        point.units_so_far = cu_count(walk->frame->remaining.value - point.remaining.value);
    *CU_APPEND(&walk->scoper->arena, walk->scoper->transaction->points) = point;
}

/* Named after the first message between its readings, which is a cost of the program's own. */
static void add_segment(FrameWalk *walk, const CuMark *first, const CuMark *last) {
    CuText name = {0};
    for (const CuMark *mark = first + 1; mark < last && !name.length; mark++)
        name = mark->name;
    if (name.length > LONGEST_SEGMENT_NAME)
        name.length = cu_utf8_valid_length((CuText){name.data, LONGEST_SEGMENT_NAME});
    walk->segments++;
    size_t index = add_scope(
        walk, cu_or(name, cu_format(&walk->scoper->arena, "segment %zu", walk->segments)), first);
    CuScope *scope = &walk->scoper->transaction->scopes.items[index];
    scope->segment = true;
    measure(walk, scope, first, last);
}

static void read_mark(FrameWalk *walk, const CuMark *mark) {
    if (mark->kind == CU_MARK_BEGIN) {
        OpenScope open = {add_scope(walk, mark->name, figure_of(mark)), mark};
        *CU_APPEND(&walk->scoper->arena, walk->open) = open;
    } else if (mark->kind == CU_MARK_END) {
        end_scope(walk, mark);
    } else if (mark->kind == CU_MARK_POINT) {
        add_point(walk, mark);
    } else if (mark->kind == CU_MARK_READING && !mark->partner && walk->last_reading) {
        add_segment(walk, walk->last_reading, mark);
    }
    if (mark->kind != CU_MARK_NONE)
        walk->last_reading = mark->kind == CU_MARK_READING && !mark->partner ? mark : NULL;
}

/* A quick test that misses no frame with a marker or a reading. */
static inline bool may_have_marks(const CuFrame *frame) {
    CU_EACH (const CuText, line, frame->logs)
        if (cu_starts(*line, CU_READING_PREFIX) ||
            cu_starts(*line, CU_MESSAGE_PREFIX "CU_PROFILER_"))
            return true;
    return false;
}

static bool enter_frame(Scoper *scoper, CuFrame *frame, size_t index, CuText outer, bool marked);

CU_ALWAYS_INLINE bool walk_frame(Scoper *scoper, CuFrame *frame, size_t index, CuText outer) {
    /* Some of its lines may have gone to another frame, or come from one. */
    bool marked = may_have_marks(frame) && frame->damage != CU_DAMAGE_INTERLEAVED;
    return (!marked && !frame->children.count) || enter_frame(scoper, frame, index, outer, marked);
}

static bool walk_marked_frame(Scoper *scoper, CuFrame *frame, CuText outer) {
    FrameWalk walk = {.scoper = scoper, .frame = frame, .outer = outer};
    for (size_t i = 0; i < scoper->at.depth; i++)
        *CU_APPEND(&scoper->arena, walk.path) = scoper->at.steps[i];
    CuMarks marks = cu_read_marks(&scoper->arena, frame);
    size_t child = 0;
    for (const CuMark *mark = marks.first;; mark++) {
        bool done = mark == marks.end;
        for (; child < (done ? frame->children.count : mark->calls_before); child++)
            if (!walk_frame(scoper, &frame->children.items[child], child, innermost(&walk)))
                return false;
        if (done)
            break;
        read_mark(&walk, mark);
    }
    leave_open(&walk, 0);
    return true;
}

static bool enter_frame(Scoper *scoper, CuFrame *frame, size_t index, CuText outer, bool marked) {
    const CuTransaction *transaction = scoper->transaction;
    if (scoper->at.depth == CU_MAX_CALL_DEPTH ||
        (marked && transaction->scopes.count + frame->logs.count / 2 > MAX_SCOPES))
        return cu_fail(scoper->stage.context, CU_EXIT_DATA,
                       "%.*s:%" PRIu64
                       ": a transaction is past the limit of %d scopes or %d nested calls, which "
                       "no runtime reaches; check that the log is whole and from one source",
                       CU_SHOW(transaction->source.file), frame->line, MAX_SCOPES,
                       CU_MAX_CALL_DEPTH);
    scoper->at.steps[scoper->at.depth++] = index;
    bool ok = !marked || walk_marked_frame(scoper, frame, outer);
    for (size_t i = 0; ok && !marked && i < frame->children.count; i++)
        ok = walk_frame(scoper, &frame->children.items[i], i, outer);
    scoper->at.depth--;
    scoper->changed |= marked;
    return ok;
}

static bool push(CuStage *stage, CuRecord *record) {
    Scoper *scoper = (Scoper *)stage;
    if (cu_is_log_event(record->type))
        return cu_fail_missing_stage(stage->context, record->type);
    if (record->type != CU_RECORD_TRANSACTION || !record->body)
        return cu_forward(stage, record);
    CuTransaction *transaction = scoper->transaction = record->transaction;
    transaction->scopes = (CuScopes){0};
    transaction->points = (CuPoints){0};
    scoper->changed = false;
    for (size_t i = 0; i < transaction->instructions.count; i++)
        if (!walk_frame(scoper, &transaction->instructions.items[i], i, (CuText){0}))
            return false;
    if (!scoper->changed)
        return cu_forward(stage, record);
    bool ok = cu_emit(stage, CU_RECORD_TRANSACTION, transaction);
    cu_arena_reset(&scoper->arena);
    return ok;
}

/* The rarest two bytes of CU_PROFILER_ and of the reading's prefix. */
static const CuPairGroup mark_pairs[CU_PAIR_GROUPS] = {{"U", "_"}, {"n", ":"}};

static bool needs(const CuStage *stage, CuRecordType type, CuText bytes) {
    const CuPairFilter *filter = &((const Scoper *)stage)->marks;
    const char *end = cu_end(bytes);
    for (const char *at = bytes.data;
         type == CU_RECORD_TRANSACTION && (at = cu_scan_pairs(filter, at, end)) < end; at++)
        if (cu_starts(cu_span(at, end), "U_PROFILER_") ||
            cu_ends(cu_span(bytes.data, at), "consumptio"))
            return true;
    return false;
}

static void destroy(CuStage *stage) {
    cu_arena_free(&((Scoper *)stage)->arena);
    free(stage);
}

CuStage *cu_scope_create(CuStage *sink) {
    Scoper *scoper = cu_allocate(1, sizeof *scoper);
    scoper->stage = (CuStage){push, cu_hold_nothing, destroy, needs, sink->context, sink};
    scoper->marks = cu_pair_filter(mark_pairs);
    return &scoper->stage;
}

CuStage *cu_scope_from_flags(CuInvocation *invocation, CuStage *sink) {
    (void)invocation;
    return cu_scope_create(sink);
}
