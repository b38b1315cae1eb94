/*
 * The parts of the HTML page. It is whole without its script, which adds sorting, searching, zoom,
 * and showing one panel at a time. Text reaches it only through the HTML writer of lib/report.
 */
#ifndef CU_HTML_H
#define CU_HTML_H

#include "base/map.h"
#include "cu-render/formats.h"
#include "cu-render/history.h"
#include "cu-render/stacks.h"
#include "report/html_writer.h"

/* browser.c: a searchable table, each of whose rows selects a panel. */

/* The names by which a search finds one row. */
typedef struct CuKeywords {
    CuArena *arena;
    CuMap seen;
    CuBuffer text;
} CuKeywords;

/* Adds a name, both whole and as it is shown. */
void cu_add_keyword(CuKeywords *keywords, CuText name);
void cu_add_figure_keyword(CuKeywords *keywords, CuCount figure);
/* Adds `FILE:LINE`. */
void cu_add_line_keyword(CuKeywords *keywords, CuText file, uint64_t line);

typedef struct CuBrowserEntry {
    CuText name;
    CuText remark; /* after the name in its row */
    CuText key;    /* what its address is made of, if not the name */
    CuStatus status;
    const void *subject; /* what the browser's functions are given */
} CuBrowserEntry;

typedef struct CuBrowser {
    const char *title;
    const char *kind; /* of its entries, for their addresses */
    CuGrid headings;
    CU_LIST(CuBrowserEntry) entries;
    void (*fill_row)(CuGrid *row, const void *subject); /* all the cells after the name */
    void (*list_keywords)(CuKeywords *keywords, const void *subject);
    void (*draw_panel)(CuDocument *document, const void *subject);
} CuBrowser;

void cu_html_browser(const CuPage *page, const CuBrowser *browser);

/* The id of an entry's panel, such as `scenario=vault::Swap`. */
CuText cu_panel_id(CuArena *arena, const char *kind, CuText key);
/* Gives 1 the first time that it sees a name, then 2, and so on. */
size_t cu_count_use(CuArena *arena, CuMap *uses, CuText name);

/* parts.c: what panels are made of. */

void cu_grid_status(CuGrid *grid, CuStatus status);
/* A figure that says when it is a lower bound. */
CuCellDetail *cu_grid_units(CuGrid *grid, CuCount units, CuBasis basis);
/* The same with a bar that is `units` of `whole` long. */
void cu_grid_bar(CuGrid *grid, CuCount units, CuBasis basis, uint64_t whole);
CuCellDetail *cu_grid_change_with_percent(CuGrid *grid, int64_t change, CuReal percent);
void cu_grid_absent(CuGrid *grid, const char *word);

/* The large figures at the top of a panel. In the grid, each figure follows its term. */
void cu_html_facts(CuDocument *document, const CuGrid *facts);
/* Adds a term and its figure, unless that is absent. */
void cu_add_fact(CuGrid *facts, const char *term, CuCount count);

/* What a panel is about, and its status. */
void cu_html_header(CuDocument *document, CuText name, CuCellDetail verdict);
/* A heading with a few words in small type after it, which may be absent. */
void cu_html_heading(CuDocument *document, const char *title, CuText remark);
/* Parts stand in two columns where there is room. */
void cu_html_open_part(CuDocument *document, const char *title, CuText remark);
void cu_html_close_part(CuDocument *document);
/* A part that is one table, or nothing when it has no rows. */
void cu_html_table_part(CuDocument *document, const char *title, CuText remark, const CuGrid *grid);

/* The longest that a table of functions gets. The flame graph holds the rest. */
enum { CU_MOST_PART_ROWS = 50 };

void cu_html_advice(CuDocument *document, const CuDiagnostics *diagnostics);

/* charts.c */

void cu_html_flames(CuDocument *document, const CuFlameGraph *graph);
void cu_html_histogram(CuDocument *document, const CuHistogram *costs);
/* A chart draws this many of the newest runs. */
enum { CU_MOST_CHARTED_RUNS = 200 };
void cu_html_history_chart(CuDocument *document, const CuTexts *runs, const CuSeries *series);
/* Gives markup. */
CuText cu_html_sparkline(CuArena *arena, const CuSeries *series);

/* profiles.c */

/* How a profile is named and linked to. No two have the same title or key. */
typedef struct CuProfileView {
    const CuProfile *profile;
    CuText title;
    CuText title_in_scenario;
    CuText key;
} CuProfileView;

typedef CU_LIST(CuProfileView) CuProfileViews;

/* The most expensive first. */
CuProfileViews cu_view_profiles(CuArena *arena, const CuProfiles *profiles);
void cu_html_profiles(const CuPage *page);
void cu_add_profile_keywords(CuKeywords *keywords, const CuProfile *profile);

/* scenarios.c, scenario.c, scopes.c and changes.c */

typedef struct CuScenarioView {
    const CuPage *page;
    const CuScenario *scenario;
    CuProfileViews profiles; /* of its calls */
    const CuTexts *runs;     /* the labels of the history */
    const CuSeries *series;  /* NULL unless two runs measured it */
} CuScenarioView;

void cu_html_scenarios(const CuPage *page);
void cu_html_scenario(CuDocument *document, const CuScenarioView *view);
void cu_html_scopes(CuDocument *document, const CuScenario *scenario);
void cu_html_code_blame(CuDocument *document, const CuScenario *scenario);
void cu_html_blame(CuDocument *document, const CuScenario *scenario);
void cu_html_tests(CuDocument *document, const CuScenario *scenario);
void cu_html_history(CuDocument *document, const CuScenarioView *view);
/* The commits that its history names: the first and last, and those that changed its cost. */
void cu_add_history_keywords(CuKeywords *keywords, const CuScenarioView *view);

/* behavior.c */

void cu_html_behavior(const CuPage *page);
/* The first change in the behaviour of a scenario's instruction, or NULL. */
const CuBehavior *cu_behavior_of(const CuReport *report, const CuScenario *scenario);

/* programs.c and source.c */

void cu_html_programs(const CuPage *page);
/* The team's own lines that cost anything, in their files, with their CU in the margin. */
void cu_html_source(CuDocument *document, const CuProfile *profile,
                    const CuFileCoverages *coverage);
void cu_html_coverage(const CuPage *page, const CuFileCoverages *coverage);

#endif
