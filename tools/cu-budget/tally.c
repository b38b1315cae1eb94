#include "tally.h"

#include "annotations.h"
#include "base/map.h"
#include "base/number.h"
#include "model/histogram.h"
#include "model/solana.h"
#include "record/records.h"
#include "slice_lines.h"

#include <stdlib.h>

enum { UNBATCHED_SAMPLES = 16, BATCH_SAMPLES = 128 };

static void note_trouble(CuTally *tally, CuTrouble trouble) {
    if (tally->state.trouble && !cu_comes_first(trouble.source, tally->state.trouble->source))
        return;
    cu_arena_reset(&tally->trouble_arena);
    tally->state.trouble = cu_clone(&tally->trouble_arena, &cu_trouble_schema, &trouble);
}

static bool is_damage(const CuWarning *warning) {
    return cu_enum_value(cu_damage_names, warning->code) != 0;
}

static void note_warnings(CuTally *tally, const CuTransaction *transaction, bool unsound,
                          bool unbalanced) {
    const CuWarning *chosen = NULL;
    bool damaged = false;
    CU_EACH (const CuWarning, warning, transaction->warnings) {
        damaged |= is_damage(warning);
        bool applies = is_damage(warning) || (unsound && cu_is(warning->code, "lower_bound")) ||
                       (unbalanced && cu_is(warning->code, "unbalanced_markers"));
        if (applies && !chosen)
            chosen = warning;
    }
    if (damaged)
        tally->state.damaged++;
    if (chosen)
        note_trouble(
            tally,
            (CuTrouble){{transaction->source.file, chosen->line}, chosen->code, chosen->message});
}

static void note_shape(CuTally *tally, uint64_t shape) {
    CuCounts *shapes = &tally->state.shapes;
    size_t at = 0;
    while (at < shapes->count && tally->shapes[at] < shape)
        at++;
    if (at < shapes->count && tally->shapes[at] == shape)
        return;
    memmove(tally->shapes + at + 1, tally->shapes + at,
            (shapes->count - at) * sizeof *tally->shapes);
    tally->shapes[at] = shape;
    shapes->count = cu_min(shapes->count + 1, CU_KEPT_SHAPES);
}

static void start_own(CuState *state) {
    if (!state->own.count)
        cu_histogram_merge(&state->own, &state->costs);
}

static void count_figures(CuTally *tally, const CuFigures *sample) {
    CuState *state = &tally->state;
    if (sample->called_cu || state->own.count) {
        start_own(state);
        cu_histogram_add(&state->own, cu_subtract(sample->cu, sample->called_cu));
    }
    cu_histogram_add(&state->costs, sample->cu);
    CuPlainSet set = {sample->cu, sample->shape, cu_min(sample->called_cu, sample->cu), 0};
    if (!sample->has_test)
        cu_roster_add_unnamed(&tally->roster, &set);
}

static void count_waiting(CuTally *tally) {
    CU_EACH (const CuFigures, sample, tally->waiting)
        count_figures(tally, sample);
    tally->waiting.count = 0;
}

/*
 * Between two samples of a scenario, reading the log drives its sorted lists out of the processor's
 * cache. So once those are long, samples wait and are counted together.
 */
static void add_figures(CuTally *tally, CuFigures sample) {
    if (tally->state.seen < UNBATCHED_SAMPLES) {
        count_figures(tally, &sample);
        return;
    }
    *CU_APPEND(&tally->roster.arena, tally->waiting) = sample;
    if (tally->waiting.count == BATCH_SAMPLES)
        count_waiting(tally);
}

typedef struct Survey {
    uint64_t cpi_count;
    uint64_t cpi_depth;
    uint64_t others; /* what other programs than the top-level one cost */
    bool unbalanced;
} Survey;

static void survey(Survey *found, const CuFrame *frame, CuText program_id, uint64_t depth) {
    if (depth)
        found->cpi_count++;
    found->cpi_depth = cu_max(found->cpi_depth, depth);
    found->unbalanced |= frame->unbalanced;
    if (depth && !cu_equal(frame->program_id, program_id))
        found->others = cu_add(found->others, frame->self_units.value);
    CU_EACH (const CuFrame, child, frame->children)
        survey(found, child, program_id, depth + 1);
}

