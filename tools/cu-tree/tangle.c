#include "tangle.h"

#include "logged_names.h"
#include "record/records.h"

/* Far more than the threads of any test run, times the depth of their calls. */
enum { MAX_OPEN_STRANDS = 1024 };

struct CuStrand {
    CuFrame frame;
    const CuKnownProgram *known;
    CuStrand *parent;
    CuStrand *first_child, *last_child, *next_sibling;
    CuText name;
    bool has_open_child;
    bool mixed;     /* a line that may be its own went nowhere, or to another */
    bool anonymous; /* its figure may be that of another instruction of its program */
    bool misplaced; /* its figure may be that of a frame at another depth */
    bool swappable; /* it may really be a twin, at the twin's depth and under the twin's caller */
    CuStrand *twin; /* a frame of the same program that it cannot be told from */
};

typedef bool Test(const CuStrand *strand, const CuLineEvent *event);

typedef struct Candidates {
    CuStrand *items[MAX_OPEN_STRANDS];
    size_t count;
} Candidates;

static void find(const CuTangle *tangle, Test *test, const CuLineEvent *event, Candidates *found) {
    found->count = 0;
    for (size_t i = 0; i < tangle->open.count && found->count < MAX_OPEN_STRANDS; i++)
        if (!tangle->open.items[i]->has_open_child && test(tangle->open.items[i], event))
            found->items[found->count++] = tangle->open.items[i];
}

static void mix(const Candidates *found) {
    for (size_t i = 0; found->count > 1 && i < found->count; i++)
        found->items[i]->mixed = true;
}

static CuStrand *eldest_twin(CuStrand *strand) {
    while (strand->twin)
        strand = strand->twin;
    return strand;
}

static bool are_alike(const CuStrand *a, const CuStrand *b) {
    return cu_equal(a->frame.program_id, b->frame.program_id) && a->frame.depth == b->frame.depth;
}

/* Either may end first, so the caller of either may be the next to run. */
static void entwine(CuStrand *a, CuStrand *b) {
    a->swappable = b->swappable = a->swappable || b->swappable || !are_alike(a, b);
    if (a->parent)
        a->parent->has_open_child = false;
    if (b->parent)
        b->parent->has_open_child = false;
    a = eldest_twin(a);
    b = eldest_twin(b);
    if (a != b)
        b->twin = a;
}

static CuStrand *add_strand(CuTangle *tangle, CuStrand *parent) {
    CuStrand *strand = CU_NEW(&tangle->arena, CuStrand);
    *CU_APPEND(&tangle->arena, tangle->strands) = strand;
    *CU_APPEND(&tangle->arena, tangle->open) = strand;
    if ((strand->parent = parent)) {
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = strand;
        parent->last_child = strand;
        parent->has_open_child = true;
    }
    return strand;
}

void cu_tangle_begin(CuTangle *tangle, CuBuilder *builder) {
    cu_arena_reset(&tangle->arena);
    *tangle = (CuTangle){.arena = tangle->arena};
    CuStrand *strand = NULL;
    for (size_t i = 0; i < builder->depth; i++) {
        strand = add_strand(tangle, strand);
        strand->frame = *builder->open[i];
        strand->frame.depth = i + 1;
        if (i + 1 < builder->depth) /* Its open child becomes a strand of its own. */
            strand->frame.children.count--;
        cu_own(&tangle->arena, &cu_frame_schema, &strand->frame);
        strand->known = builder->known[i];
        strand->name = cu_name_in_logs(&tangle->arena, &strand->frame.logs);
    }
    if (builder->depth)
        builder->instructions.count--;
    builder->depth = 0;
}

static bool may_call(const CuStrand *strand, const CuLineEvent *event) {
    return (strand->frame.depth + 1 == event->depth || (strand->swappable && event->depth > 1)) &&
           !cu_has_consumed_line(&strand->frame);
}

static bool is_running(const CuStrand *strand, const CuLineEvent *event) {
    (void)event;
    return cu_is_metered(strand->known) && !cu_has_consumed_line(&strand->frame);
}

static bool is_running_unnamed(const CuStrand *strand, const CuLineEvent *event) {
    return is_running(strand, event) && !strand->name.length;
}

static bool may_consume(const CuStrand *strand, const CuLineEvent *event) {
    return cu_line_names(event, strand->frame.program_id) && !cu_has_consumed_line(&strand->frame);
}

static bool has_consumed(const CuStrand *strand, const CuLineEvent *event) {
    return cu_line_names(event, strand->frame.program_id) && cu_has_consumed_line(&strand->frame);
}

