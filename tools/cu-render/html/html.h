/*
 * The parts of the HTML page. It is whole without its script, which adds sorting, searching, zoom,
 * and showing one panel at a time. Every CuText given to these functions is escaped by them.
 */
#ifndef CU_HTML_H
#define CU_HTML_H

#include "cu-render/formats.h"
#include "cu-render/history.h"
#include "cu-render/stacks.h"

/* html_parts.c */

/* Escaped, in the page's arena, for a `%s`. */
const char *cu_html_text(const CuPage *page, CuText text);
/* The same with addresses shortened. */
const char *cu_html_name(const CuPage *page, CuText name);
/* These give markup. */
const char *cu_html_badge(const CuPage *page, CuStatus status);
const char *cu_html_count(const CuPage *page, CuCount count, CuBasis basis);
const char *cu_html_change(const CuPage *page, int64_t change, CuReal percent);

/*
 * Headings stand between `|`, and one that begins with `#` is of figures. The first column of
 * text takes the spare width.
 */
void cu_html_open_table(const CuPage *page, const char *headings);
void cu_html_close_table(const CuPage *page);
/* A cell that shows `markup`, and sorts by `value`. Without a value it is n/a, and sorts last. */
void cu_html_figure_cell(const CuPage *page, CuReal value, const char *markup);
void cu_html_count_cell(const CuPage *page, CuCount count);
/* The same with a bar that is `count` of `whole` long. */
void cu_html_bar_cell(const CuPage *page, CuCount count, CuBasis basis, uint64_t whole);

/* A searchable table, each of whose rows selects a panel. The panels follow the closed list. */
void cu_html_open_list(const CuPage *page, const char *title, const char *headings);
/* Opens a row with its name's cell. `keywords` are more for the search to match. */
void cu_html_open_row(const CuPage *page, const char *kind, size_t index, CuText name,
                      CuText keywords);
void cu_html_close_list(const CuPage *page);
void cu_html_open_panel(const CuPage *page, const char *kind, size_t index, CuText name,
                        CuStatus status);

/* One of the large figures at the top of a panel. */
void cu_html_fact(const CuPage *page, const char *term, const char *markup);
/* `tone` is the name of a status or a severity. The title may be empty. */
void cu_html_note(const CuPage *page, const char *tone, CuText title, CuText detail);
/* A note for each diagnostic that no failed limit has told of. */
void cu_html_advice(const CuPage *page, const CuDiagnostics *diagnostics);

/* html_charts.c */

void cu_html_flames(const CuPage *page, const CuFlameGraph *graph);
void cu_html_histogram(const CuPage *page, const CuSpread *costs);
void cu_html_trend(const CuPage *page, const CuSeries *series);
void cu_html_sparkline(const CuPage *page, const CuSeries *series);

/* html_scenarios.c, html_scenario.c and html_binary.c */

void cu_html_scenarios(const CuPage *page);
/* `series` may be NULL. */
void cu_html_scenario(const CuPage *page, const CuScenario *scenario, const CuSeries *series);
void cu_html_programs(const CuPage *page);
void cu_html_profiles(const CuPage *page);

#endif