static void count_sample(CuTally *tally, const CuTransaction *transaction, CuOutcome status,
                         const Survey *found, bool unsound) {
    CuState *state = &tally->state;
    state->seen++;
    if (status == CU_OUTCOME_FAILED)
        state->failed++;
    if (status == CU_OUTCOME_SUCCESS)
        state->succeeded++;
    if (unsound)
        state->unsound++;
    if (found->unbalanced)
        state->unbalanced++;
    if (transaction->live)
        state->live++;
    state->max_cpi_count = cu_max(state->max_cpi_count, found->cpi_count);
    state->max_cpi_depth = cu_max(state->max_cpi_depth, found->cpi_depth);
    if (transaction->warnings.count)
        note_warnings(tally, transaction, unsound, found->unbalanced);
}

static CuCount exact_total(const CuTransaction *transaction) {
    return transaction->total_basis == CU_BASIS_LOWER_BOUND ? (CuCount){0} : transaction->total_cu;
}

/* A log does not show an instruction's data. That of SetComputeUnitLimit begins with 2. */
static bool requests_limit(const CuTransaction *transaction) {
    CU_EACH (const CuFrame, frame, transaction->instructions)
        if (cu_is(frame->program_id, CU_COMPUTE_BUDGET_PROGRAM) &&
            (!frame->data.length || cu_starts(frame->data, "02")))
            return true;
    return false;
}

/*
 * This runs for every CPI, so it reads only the two ends, which is enough to tell addresses apart.
 */
static uint64_t ends_of(CuText address) {
    uint64_t head = 0;
    uint64_t tail = 0;
    if (address.length < sizeof head)
        return 0;
    memcpy(&head, address.data, sizeof head);
    memcpy(&tail, cu_end(address) - sizeof tail, sizeof tail);
    return head + 3 * tail;
}

/* By address, so that no label or IDL changes it. A program's calls to itself have none. */
static uint64_t hash_calls(const CuFrame *frame, uint64_t own, uint64_t hash) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    CU_EACH (const CuFrame, call, frame->children) {
        uint64_t callee = ends_of(call->program_id);
        hash = (hash + (callee == own ? 1 : callee)) * golden_ratio;
        hash ^= hash >> 32;
        if (call->children.count)
            hash = hash_calls(call, own, hash) + 1;
    }
    return hash;
}

/* In a scenario that mixes instructions, which instruction it is is part of a sample's shape. */
static uint64_t call_shape(const CuNewSample *incoming, const CuFrames *frames) {
    uint64_t hash = 0;

    CU_EACH (const CuFrame, frame, *frames) {
        if (incoming->is_mixed)
            hash = cu_hash(frame->instruction, cu_hash(cu_program_name(frame), hash));
        hash = hash_calls(frame, ends_of(frame->program_id), hash);
    }
    return (uint32_t)hash;
}

/* Returns the set that the sample is to describe, if there is one. */
static CuSampleSet *enrol(CuTally *tally, const CuNewSample *incoming, CuOutcome status, CuCount cu,
                          const Survey *found, const CuFrames *frames, CuSource source) {
    CuRosterBuilder *roster = &tally->roster;
    CuTestSamples *test = cu_roster_test(roster, incoming->test);
    if (status == CU_OUTCOME_FAILED)
        cu_roster_count_failed(roster, test);
    if (!cu.known)
        return NULL;
    uint32_t shape = (uint32_t)call_shape(incoming, frames);
    add_figures(tally, (CuFigures){cu.value, found->others, shape, test != NULL});
    if (!test)
        return NULL;
    CuSampleSet set;
    cu_clear(&set, sizeof set);
    set.cu = cu.value;
    set.called_cu = cu_min(found->others, cu.value);
    set.shape = shape;
    set.source = source;
    cu_roster_note_sample(roster, test, incoming->transaction, frames);
    cu_sum_luck(frames, &set);
    return cu_roster_add(roster, test, &set);
}

void cu_tally_transaction(CuTally *tally, const CuNewSample *incoming) {
    const CuTransaction *transaction = incoming->transaction;
    const CuFrames *frames = &transaction->instructions;
    CuCount cu = transaction->total_cu;
    Survey found = {0};
    CU_EACH (const CuFrame, frame, *frames)
        survey(&found, frame, frame->program_id, 0);
    count_sample(tally, transaction, transaction->status, &found, !exact_total(transaction).known);
    if (transaction->boundary_inferred)
        tally->state.inferred++;
    tally->state.logged_sum = cu_add(tally->state.logged_sum, transaction->logged_cu.value);
    CuSampleSet *set =
        enrol(tally, incoming, transaction->status, cu, &found, frames, transaction->source);
    CuKept **kept =
        cu.known ? cu_place_sample(&tally->extremes, cu.value, &transaction->source) : NULL;
    if (!set && !kept)
        return;
    CuSample sample = {*transaction, exact_total(transaction), call_shape(incoming, frames),
                       incoming->profiles, requests_limit(transaction)};
    sample.run.extra = (CuText){0};

    if (set)
        cu_roster_describe(&tally->roster, incoming->scratch, set, &sample);
    if (kept)
        cu_keep_sample(kept, &sample, incoming->packing);
}