static void on_invoke(CuTangle *tangle, const CuLineEvent *event) {
    Candidates callers;
    find(tangle, may_call, event, &callers);
    /* Of the builtins only the loaders make calls, so any other caller is the likelier. */
    size_t metered = 0;
    for (size_t i = 0; i < callers.count; i++)
        if (cu_is_metered(callers.items[i]->known) ||
            cu_contains(callers.items[i]->frame.program_id, "Loader"))
            callers.items[metered++] = callers.items[i];
    callers.count = metered;
    mix(&callers);
    CuStrand *parent = callers.count == 1 && callers.items[0]->frame.depth + 1 == event->depth
                           ? callers.items[0]
                           : NULL;
    tangle->lost_lines |= event->depth > 1 && !callers.count;
    CuStrand *strand = add_strand(tangle, parent);
    strand->frame = (CuFrame){.line = event->line,
                              .depth = event->depth ? event->depth : 1,
                              .log_index = parent ? parent->frame.logs.count : 0};
    strand->known = cu_identify_frame(&tangle->arena, &strand->frame, event->program_id);
}

/* A frame logs `Instruction: X` once, so a frame that has a name is no candidate for it. */
static void find_writers(const CuTangle *tangle, CuRecordType type, const CuLineEvent *event,
                         bool announces, Candidates *writers) {
    if (type == CU_RECORD_RETURN)
        find(tangle, has_consumed, event, writers);
    else if (announces)
        find(tangle, is_running_unnamed, event, writers);
    else
        find(tangle, is_running, event, writers);
}

/* Any other message than `Instruction: X` names a frame only as its first. */
static bool could_take_name(const CuStrand *strand, bool announces) {
    return !strand->name.length && (announces || !strand->frame.logs.count);
}

/* Whether a name may go to any of the writers, since nothing so far tells them apart. */
static bool are_interchangeable(const Candidates *writers, bool announces) {
    for (size_t i = 1; i < writers->count; i++)
        if (!are_alike(writers->items[0], writers->items[i]) ||
            !could_take_name(writers->items[i], announces))
            return false;
    return true;
}

/* The line goes to none of them, so each may lack it, and with it its name. */
static void mark_line_as_lost(const Candidates *writers, bool announces) {
    for (size_t i = 0; i < writers->count; i++) {
        writers->items[i]->mixed = true;
        writers->items[i]->anonymous |= could_take_name(writers->items[i], announces);
    }
}

static void on_log(CuTangle *tangle, CuRecordType type, const CuLineEvent *event) {
    bool announces = type == CU_RECORD_LOG && cu_starts(event->text, "Instruction: ");
    Candidates writers;
    find_writers(tangle, type, event, announces, &writers);
    if (!writers.count || type == CU_RECORD_TEXT)
        return;
    CuStrand *first = writers.items[0];
    CuText name = {0};
    if (type == CU_RECORD_LOG)
        name = cu_name_in_message(event->text, !first->frame.logs.count && !first->mixed);
    if (writers.count > 1 && !(name.length && are_interchangeable(&writers, announces))) {
        if (type != CU_RECORD_RETURN) /* which changes no figure and no name */
            mark_line_as_lost(&writers, announces);
        return;
    }
    /* The name may be another's, so those that could have logged it now stand or fall together. */
    for (size_t i = 1; i < writers.count; i++)
        entwine(first, writers.items[i]);
    if (name.length && !first->name.length)
        first->name = cu_copy(&tangle->arena, name);
    cu_add_log(&tangle->arena, &first->frame.logs, type, event);
}

static void on_consumed(CuTangle *tangle, const CuLineEvent *event) {
    Candidates found;
    find(tangle, may_consume, event, &found);
    tangle->lost_lines |= !found.count;
    for (size_t i = 1; i < found.count; i++)
        entwine(found.items[0], found.items[i]);
    if (found.count)
        cu_set_consumed(&found.items[0]->frame, event);
}

static void close_strand(CuTangle *tangle, CuStrand *strand) {
    size_t kept = 0;
    for (size_t i = 0; i < tangle->open.count; i++)
        if (tangle->open.items[i] != strand)
            tangle->open.items[kept++] = tangle->open.items[i];
    tangle->open.count = kept;
    if (strand->parent)
        strand->parent->has_open_child = false;
}

static void on_outcome(CuTangle *tangle, CuRecordType type, const CuLineEvent *event) {
    Candidates found;
    find(tangle, has_consumed, event, &found);
    if (!found.count)
        find(tangle, may_consume, event, &found);
    tangle->lost_lines |= !found.count;
    for (size_t i = 1; i < found.count; i++)
        entwine(found.items[0], found.items[i]);
    if (!found.count)
        return;
    cu_end_frame(&tangle->arena, &found.items[0]->frame, found.items[0]->known, type, event);
    close_strand(tangle, found.items[0]);
}

void cu_tangle_line(CuTangle *tangle, CuRecordType type, const CuLineEvent *event) {
    if (type == CU_RECORD_INVOKE)
        on_invoke(tangle, event);
    else if (type == CU_RECORD_CONSUMED)
        on_consumed(tangle, event);
    else if (type == CU_RECORD_SUCCESS || type == CU_RECORD_FAILED)
        on_outcome(tangle, type, event);
    else
        on_log(tangle, type, event);
}

bool cu_tangle_is_over(const CuTangle *tangle) {
    return !tangle->open.count || tangle->open.count >= MAX_OPEN_STRANDS ||
           tangle->strands.count >= CU_MAX_FRAMES ||
           tangle->arena.size - tangle->arena.room > 2 * (size_t)CU_MAX_LOG_BYTES;
}

