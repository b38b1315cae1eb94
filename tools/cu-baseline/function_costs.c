#include "function_costs.h"

#include "function_costs_blame.h"
#include "model/function_costs.h"
#include "record/records_binary.h"

static const CuProfile *find_profile(const CuProfiles *profiles, CuText id) {
    CU_EACH (const CuProfile, profile, *profiles)
        if (cu_equal(profile->id, id))
            return profile;
    return NULL;
}

static const CuKeptProfile *find_kept(const CuKeptProfiles *table, CuText id) {
    CU_EACH (const CuKeptProfile, kept, *table)
        if (cu_equal(kept->id, id))
            return kept;
    return NULL;
}

static CuKeptProfile keep_profile(CuArena *arena, const CuProfile *profile) {
    return (CuKeptProfile){profile->id, profile->program, cu_costs_by_function(arena, profile),
                           cu_keep_lines(arena, profile)};
}

static void insert_in_order(CuArena *arena, CuKeptProfiles *table, CuKeptProfile kept) {
    cu_own(arena, &cu_kept_profile_schema, &kept);
    kept.id = cu_copy(arena, kept.id);
    CuKeptProfile *slot = CU_APPEND(arena, *table);
    for (; slot > table->items && cu_compare(slot[-1].id, kept.id) > 0; slot--)
        *slot = slot[-1];
    *slot = kept;
}

void cu_keep_profiles(CuArena *arena, CuKeptProfiles *table, const CuTexts *ids,
                      const CuProfiles *run, const CuKeptProfiles *old) {
    CU_EACH (const CuText, id, *ids) {
        if (find_kept(table, *id))
            continue;
        const CuProfile *profile = find_profile(run, *id);
        const CuKeptProfile *kept = old ? find_kept(old, *id) : NULL;
        if (profile)
            insert_in_order(arena, table, keep_profile(arena, profile));
        else if (kept)
            insert_in_order(arena, table, *kept);
    }
}

/* A sample's profiles, looked up. False when it has none, or one of them is missing. */
static bool gather_before(CuArena *arena, const CuCodePair *pair, CuKeptProfiles *found) {
    CU_EACH (const CuText, id, *pair->before) {
        const CuKeptProfile *kept = find_kept(pair->kept, *id);
        if (!kept)
            return false;
        *CU_APPEND(arena, *found) = *kept;
    }
    return found->count > 0;
}

/* Version 2 kept one list for a sample, which names every program but the first. */
static bool gather_version_2(CuArena *arena, const CuCodePair *pair, const CuProfiles *after,
                             CuKeptProfiles *found) {
    if (pair->before->count || !pair->old_functions || !pair->old_functions->count)
        return false;
    CuKeptProfile kept = {.program = after->count ? after->items[0].program : (CuText){0}};
    CU_EACH (const CuCost, cost, *pair->old_functions)
        *CU_APPEND(arena, kept.functions) = (CuNamedCost){cost->path, cost->units};
    *CU_APPEND(arena, *found) = kept;
    return true;
}

static bool gather_after(CuArena *arena, const CuCodePair *pair, CuProfiles *found) {
    CU_EACH (const CuText, id, *pair->after) {
        const CuProfile *profile = find_profile(pair->profiles, *id);
        if (!profile)
            return false;
        *CU_APPEND(arena, *found) = *profile;
    }
    return found->count > 0;
}

void cu_blame_code(CuArena *arena, const CuCodePair *pair, CuBlames *functions, CuCodeChange **code,
                   CuTexts *notes) {
    CuKeptProfiles before = {0};
    CuProfiles after = {0};
    bool is_traced = gather_after(arena, pair, &after);
    bool was_traced =
        gather_before(arena, pair, &before) || gather_version_2(arena, pair, &after, &before);
    if (was_traced && !is_traced)
        cu_add_text(arena, notes,
                    "no functions: this run has no trace that is certain to be of this sample");
    else if (is_traced && !was_traced)
        cu_add_text(arena, notes,
                    "no functions: the baseline was saved without a trace of this sample");
    if (!was_traced || !is_traced)
        return;
    bool had_lines = before.items[0].lines.count > 0;
    bool has_lines = after.items[0].source_lines.count > 0;
    if (had_lines != has_lines)
        cu_add_text(arena, notes,
                    "no lines: %s has no source lines for this sample; build both sides with "
                    "debug information",
                    had_lines ? "this run" : "the baseline");
    CuCodeBlames by_symbol = cu_blame_symbols(arena, &before, &after);
    *functions = (CuBlames){0};
    CU_EACH (const CuCodeBlame, row, by_symbol)
        *CU_APPEND(arena, *functions) = (CuBlame){.path = row->name,
                                                  .delta_units = row->delta_units,
                                                  .baseline_units = row->baseline_units,
                                                  .current_units = row->current_units};
    *code = cu_code_change(arena, &before, &after);
}
