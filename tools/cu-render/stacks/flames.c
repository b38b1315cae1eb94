#include "flames.h"

#include "base/number.h"

CuFlameBuilder cu_start_flames(CuArena *arena, const CuReport *report, CuText name) {
    CuFlameBuilder builder = {
        .arena = arena, .report = report, .graph.root = CU_NEW(arena, CuFlame)};
    builder.graph.root->name = name;
    return builder;
}

static void add_up(CuFlameGraph *graph, CuFlame *flame) {
    flame->total = flame->own;
    graph->compared |= flame->compared;
    for (size_t i = 0; i < flame->children.count; i++) {
        CuFlame *child = flame->children.items[i];
        add_up(graph, child);
        flame->total = cu_add(flame->total, child->total);
        flame->lower_bound |= child->lower_bound;
    }
}

CuFlameGraph cu_finish_flames(CuFlameBuilder *builder) {
    cu_map_free(&builder->flames);
    add_up(&builder->graph, builder->graph.root);
    return builder->graph;
}

CuFlame *cu_enter_flame(CuFlameBuilder *builder, CuFlame *caller, CuText name) {
    if (caller->depth == CU_MAX_FLAME_DEPTH)
        return caller;
    CuText key = cu_join(builder->arena, (CuText){(const char *)&caller, sizeof(void *)}, name);
    CuFlame *flame = cu_map_get(&builder->flames, key);
    if (!flame) {
        flame = CU_NEW(builder->arena, CuFlame);
        *flame = (CuFlame){.name = name,
                           .depth = caller->depth + 1,
                           .caller = caller,
                           .compared = caller->compared};
        cu_map_put(&builder->flames, key, flame);
        *CU_APPEND(builder->arena, caller->children) = flame;
    }
    return flame;
}

void cu_spend_in_flame(CuFlame *flame, uint64_t units) {
    flame->own = cu_add(flame->own, units);
}

/* Finds the nearest flame that holds both, and leaves those on the way to it not compared. */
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
    CuFlame *shared = spendings->items[0].flame;
    bool is_one_flame = true;
    CU_EACH (const CuSpending, spending, *spendings) {
        is_one_flame &= spending->flame == shared;
        shared = climb_to_shared(shared, spending->flame);
    }
    if (is_one_flame && shared != stop) {
        shared->own_change = wrapping_sum(shared->own_change, change);
        shared->is_new = is_new;
    }
    for (CuFlame *flame = shared; flame != stop; flame = flame->caller)
        flame->change = wrapping_sum(flame->change, change);
}
