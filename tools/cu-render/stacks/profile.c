#include "profile.h"

#include "base/number.h"
#include "model/function_costs.h"
#include "report/profile_blame.h"

/* The cost of one stack, under the name that blame has for it. */
typedef struct Charge {
    CuText name;
    CuSpending spending;
} Charge;

typedef struct Trace {
    CuFlameBuilder *builder;
    CuFlame *top;
    const CuProfile *profile;
    CU_LIST(Charge) charges;
    uint64_t unplaced; /* the part of the change that no flame has taken, modulo 2^64 */
} Trace;

static const CuFunctionCost *find_function(const CuFunctionCosts *functions, CuText name) {
    CU_EACH (const CuFunctionCost, function, *functions)
        if (cu_equal(function->name, name))
            return function;
    return NULL;
}

/* With source lines, the nearest of the project's own functions answers for library code. */
static Charge charge_by_source(const Trace *trace, CuFlame *leaf, uint64_t units) {
    CuFlame *flame = leaf;
    while (flame != trace->top && !find_function(&trace->profile->source_functions, flame->name))
        flame = flame->caller;
    return (Charge){flame->name, {.flame = flame, .units = units}};
}

static Charge charge_by_symbol(const Trace *trace, CuFlame *leaf, uint64_t units) {
    const CuFunctionCost *function = find_function(&trace->profile->functions, leaf->name);
    CuText name = leaf->name;
    if (function && function->syscall && leaf != trace->top)
        name = cu_format(trace->builder->arena, "%.*s" CU_CALLS "%.*s", CU_SHOW(leaf->caller->name),
                         CU_SHOW(name));
    return (Charge){name, {.flame = leaf, .units = units}};
}

static void set_compared(const Trace *trace, CuFlame *flame, bool compared) {
    for (; flame != trace->top; flame = flame->caller)
        flame->compared = compared;
}

/* A change is true of this profile only if the function costs here what it was found to. */
static void blame_function(Trace *trace, CuCodeBlame blame) {
    CuArena *arena = trace->builder->arena;
    cu_take(&blame.name, cu_join(arena, trace->profile->program, CU_TEXT(": ")).data);
    CuSpendings spendings = {0};
    uint64_t units = 0;
    CU_EACH (const Charge, charge, trace->charges)
        if (cu_equal(charge->name, blame.name)) {
            *CU_APPEND(arena, spendings) = charge->spending;
            units = cu_add(units, charge->spending.units);
        }
    if (spendings.count && units == blame.current_units.value) {
        cu_blame_flames(&spendings, trace->top, blame.delta_units, !blame.baseline_units.known);
        trace->unplaced -= (uint64_t)blame.delta_units;
        return;
    }
    CU_EACH (const CuSpending, spending, spendings)
        set_compared(trace, spending->flame, false);
}

/* A function that has gone could have been called from anywhere, and an unnamed one be any. */
static void doubt_callers(const Trace *trace) {
    CU_EACH (const Charge, charge, trace->charges) {
        CuFlame *flame = charge->spending.flame;
        if (flame == trace->top || cu_is_unnamed(charge->name))
            set_compared(trace, flame, false);
        else
            set_compared(trace, flame->caller, false);
    }
}

static void blame_functions(Trace *trace, CuCodeBlames functions) {
    CU_EACH (const Charge, charge, trace->charges)
        set_compared(trace, charge->spending.flame, true);
    trace->unplaced = (uint64_t)trace->top->own_change;
    CU_EACH (const CuCodeBlame, function, functions)
        blame_function(trace, *function);
    if (trace->unplaced)
        doubt_callers(trace);
}

void cu_add_profile_flames(CuFlameBuilder *builder, CuFlame *top, const CuProfile *profile,
                           uint64_t calls, const CuComparison *comparison) {
    Trace trace = {.builder = builder, .top = top, .profile = profile};
    bool by_source = profile->source_stacks.count && comparison && comparison->code &&
                     comparison->code->functions.count;
    bool by_symbol = !by_source && comparison && comparison->functions.count;
    const CuStackCosts *stacks =
        profile->source_stacks.count && !by_symbol ? &profile->source_stacks : &profile->stacks;
    top->lower_bound |= profile->total_basis == CU_BASIS_LOWER_BOUND;
    CU_EACH (const CuStackCost, cost, *stacks) {
        CuFlame *flame = top;
        for (CuText names = cost->stack; names.length;)
            flame = cu_enter_flame(builder, flame, cu_take_until(&names, ';'));
        cu_spend_in_flame(flame, cu_multiply(cost->units, calls));
        flame->lower_bound |= cu_texts_contain(&profile->unpriced_syscalls, flame->name);
        set_compared(&trace, flame, false);
        if (by_source)
            *CU_APPEND(builder->arena, trace.charges) =
                charge_by_source(&trace, flame, cost->units);
        else if (by_symbol)
            *CU_APPEND(builder->arena, trace.charges) =
                charge_by_symbol(&trace, flame, cost->units);
    }
    if (by_source)
        blame_functions(&trace, comparison->code->functions);
    else if (by_symbol)
        blame_functions(&trace, cu_as_code_blames(builder->arena, &comparison->functions));
}

CuFlameGraph cu_profile_flames(CuArena *arena, const CuProfile *profile) {
    CuFlameBuilder builder = cu_start_flames(arena, NULL, cu_or(profile->program, CU_TEXT("all")));
    builder.graph.nameless = true;
    cu_add_profile_flames(&builder, builder.graph.root, profile, 1, NULL);
    return cu_finish_flames(&builder);
}
