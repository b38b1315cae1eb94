/* Programs from cu-elf, and profiles from cu-trace. */
#include "html.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/records.h"

#include <inttypes.h>

/* The flame graph holds the rest. */
enum { MOST_ROWS = 50 };

static const double lamports_per_sol = 1e9;

/* Returns how many of `count` rows to write. */
static size_t open_part(const CuPage *page, const char *title, size_t count, const char *headings) {
    cu_printf(page->out, "<section class=\"sortable\"><h4>%s", title);
    if (count > MOST_ROWS)
        cu_printf(page->out, " <small>the first %d of %s</small>", MOST_ROWS,
                  cu_grouped(count).text);
    cu_puts(page->out, "</h4>");
    cu_html_open_table(page, headings);
    return cu_min(count, MOST_ROWS);
}

static void close_part(const CuPage *page) {
    cu_html_close_table(page);
    cu_puts(page->out, "</section>\n");
}

static void open_named_row(const CuPage *page, CuText name) {
    cu_printf(page->out, "<tr><td class=\"name\">%s</td>", cu_html_text(page, name));
}

static void put_sizes(const CuPage *page, const char *title, const CuSizes *sizes, uint64_t whole) {
    if (!sizes->count)
        return;
    size_t shown = open_part(page, title, sizes->count, "Name|#Bytes");
    for (const CuSize *size = sizes->items; size < sizes->items + shown; size++) {
        open_named_row(page, size->name);
        cu_html_bar_cell(page, cu_count(size->size), CU_BASIS_NONE, whole);
        cu_puts(page->out, "</tr>\n");
    }
    close_part(page);
}

static void put_growths(const CuPage *page, const char *title, const CuGrowths *growths) {
    if (!growths->count)
        return;
    size_t shown = open_part(page, title, growths->count, "Name|#Baseline|#Now|#Bytes");
    for (const CuGrowth *growth = growths->items; growth < growths->items + shown; growth++) {
        open_named_row(page, growth->name);
        cu_html_count_cell(page, growth->baseline_bytes);
        cu_html_count_cell(page, growth->current_bytes);
        cu_html_figure_cell(page, cu_real((double)growth->delta_bytes),
                            cu_html_change(page, growth->delta_bytes, (CuReal){0}));
        cu_puts(page->out, "</tr>\n");
    }
    close_part(page);
}

static void put_functions(const CuPage *page, const CuFunctions *functions) {
    if (!functions->count)
        return;
    size_t shown =
        open_part(page, "Largest functions", functions->count, "Name|#Bytes|#Frame|#Estimated CU");
    for (const CuFunction *at = functions->items; at < functions->items + shown; at++) {
        open_named_row(page, at->name);
        cu_html_count_cell(page, cu_count(at->size));
        cu_html_count_cell(page, cu_count(at->frame_bytes));
        cu_html_count_cell(page, cu_count(at->estimated_cu));
        cu_puts(page->out, "</tr>\n");
    }
    close_part(page);
}

static const char *rent_of(const CuPage *page, const CuProgram *program) {
    return cu_format(page->arena, "%.4f SOL", (double)program->rent_lamports / lamports_per_sol)
        .data;
}

static void put_program(const CuPage *page, const CuProgram *program) {
    const CuSizeChange *change = program->baseline_comparison;
    cu_puts(page->out, "<dl class=\"facts\">");
    cu_html_fact(page, "Bytes", cu_grouped(program->size).text);
    if (change)
        cu_html_fact(page,
                     cu_format(page->arena, "From %s", cu_grouped(change->baseline_size).text).data,
                     cu_html_change(page, change->delta_bytes, change->delta_pct));
    cu_html_fact(page, "Rent", rent_of(page, program));
    cu_html_fact(page, "Instructions", cu_grouped(program->instruction_count).text);
    cu_html_fact(page, "Largest frame", cu_grouped_or_absent(program->max_frame_bytes).text);
    cu_html_fact(page, "sBPF", cu_format(page->arena, "v%" PRIu64, program->sbpf_version).data);
    cu_puts(page->out, "</dl>\n<h4>Size map <small>in bytes</small></h4>\n");
    CuFlameGraph map = cu_program_flames(page->arena, program);
    cu_html_flames(page, &map);
    CU_EACH (const CuPolicyResult, result, program->policy_results)
        if (result->status != CU_STATUS_PASS)
            cu_html_note(page, cu_enum_name(cu_status_names, result->status), result->policy_id,
                         result->message);
    cu_html_advice(page, &program->diagnostics);
    cu_puts(page->out, "<div class=\"parts\">\n");
    if (change) {
        put_growths(page, "Functions that changed", &change->functions);
        put_growths(page, "Crates that changed", &change->crates);
        put_growths(page, "Sections that changed", &change->sections);
    }
    put_functions(page, &program->functions);
    put_sizes(page, "Sections", &program->sections, program->size);
    put_sizes(page, "Crates", &program->crates, program->size);
    put_sizes(page, "Largest constants", &program->constants, program->size);
    cu_puts(page->out, "</div>\n");
}

