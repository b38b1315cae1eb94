#include "call_tree.h"

#include "base/number.h"

struct CuCallTally {
    CuFunctionCost cost;
    bool doubted;
    const CuCallNode *counted_for; /* so that a function twice on one stack includes it once */
};

/* `;` parts the names of a stack, and Rust has it in `[u8; 32]`. */
static CuText stack_name(CuArena *arena, CuText name) {
    char *copy = cu_arena_bytes(arena, name.length);
    for (size_t i = 0; i < name.length; i++)
        copy[i] = (char)(name.data[i] == ';' ? ',' : name.data[i]);
    return (CuText){copy, name.length};
}

static CuCallTally *tally_of(CuCallTree *tree, CuText name, bool syscall) {
    CuCallTally *tally = cu_map_get(&tree->tallies_by_name, name);
    if (!tally) {
        tally = *CU_APPEND(&tree->arena, tree->tallies) = CU_NEW(&tree->arena, CuCallTally);
        tally->cost = (CuFunctionCost){.name = stack_name(&tree->arena, name), .syscall = syscall};
        cu_map_put(&tree->tallies_by_name, cu_copy(&tree->arena, name), tally);
    }
    return tally;
}

static CuText key_of(const CuCallNode *node) {
    return (CuText){(const char *)node, offsetof(CuCallNode, units)};
}

CuCallNode *cu_enter_call(CuCallTree *tree, CuCallNode *caller, CuText name, bool syscall) {
    CuCallNode wanted = {.parent = caller, .tally = tally_of(tree, name, syscall)};
    wanted.tally->cost.calls++;
    CuCallNode *node = cu_map_get(&tree->nodes_by_key, key_of(&wanted));
    if (node)
        return node;
    wanted.depth = caller ? caller->depth + 1 : 1;
    wanted.stack_bytes = (caller ? caller->stack_bytes + 1 : 0) + name.length;
    tree->stack_bytes += wanted.stack_bytes;
    if (wanted.depth > CU_MAX_TRACED_DEPTH || tree->nodes.count == CU_MAX_STACKS ||
        tree->stack_bytes > CU_MAX_STACK_TEXT_BYTES)
        return NULL;
    node = *CU_APPEND(&tree->arena, tree->nodes) = CU_NEW(&tree->arena, CuCallNode);
    *node = wanted;
    cu_map_put(&tree->nodes_by_key, key_of(node), node);
    return node;
}

void cu_doubt_call(const CuCallNode *node) {
    node->tally->doubted = true;
}

static CuText stack_of(CuArena *arena, const CuCallNode *leaf) {
    char *text = cu_arena_bytes(arena, leaf->stack_bytes);
    for (const CuCallNode *node = leaf; node; node = node->parent) {
        CuText name = node->tally->cost.name;
        memcpy(text + node->stack_bytes - name.length, name.data, name.length);
        if (node->parent)
            text[node->parent->stack_bytes] = ';';
    }
    return (CuText){text, leaf->stack_bytes};
}

static void tally_node(const CuCallNode *leaf) {
    leaf->tally->cost.self_units += leaf->units;
    for (const CuCallNode *node = leaf; node; node = node->parent) {
        if (node->tally->counted_for != leaf)
            node->tally->cost.inclusive_units += leaf->units;
        node->tally->counted_for = leaf;
    }
}

static int most_expensive_first(const void *a, const void *b) {
    int order =
        cu_order(((const CuFunctionCost *)b)->self_units, ((const CuFunctionCost *)a)->self_units);
    return order ? order : cu_order_by_name(a, b);
}

void cu_summarise_calls(CuCallTree *tree, CuProfile *profile) {
    CuArena *arena = &tree->arena;
    profile->total_units = 0;
    CU_EACH (CuCallTally *, tally, tree->tallies) {
        (*tally)->cost.self_units = (*tally)->cost.inclusive_units = 0;
        (*tally)->counted_for = NULL;
    }
    CU_EACH (CuCallNode *, node, tree->nodes) {
        tally_node(*node);
        profile->total_units += (*node)->units;
        if ((*node)->units)
            *CU_APPEND(arena, profile->stacks) =
                (CuStackCost){stack_of(arena, *node), (*node)->units};
    }
    CU_EACH (CuCallTally *, tally, tree->tallies) {
        *CU_APPEND(arena, profile->functions) = (*tally)->cost;
        if ((*tally)->doubted)
            *CU_APPEND(arena, profile->unpriced_syscalls) = (*tally)->cost.name;
    }
    CU_SORT(profile->functions, most_expensive_first);
    CU_SORT(profile->stacks, cu_order_by_name);
    CU_SORT(profile->unpriced_syscalls, cu_order_by_name);
}

static CuStackCosts with_rest(CuArena *arena, const CuStackCosts *stacks, uint64_t rest) {
    CuStackCosts longer = {0};
    CU_EACH (const CuStackCost, stack, *stacks)
        *CU_APPEND(arena, longer) = *stack;
    *CU_APPEND(arena, longer) = (CuStackCost){CU_TEXT(CU_UNATTRIBUTED), rest};
    CU_SORT(longer, cu_order_by_name);
    return longer;
}

void cu_add_unattributed(CuArena *arena, CuProfile *profile, uint64_t rest) {
    CuFunctionCosts functions = {0};
    CU_EACH (const CuFunctionCost, function, profile->functions)
        *CU_APPEND(arena, functions) = *function;
    *CU_APPEND(arena, functions) = (CuFunctionCost){
        .name = CU_TEXT(CU_UNATTRIBUTED), .self_units = rest, .inclusive_units = rest};
    CU_SORT(functions, most_expensive_first);
    profile->functions = functions;
    profile->stacks = with_rest(arena, &profile->stacks, rest);
    if (profile->source_stacks.count)
        profile->source_stacks = with_rest(arena, &profile->source_stacks, rest);
    profile->unattributed_units = rest;
    profile->total_units += rest;
}

void cu_free_call_tree(CuCallTree *tree) {
    cu_map_free(&tree->tallies_by_name);
    cu_map_free(&tree->nodes_by_key);
    cu_arena_free(&tree->arena);
}
