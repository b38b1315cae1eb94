#include "tree.h"

#include "accounting.h"
#include "annotations.h"
#include "boundary.h"
#include "idl_read.h"
#include "model/loose_profiles.h"
#include "naming.h"
#include "record/records.h"
#include "tangle.h"
#include "votes.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_LINES_IN_DOUBT = 4096, MAX_LINES_AFTER_TRUNCATION = 256 };

typedef enum Mode {
    NESTING,
    IN_DOUBT,  /* lines are held until it is known whether they are of parallel tests */
    TANGLED,   /* they are */
    TRUNCATED, /* after `Log truncated` */
} Mode;

typedef struct Tree {
    CuStage stage;
    CuNamer namer;
    CuSignatures signatures;
    CuArena source_arena;
    CuSourceEvent source;
    CuBuilder builder;
    CuHeldLines doubt;
    CuTangle tangle;
    CuHeldBehaviors held;
    CuLooseProfiles loose;
    CuVotes votes;
    Mode mode;
    bool follows_split; /* an earlier transaction of this file had no envelope either */
    /* Of the transaction in progress. */
    CuBounds bounds;
    uint64_t first_line;
    size_t earlier_frames; /* in the instructions before the last */
    size_t earlier_log_bytes;
    CuDamage unseen;
    CuBuffer cut_cause;  /* holds that of `bounds` */
    CuTexts loose_lines; /* from `Log truncated` on */
} Tree;

static const CuCloseEvent no_facts;

static bool emit_transaction(Tree *tree, CuFrames instructions, const CuCloseEvent *facts,
                             bool split) {
    CuArena *arena = &tree->builder.arena;
    CuTransaction transaction;
    cu_clear(&transaction, sizeof transaction);
    transaction.source.file = tree->source.file;
    transaction.source.line =
        tree->bounds.stated || !instructions.count ? tree->first_line : instructions.items->line;
    transaction.signature = facts->signature;
    transaction.test = cu_or(facts->test, tree->source.test);
    if (!facts->test.length)
        transaction.test_binary = tree->source.test_binary;
    transaction.accounts_digest = facts->accounts_digest;
    transaction.sends_digest = facts->sends_digest;
    transaction.unverified = facts->unverified;
    transaction.scenario = tree->source.scenario;
    transaction.expected = tree->source.expected;
    transaction.live = tree->source.live;
    transaction.boundary_inferred = !tree->bounds.stated && (split || tree->follows_split);
    transaction.unseen = tree->unseen;
    transaction.instructions = instructions;
    transaction.logs = tree->loose_lines;
    tree->follows_split = !tree->bounds.stated;
    CuBounds bounds = tree->bounds;
    tree->bounds = (CuBounds){.stated = bounds.stated};
    tree->unseen = CU_DAMAGE_NONE;
    tree->loose_lines = (CuTexts){0};
    tree->earlier_frames = tree->earlier_log_bytes = 0;
    if (facts->signature.length && !facts->lost.length &&
        cu_is_repeat(&tree->signatures, &transaction, facts->units_consumed)) {
        cu_note(tree->stage.context, CU_DEBUG, "%.*s:%" PRIu64 ": %.*s has been counted already",
                CU_SHOW(tree->source.file), tree->first_line, CU_SHOW(facts->signature));
        tree->held.behaviors.count = 0;
        return true;
    }
    cu_account(arena, &transaction, facts, &bounds);
    cu_name_frames(&tree->namer, arena, &transaction.instructions, facts);
    cu_annotate_frames(arena, &transaction.instructions, facts);
    cu_name_profiles(&tree->loose, arena, &transaction);
    if (tree->held.behaviors.count &&
        !cu_release_behaviors(&tree->held, &transaction.instructions, tree->stage.sink))
        return false;
    if (tree->stage.context->verbosity == CU_TRACE)
        cu_note(tree->stage.context, CU_TRACE,
                "%.*s:%" PRIu64 ": a transaction of %zu instructions",
                CU_SHOW(transaction.source.file), transaction.source.line, instructions.count);
    else if (!tree->votes.has_model)
        cu_offer_as_model(&tree->votes, &transaction);
    return cu_emit(&tree->stage, CU_RECORD_TRANSACTION, &transaction);
}

