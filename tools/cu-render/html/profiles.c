/* Profiles from cu-trace. */
#include "html.h"

#include "base/number.h"
#include "model/function_costs.h"
#include "model/line_coverage.h"
#include "report/profile_names.h"
#include "report/profile_tables.h"

/* What the rows share, and one of them. */
typedef struct Row {
    const CuProfile *profile;
    uint64_t greatest_cost;
    const CuFileCoverages *coverage;
} Row;

static void add_units(CuGrid *grid, const CuProfile *profile, const CuFunctionCost *cost) {
    bool is_unpriced = cu_texts_contain(&profile->unpriced_syscalls, cost->name);
    cu_grid_count(grid, cu_count(cost->inclusive_units));
    cu_grid_bar(grid, cu_count(cost->self_units),
                is_unpriced ? CU_BASIS_LOWER_BOUND : CU_BASIS_DERIVED, profile->total_units);
}

/* A table of the first rows of `count`. */
static void put_cut_table(CuDocument *document, const char *title, CuText remark, size_t count,
                          const CuGrid *grid) {
    if (count > cu_grid_rows(grid))
        remark = cu_format(document->arena, "%.*s%sthe first %zu of %s", CU_SHOW(remark),
                           remark.length ? "; " : "", cu_grid_rows(grid), cu_grouped(count).text);
    cu_html_table_part(document, title, remark, grid);
}

static void put_source_functions(CuDocument *document, const CuProfile *profile) {
    const CuFunctionCosts *costs = &profile->source_functions;
    CuGrid grid = cu_grid_of_names(document->arena, "Name", "Total", "Own", NULL);
    for (size_t i = 0; i < cu_min(costs->count, CU_MOST_PART_ROWS); i++) {
        cu_grid_cell(&grid, costs->items[i].name);
        add_units(&grid, profile, &costs->items[i]);
    }
    put_cut_table(document, "Your functions as written",
                  CU_TEXT("inlined or not, each with the library code and syscalls that it uses"),
                  costs->count, &grid);
}

static void put_compiled_functions(CuDocument *document, const CuProfile *profile) {
    const CuFunctionCosts *costs = &profile->functions;
    CuGrid grid =
        cu_grid_of_names(document->arena, "Name", "Calls", "Total", "Own and inlined", NULL);
    for (size_t i = 0; i < cu_min(costs->count, CU_MOST_PART_ROWS); i++) {
        const CuFunctionCost *cost = &costs->items[i];
        cu_grid_cell(&grid, cost->name);
        if (cost->syscall)
            cu_detail_last_cell(&grid)->remark = CU_TEXT("syscall");
        cu_grid_units(&grid, (CuCount){cost->calls, cost->calls > 0}, CU_BASIS_NONE);
        add_units(&grid, profile, cost);
    }
    put_cut_table(document, "Functions as compiled",
                  CU_TEXT("one that was inlined has no row, and counts in its caller"),
                  costs->count, &grid);
}

static void put_lines(CuDocument *document, const CuProfile *profile) {
    const CuLineCosts *lines = &profile->lines;
    CuGrid grid = cu_grid_of_names(document->arena, "Line", "CU", NULL);
    for (size_t i = 0; i < cu_min(lines->count, CU_MOST_PART_ROWS); i++) {
        const CuLineCost *line = &lines->items[i];
        cu_grid_cell(&grid, cu_place(grid.arena, line->file, line->line));
        cu_detail_last_cell(&grid)->remark = line->function;
        cu_grid_bar(&grid, cu_count(line->units), CU_BASIS_NONE, profile->total_units);
    }
    put_cut_table(document, "Most expensive lines", (CuText){0}, lines->count, &grid);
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
    put_source_functions(document, profile);
    put_compiled_functions(document, profile);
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
    const CuLineCosts *lines =
        profile->source_lines.count ? &profile->source_lines : &profile->lines;
    CU_EACH (const CuLineCost, line, *lines)
        cu_add_line_keyword(keywords, line->file, line->line);
}

static void list_keywords(CuKeywords *keywords, const void *subject) {
    const CuProfile *profile = ((const Row *)subject)->profile;
    cu_add_keyword(keywords, profile->scenario);
    cu_add_keyword(keywords, profile->trace);
    cu_add_profile_keywords(keywords, profile);
}

/* Hyphens stand for what an address would have to escape. */
static CuText hyphenated(CuArena *arena, CuText text) {
    char *kept = cu_arena_bytes(arena, text.length + 1);
    size_t length = 0;
    bool is_after_gap = false;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        bool is_kept = cu_is_alnum(c) || (unsigned char)c > 127 || (c && strchr(":/._", c));
        if (is_kept && is_after_gap && length)
            kept[length++] = '-';
        if (is_kept)
            kept[length++] = c;
        is_after_gap = !is_kept;
    }
    kept[length] = '\0';
    return (CuText){kept, length};
}

/* One test may call a program in several ways, which are numbered from the second on. */
static CuProfileView view_of(CuArena *arena, const CuProfile *profile, CuMap *uses) {
    CuProfile in_scenario = *profile;
    in_scenario.scenario = (CuText){0};
    CuText title = cu_profile_title(arena, profile);
    CuProfileView view = {profile, title, cu_profile_title(arena, &in_scenario),
                          hyphenated(arena, title)};
    size_t number = cu_count_use(arena, uses, view.key);
    if (number > 1) {
        view.title = cu_format(arena, "%s #%zu", view.title.data, number);
        view.title_in_scenario = cu_format(arena, "%s #%zu", view.title_in_scenario.data, number);
        view.key = cu_format(arena, "%s--%zu", view.key.data, number);
    }
    return view;
}

CuProfileViews cu_view_profiles(CuArena *arena, const CuProfiles *profiles) {
    CuProfileRanking ranking = cu_rank_profiles(arena, profiles);
    CuProfileViews views = {0};
    CuMap uses = {0};
    CU_EACH (const CuProfile *, profile, ranking)
        *CU_APPEND(arena, views) = view_of(arena, *profile, &uses);
    cu_map_free(&uses);
    return views;
}

void cu_html_profiles(const CuPage *page) {
    CuBrowser browser = {.title = "Profiles",
                         .kind = "profile",
                         .headings = cu_grid_of_names(page->arena, "Call", "Calls", "Own CU", NULL),
                         .fill_row = fill_row,
                         .list_keywords = list_keywords,
                         .draw_panel = draw_panel};
    CuFileCoverages coverage = cu_line_coverage(page->arena, &page->report->profiles);
    CuProfileViews views = cu_view_profiles(page->arena, &page->report->profiles);
    CU_EACH (const CuProfileView, view, views) {
        Row *row = CU_NEW(page->arena, Row);
        *row = (Row){view->profile, views.items[0].profile->total_units, &coverage};
        *CU_APPEND(page->arena, browser.entries) =
            (CuBrowserEntry){.name = view->title, .key = view->key, .subject = row};
    }
    cu_html_browser(page, &browser);
    cu_html_coverage(page, &coverage);
}
