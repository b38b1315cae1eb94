/* Profiles from cu-trace. */
#include "html.h"

#include "base/number.h"
#include "model/function_costs.h"
#include "model/line_coverage.h"
#include "report/profile_names.h"
#include "report/profile_tables.h"

#include <inttypes.h>

/* What the rows share, and one of them. */
typedef struct Row {
    const CuProfile *profile;
    uint64_t greatest_cost;
    const CuFileCoverages *coverage;
} Row;

static void put_functions(CuDocument *document, const char *title, const CuProfile *profile,
                          const CuFunctionCosts *costs) {
    CuGrid grid = cu_grid_of_names(document->arena, "Name", "Calls", "Total", "Own", NULL);
    for (size_t i = 0; i < cu_min(costs->count, CU_MOST_PART_ROWS); i++) {
        const CuFunctionCost *cost = &costs->items[i];
        bool is_unpriced = cu_texts_contain(&profile->unpriced_syscalls, cost->name);
        cu_grid_cell(&grid, cost->name);
        if (cost->syscall)
            cu_detail_last_cell(&grid)->remark = CU_TEXT("syscall");
        cu_grid_units(&grid, (CuCount){cost->calls, cost->calls > 0}, CU_BASIS_NONE);
        cu_grid_count(&grid, cu_count(cost->inclusive_units));
        cu_grid_bar(&grid, cu_count(cost->self_units),
                    is_unpriced ? CU_BASIS_LOWER_BOUND : CU_BASIS_DERIVED, profile->total_units);
    }
    cu_html_table_part(document, title, cu_say_rows_shown(document->arena, costs->count), &grid);
}

static void put_lines(CuDocument *document, const CuProfile *profile) {
    const CuLineCosts *lines = &profile->lines;
    CuGrid grid = cu_grid_of_names(document->arena, "Line", "CU", NULL);
    for (size_t i = 0; i < cu_min(lines->count, CU_MOST_PART_ROWS); i++) {
        const CuLineCost *line = &lines->items[i];
        cu_grid_printf(&grid, "%.*s:%" PRIu64, CU_SHOW(line->file), line->line);
        cu_detail_last_cell(&grid)->remark = line->function;
        cu_grid_bar(&grid, cu_count(line->units), CU_BASIS_NONE, profile->total_units);
    }
    cu_html_table_part(document, "Most expensive lines",
                       cu_say_rows_shown(document->arena, lines->count), &grid);
}

static void put_facts(CuDocument *document, const CuProfile *profile) {
    CuGrid facts = {.arena = document->arena};
    cu_grid_cell(&facts, CU_TEXT("Own CU of one call"));
    cu_grid_units(&facts, cu_count(profile->total_units), profile->total_basis);
    cu_add_fact(&facts, "Equal calls", cu_count(cu_profile_calls(profile)));
    cu_add_fact(&facts, "Instructions run", (CuCount){profile->steps, profile->steps > 0});
    cu_add_fact(&facts, "Unattributed",
                (CuCount){profile->unattributed_units, profile->unattributed_units > 0});
    cu_add_fact(&facts, "Peak heap bytes", profile->peak_heap_bytes);
    cu_add_fact(&facts, "Peak call depth", profile->peak_call_depth);
    cu_html_facts(document, &facts);
}

static void draw_panel(CuDocument *document, const void *subject) {
    const CuProfile *profile = ((const Row *)subject)->profile;
    put_facts(document, profile);
    CU_EACH (const CuText, syscall, profile->unpriced_syscalls)
        cu_finding(document,
                   (CuFinding){.word = "Lower bound:",
                               .colour = CU_YELLOW,
                               .text = cu_join(document->arena,
                                               CU_TEXT("the trace does not give the price of "),
                                               *syscall)});
    if (profile->priced_on.length)
        cu_say(document, "The call was replayed on %.*s, and the prices are that runtime's.",
               CU_SHOW(profile->priced_on));
    cu_html_advice(document, &profile->diagnostics);
    cu_html_heading(document, "Where the CU go", CU_TEXT("by function"));
    CuFlameGraph graph = cu_profile_flames(document->arena, profile);
    cu_html_flames(document, &graph);
    cu_html_source(document, profile, ((const Row *)subject)->coverage);
    cu_add_line_splits(document, profile);
    cu_puts(document->out, "<div class=\"parts\">\n");
    put_functions(document, "Your functions, each with the library code that it uses", profile,
                  &profile->source_functions);
    put_functions(document, "Most expensive functions", profile, &profile->functions);
    if (!profile->source_lines.count)
        put_lines(document, profile);
    cu_puts(document->out, "</div>\n");
}

static void fill_row(CuGrid *grid, const void *subject) {
    const Row *row = subject;
    cu_grid_count(grid, cu_count(cu_profile_calls(row->profile)));
    cu_grid_bar(grid, cu_count(row->profile->total_units), row->profile->total_basis,
                row->greatest_cost);
}

void cu_add_profile_keywords(CuKeywords *keywords, const CuProfile *profile) {
    cu_add_keyword(keywords, profile->program);
    cu_add_keyword(keywords, profile->program_id);
    cu_add_keyword(keywords, profile->test);
    CU_EACH (const CuFunctionCost, function, profile->functions)
        cu_add_keyword(keywords, function->name);
    CU_EACH (const CuStackCost, cost, profile->source_stacks)
        for (CuText names = cost->stack; names.length;)
            cu_add_keyword(keywords, cu_take_until(&names, ';'));
    CU_EACH (const CuLineCost, line, profile->source_lines)
        cu_add_keyword(keywords, line->file);
}

static void list_keywords(CuKeywords *keywords, const void *subject) {
    const CuProfile *profile = ((const Row *)subject)->profile;
    cu_add_keyword(keywords, profile->scenario);
    cu_add_keyword(keywords, profile->trace);
    cu_add_profile_keywords(keywords, profile);
}

/* One test may call a program in several ways, which only the profile's id tells apart. */
static CuText key_of(CuArena *arena, const CuProfile *profile) {
    CuText subject = cu_or(profile->scenario, cu_or(profile->program, profile->program_id));
    return cu_format(arena, "%.*s/%.*s", CU_SHOW(subject), CU_SHOW(cu_profile_id(arena, profile)));
}

CuText cu_profile_link(CuArena *arena, const CuProfile *profile) {
    return cu_panel_id(arena, "profile", key_of(arena, profile));
}

void cu_html_profiles(const CuPage *page) {
    CuBrowser browser = {.title = "Profiles",
                         .kind = "profile",
                         .headings = cu_grid_of_names(page->arena, "Call", "Calls", "Own CU", NULL),
                         .fill_row = fill_row,
                         .list_keywords = list_keywords,
                         .draw_panel = draw_panel};
    CuFileCoverages coverage = cu_line_coverage(page->arena, &page->report->profiles);
    uint64_t greatest_cost = 0;
    CU_EACH (const CuProfile, profile, page->report->profiles)
        greatest_cost = cu_max(greatest_cost, profile->total_units);
    CU_EACH (const CuProfile, profile, page->report->profiles) {
        Row *row = CU_NEW(page->arena, Row);
        *row = (Row){profile, greatest_cost, &coverage};
        *CU_APPEND(page->arena, browser.entries) =
            (CuBrowserEntry){.name = cu_profile_title(page->arena, profile),
                             .key = key_of(page->arena, profile),
                             .subject = row};
    }
    cu_html_browser(page, &browser);
    cu_html_coverage(page, &coverage);
}
