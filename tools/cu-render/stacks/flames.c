#include "flames.h"

#include "base/number.h"

CuFlameBuilder cu_start_flames(CuArena *arena, const CuReport *report, CuText name) {
    CuFlameBuilder builder = {
        .arena = arena, .report = report, .graph.root = CU_NEW(arena, CuFlame)};
    builder.graph.root->name = name;
    return builder;
}

static void add_up(CuFlameGraph *graph, CuFlame *frame) {
    frame->total = frame->own;
    graph->compared |= frame->compared;
    for (size_t i = 0; i < frame->children.count; i++) {
        CuFlame *child = frame->children.items[i];
        add_up(graph, child);
        frame->total = cu_add(frame->total, child->total);
        frame->lower_bound |= child->lower_bound;
    }
}

CuFlameGraph cu_finish_flames(CuFlameBuilder *builder) {
    cu_map_free(&builder->frames);
    add_up(&builder->graph, builder->graph.root);
    return builder->graph;
}

CuFlame *cu_enter_flame(CuFlameBuilder *builder, CuFlame *caller, CuText name) {
    if (caller->depth == CU_MAX_FLAME_DEPTH)
        return caller;
    CuText key = cu_join(builder->arena, (CuText){(const char *)&caller, sizeof(void *)}, name);
    CuFlame *frame = cu_map_get(&builder->frames, key);
    if (!frame) {
        frame = CU_NEW(builder->arena, CuFlame);
        *frame = (CuFlame){.name = name,
                           .depth = caller->depth + 1,
                           .caller = caller,
                           .compared = caller->compared};
        cu_map_put(&builder->frames, key, frame);
        *CU_APPEND(builder->arena, caller->children) = frame;
    }
    return frame;
}

void cu_spend_in_flame(CuFlame *frame, uint64_t units) {
    frame->own = cu_add(frame->own, units);
}

/* Finds the nearest frame that holds both, and leaves those on the way to it not compared. */
static CuFlame *climb_to_shared(CuFlame *a, CuFlame *b) {
    while (a != b) {
        CuFlame **deeper = a->depth >= b->depth ? &a : &b;
        (*deeper)->compared = false;
        *deeper = (*deeper)->caller;
    }
    return a;
}

/* A report that was edited could hold any figures, and a signed overflow is undefined. */
static int64_t wrapping_sum(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

void cu_blame_flames(const CuSpendings *spendings, const CuFlame *stop, int64_t change,
                     bool is_new) {
    if (!spendings->count)
        return;
    CuFlame *shared = spendings->items[0].frame;
    bool is_one_frame = true;
    CU_EACH (const CuSpending, spending, *spendings) {
        is_one_frame &= spending->frame == shared;
        shared = climb_to_shared(shared, spending->frame);
    }
    if (is_one_frame && shared != stop) {
        shared->own_change = wrapping_sum(shared->own_change, change);
        shared->is_new = is_new;
    }
    for (CuFlame *frame = shared; frame != stop; frame = frame->caller)
        frame->change = wrapping_sum(frame->change, change);
}