/* Writes the first `count` instructions as a transaction that no envelope bounds. */
static bool split(Tree *tree, size_t count, bool more_follow) {
    if (!count || tree->bounds.stated)
        return true;
    bool ok = emit_transaction(tree, (CuFrames){tree->builder.instructions.items, count, count},
                               &no_facts, more_follow);
    cu_drop_instructions(&tree->builder, count);
    return ok;
}

static bool refuse(Tree *tree, uint64_t line, const char *what, int limit, const char *unit) {
    return cu_fail(tree->stage.context, CU_EXIT_DATA,
                   "%.*s:%" PRIu64 ": a transaction %s the limit of %d %s, which no runtime "
                   "reaches; check that the log is whole and from one source",
                   CU_SHOW(tree->source.file), line, what, limit, unit);
}

/* A vote is a transaction by itself, and none has more than 64 frames. */
static bool begin_instruction(Tree *tree, const CuLineEvent *event) {
    CuBuilder *builder = &tree->builder;
    size_t count = builder->instructions.count;
    if (!count)
        return true;
    if (builder->depth)
        cu_abandon_frames(builder, 0, CU_DAMAGE_INCOMPLETE);
    const CuFrame *last = &builder->instructions.items[count - 1];
    tree->earlier_frames += builder->frames;
    tree->earlier_log_bytes += builder->log_bytes;
    builder->frames = builder->log_bytes = 0;
    bool ended = last->status != CU_OUTCOME_SUCCESS ||
                 tree->earlier_frames >= CU_MAX_INSTRUCTIONS || cu_is_vote(last->program_id) ||
                 cu_is_vote(event->program_id);
    return !ended || split(tree, count, true);
}

static bool has_room(Tree *tree, const CuLineEvent *event) {
    const CuBuilder *builder = &tree->builder;
    return (tree->earlier_frames + builder->frames <= CU_MAX_FRAMES &&
            builder->instructions.count <= CU_MAX_FRAMES) ||
           refuse(tree, event->line, "has more than", CU_MAX_FRAMES, "frames");
}

static bool nest_invoke(Tree *tree, const CuLineEvent *event) {
    uint64_t depth = cu_depth_of_invoke(tree->builder.depth, event);
    if (depth > CU_MAX_CALL_DEPTH)
        return refuse(tree, event->line, "nests deeper than", CU_MAX_CALL_DEPTH, "calls");
    if (depth == 1 && !begin_instruction(tree, event))
        return false;
    cu_build_invoke(&tree->builder, event);
    return has_room(tree, event);
}

/* With no frame open, a frame's last lines begin an instruction whose first lines are lost. */
static bool may_close(Tree *tree, const CuLineEvent *event) {
    const CuBuilder *builder = &tree->builder;
    return builder->depth ||
           ((builder->instructions.count < CU_MAX_INSTRUCTIONS || begin_instruction(tree, event)) &&
            has_room(tree, event));
}

static bool nest_consumed(Tree *tree, const CuLineEvent *event) {
    CuBuilder *builder = &tree->builder;
    if (!may_close(tree, event))
        return false;
    cu_build_consumed(builder, event);
    if (builder->depth > 1 || tree->bounds.stated)
        return has_room(tree, event);
    return split(tree, cu_find_boundary(&builder->instructions), true);
}

static bool nest_outcome(Tree *tree, CuRecordType type, const CuLineEvent *event) {
    CuBuilder *builder = &tree->builder;
    if (!may_close(tree, event))
        return false;
    cu_build_outcome(builder, type, event);
    if (type == CU_RECORD_FAILED && !builder->depth && !builder->last_is_headless)
        return split(tree, builder->instructions.count, false);
    return has_room(tree, event);
}

CU_OUT_OF_LINE static bool nest_log(Tree *tree, CuRecordType type, const CuLineEvent *event) {
    cu_build_log(&tree->builder, type, event);
    return tree->earlier_log_bytes + tree->builder.log_bytes <= CU_MAX_LOG_BYTES ||
           refuse(tree, event->line, "logs more than", CU_MAX_LOG_BYTES >> 20, "MiB");
}

