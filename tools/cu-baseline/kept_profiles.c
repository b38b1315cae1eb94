#include "kept_profiles.h"

#include "base/map.h"
#include "code_blame.h"
#include "model/function_costs.h"
#include "record/records.h"

#include <stdlib.h>

static const CuProfile *find_profile(const CuProfiles *profiles, CuText id) {
    CU_EACH (const CuProfile, profile, *profiles)
        if (cu_equal(profile->id, id))
            return profile;
    return NULL;
}

static const CuKeptProfile *find_kept(const CuKeptProfiles *table, CuText id) {
    return table->count
               ? bsearch(&id, table->items, table->count, sizeof *table->items, cu_order_by_name)
               : NULL;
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

static void keep_profiles(CuArena *arena, CuKeptProfiles *table, const CuTexts *ids,
                          const CuProfiles *run, const CuKeptProfiles *old) {
    CU_EACH (const CuText, id, *ids) {
        if (find_kept(table, *id))
            continue;
        const CuProfile *profile = find_profile(run, *id);
        const CuKeptProfile *kept = find_kept(old, *id);
        if (profile)
            insert_in_order(arena, table, keep_profile(arena, profile));
        else if (kept)
            insert_in_order(arena, table, *kept);
    }
}

void cu_collect_profiles(CuArena *arena, CuBaseline *baseline, const CuProfiles *run) {
    CuKeptProfiles old = baseline->profiles;
    baseline->profiles = (CuKeptProfiles){0};
    CU_EACH (const CuBaselineEntry, entry, baseline->records) {
        CU_EACH (const CuBaselineSample, sample, entry->samples)
            keep_profiles(arena, &baseline->profiles, &sample->profiles, run, &old);
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            CU_EACH (const CuSampleSet, set, test->samples)
                keep_profiles(arena, &baseline->profiles, &set->profiles, run, &old);
    }
}

/* The profile has no `program`, as its functions name every program but the sample's first. */
static void migrate_sample(CuArena *arena, CuKeptProfiles *table, CuBaselineSample *sample) {
    uint64_t hash = 0;
    CU_EACH (const CuCost, cost, sample->functions)
        hash += cu_hash(cost->name, cost->units);
    CuKeptProfile kept = {.id = cu_hash_text(arena, hash), .functions = sample->functions};
    if (!find_kept(table, kept.id))
        insert_in_order(arena, table, kept);
    *CU_APPEND(arena, sample->profiles) = kept.id;
}

void cu_migrate_functions(CuArena *arena, CuBaseline *baseline) {
    CU_EACH (CuBaselineEntry, entry, baseline->records)
        CU_EACH (CuBaselineSample, sample, entry->samples) {
            if (sample->functions.count && !sample->profiles.count)
                migrate_sample(arena, &baseline->profiles, sample);
            sample->functions = (CuCosts){0};
        }
}

CuKeptProfiles cu_kept_profiles_of(CuArena *arena, const CuKeptProfiles *table,
                                   const CuTexts *ids) {
    CuKeptProfiles found = {0};
    CU_EACH (const CuText, id, *ids) {
        const CuKeptProfile *kept = find_kept(table, *id);
        if (!kept)
            return (CuKeptProfiles){0};
        *CU_APPEND(arena, found) = *kept;
    }
    return found;
}

CuProfiles cu_profiles_of(CuArena *arena, const CuProfiles *run, const CuTexts *ids) {
    CuProfiles found = {0};
    CU_EACH (const CuText, id, *ids) {
        const CuProfile *profile = find_profile(run, *id);
        if (!profile)
            return (CuProfiles){0};
        *CU_APPEND(arena, found) = *profile;
    }
    return found;
}