void cu_tally_unseen(CuTally *tally, const CuTransaction *transaction) {
    count_sample(tally, transaction, CU_OUTCOME_UNKNOWN, &(Survey){0}, true);
}

void cu_tally_unverified(CuTally *tally, const CuTransaction *transaction) {
    tally->state.unverified++;
    note_trouble(tally,
                 (CuTrouble){transaction->source, CU_TEXT("unverified"), transaction->unverified});
}

static uint64_t shape_of(const CuFrame *frame, uint64_t seed) {
    CU_EACH (const CuFrame, child, frame->children)
        seed = shape_of(child, cu_hash(cu_program_name(child), seed)) + 1;
    return seed;
}

/* The same place, in a tree whose only instruction is the frame at `root`. */
static CuCounts rebase(CuArena *arena, const CuCounts *path, const CuTreePath *root) {
    CuCounts rebased = {0};
    for (size_t i = root->depth - 1; i < path->count; i++)
        *CU_APPEND(arena, rebased) = i < root->depth ? 0 : path->items[i];
    return rebased;
}

static CuText innermost_error(const CuFrame *frame) {
    const CuFrame *last =
        frame->children.count ? &frame->children.items[frame->children.count - 1] : NULL;
    return last && last->status == CU_OUTCOME_FAILED ? innermost_error(last) : frame->error;
}

/* The frame as a transaction of its own. It borrows from the incoming. */
static CuSample sample_of_frame(const CuNewSample *incoming, const Survey *found, uint64_t shape) {
    const CuTransaction *whole = incoming->transaction;
    const CuFrame *frame = incoming->frame;
    const CuTreePath *path = incoming->path;
    CuArena *scratch = incoming->scratch;

    CuSample sample = {
        .run =
            {
                .source = {whole->source.file, frame->line},
                .signature = whole->signature,
                .status = frame->status,
                .error = innermost_error(frame),
                .total_cu = frame->units_consumed,
                .total_basis = frame->basis,
                .logged_cu = cu_count(frame->remaining.known ? frame->units_consumed.value : 0),
                .requested_limit = whole->requested_limit,
                .unit_price = whole->unit_price,
                .writable_accounts = whole->writable_accounts,
                .cpi_count = found->cpi_count,
                .cpi_depth = found->cpi_depth,
                .instructions = {(CuFrame *)frame, 1, 1},
            },
        .transaction_cu = exact_total(whole),
        .shape = shape,
        .profiles = incoming->profiles,
        .limit_requested = requests_limit(whole)};
    CU_EACH (const CuScope, original, whole->scopes)
        if (cu_path_is(&original->frame, path, true)) {
            CuScope *scope = CU_APPEND(scratch, sample.run.scopes);
            *scope = *original;
            scope->frame = rebase(scratch, &original->frame, path);
            if (scope->units_estimated.known && frame->basis != CU_BASIS_LOWER_BOUND)
                scope->percentage_of_total =
                    cu_percent((double)scope->units_estimated.value, frame->units_consumed.value);
        }
    CU_EACH (const CuPoint, original, whole->points)
        if (cu_path_is(&original->frame, path, true)) {
            CuPoint *point = CU_APPEND(scratch, sample.run.points);
            *point = *original;
            point->frame = rebase(scratch, &original->frame, path);
        }
    return sample;
}