static inline bool nest_line(Tree *tree, CuRecordType type, const CuLineEvent *event) {
    if (type == CU_RECORD_INVOKE)
        return nest_invoke(tree, event);
    if (type == CU_RECORD_SUCCESS || type == CU_RECORD_FAILED)
        return nest_outcome(tree, type, event);
    if (type == CU_RECORD_CONSUMED)
        return nest_consumed(tree, event);
    return nest_log(tree, type, event);
}

/* False for a second top-level `invoke`, and until what follows one has been sorted out. */
static inline bool nests(const Tree *tree, CuRecordType type, const CuLineEvent *event) {
    if (tree->mode != NESTING)
        return false;
    return type != CU_RECORD_INVOKE || event->depth != 1 || !tree->builder.depth;
}

static bool end_tangle(Tree *tree) {
    CuBuilder *builder = &tree->builder;
    CuFrames frames = cu_tangle_end(&tree->tangle);
    tree->mode = NESTING;
    bool is_native = tree->tangle.is_native;
    tree->bounds.mixed = !is_native && builder->instructions.count && !tree->bounds.stated;
    if (!split(tree, builder->instructions.count, true))
        return false;
    CU_EACH (CuFrame, frame, frames) {
        cu_own(&builder->arena, &cu_frame_schema, frame);
        *CU_APPEND(&builder->arena, builder->instructions) = *frame;
        tree->bounds.mixed = !is_native && frame->damage != CU_DAMAGE_NOT_MEASURED;
        if (!split(tree, 1, true))
            return false;
    }
    return builder->instructions.count <= CU_MAX_FRAMES ||
           refuse(tree, tree->first_line, "has more than", CU_MAX_FRAMES, "frames");
}

static bool take_line(Tree *tree, CuRecordType type, const CuLineEvent *event);

/* Reads the held lines again, now that it is known what they are. */
static bool resolve_doubt(Tree *tree, bool tangled) {
    CuHeldLines held = tree->doubt;
    tree->doubt = (CuHeldLines){0};
    tree->mode = tangled ? TANGLED : NESTING;
    bool ok = true;
    if (tangled)
        cu_tangle_begin(&tree->tangle, &tree->builder);
    CU_EACH (const CuHeldLine, line, held.lines)
        if (tree->mode == TANGLED)
            ok = ok && take_line(tree, line->type, &line->event);
        else
            ok = ok && nest_line(tree, line->type, &line->event);
    cu_arena_free(&held.arena);
    return ok;
}

static bool take_line(Tree *tree, CuRecordType type, const CuLineEvent *event) {
    if (nests(tree, type, event))
        return nest_line(tree, type, event);
    if (tree->mode == TANGLED) {
        cu_tangle_line(&tree->tangle, type, event);
        return !cu_tangle_is_over(&tree->tangle) || end_tangle(tree);
    }
    if (tree->mode == TRUNCATED) {
        if (type != CU_RECORD_INVOKE && type != CU_RECORD_CONSUMED && type != CU_RECORD_SUCCESS &&
            type != CU_RECORD_FAILED && tree->loose_lines.count < MAX_LINES_AFTER_TRUNCATION)
            cu_add_log(&tree->builder.arena, &tree->loose_lines, type, event);
        return true;
    }
    tree->mode = IN_DOUBT;
    if (!cu_hold_line(&tree->doubt, type, event))
        return resolve_doubt(tree, true);
    return (tree->doubt.lines.count < MAX_LINES_IN_DOUBT &&
            tree->doubt.arena.size < CU_MAX_LOG_BYTES) ||
           resolve_doubt(tree, false);
}

/* Brings every line so far into the builder, and abandons the frames that are open. */
static bool settle(Tree *tree, CuDamage damage) {
    if ((tree->mode == IN_DOUBT && !resolve_doubt(tree, false)) ||
        (tree->mode == TANGLED && !end_tangle(tree)))
        return false;
    if (tree->builder.depth && !tree->unseen)
        tree->unseen = damage;
    cu_abandon_frames(&tree->builder, 0, damage);
    return true;
}

