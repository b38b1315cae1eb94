#include "annotations.h"

#include "base/number.h"
#include "model/costs.h"

#include <stdlib.h>

/* A builtin has no code to hash or to trace, and makes no search that it is charged for. */
static bool is_builtin(const CuFrame *frame) {
    return !frame->remaining.known;
}

static void add_luck(const CuFrame *frame, CuText own_program, CuSampleSet *set) {
    CuCount luck = cu_annotation_of(frame).luck;
    set->luck.known &= luck.known || is_builtin(frame);
    set->luck.value = cu_add(set->luck.value, luck.value);
    if (!cu_equal(frame->program_id, own_program))
        set->called_luck = cu_add(set->called_luck, luck.value);
    CU_EACH (const CuFrame, child, frame->children)
        add_luck(child, own_program, set);
}

void cu_sum_luck(const CuFrames *frames, CuSampleSet *set) {
    set->luck = cu_count(0);
    CU_EACH (const CuFrame, frame, *frames)
        add_luck(frame, frame->program_id, set);
    if (!set->luck.known || set->luck.value > set->cu) {
        set->luck = (CuCount){0};
        set->called_luck = 0;
    }
}

static void place_luck(CuArena *arena, const CuFrames *frames, CuText caller, const CuTexts *paths,
                       CuCounts luck) {
    CU_EACH (const CuFrame, frame, *frames) {
        CuText path = cu_frame_path(arena, caller, frame);
        const CuText *at = bsearch(&path, paths->items, paths->count, sizeof *at, cu_order_by_name);
        if (at)
            luck.items[at - paths->items] += cu_annotation_of(frame).luck.value;
        place_luck(arena, &frame->children, path, paths, luck);
    }
}

CuCounts cu_luck_by_path(CuArena *arena, const CuFrames *frames, const CuTexts *paths) {
    size_t count = paths->count;
    CuCounts luck = {cu_arena_array(arena, count, sizeof(uint64_t)), count, count};
    if (count)
        place_luck(arena, frames, (CuText){0}, paths, luck);
    return luck;
}

void cu_add_program_hash(CuArena *arena, CuPairs *hashes, CuPair program) {
    CU_EACH (CuPair, known, *hashes)
        if (cu_equal(known->key, program.key)) {
            if (cu_compare(program.value, known->value) < 0)
                known->value = cu_copy(arena, program.value);
            return;
        }
    CuPair copy = {cu_copy(arena, program.key), cu_copy(arena, program.value)};
    *CU_APPEND(arena, *hashes) = copy;
    CU_SORT(*hashes, cu_order_by_name);
}

bool cu_add_program_hashes(CuArena *arena, CuPairs *hashes, const CuFrames *frames) {
    bool has_all = true;
    CU_EACH (const CuFrame, frame, *frames) {
        CuText hash = cu_annotation_of(frame).program_hash;
        if (hash.length)
            cu_add_program_hash(arena, hashes, (CuPair){hash, frame->program_id});
        has_all &= hash.length || is_builtin(frame);
        has_all &= cu_add_program_hashes(arena, hashes, &frame->children);
    }
    return has_all;
}
