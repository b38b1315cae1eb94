#include "savings.h"

#include "base/map.h"
#include "base/number.h"
#include "function_costs.h"
#include "names.h"

#include <inttypes.h>

const CuAdvice cu_advice[CU_SAVING_KINDS] = {
    [CU_BUMP_SEARCH] = {"bump_search", "An address search rejects bumps", false,
                        "Store the bump, and derive the address once with it: by "
                        "create_program_address, or with `bump = account.bump` in Anchor."},
    [CU_REPEATED_DERIVATION] = {"repeated_derivation", "An address is derived twice", false,
                                "Keep the address and the bump from the first time, as Anchor does "
                                "in `ctx.bumps`."},
    [CU_FORMATTED_TEXT] = {"formatting", "Text is formatted", true,
                           "Log constant strings, or numbers with sol_log_64, and keep format! for "
                           "errors."},
    [CU_LOGGED_MESSAGES] = {"logging", "Messages are logged", false,
                            "Put logs that only developers read behind a feature."},
    [CU_LARGE_COPY] = {"large_copy", "Large values are copied", true,
                       "Pass references, and change account data in place."},
    [CU_DESERIALISED_DATA] = {"deserialising", "Data is deserialised", true,
                              "Read large accounts in place, with zero_copy or bytemuck."},
};

typedef struct Gain {
    CuText scenario;
    uint64_t units; /* over all its calls */
    uint64_t calls;
} Gain;

typedef struct Place {
    const CuProfile *profile;
    const CuSaving *saving;
    CU_LIST(Gain) gains;
} Place;

typedef struct Places {
    CuArena *arena;
    CuMap by_key;
    CU_LIST(Place *) all;
} Places;

static void add_saving(Places *places, const CuProfile *profile, const CuSaving *saving) {
    CuArena *arena = places->arena;
    CuText key = cu_format(arena, "%.*s %.*s %" PRIu64 " %.*s", CU_SHOW(saving->id),
                           CU_SHOW(profile->program), saving->line,
                           CU_SHOW(cu_or(saving->file, saving->function)));
    Place *place = cu_map_get(&places->by_key, key);
    if (!place) {
        place = *CU_APPEND(arena, places->all) = CU_NEW(arena, Place);
        *place = (Place){.profile = profile, .saving = saving};
        cu_map_put(&places->by_key, key, place);
    }
    size_t i = 0;
    while (i < place->gains.count && !cu_equal(place->gains.items[i].scenario, profile->scenario))
        i++;
    if (i == place->gains.count)
        *CU_APPEND(arena, place->gains) = (Gain){.scenario = profile->scenario};
    Gain *gain = &place->gains.items[i];
    gain->units = cu_add(gain->units, cu_multiply(saving->units, cu_profile_calls(profile)));
    gain->calls = cu_add(gain->calls, cu_profile_calls(profile));
}

bool cu_is_worth_tuning(const CuReport *report, const CuProfile *profile) {
    for (size_t i = 0; profile->third_party && i < report->profiles.count; i++)
        if (!report->profiles.items[i].third_party)
            return false;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (scenario->about.expected == CU_EXPECT_FAILURE &&
            cu_equal(scenario->name, profile->scenario))
            return false;
    return !profile->stopped && !cu_ends(profile->scenario, CU_FAILED_SUFFIX);
}

static int largest_gain_first(const void *a, const void *b) {
    int order = cu_order(((const CuCost *)b)->units, ((const CuCost *)a)->units);
    return order ? order : cu_order_by_name(a, b);
}

static int largest_saving_first(const void *a, const void *b) {
    const CuRankedSaving *left = a;
    const CuRankedSaving *right = b;
    int order = cu_order(right->saving.units, left->saving.units);
    order = order ? order : cu_order(right->gains.count, left->gains.count);
    order = order ? order : cu_compare(left->program, right->program);
    order = order ? order : cu_compare(left->saving.file, right->saving.file);
    order = order ? order : cu_order(left->saving.line, right->saving.line);
    order = order ? order : cu_compare(left->saving.function, right->saving.function);
    return order ? order : cu_compare(left->saving.id, right->saving.id);
}

static CuRankedSaving summarise(CuArena *arena, const Place *place) {
    CuRankedSaving ranked = {
        .saving = *place->saving, .program = place->profile->program, .title = place->saving->id};
    for (const CuAdvice *advice = cu_advice; advice < cu_advice + CU_SAVING_KINDS; advice++)
        if (cu_is(place->saving->id, advice->id)) {
            ranked.title = cu_text(advice->title);
            ranked.recommendation = cu_text(advice->remedy);
            ranked.at_most = advice->at_most;
        }
    CU_EACH (const Gain, gain, place->gains)
        if (gain->units)
            *CU_APPEND(arena, ranked.gains) =
                (CuCost){gain->scenario, cu_round((double)gain->units / (double)gain->calls)};
    CU_SORT(ranked.gains, largest_gain_first);
    ranked.saving.units = ranked.gains.count ? ranked.gains.items[0].units : 0;
    return ranked;
}

CuRankedSavings cu_rank_savings(CuArena *arena, const CuReport *report) {
    Places places = {.arena = arena};
    CU_EACH (const CuProfile, profile, report->profiles) {
        if (!cu_is_worth_tuning(report, profile))
            continue;
        CU_EACH (const CuSaving, saving, profile->savings)
            add_saving(&places, profile, saving);
    }
    cu_map_free(&places.by_key);
    CuRankedSavings ranking = {0};
    CU_EACH (Place *const, place, places.all) {
        CuRankedSaving ranked = summarise(arena, *place);
        if (ranked.saving.units >= CU_LEAST_SAVING)
            *CU_APPEND(arena, ranking) = ranked;
    }
    CU_SORT(ranking, largest_saving_first);
    return ranking;
}