static bool end_transaction(Tree *tree, const CuCloseEvent *facts) {
    if (!settle(tree, CU_DAMAGE_INCOMPLETE))
        return false;
    CuFrames instructions = tree->builder.instructions;
    bool ran_nothing = facts->units_consumed.known && facts->units_consumed.value == 0;
    if (!tree->unseen && facts->tail_only)
        tree->unseen = CU_DAMAGE_INCOMPLETE;
    else if (!tree->unseen && tree->bounds.stated && !instructions.count && !ran_nothing)
        tree->unseen = CU_DAMAGE_NO_LOGS;
    bool ok = (!instructions.count && !tree->bounds.stated && !tree->unseen) ||
              emit_transaction(tree, instructions, facts, false);
    cu_drop_instructions(&tree->builder, instructions.count);
    tree->bounds.stated = false;
    tree->mode = NESTING;
    return ok;
}

/* The lines after the mark have gaps between them, so none of them is paired. */
static bool mark_damage(Tree *tree, CuDamage damage, const CuLineEvent *mark) {
    if (!settle(tree, damage))
        return false;
    if (mark->text.length && !tree->bounds.cut_cause.length) {
        tree->cut_cause.length = 0;
        cu_printf(&tree->cut_cause, "%.*s", CU_SHOW(mark->text));
        tree->bounds.cut_cause = cu_buffer_text(&tree->cut_cause);
        tree->bounds.cut_line = mark->line;
    }
    tree->unseen = damage;
    tree->first_line = tree->bounds.stated ? tree->first_line : mark->line;
    if (damage == CU_DAMAGE_TRUNCATED && tree->mode != TRUNCATED) {
        *CU_APPEND(&tree->builder.arena, tree->loose_lines) = CU_TEXT("Log truncated");
        tree->mode = TRUNCATED;
    }
    return true;
}

static bool change_source(Tree *tree, CuRecord *record) {
    if (!end_transaction(tree, &no_facts))
        return false;
    tree->follows_split = false;
    cu_arena_reset(&tree->source_arena);
    tree->source = *record->source;
    cu_own(&tree->source_arena, cu_record_schema(CU_RECORD_SOURCE), &tree->source);
    bool judges_file = tree->source.empty || tree->source.problem.length;
    return !judges_file || cu_forward(&tree->stage, record);
}

static bool take_record(Tree *tree, CuRecord *record) {
    switch (record->type) {
    case CU_RECORD_PROFILE:
        return cu_admit_profile(&tree->loose, record, tree->stage.sink);
    case CU_RECORD_SOURCE:
        return change_source(tree, record);
    case CU_RECORD_OPEN:
        if (!end_transaction(tree, &no_facts))
            return false;
        tree->bounds.stated = true;
        tree->first_line = record->line->line;
        return true;
    case CU_RECORD_CLOSE:
        return end_transaction(tree, record->close);
    case CU_RECORD_BEHAVIOR:
        return cu_hold_behavior(&tree->held, record->behavior) || cu_forward(&tree->stage, record);
    case CU_RECORD_TRUNCATED:
        return mark_damage(tree, CU_DAMAGE_TRUNCATED, record->line);
    case CU_RECORD_CUT:
        return mark_damage(tree, CU_DAMAGE_INCOMPLETE, record->line);
    default:
        if (!cu_is_log_event(record->type))
            return cu_forward(&tree->stage, record);
        /* With no envelope, the next top-level `invoke` is the only sign of a new transaction. */
        if (tree->mode == TRUNCATED && !tree->bounds.stated && record->type == CU_RECORD_INVOKE &&
            record->line->depth == 1 && !end_transaction(tree, &no_facts))
            return false;
        return take_line(tree, record->type, record->line);
    }
}

/* Any of these may change what a vote's transaction says. */
CU_OUT_OF_LINE static bool take_unusual_record(Tree *tree, CuRecord *record) {
    bool ok = take_record(tree, record);
    tree->votes.has_model = false;
    return ok;
}

