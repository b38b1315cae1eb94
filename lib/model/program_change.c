#include "program_change.h"

#include "base/number.h"
#include "function_costs.h"
#include "record/verdict.h"
#include "sizes.h"

enum { NAMED = 3, NAME_COLUMNS = 80 };

static CuSizes by_name(CuArena *arena, const CuSizes *sizes) {
    CuSizes copy = {0};
    CU_EACH (const CuSize, size, *sizes)
        *CU_APPEND(arena, copy) = *size;
    cu_sum_sizes_by_name(&copy);
    return copy;
}

CuProgramEntry cu_program_entry(CuArena *arena, const CuProgram *program) {
    CuProgramEntry entry = {.name = program->name,
                            .size = program->size,
                            .sha256 = program->sha256,
                            .sections = by_name(arena, &program->sections),
                            .crates = by_name(arena, &program->crates)};
    CU_EACH (const CuFunction, function, program->functions)
        *CU_APPEND(arena, entry.functions) = (CuSize){function->name, function->size};
    cu_sum_sizes_by_name(&entry.functions);
    return entry;
}

static int greatest_growth_first(const void *a, const void *b) {
    int64_t left = ((const CuGrowth *)a)->delta_bytes;
    int64_t right = ((const CuGrowth *)b)->delta_bytes;
    return left != right ? (left < right) - (left > right) : cu_order_by_name(a, b);
}

/* `now` is sorted by name. `kept` is from a file, which someone may have edited. */
static CuGrowths growths(CuArena *arena, const CuSizes *kept, const CuSizes *now) {
    CuSizes old = by_name(arena, kept);
    CuGrowths changed = {0};
    for (size_t i = 0, j = 0; i < old.count || j < now->count;) {
        int order = i == old.count    ? 1
                    : j == now->count ? -1
                                      : cu_compare(old.items[i].name, now->items[j].name);
        CuGrowth growth = {.name = order <= 0 ? old.items[i].name : now->items[j].name};
        if (order <= 0)
            growth.baseline_bytes = cu_count(old.items[i++].size);
        if (order >= 0)
            growth.current_bytes = cu_count(now->items[j++].size);
        growth.delta_bytes = cu_change(growth.baseline_bytes.value, growth.current_bytes.value);
        if (growth.delta_bytes)
            *CU_APPEND(arena, changed) = growth;
    }
    CU_SORT(changed, greatest_growth_first);
    return changed;
}

/* Takes out an unnamed function that is in the other build only, and has the same size there. */
static bool take_equal(CuGrowths *unmatched, const CuGrowth *growth) {
    CU_EACH (CuGrowth, other, *unmatched)
        if (other->delta_bytes == -growth->delta_bytes) {
            *other = unmatched->items[--unmatched->count];
            return true;
        }
    return false;
}

/*
 * An unnamed function is named by its code, so any edit makes it one that is gone and one that is
 * new. Those of equal size are one function, and so are the last two. Any others become one row.
 */
static CuGrowths match_unnamed(CuArena *arena, CuGrowths functions) {
    CuGrowths rows = {0};
    CuGrowths added = {0};
    CuGrowths gone = {0};
    CU_EACH (const CuGrowth, growth, functions) {
        if (!cu_is_unnamed(growth->name) ||
            (growth->baseline_bytes.known && growth->current_bytes.known))
            *CU_APPEND(arena, rows) = *growth;
        else if (growth->delta_bytes > 0)
            *CU_APPEND(arena, added) = *growth;
        else if (!take_equal(&added, growth))
            *CU_APPEND(arena, gone) = *growth;
    }
    CuGrowth rest = {.name = CU_TEXT(CU_UNMATCHED)};
    if (added.count == 1 && gone.count <= 1)
        rest.name = added.items[0].name;
    CU_EACH (const CuGrowth, growth, added)
        rest.current_bytes =
            cu_count(cu_add(rest.current_bytes.value, growth->current_bytes.value));
    CU_EACH (const CuGrowth, growth, gone)
        rest.baseline_bytes =
            cu_count(cu_add(rest.baseline_bytes.value, growth->baseline_bytes.value));
    rest.delta_bytes = cu_change(rest.baseline_bytes.value, rest.current_bytes.value);
    if (rest.delta_bytes)
        *CU_APPEND(arena, rows) = rest;
    CU_SORT(rows, greatest_growth_first);
    return rows;
}

