#include "init_budgets.h"

#include "base/figures.h"
#include "base/number.h"
#include "cli/config_options.h"
#include "data/value.h"
#include "io/input.h"
#include "io/output.h"
#include "model/noise.h"
#include "model/solana.h"

#include <inttypes.h>

enum {
    /* A search by a hash and a curve check, as in Pinocchio and Anchor 2, costs this much a try. */
    CHEAPEST_OWN_TRY = 322,
    COSTLIEST_OWN_TRY = 365,
    MOST_SEARCHES = 16, /* in one call */
    RUNS_FOR_ONE_MISS = 10000,
};

/* How many bumps that many searches reject at most, but for one run in RUNS_FOR_ONE_MISS. */
static uint64_t most_rejected(uint64_t searches) {
    searches = cu_min(searches, MOST_SEARCHES);
    double exactly = 1.0 / (double)(1U << searches);
    double more = 1 - exactly;
    uint64_t rejected = 0;
    while (more * RUNS_FOR_ONE_MISS > 1) {
        rejected++;
        exactly *= (double)(searches + rejected - 1) / (double)(2 * rejected);
        more -= exactly;
    }
    return rejected;
}

/*
 * Seeded keys give the same cost in every run, and so hide the searches until a test is renamed.
 * A call may hold as many as it could have paid for.
 */
static uint64_t room_for_bumps(uint64_t cu) {
    return cu_max(most_rejected(cu / CU_PDA_TRY_COST) * CU_PDA_TRY_COST,
                  most_rejected(cu / CHEAPEST_OWN_TRY) * COSTLIEST_OWN_TRY);
}

static uint64_t budget_for(const CuBaselineEntry *entry, bool is_recorded) {
    uint64_t most = entry->costs->max;
    if (is_recorded)
        return cu_first_budget(most, room_for_bumps(most));
    return cu_first_budget(most, cu_search_sign_in_entry(entry).high ? CU_ROOM_FOR_ONE_SEARCH : 0);
}

void cu_declare_scenario(CuInvocation *invocation, CuConfig *config, const CuScenario *scenario,
                         bool is_recorded) {
    const CuBaselineEntry *entry = scenario->baseline_entry;
    if (!entry || !cu_is_safe_name(scenario->name)) {
        cu_note(invocation->context, CU_NOTE, "%.*s gets no budget: %.*s", CU_SHOW(scenario->name),
                CU_SHOW(cu_or(scenario->unknown_reason, CU_TEXT("a config cannot have its name"))));
        return;
    }
    uint64_t count = entry->costs->count;
    uint64_t failed = scenario->measurement.failed_samples;
    *CU_APPEND(invocation->arena, config->scenario) = (CuScenarioConfig){
        .name = scenario->name,
        .about.description =
            cu_format(invocation->arena, CU_BUDGET_COMMENT "%s sample%s was %s",
                      cu_grouped(count).text, cu_plural(count), cu_grouped(entry->costs->max).text),
        .about.expected = failed == count ? CU_EXPECT_FAILURE : CU_EXPECT_NONE,
        .may_fail = failed && failed < count,
        .policy.budget = cu_count(budget_for(entry, is_recorded)),
        .policy.tolerate_pda_noise = {.value = true, .known = !is_recorded && cu_is_noisy(entry)},
    };
}

/* The lines from `first` to `last` go. */
typedef struct Cut {
    uint64_t first;
    uint64_t last;
} Cut;

typedef CU_LIST(Cut) Cuts;

/* Absent once somebody has added a key, and so made the scenario their own. */
static Cut lines_of_init(const CuValue *table) {
    Cut cut = {table->line, table->line};
    CU_EACH (const CuValue, member, table->items) {
        if (!cu_has_word(CU_TEXT("budget expected may_fail tolerate_pda_noise"), member->key) ||
            member->line <= table->line)
            return (Cut){0};
        cut.last = cu_max(cut.last, member->line);
    }
    return cut;
}

static bool is_cut(const Cuts *cuts, uint64_t line) {
    CU_EACH (const Cut, cut, *cuts)
        if (line >= cut->first && line <= cut->last)
            return true;
    return false;
}

/* A blank line goes with the table that follows it. */
static CuText without(CuArena *arena, CuText text, const Cuts *cuts) {
    CuBuffer kept = {0};
    for (uint64_t number = 1; text.length; number++) {
        CuText line = cu_take_until(&text, '\n');
        if (!is_cut(cuts, number) && (cu_trim(line).length || !is_cut(cuts, number + 1)))
            cu_printf(&kept, "%.*s\n", CU_SHOW(line));
    }
    text = cu_copy(arena, cu_buffer_text(&kept));
    cu_buffer_free(&kept);
    return text;
}

bool cu_prune_config(CuInvocation *invocation, const CuTexts *unsampled) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    const CuConfig *config = cu_config(invocation);
    CuText text = {0};
    CuValue root = {0};
    Cuts cuts = {0};
    if (!unsampled->count || !config->path)
        return true;
    if (!cu_read_text_file(context, arena, config->path, CU_MAX_DOCUMENT_BYTES, &text) ||
        !cu_load_document(context, arena, config->path, &root))
        return false;
    const CuValue *tables = cu_value_get(&root, "scenario");
    CU_EACH (const CuScenarioConfig, scenario, config->scenario) {
        if (!cu_texts_contain(unsampled, scenario->name))
            continue;
        const CuValue *table = cu_value_get(tables, cu_copy(arena, scenario->name).data);
        Cut cut = table && scenario->is_from_init ? lines_of_init(table) : (Cut){0};
        if (cut.first)
            *CU_APPEND(arena, cuts) = cut;
        cu_note(context, CU_NOTE, "%s:%" PRIu64 ": %s %.*s, which has no sample%s", config->path,
                scenario->line, cut.first ? "removing" : "keeping", CU_SHOW(scenario->name),
                cut.first ? "" : "; `init` did not write all of it, so remove it yourself");
    }
    if (!cuts.count)
        return true;
    /* YAML's `scenario:` would be left with no value. */
    if (cuts.count == tables->items.count && cu_syntax_of(config->path) == CU_SYNTAX_YAML)
        *CU_APPEND(arena, cuts) = (Cut){tables->line, tables->line};
    return cu_write_file(context, config->path, without(arena, text, &cuts));
}