void cu_html_programs(const CuPage *page) {
    const CuPrograms *programs = &page->report->programs;
    cu_html_open_list(page, "Programs", "Program|Status|#Bytes|#Change|#Rent");
    for (size_t i = 0; i < programs->count; i++) {
        const CuProgram *program = &programs->items[i];
        const CuSizeChange *change = program->baseline_comparison;
        cu_html_open_row(page, "program", i, program->name, program->file);
        cu_printf(page->out, "<td data-value=\"%u\">%s</td>", program->status,
                  cu_html_badge(page, program->status));
        cu_html_count_cell(page, cu_count(program->size));
        if (change)
            cu_html_figure_cell(page, cu_real((double)change->delta_bytes),
                                cu_html_change(page, change->delta_bytes, change->delta_pct));
        else
            cu_html_count_cell(page, (CuCount){0});
        cu_html_figure_cell(page, cu_real((double)program->rent_lamports), rent_of(page, program));
        cu_puts(page->out, "</tr>\n");
    }
    cu_html_close_list(page);
    for (size_t i = 0; i < programs->count; i++) {
        cu_html_open_panel(page, "program", i, programs->items[i].name, programs->items[i].status);
        put_program(page, &programs->items[i]);
        cu_puts(page->out, "</article>\n");
    }
    cu_puts(page->out, "</section>\n");
}

static void put_function_costs(const CuPage *page, const CuProfile *profile) {
    const CuFunctionCosts *costs = &profile->functions;
    size_t shown = open_part(page, "Dearest functions", costs->count, "Name|#Calls|#Total|#Own");
    for (size_t i = 0; i < shown; i++) {
        const CuFunctionCost *cost = &costs->items[i];
        CuBasis basis = cu_texts_contain(&profile->unpriced_syscalls, cost->name)
                            ? CU_BASIS_LOWER_BOUND
                            : CU_BASIS_DERIVED;
        cu_printf(page->out, "<tr><td class=\"name\">%s%s</td>", cu_html_text(page, cost->name),
                  cost->syscall ? " <small>syscall</small>" : "");
        cu_html_count_cell(page, (CuCount){cost->calls, cost->calls > 0});
        cu_html_count_cell(page, cu_count(cost->inclusive_units));
        cu_html_bar_cell(page, cu_count(cost->self_units), basis, profile->total_units);
        cu_puts(page->out, "</tr>\n");
    }
    close_part(page);
}

static void put_line_costs(const CuPage *page, const CuProfile *profile) {
    const CuLineCosts *lines = &profile->lines;
    if (!lines->count)
        return;
    size_t shown = open_part(page, "Dearest lines", lines->count, "Line|#CU");
    for (const CuLineCost *line = lines->items; line < lines->items + shown; line++) {
        cu_printf(page->out, "<tr><td class=\"name\">%s:%" PRIu64 " <small>%s</small></td>",
                  cu_html_text(page, line->file), line->line, cu_html_text(page, line->function));
        cu_html_bar_cell(page, cu_count(line->units), CU_BASIS_NONE, profile->total_units);
        cu_puts(page->out, "</tr>\n");
    }
    close_part(page);
}

static void put_profile(const CuPage *page, const CuProfile *profile) {
    cu_puts(page->out, "<dl class=\"facts\">");
    cu_html_fact(page, "Own CU",
                 cu_html_count(page, cu_count(profile->total_units), profile->total_basis));
    if (profile->steps)
        cu_html_fact(page, "Instructions run", cu_grouped(profile->steps).text);
    if (profile->unattributed_units)
        cu_html_fact(page, "Unattributed", cu_grouped(profile->unattributed_units).text);
    cu_puts(page->out, "</dl>\n<h4>Where the CU go <small>by function</small></h4>\n");
    CuFlameGraph graph = cu_profile_flames(page->arena, page->report, profile);
    cu_html_flames(page, &graph);
    CU_EACH (const CuText, syscall, profile->unpriced_syscalls)
        cu_html_note(
            page, "warning", *syscall,
            CU_TEXT("it may have cost more than is shown, as the trace does not give its price."));
    cu_puts(page->out, "<div class=\"parts\">\n");
    put_function_costs(page, profile);
    put_line_costs(page, profile);
    cu_puts(page->out, "</div>\n");
}

static CuText title_of(CuArena *arena, const CuProfile *profile) {
    CuText subject = cu_or(profile->scenario, cu_or(profile->program, profile->program_id));
    return cu_trim(cu_format(arena, "%.*s %.*s", CU_SHOW(subject), CU_SHOW(profile->trace)));
}

void cu_html_profiles(const CuPage *page) {
    const CuProfiles *profiles = &page->report->profiles;
    uint64_t dearest = 0;
    CU_EACH (const CuProfile, profile, *profiles)
        dearest = cu_max(dearest, profile->total_units);
    cu_html_open_list(page, "Traces", "Invocation|Dearest function|#Own CU");
    for (size_t i = 0; i < profiles->count; i++) {
        const CuProfile *profile = &profiles->items[i];
        CuText function = profile->functions.count ? profile->functions.items->name : CU_TEXT("");
        cu_html_open_row(page, "trace", i, title_of(page->arena, profile), function);
        cu_printf(page->out, "<td class=\"name\">%s</td>", cu_html_text(page, function));
        cu_html_bar_cell(page, cu_count(profile->total_units), profile->total_basis, dearest);
        cu_puts(page->out, "</tr>\n");
    }
    cu_html_close_list(page);
    for (size_t i = 0; i < profiles->count; i++) {
        cu_html_open_panel(page, "trace", i, title_of(page->arena, &profiles->items[i]),
                           CU_STATUS_NONE);
        put_profile(page, &profiles->items[i]);
        cu_puts(page->out, "</article>\n");
    }
    cu_puts(page->out, "</section>\n");
}