/* For a top-level `invoke`, once there is a model of a vote. */
CU_OUT_OF_LINE static bool begin_top_level(Tree *tree, const CuLineEvent *event) {
    if (!cu_is_vote(event->program_id))
        return nest_invoke(tree, event);
    tree->votes.held = CU_VOTE_INVOKED;
    tree->votes.held_line = event->line;
    return begin_instruction(tree, event);
}

static bool push(CuStage *stage, CuRecord *record);

/* For the record that comes while a vote is held. */
CU_OUT_OF_LINE static bool follow_vote(Tree *tree, CuRecord *record) {
    CuVotes *votes = &tree->votes;
    if (votes->held == CU_VOTE_INVOKED && record->type == CU_RECORD_SUCCESS &&
        cu_is_vote(record->line->program_id)) {
        votes->held = CU_VOTE_SUCCEEDED;
        return true;
    }
    if (votes->held == CU_VOTE_SUCCEEDED && record->type == CU_RECORD_INVOKE &&
        record->line->depth == 1)
        return cu_emit_held_vote(votes, tree->stage.sink) && begin_top_level(tree, record->line);
    cu_release_vote(votes, &tree->builder);
    return push(&tree->stage, record);
}

static bool push(CuStage *stage, CuRecord *record) {
    Tree *tree = (Tree *)stage;
    CuRecordType type = record->type;
    if (tree->votes.held)
        return follow_vote(tree, record);
    if (type < CU_RECORD_INVOKE || type > CU_RECORD_TEXT || !nests(tree, type, record->line))
        return take_unusual_record(tree, record);
    if (type == CU_RECORD_INVOKE && record->line->depth == 1 && tree->votes.has_model)
        return begin_top_level(tree, record->line);
    return nest_line(tree, type, record->line);
}

static bool finish(CuStage *stage) {
    Tree *tree = (Tree *)stage;
    cu_release_vote(&tree->votes, &tree->builder);
    if (!end_transaction(tree, &no_facts) ||
        !cu_release_behaviors(&tree->held, &(CuFrames){0}, stage->sink))
        return false;
    CU_EACH (const CuIdl, idl, tree->namer.idls) {
        CuCoverage coverage = cu_idl_coverage(&tree->builder.arena, idl);
        if (!cu_emit(stage, CU_RECORD_COVERAGE, &coverage))
            return false;
    }
    return true;
}

static bool needs(const CuStage *stage, CuRecordType type, CuText bytes) {
    (void)stage;
    (void)bytes;
    return cu_is_log_event(type) || type == CU_RECORD_SOURCE || type == CU_RECORD_PROFILE ||
           type == CU_RECORD_BEHAVIOR;
}

static void destroy(CuStage *stage) {
    Tree *tree = (Tree *)stage;
    cu_namer_close(&tree->namer);
    cu_signatures_free(&tree->signatures);
    cu_buffer_free(&tree->cut_cause);
    cu_arena_free(&tree->source_arena);
    cu_arena_free(&tree->builder.arena);
    cu_arena_free(&tree->builder.spare);
    cu_arena_free(&tree->doubt.arena);
    cu_arena_free(&tree->tangle.arena);
    cu_arena_free(&tree->held.arena);
    cu_free_loose_profiles(&tree->loose);
    free(tree);
}

CuStage *cu_tree_create(const CuTreeSettings *settings, CuStage *sink) {
    Tree *tree = cu_allocate(1, sizeof *tree);
    tree->stage = (CuStage){push, finish, destroy, needs, sink->context, sink};
    tree->source.file = CU_TEXT("-");
    if (cu_namer_open(&tree->namer, sink->context, settings->config, &settings->idls))
        return &tree->stage;
    destroy(&tree->stage);
    return NULL;
}

bool cu_add_idl_labels(CuContext *context, CuArena *arena, const char *path, CuPairs *labels) {
    CuIdls idls = {0};
    if (!cu_load_idls(context, arena, path, &idls))
        return false;
    CU_EACH (const CuIdl, idl, idls)
        if (idl->program_id.length && !cu_pairs_get(labels, idl->program_id).data)
            *CU_APPEND(arena, *labels) = (CuPair){idl->program_id, idl->label};
    return true;
}