CuSizeChange *cu_size_change(CuArena *arena, const CuProgramEntry *old, const CuProgram *program) {
    CuProgramEntry now = cu_program_entry(arena, program);
    int64_t delta = cu_change(old->size, now.size);
    CuSizeChange *change = CU_NEW(arena, CuSizeChange);
    *change = (CuSizeChange){
        .baseline_size = old->size,
        .delta_bytes = delta,
        .delta_pct = cu_percent((double)delta, old->size),
        .delta_lamports = cu_change(cu_multiply(old->size, program->lamports_per_byte),
                                    cu_multiply(now.size, program->lamports_per_byte)),
        .sections = growths(arena, &old->sections, &now.sections),
        .crates = growths(arena, &old->crates, &now.crates),
        .functions = match_unnamed(arena, growths(arena, &old->functions, &now.functions))};
    return change;
}

/* "; grown: a +80, b +16", of functions if any grew, and else of sections. */
static CuText name_growth(CuArena *arena, const CuSizeChange *change) {
    bool in_code = change->functions.count && change->functions.items[0].delta_bytes > 0;
    const CuGrowths *list = in_code ? &change->functions : &change->sections;
    CuText names = CU_TEXT("");
    for (size_t i = 0; i < cu_min(list->count, NAMED) && list->items[i].delta_bytes > 0; i++) {
        CuText name = cu_elide(arena, list->items[i].name, NAME_COLUMNS);
        names =
            cu_format(arena, "%s%s%.*s %s", names.data, i ? ", " : "; what grew: ", CU_SHOW(name),
                      cu_signed(list->items[i].delta_bytes).text);
    }
    return names;
}

static CuPolicyResult hold_growth(CuArena *arena, const CuSizeChange *change, double limit) {
    bool over = cu_exceeds_percent((double)change->delta_bytes, change->baseline_size, limit);
    return (CuPolicyResult){
        .status = over ? CU_STATUS_FAIL : CU_STATUS_PASS,
        .actual = change->delta_pct,
        .message = cu_format(
            arena, "%s bytes (%s, %s SOL) is %s the limit of %g%%%s",
            cu_signed(change->delta_bytes).text,
            change->delta_pct.known ? cu_signed_percent(change->delta_pct.value).text : "n/a",
            cu_signed_sol(change->delta_lamports).text, over ? "over" : "within", limit,
            over ? name_growth(arena, change).data : ""),
        .remediation = CU_TEXT("If the growth is meant, accept it with `cu-ci baseline save`.")};
}

void cu_compare_program(CuArena *arena, const CuPolicy *policy, const CuProgramEntry *old,
                        CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison =
        old ? cu_size_change(arena, old, program) : NULL;
    CU_EACH (CuPolicyResult, result, program->policy_results)
        if (change && result->status == CU_STATUS_FAIL &&
            cu_is(result->policy_id, "max_size_bytes"))
            result->message = cu_join(arena, result->message, name_growth(arena, change));
    CuReal limit = policy->max_size_regression_pct;
    if (!limit.known)
        return;
    CuPolicyResult result = {
        .status = CU_STATUS_WARN,
        .message = CU_TEXT("its growth is not gated yet, as the baseline has no size for it"),
        .remediation = CU_TEXT("Run `cu-ci baseline save` with this program.")};
    if (change)
        result = hold_growth(arena, change, limit.value);
    result.policy_id = CU_TEXT("max_size_regression_pct");
    result.expected = limit;
    cu_add_result(arena, &program->policy_results, &program->status, result);
    if (result.status == CU_STATUS_FAIL && cu_is_on(policy->fail_on_regression, true))
        cu_add_verdict(arena, &program->verdicts, CU_EXIT_POLICY, result.message);
}
