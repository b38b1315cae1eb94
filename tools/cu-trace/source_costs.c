#include "source_costs.h"

#include "base/number.h"
#include "call_tree.h"
#include "record/records.h"

enum { KEPT_LINES = 20 };

/*
 * Compilers merge the calls that end several branches, such as CPIs, into one that has no line. The
 * branch that led to it tells which line made it.
 */
static void choose_lines(const CuPlacedSites *placed, const CuImage *image, CuPlacedSite *here) {
    const CuSite *previous = here->site->previous;
    const CuPlace *place = here->place;
    uint8_t opcode = cu_instruction_at(image, here->site->slot).opcode;
    here->last_with_line = previous ? placed->items[previous->index].last_with_line : NULL;
    if (place->own_lines.count && !place->is_merged)
        here->last_with_line = place;
    bool is_call = opcode == CU_OP_CALL || opcode == CU_OP_CALL_REGISTER;
    bool borrows = place->is_merged && is_call && here->last_with_line;
    here->own_lines = borrows ? &here->last_with_line->own_lines : &place->own_lines;
}

CuPlacedSites cu_place_sites(CuArena *arena, CuPlaces *places, const CuSites *sites) {
    CuPlacedSites placed = {.items = cu_arena_array(arena, sites->all.count, sizeof(CuPlacedSite)),
                            .count = sites->all.count};
    for (size_t i = 0; i < placed.count; i++) {
        const CuSite *site = sites->all.items[i];
        CuPlacedSite *here = &placed.items[i];
        if (site->caller)
            *here = placed.items[site->caller->index];
        here->site = site;
        here->place = cu_place_at(places, site->slot);
        choose_lines(&placed, &places->build->image, here);
        if (here->own_lines->count)
            here->own_line = &here->own_lines->items[here->own_lines->count - 1];
        if (here->own_lines->count || !here->library.length)
            here->library = here->place->library;
        if (!here->work)
            here->work = here->place->work;
        if (!here->work && !cu_starts(here->place->names.items[0], "solana_"))
            here->holder = here->place->names.items[0];
    }
    return placed;
}

int cu_order_lines(const void *a, const void *b) {
    const CuLineCost *left = a;
    const CuLineCost *right = b;
    int order = cu_compare(left->file, right->file);
    return order ? order : cu_order(left->line, right->line);
}

int cu_order_calls(const void *a, const void *b) {
    int order = cu_order_lines(a, b);
    return order ? order
                 : cu_compare(((const CuLineCost *)a)->function, ((const CuLineCost *)b)->function);
}

static int most_expensive_first(const void *a, const void *b) {
    int order = cu_order(((const CuLineCost *)b)->units, ((const CuLineCost *)a)->units);
    return order ? order : cu_order_calls(a, b);
}

static int by_line_then_cost(const void *a, const void *b) {
    int order = cu_order_lines(a, b);
    return order ? order : most_expensive_first(a, b);
}

/* Neighbouring instructions are mostly of one line. */
static void add_line(CuArena *arena, CuLineCosts *lines, const CuLineCost *line, uint64_t units) {
    if (!lines->count || cu_order_calls(&lines->items[lines->count - 1], line))
        *CU_APPEND(arena, *lines) = *line;
    lines->items[lines->count - 1].units += units;
}

static void sum_and_rank(CuLineCosts *lines, int (*differ)(const void *, const void *)) {
    size_t kept = 0;
    CU_EACH (const CuLineCost, line, *lines) {
        if (kept && !differ(&lines->items[kept - 1], line))
            lines->items[kept - 1].units += line->units;
        else
            lines->items[kept++] = *line;
    }
    lines->count = kept;
    CU_SORT(*lines, most_expensive_first);
}

void cu_rank_calls(CuLineCosts *calls) {
    CU_SORT(*calls, cu_order_calls);
    sum_and_rank(calls, cu_order_calls);
}

void cu_rank_lines(CuLineCosts *lines) {
    cu_rank_calls(lines);
    CU_SORT(*lines, by_line_then_cost);
    sum_and_rank(lines, cu_order_lines);
}

static void cost_lines(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile) {
    CU_EACH (const CuPlacedSite, placed, *sites) {
        uint64_t units = placed->site->steps + placed->site->syscall_units;
        if (units && placed->place->line.line)
            add_line(arena, &profile->lines, &placed->place->line, units);
        if (units && placed->own_line)
            add_line(arena, &profile->source_lines, placed->own_line, units);
    }
    cu_rank_lines(&profile->lines);
    cu_rank_lines(&profile->source_lines);
    profile->lines.count = cu_min(profile->lines.count, KEPT_LINES);
}

/* Past a limit of the tree, a callee's CU stay with its caller. */
static CuCallNode *enter(CuCallTree *tree, CuCallNode *caller, CuText name, bool syscall) {
    CuCallNode *node = cu_enter_call(tree, caller, name, syscall);
    return node ? node : caller;
}

/* The node that a site is in, in the tree of all functions and in that of the project's own. */
typedef struct Nodes {
    CuCallNode *any;
    CuCallNode *own;
} Nodes;

static void cost_functions(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile) {
    CuCallTree any = {0};
    CuCallTree own = {0};
    Nodes *nodes = cu_arena_array(arena, sites->count, sizeof *nodes);
    CU_EACH (const CuPlacedSite, placed, *sites) {
        const CuSite *site = placed->site;
        Nodes here = site->caller ? nodes[site->caller->index] : (Nodes){0};
        CU_EACH (const CuText, name, placed->place->names)
            here.any = enter(&any, here.any, *name, false);
        CU_EACH (const CuLineCost, line, *placed->own_lines)
            here.own = enter(&own, here.own, line->function, false);
        nodes[site->index] = here;
        if (here.own)
            here.own->units += site->steps + site->syscall_units;
        if (!here.any)
            continue;
        here.any->units += site->steps;
        if (site->syscall_units)
            enter(&any, here.any, placed->place->syscall, true)->units += site->syscall_units;
    }
    CuProfile of_any = {0};
    CuProfile of_own = {0};
    cu_summarise_calls(&any, &of_any);
    cu_summarise_calls(&own, &of_own);
    CuProfile kept = {.stacks = of_any.stacks, .functions = of_own.functions};
    cu_own(arena, &cu_profile_schema, &kept);
    /* The trees counted instructions, and the entry to an inlined function is not one. */
    CU_EACH (CuFunctionCost, function, kept.functions)
        function->calls = 0;
    profile->source_stacks = kept.stacks;
    profile->source_functions = kept.functions;
    cu_free_call_tree(&any);
    cu_free_call_tree(&own);
}

void cu_cost_source(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile) {
    cost_lines(arena, sites, profile);
    if (profile->source_lines.count)
        cost_functions(arena, sites, profile);
}