void cu_tally_frame(CuTally *tally, const CuNewSample *incoming) {
    const CuTransaction *transaction = incoming->transaction;
    const CuFrame *frame = incoming->frame;
    const CuFrames alone = {(CuFrame *)frame, 1, 1};
    Survey found = {0};
    survey(&found, frame, frame->program_id, 0);
    bool unsound =
        frame->damage || frame->basis == CU_BASIS_LOWER_BOUND || !frame->units_consumed.known;
    count_sample(tally, transaction, frame->status, &found, unsound);
    if (frame->remaining.known)
        tally->state.logged_sum = cu_add(tally->state.logged_sum, frame->units_consumed.value);
    if (!frame->instruction.length && !frame->damage)
        note_shape(tally, (uint32_t)shape_of(frame, 0));
    else if (!frame->instruction.length && frame->damage != CU_DAMAGE_NOT_MEASURED)
        tally->state.nameless++;
    CuSource source = {transaction->source.file, frame->line};
    CuCount cu = frame->units_consumed;
    CuSampleSet *set = enrol(tally, incoming, frame->status, cu, &found, &alone, source);
    CuKept **kept = cu.known ? cu_place_sample(&tally->extremes, cu.value, &source) : NULL;
    if (!set && !kept)
        return;
    CuSample sample = sample_of_frame(incoming, &found, call_shape(incoming, &alone));
    if (set)
        cu_roster_describe(&tally->roster, incoming->scratch, set, &sample);
    if (kept)
        cu_keep_sample(kept, &sample, incoming->packing);
}

void cu_tally_merge(CuTally *tally, const CuState *other, CuBuffer *packing) {
    CuState *state = &tally->state;
    if (state->own.count || other->own.count) {
        start_own(state);
        cu_histogram_merge(&state->own, cu_own_histogram(other));
    }
    cu_histogram_merge(&state->costs, &other->costs);
    state->seen = cu_add(state->seen, other->seen);
    state->failed = cu_add(state->failed, other->failed);
    state->succeeded = cu_add(state->succeeded, other->succeeded);
    state->damaged = cu_add(state->damaged, other->damaged);
    state->unsound = cu_add(state->unsound, other->unsound);
    state->nameless = cu_add(state->nameless, other->nameless);
    state->unbalanced = cu_add(state->unbalanced, other->unbalanced);
    state->inferred = cu_add(state->inferred, other->inferred);
    state->live = cu_add(state->live, other->live);
    state->unverified = cu_add(state->unverified, other->unverified);
    state->logged_sum = cu_add(state->logged_sum, other->logged_sum);
    state->max_cpi_count = cu_max(state->max_cpi_count, other->max_cpi_count);
    state->max_cpi_depth = cu_max(state->max_cpi_depth, other->max_cpi_depth);
    CU_EACH (const uint64_t, shape, other->shapes)
        note_shape(tally, *shape);
    cu_roster_merge(&tally->roster, other);
    if (other->trouble)
        note_trouble(tally, *other->trouble);
    CU_EACH (const CuSample, sample, other->samples) {
        const CuTransaction *run = &sample->run;
        CuKept **kept = cu_place_sample(&tally->extremes, run->total_cu.value, &run->source);
        if (kept)
            cu_keep_sample(kept, sample, packing);
    }
}

static void swap_bytes(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

#define SWAP(a, b) swap_bytes((char *)&(a), (char *)&(b), sizeof(a))

void cu_tally_absorb(CuTally *tally, CuTally *part, uint64_t line_offset, CuArena *scratch) {
    if (part->state.trouble)
        part->state.trouble->source.line =
            cu_true_line(part->state.trouble->source.line, line_offset);
    if (!tally->state.seen &&
        !tally->state
             .unverified) { /* Either order of merging gives the same, and this one is quick. */
        SWAP(tally->state, part->state);
        SWAP(tally->roster, part->roster);
        SWAP(tally->waiting, part->waiting);
        SWAP(tally->shapes, part->shapes);
        SWAP(tally->trouble_arena, part->trouble_arena);
    }
    CuState state = cu_tally_state(scratch, part);
    cu_tally_merge(tally, &state, NULL);
    cu_absorb_extremes(&tally->extremes, &part->extremes, line_offset);
}

CuState cu_tally_state(CuArena *arena, CuTally *tally) {
    count_waiting(tally);
    CuState state = tally->state;
    state.shapes.items = tally->shapes;
    state.roster = cu_roster_finish(arena, &tally->roster);
    return state;
}

void cu_tally_free(CuTally *tally) {
    cu_free_extremes(&tally->extremes);
    free(tally->state.costs.buckets.items);
    free(tally->state.own.buckets.items);
    cu_arena_free(&tally->trouble_arena);
    cu_roster_free(&tally->roster);
    tally->state = (CuState){0};
    memset(&tally->waiting, 0, sizeof tally->waiting);
}
