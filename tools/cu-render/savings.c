/* What to make cheaper first, for `cu-ci explain` with no scenario. */
#include "explain.h"

#include "base/number.h"
#include "model/savings.h"
#include "record/records.h"
#include "report/names.h"
#include "report/profile_names.h"

#include <inttypes.h>

enum { SHOWN_SAVINGS = 10, SHOWN_GAINS = 4, SHOWN_CALLS = 5, CODE_COLUMNS = 72 };

static CuText describe_place(CuArena *arena, const CuRankedSaving *ranked) {
    const CuSaving *saving = &ranked->saving;
    if (saving->line)
        return cu_format(arena, "%.*s:%" PRIu64 ": %s", CU_SHOW(saving->file), saving->line,
                         cu_elide_end(arena, saving->text, CODE_COLUMNS).data);
    if (!saving->function.length || cu_is(saving->function, CU_UNATTRIBUTED))
        return cu_format(arena, "in %.*s, at no one line", CU_SHOW(ranked->program));
    CuText function = cu_short_function(arena, saving->function, CODE_COLUMNS);
    return cu_format(arena, "in %.*s of %.*s", CU_SHOW(function), CU_SHOW(ranked->program));
}

static CuText describe_gains(CuArena *arena, const CuCosts *gains) {
    CuTexts names = {0};
    CU_EACH (const CuCost, gain, *gains)
        cu_add_text(arena, &names, "%s (%s)", cu_display_name(arena, gain->name).data,
                    cu_grouped(gain->units).text);
    return cu_format(arena, "saved in %s", cu_list_names(arena, &names, SHOWN_GAINS).data);
}

static void add_saving(CuDocument *document, const CuRankedSaving *ranked, size_t rank) {
    CuArena *arena = document->arena;
    cu_heading(document,
               cu_format(arena, "%zu. %.*s: %s%s CU a call", rank, CU_SHOW(ranked->title),
                         ranked->at_most ? "up to " : "", cu_grouped(ranked->saving.units).text));
    cu_item(document, describe_place(arena, ranked));
    cu_item(document, describe_gains(arena, &ranked->gains));
    if (ranked->recommendation.length)
        cu_item(document, ranked->recommendation);
}

static int most_expensive_first(const void *a, const void *b) {
    const CuProfile *left = *(const CuProfile *const *)a;
    const CuProfile *right = *(const CuProfile *const *)b;
    int order = cu_order(right->total_units, left->total_units);
    return order ? order : cu_compare(left->scenario, right->scenario);
}

static void add_hottest_place(CuGrid *grid, const CuProfile *profile) {
    const CuLineCost *line = profile->source_lines.items;
    const CuFunctionCost *function = profile->functions.items;
    CuCost hottest = {0};
    if (profile->source_lines.count)
        hottest = (CuCost){cu_place(grid->arena, line->file, line->line), line->units};
    else if (profile->functions.count)
        hottest = (CuCost){function->name, function->self_units};
    cu_grid_cell(grid, hottest.name);
    cu_grid_share(grid, hottest.units, profile->total_units);
}

/* Most of a call's cost is the program's own logic, for which there is no advice to give. */
static void add_expensive_calls(CuDocument *document, const CuReport *report) {
    CuArena *arena = document->arena;
    CU_LIST(const CuProfile *) profiles = {0};
    CU_EACH (const CuProfile, profile, report->profiles)
        if (cu_is_worth_tuning(report, profile))
            *CU_APPEND(arena, profiles) = profile;
    CU_SORT(profiles, most_expensive_first);
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "Scenario", CU_NAME);
    cu_grid_column(&grid, "Own CU", CU_RIGHT);
    cu_grid_column(&grid, "Most goes to", CU_LEFT);
    cu_grid_column(&grid, "Share", CU_RIGHT);
    CuTexts shown = {0};
    CU_EACH (const CuProfile *, item, profiles) {
        const CuProfile *profile = *item;
        if (shown.count == SHOWN_CALLS || cu_texts_contain(&shown, profile->scenario))
            continue;
        *CU_APPEND(arena, shown) = profile->scenario;
        cu_grid_cell(&grid, cu_display_name(arena, cu_or(profile->scenario, profile->program)));
        cu_grid_count(&grid, cu_count(profile->total_units));
        add_hottest_place(&grid, profile);
    }
    if (!shown.count)
        return;
    cu_heading(document, CU_TEXT("The most expensive calls"));
    cu_table(document, &grid);
    cu_say(document, "`cu-ci explain SCENARIO` shows all that one of them spends.");
}

static void add_basis(CuDocument *document, const CuReport *report) {
    CuText priced_on = {0};
    CU_EACH (const CuProfile, profile, report->profiles)
        priced_on = cu_or(priced_on, profile->priced_on);
    cu_say(document, "Each figure is the mean over the calls that ran that code and succeeded.");
    if (priced_on.length)
        cu_say(document, "The calls were replayed on %.*s, and the prices are that runtime's.",
               CU_SHOW(priced_on));
}

static void draw(const CuPage *page, const CuDocumentWriter *writer) {
    CuDocument document = cu_document_on(page, writer);
    CuRankedSavings ranking = cu_rank_savings(page->arena, page->report);
    if (page->caution.length)
        cu_paragraph(&document, page->caution);
    cu_title(&document, CU_TEXT("What to make cheaper first"));
    if (ranking.count)
        add_basis(&document, page->report);
    else
        cu_say(&document, "The traces show no saving of a known kind that reaches %d CU a call.",
               CU_LEAST_SAVING);
    for (size_t i = 0; i < cu_min(ranking.count, SHOWN_SAVINGS); i++)
        add_saving(&document, &ranking.items[i], i + 1);
    cu_end_section(&document);
    if (ranking.count > SHOWN_SAVINGS)
        cu_say(&document, "and %s more, which --format json lists",
               cu_grouped(ranking.count - SHOWN_SAVINGS).text);
    add_expensive_calls(&document, page->report);
}

void cu_render_savings(const CuPage *page) {
    draw(page, &cu_terminal_writer);
}

void cu_render_savings_markdown(const CuPage *page) {
    draw(page, &cu_markdown_writer);
}

static const CuField ranked_fields[] = {
    CU_NESTED(CuRankedSaving, saving, CU_ALWAYS, EMBED, cu_saving_schema, NULL),
    CU_FIELD(CuRankedSaving, at_most, CU_OPTIONAL, "The remedy has a cost of its own."),
    CU_FIELD(CuRankedSaving, program, CU_OPTIONAL, "The stem of the program's file."),
    CU_FIELD(CuRankedSaving, title, CU_ALWAYS, "What was found."),
    CU_FIELD(CuRankedSaving, recommendation, CU_OPTIONAL, "What to do."),
    CU_NESTED(CuRankedSaving, gains, CU_ALWAYS, MAP, cu_cost_schema,
              "The CU that a call of each scenario would save."),
};
static const CuSchema ranked_schema = CU_SCHEMA("ranked_saving", CuRankedSaving, ranked_fields);

typedef struct Ranking {
    CuRankedSavings savings;
} Ranking;

static const CuField ranking_fields[] = {
    CU_NESTED(Ranking, savings, CU_ALWAYS, LIST, ranked_schema, "Largest first."),
};
static const CuSchema ranking_schema = CU_SCHEMA("ranking", Ranking, ranking_fields);

void cu_render_savings_json(const CuPage *page) {
    cu_encode_document(page->out, &ranking_schema,
                       &(Ranking){cu_rank_savings(page->arena, page->report)});
}
