#include "annotations.h"

#include "base/number.h"
#include "model/names.h"
#include "record/records.h"

/* `next` counts the frames so far, which are in the order of their `invoke` lines. */
static void annotate(CuArena *arena, CuFrames *frames, const CuCloseEvent *facts, size_t *next) {
    CU_EACH (CuFrame, frame, *frames) {
        CuAnnotation annotation = {0};
        if (*next < facts->annotations.count && !frame->damage)
            annotation = facts->annotations.items[*next];
        ++*next;
        annotation.program_hash = cu_pairs_get(&facts->programs, frame->program_id);
        if (!cu_all_unset(&cu_annotation_schema, &annotation))
            frame->annotation = cu_clone(arena, &cu_annotation_schema, &annotation);
        annotate(arena, &frame->children, facts, next);
    }
}

void cu_annotate_frames(CuArena *arena, CuFrames *instructions, const CuCloseEvent *facts) {
    if (facts->programs.count || facts->annotations.count)
        annotate(arena, instructions, facts, &(size_t){0});
}

bool cu_hold_behavior(CuHeldBehaviors *held, const CuBehavior *behavior) {
    if (behavior->instruction.data)
        return false;
    CuBehavior copy = *behavior;
    cu_own(&held->arena, &cu_behavior_schema, &copy);
    *CU_APPEND(&held->arena, held->behaviors) = copy;
    return true;
}

static void name_behavior(CuArena *arena, CuBehavior *behavior, const CuFrames *instructions) {
    behavior->instruction = CU_TEXT("(before any instruction)");
    if (!instructions->count)
        return;
    /* A transaction that now fails may not reach the instruction. */
    const CuFrame *frame =
        &instructions->items[cu_min(behavior->instruction_index, instructions->count - 1)];
    behavior->instruction =
        cu_scenario_name(arena, cu_or(frame->label, frame->program_id), frame->instruction, false);
    if (behavior->account_index.known && behavior->account_index.value < frame->accounts.count)
        behavior->account = frame->accounts.items[behavior->account_index.value];
}

bool cu_release_behaviors(CuHeldBehaviors *held, const CuFrames *instructions, CuStage *sink) {
    bool ok = true;
    CU_EACH (CuBehavior, behavior, held->behaviors) {
        name_behavior(&held->arena, behavior, instructions);
        ok = ok && cu_push(sink, CU_RECORD_BEHAVIOR, behavior);
    }
    held->behaviors = (CuBehaviors){0};
    cu_arena_reset(&held->arena);
    return ok;
}
