#include "function_costs.h"

#include "base/map.h"
#include "costs.h"

enum { ID_DIGITS = 10, UNNAMED_DIGITS = 8 };

CuText cu_profile_id(CuArena *arena, const CuProfile *profile) {
    /* A sum does not depend on the order of the lines, which their numbers decide. */
    uint64_t sum = profile->peak_heap_bytes.value;
    CU_EACH (const CuStackCost, stack, profile->stacks)
        sum += cu_hash(stack->stack, stack->units);
    CU_EACH (const CuLineCost, line, profile->source_lines)
        sum += cu_hash(line->text, cu_hash(line->function, line->units));
    CuText digits = cu_hash_text(arena, cu_hash(profile->program, sum));
    return cu_after(digits, digits.length - ID_DIGITS);
}

static CuText take_last_name(CuText *stack) {
    size_t start = stack->length;
    while (start && stack->data[start - 1] != ';')
        start--;
    CuText name = cu_after(*stack, start);
    stack->length = start ? start - 1 : 0;
    return name;
}

/* A syscall goes by its caller, since that is the code to look at when it grows. */
CuCosts cu_costs_by_function(CuArena *arena, const CuProfile *profile) {
    CuTexts syscalls = {0};
    CU_EACH (const CuFunctionCost, function, profile->functions)
        if (function->syscall)
            *CU_APPEND(arena, syscalls) = function->name;
    CuCosts costs = {0};
    CU_EACH (const CuStackCost, stack, profile->stacks) {
        CuText callers = stack->stack;
        CuText name = take_last_name(&callers);
        if (cu_texts_contain(&syscalls, name)) {
            CuText caller = take_last_name(&callers);
            name = cu_format(arena, "%.*s" CU_CALLS "%.*s", CU_SHOW(caller), CU_SHOW(name));
        }
        *CU_APPEND(arena, costs) = (CuCost){name, stack->units};
    }
    cu_sum_by_name(&costs);
    return costs;
}

CuText cu_take_syscall(CuText *name) {
    const char *separator = cu_find(*name, CU_TEXT(CU_CALLS));
    if (!separator)
        return (CuText){0};
    CuText syscall = cu_span(separator + strlen(CU_CALLS), cu_end(*name));
    *name = cu_span(name->data, separator);
    return syscall;
}

CuText cu_enclosing_function(CuText name) {
    size_t depth = 0;
    for (size_t i = 0; i < name.length; i++) {
        CuText rest = cu_after(name, i);
        if (!depth && (cu_starts(rest, "::{{closure}}") || cu_starts(rest, "::{closure#")))
            return (CuText){name.data, i};
        if (name.data[i] == '<')
            depth++;
        else if (name.data[i] == '>' && depth)
            depth--;
    }
    return name;
}

bool cu_is_unnamed(CuText name) {
    if (!cu_take(&name, "fn_") || name.length != UNNAMED_DIGITS)
        return false;
    for (size_t i = 0; i < name.length; i++)
        if (!cu_is_digit(name.data[i]) && (name.data[i] < 'a' || name.data[i] > 'f'))
            return false;
    return true;
}
