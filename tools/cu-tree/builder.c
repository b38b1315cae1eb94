#include "builder.h"

#include "record/records.h"

/* Small enough to stay in the processor's cache, and large enough that moving is rare. */
enum { COMPACT_AT_BYTES = 32 * 1024 };

/* A list begins with room for this many, since frames are large to move. */
enum { USUAL_FRAMES = 4 };

CU_ALWAYS_INLINE CuFrame *push_frame(CuBuilder *builder, uint64_t line) {
    CuFrame *parent = builder->depth ? builder->open[builder->depth - 1] : NULL;
    CuFrames *frames = parent ? &parent->children : &builder->instructions;
    if (!frames->items)
        *frames = (CuFrames){cu_arena_bytes(&builder->arena, USUAL_FRAMES * sizeof(CuFrame)), 0,
                             USUAL_FRAMES};
    CuFrame *frame = CU_APPEND(&builder->arena, *frames);
    cu_clear(frame, sizeof *frame);
    frame->line = line;
    frame->log_index = parent ? parent->logs.count : 0;
    if (!parent) {
        builder->last_is_headless = false;
        builder->frames = builder->log_bytes = 0;
    }
    builder->frames++;
    builder->known[builder->depth] = NULL;
    builder->open[builder->depth++] = frame;
    return frame;
}

static inline void identify(CuBuilder *builder, CuText program_id) {
    size_t top = builder->depth - 1;
    builder->known[top] = cu_identify_frame(&builder->arena, builder->open[top], program_id);
}

static size_t height_of(const CuFrame *frame) {
    size_t height = 0;
    CU_EACH (const CuFrame, child, frame->children) {
        size_t inner = height_of(child);
        height = inner > height ? inner : height;
    }
    return height + 1;
}

/*
 * Opens frames down to `depth` for lines whose `invoke` is lost. A headless frame that has just
 * ended was not at the top level after all, when it fits inside the new one.
 */
static void assume_frames(CuBuilder *builder, size_t depth, uint64_t line, uint64_t most_units) {
    CuFrames *instructions = &builder->instructions;
    const CuFrame *last = !builder->depth && instructions->count
                              ? &instructions->items[instructions->count - 1]
                              : NULL;
    bool adopt = last && builder->last_is_headless && last->units_consumed.value < most_units &&
                 depth + height_of(last) <= CU_MAX_CALL_DEPTH;
    CuFrame child = adopt ? instructions->items[--instructions->count] : (CuFrame){0};
    size_t adopted = adopt ? builder->frames : 0;
    CuFrame *frame = NULL;
    while (builder->depth < depth) {
        frame = push_frame(builder, adopt ? child.line : line);
        frame->program_id = CU_TEXT(CU_UNKNOWN_PROGRAM);
        frame->damage = CU_DAMAGE_INCOMPLETE;
        builder->last_is_headless |= builder->depth == 1;
    }
    builder->frames += adopted;
    if (frame && adopt)
        *CU_APPEND(&builder->arena, frame->children) = child;
}

void cu_abandon_frames(CuBuilder *builder, size_t depth, CuDamage damage) {
    while (builder->depth > depth)
        cu_abandon_frame(builder->open[--builder->depth], damage);
}

void cu_build_invoke(CuBuilder *builder, const CuLineEvent *event) {
    size_t parents = cu_depth_of_invoke(builder->depth, event) - 1;
    if (builder->depth > parents)
        cu_abandon_frames(builder, parents, CU_DAMAGE_INCOMPLETE);
    else if (builder->depth < parents)
        assume_frames(builder, parents, event->line, UINT64_MAX);
    push_frame(builder, event->line);
    identify(builder, event->program_id);
}

/* `failed to verify account ADDRESS: CAUSE` takes back the success of the frame that just ended. */
static void fail_late(CuBuilder *builder, CuText text) {
    CuFrames *ended =
        builder->depth ? &builder->open[builder->depth - 1]->children : &builder->instructions;
    CuFrame *last = ended->count ? &ended->items[ended->count - 1] : NULL;
    if (!last || last->status != CU_OUTCOME_SUCCESS)
        return;
    last->status = CU_OUTCOME_FAILED;
    last->error = cu_copy(&builder->arena, text);
}

void cu_build_log(CuBuilder *builder, CuRecordType type, const CuLineEvent *event) {
    if (type == CU_RECORD_TEXT && !event->continues && cu_starts(event->text, CU_LATE_FAILURE))
        fail_late(builder, event->text);
    if (!builder->depth)
        return;
    builder->log_bytes += event->text.length + sizeof(CuText);
    cu_add_log(&builder->arena, &builder->open[builder->depth - 1]->logs, type, event);
}

/* Makes the frame that the line belongs to the innermost open one. */
static CuFrame *find_frame(CuBuilder *builder, const CuLineEvent *event, uint64_t most_units) {
    for (size_t depth = builder->depth; depth > 0; depth--) {
        CuFrame *frame = builder->open[depth - 1];
        bool nameless = frame->damage && cu_is(frame->program_id, CU_UNKNOWN_PROGRAM);
        if (!nameless && !cu_line_names(event, frame->program_id))
            continue;
        cu_abandon_frames(builder, depth, CU_DAMAGE_INCOMPLETE);
        if (nameless && event->program_id.length)
            identify(builder, event->program_id);
        return frame;
    }
    if (builder->depth == CU_MAX_CALL_DEPTH)
        cu_abandon_frames(builder, 0, CU_DAMAGE_INCOMPLETE);
    assume_frames(builder, builder->depth + 1, event->line, most_units);
    if (event->program_id.length)
        identify(builder, event->program_id);
    return builder->open[builder->depth - 1];
}

static inline CuFrame *reach_frame(CuBuilder *builder, const CuLineEvent *event,
                                   uint64_t most_units) {
    CuFrame *top = builder->depth ? builder->open[builder->depth - 1] : NULL;
    return top && cu_equal(event->program_id, top->program_id)
               ? top
               : find_frame(builder, event, most_units);
}

void cu_build_consumed(CuBuilder *builder, const CuLineEvent *event) {
    cu_set_consumed(reach_frame(builder, event, event->units), event);
}

void cu_build_outcome(CuBuilder *builder, CuRecordType type, const CuLineEvent *event) {
    CuFrame *frame = reach_frame(builder, event, 0);
    builder->depth--;
    cu_end_frame(&builder->arena, frame, builder->known[builder->depth], type, event);
}

void cu_drop_instructions(CuBuilder *builder, size_t count) {
    CuFrames *kept = &builder->instructions;
    if (count == kept->count) {
        cu_arena_reset(&builder->arena);
        *kept = (CuFrames){0};
        builder->depth = 0;
        return;
    }
    kept->count -= count;
    memmove(kept->items, kept->items + count, kept->count * sizeof *kept->items);
    if (builder->arena.size - builder->arena.room > COMPACT_AT_BYTES) {
        CuArena old = builder->arena;
        CuFrame root = {.children = *kept};
        builder->arena = builder->spare;
        cu_own(&builder->arena, &cu_frame_schema, &root);
        *kept = root.children;
        cu_arena_reset(&old);
        builder->spare = old;
    }
    builder->open[0] = &kept->items[kept->count - 1];
}