static bool is_bare(const CuStrand *strand) {
    return !strand->mixed && !strand->first_child && !strand->frame.children.count &&
           strand->frame.logs.count <= (strand->name.length > 0);
}

/* Adds to the eldest what would change if the two had each other's lines. */
static void compare_twins(const CuStrand *strand, CuStrand *eldest) {
    bool end_alike = strand->frame.status == eldest->frame.status;
    bool have_one_price = end_alike && !cu_is_metered(strand->known);
    if (!have_one_price && !are_alike(strand, eldest))
        eldest->misplaced = true;
    if (strand->anonymous || !end_alike || !cu_equal(strand->name, eldest->name))
        eldest->anonymous = true;
    /* Two callees of different cost would change their callers' own shares. */
    bool moves_callers = !have_one_price && strand->frame.depth > 1 &&
                         strand->frame.units_consumed.value != eldest->frame.units_consumed.value;
    if (eldest->misplaced || eldest->anonymous || moves_callers || !is_bare(strand) ||
        !is_bare(eldest))
        eldest->mixed = true;
}

/* Twins keep their figures only as far as swapping those would change nothing. */
static void judge_twins(CuTangle *tangle) {
    CuStrand *const *strands = tangle->strands.items;
    for (size_t i = 0; i < tangle->strands.count; i++)
        if (strands[i]->twin)
            compare_twins(strands[i], eldest_twin(strands[i]));
    for (size_t i = 0; i < tangle->strands.count; i++) {
        const CuStrand *eldest = eldest_twin(strands[i]);
        strands[i]->misplaced = eldest->misplaced;
        strands[i]->anonymous = eldest->anonymous;
        strands[i]->mixed = eldest->mixed;
    }
}

static CuFrame finish_strand(CuTangle *tangle, CuStrand *strand) {
    CuFrame frame = strand->frame;
    for (CuStrand *child = strand->first_child; child; child = child->next_sibling) {
        CuFrame finished = finish_strand(tangle, child);
        *CU_APPEND(&tangle->arena, frame.children) = finished;
    }
    if (!frame.status || strand->misplaced) {
        frame.remaining = frame.units_consumed = (CuCount){0};
        frame.status = frame.status ? frame.status : CU_OUTCOME_UNKNOWN;
        frame.basis = CU_BASIS_LOWER_BOUND;
    }
    if (strand->anonymous) {
        frame.logs = (CuTexts){0};
        CU_EACH (CuFrame, child, frame.children)
            child->log_index = 0;
    }
    if (frame.status == CU_OUTCOME_UNKNOWN || strand->mixed || strand->anonymous ||
        tangle->lost_lines)
        frame.damage = CU_DAMAGE_INTERLEAVED;
    return frame;
}

CuFrames cu_tangle_end(CuTangle *tangle) {
    CuFrames frames = {0};
    /* Under processor! every `invoke` and outcome comes twice, which only looks like two tests. */
    CuStrand *const *strands = tangle->strands.items;
    if (tangle->strands.count >= 2 && are_alike(strands[0], strands[1]) && !tangle->open.count &&
        is_running(strands[0], NULL) && is_running(strands[1], NULL)) {
        CuFrame frame = strands[0]->frame.logs.count ? strands[0]->frame : strands[1]->frame;
        frame.damage = CU_DAMAGE_NOT_MEASURED;
        tangle->is_native = true;
        *CU_APPEND(&tangle->arena, frames) = frame;
        return frames;
    }
    judge_twins(tangle);
    for (size_t i = 0; i < tangle->strands.count; i++)
        if (strands[i]->frame.depth == 1) {
            CuFrame frame = finish_strand(tangle, strands[i]);
            *CU_APPEND(&tangle->arena, frames) = frame;
        }
    return frames;
}

bool cu_hold_line(CuHeldLines *doubt, CuRecordType type, const CuLineEvent *event) {
    CuHeldLine held = {type, *event};
    held.event.program_id = cu_copy(&doubt->arena, event->program_id);
    held.event.text = cu_copy(&doubt->arena, event->text);
    *CU_APPEND(&doubt->arena, doubt->lines) = held;
    if (type == CU_RECORD_INVOKE) {
        uint64_t depth = cu_depth_of_invoke(doubt->depth, event);
        if (depth > CU_MAX_CALL_DEPTH || (depth != 1 && depth != doubt->depth + 1))
            return false;
        doubt->depth = depth;
        doubt->open[depth - 1] = held.event.program_id;
        return true;
    }
    bool ends = type == CU_RECORD_SUCCESS || type == CU_RECORD_FAILED;
    if (!ends && type != CU_RECORD_CONSUMED)
        return doubt->depth > 0 || type == CU_RECORD_TEXT;
    if (!doubt->depth || !cu_line_names(event, doubt->open[doubt->depth - 1]))
        return false;
    if (ends)
        doubt->depth--;
    return true;
}
