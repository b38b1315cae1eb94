#include "wording.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"
#include "model/costs.h"
#include "model/policy.h"
#include "record/config.h"
#include "record/records.h"
#include "record/verdict.h"

#include <inttypes.h>

static int urgency(const CuScenario *scenario) {
    bool approved = scenario->baseline_comparison && scenario->baseline_comparison->approved;
    return 16 * (scenario->verdicts.count > 0) + 2 * (int)scenario->status + approved;
}

static int most_urgent_first(const void *a, const void *b) {
    const CuScenario *first = *(const CuScenario *const *)a;
    const CuScenario *second = *(const CuScenario *const *)b;
    int order = urgency(second) - urgency(first);
    order = order ? order
                  : cu_order(second->measurement.total_cu.value, first->measurement.total_cu.value);
    return order ? order : cu_compare(first->name, second->name);
}

CuScenarioOrder cu_order_for_reading(CuArena *arena, const CuReport *report) {
    CuScenarioOrder order = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        *CU_APPEND(arena, order) = scenario;
    CU_SORT(order, most_urgent_first);
    return order;
}

CuText cu_describe_units(CuArena *arena, CuCount units, CuBasis basis) {
    return cu_format(arena, "%s%s", units.known && basis == CU_BASIS_LOWER_BOUND ? ">=" : "",
                     cu_grouped_or_absent(units).text);
}

static CuText describe_delta(CuArena *arena, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    if (!comparison || (scenario->status == CU_STATUS_UNKNOWN && comparison->delta_units <= 0))
        return cu_text(scenario->baseline == CU_BASELINE_NEW && scenario->origin != CU_ORIGIN_UNSEEN
                           ? "new"
                           : "n/a");
    return cu_format(arena, "%s",
                     comparison->delta_pct.known
                         ? cu_signed_percent(comparison->delta_pct.value).text
                         : cu_signed(comparison->delta_units).text);
}

CuGrid cu_scenario_grid(CuArena *arena, const CuScenarioOrder *order) {
    bool spread = false;
    for (size_t i = 0; i < order->count; i++)
        spread |= order->items[i]->measurement.sample_stats &&
                  order->items[i]->measurement.sample_stats->count > 1;
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "Scenario", CU_LEFT);
    if (spread) {
        cu_grid_column(&grid, "Samples", CU_RIGHT);
        cu_grid_column(&grid, "Min", CU_RIGHT);
    }
    cu_grid_column(&grid, "Actual CU", CU_RIGHT);
    cu_grid_column(&grid, "Budget", CU_RIGHT);
    cu_grid_column(&grid, "Delta", CU_RIGHT);
    cu_grid_column(&grid, "Status", CU_LEFT);
    for (size_t i = 0; i < order->count; i++) {
        const CuScenario *scenario = order->items[i];
        const CuMeasurement *measurement = &scenario->measurement;
        const CuSampleStats *stats = measurement->sample_stats;
        const CuPolicyResult *held = cu_find_result(&scenario->policy_results, "absolute_max_cu");
        cu_grid_cell(&grid, cu_shorten_addresses(arena, scenario->name));
        if (spread) {
            cu_grid_printf(&grid, "%s", stats ? cu_grouped(stats->count).text : "n/a");
            cu_grid_cell(&grid,
                         cu_describe_units(arena, (CuCount){stats ? stats->min : 0, stats != NULL},
                                           measurement->total_basis));
        }
        cu_grid_cell(&grid,
                     cu_describe_units(arena, measurement->total_cu, measurement->total_basis));
        /* cu-profiler's reports have the budget only in the result. */
        cu_grid_printf(&grid, "%s",
                       cu_grouped_or_absent(held && !scenario->policy.budget.known
                                                ? cu_count(cu_round(held->expected.value))
                                                : scenario->policy.budget)
                           .text);
        cu_grid_cell(&grid, describe_delta(arena, scenario));
        cu_grid_coloured(&grid, cu_text(cu_status_word(scenario->status)),
                         cu_status_colour(scenario->status));
    }
    return grid;
}

/* These diagnostics are why a scenario has its status, or they bear on its comparison. */
static bool is_reason(const CuDiagnostic *diagnostic) {
    return cu_is(diagnostic->id, "coverage_changed") || cu_is(diagnostic->id, "stale_baseline") ||
           cu_is(diagnostic->id, "baseline_improved") || diagnostic->rule;
}

bool cu_is_advice(const CuDiagnostic *diagnostic) {
    static const char *const said_otherwise[] = {"absolute_budget_exceeded", "near_budget_limit",
                                                 "regression_exceeded", "low_confidence", NULL};
    return !is_reason(diagnostic) && !cu_enum_value(said_otherwise, diagnostic->id);
}

static bool any_holds(const CuTexts *lines, CuText part) {
    CU_EACH (const CuText, line, *lines)
        if (cu_find(*line, part))
            return true;
    return false;
}

static bool has_regressed(const CuScenario *scenario) {
    CU_EACH (const CuPolicyResult, result, scenario->policy_results)
        if (result->status == CU_STATUS_FAIL && cu_contains(result->policy_id, "regression"))
            return true;
    return false;
}

static void list_comparison(CuArena *arena, const CuScenario *scenario, CuTexts *lines) {
    const CuComparison *comparison = scenario->baseline_comparison;
    if (comparison->approved)
        *CU_APPEND(arena, *lines) = cu_format(
            arena, "approved: %s to %s CU (%s) against the target branch",
            cu_grouped(comparison->baseline_units).text, cu_grouped(comparison->current_units).text,
            describe_delta(arena, scenario).data);
    if (comparison->baseline_name.length)
        *CU_APPEND(arena, *lines) =
            cu_format(arena, "the baseline has it as %.*s", CU_SHOW(comparison->baseline_name));
    for (size_t i = 0; !scenario->confidence && i < comparison->stale_reasons.count; i++)
        *CU_APPEND(arena, *lines) =
            cu_join(arena, CU_TEXT("the baseline is stale: "), comparison->stale_reasons.items[i]);
    /* What holds for every row is said once, under the table. */
    CU_EACH (const CuText, note, comparison->notes)
        if (!comparison->legacy && (comparison->delta_units || scenario->verdicts.count))
            *CU_APPEND(arena, *lines) = *note;
}

CuTexts cu_list_reasons(CuArena *arena, const CuScenario *scenario) {
    CuTexts lines = {0};
    if (scenario->unknown_reason.length)
        *CU_APPEND(arena, lines) = scenario->unknown_reason;
    CU_EACH (const CuText, warning, scenario->parser_warnings)
        if (!scenario->unknown_reason.length)
            *CU_APPEND(arena, lines) = *warning;
    CU_EACH (const CuPolicyResult, result, scenario->policy_results)
        if (result->status != CU_STATUS_PASS)
            *CU_APPEND(arena, lines) = cu_format(arena, "%.*s: %.*s", CU_SHOW(result->policy_id),
                                                 CU_SHOW(result->message));
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics)
        if (is_reason(diagnostic) ||
            (cu_is(diagnostic->id, "pda_noise") && has_regressed(scenario)))
            *CU_APPEND(arena, lines) =
                cu_format(arena, "%.*s: %.*s%s%.*s", CU_SHOW(diagnostic->id),
                          CU_SHOW(diagnostic->rule ? diagnostic->title : diagnostic->evidence),
                          diagnostic->rule ? "" : ". ",
                          CU_SHOW(diagnostic->rule ? CU_TEXT("") : diagnostic->recommendation));
    CU_EACH (const CuVerdict, verdict, scenario->verdicts)
        if (verdict->exit != CU_EXIT_POLICY && !any_holds(&lines, verdict->reason))
            *CU_APPEND(arena, lines) = verdict->reason;
    if (scenario->baseline_comparison)
        list_comparison(arena, scenario, &lines);
    CU_EACH (CuText, line, lines)
        *line = cu_shorten_addresses(arena, *line);
    return lines;
}

bool cu_deserves_blame(const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    return comparison && !comparison->legacy && comparison->blame.count &&
           (scenario->status == CU_STATUS_FAIL || comparison->approved);
}

/* The end of a path is what changed, and its start is the row's own name. */
static CuText fit_path(CuArena *arena, CuText path) {
    enum { ROOM = 64 };
    CuText rest = path = cu_shorten_addresses(arena, path);
    for (const char *step = NULL;
         rest.length > ROOM && (step = cu_find(cu_after(rest, 1), CU_TEXT(CU_PATH_SEPARATOR)));)
        rest = cu_span(step, cu_end(rest));
    return rest.length < path.length ? cu_join(arena, CU_TEXT("..."), rest) : path;
}

CuGrid cu_blame_grid(CuArena *arena, const CuBlames *rows, const char *heading, size_t most) {
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "Change", CU_RIGHT);
    cu_grid_column(&grid, "Before", CU_RIGHT);
    cu_grid_column(&grid, "Now", CU_RIGHT);
    cu_grid_column(&grid, heading, CU_LEFT);
    size_t shown = rows->count <= most + 1 ? rows->count : most;
    uint64_t rest = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const CuBlame *row = &rows->items[i];
        if (i >= shown) {
            rest += (uint64_t)row->delta_units;
            continue;
        }
        cu_grid_coloured(&grid, cu_text(cu_signed(row->delta_units).text),
                         row->delta_units > 0 ? CU_RED : CU_GREEN);
        cu_grid_printf(&grid, "%s", cu_grouped_or_absent(row->baseline_units).text);
        cu_grid_printf(&grid, "%s", cu_grouped_or_absent(row->current_units).text);
        cu_grid_cell(&grid, fit_path(arena, row->path));
    }
    if (shown < rows->count) {
        cu_grid_printf(&grid, "%s", cu_signed((int64_t)rest).text);
        cu_grid_cell(&grid, CU_TEXT(""));
        cu_grid_cell(&grid, CU_TEXT(""));
        cu_grid_printf(&grid, "(%zu more)", rows->count - shown);
    }
    return grid;
}

CuText cu_describe_own_change(CuArena *arena, const CuComparison *comparison) {
    double own = comparison->own_delta_units.value;
    int64_t own_change = own < 0 ? cu_change(cu_round(-own), 0) : cu_change(0, cu_round(own));
    if (!comparison->own_delta_units.known || own_change == comparison->delta_units)
        return (CuText){0};
    return cu_format(
        arena, "%s CU is in the program's own code, and %s in programs that it calls",
        cu_signed(own_change).text,
        cu_signed((int64_t)((uint64_t)comparison->delta_units - (uint64_t)own_change)).text);
}

static void put_argument(CuBuffer *command, const char *flag, CuText value) {
    if (!value.length)
        return;
    cu_printf(command, " %s", flag);
    cu_put_shell(command, value);
}

CuText cu_approval_command(CuArena *arena, const CuReport *report, const CuScenario *scenario) {
    const CuRun *run = report->metadata.run;
    const CuTotals *input = report->summary.input;
    if (!has_regressed(scenario) || !scenario->baseline_entry || !run || !input)
        return (CuText){0};
    CuBuffer command = {0};
    cu_puts(&command, "cu-ci baseline approve");
    put_argument(&command, "--config ", run->config);
    put_argument(&command, "--baseline ",
                 cu_is(run->baseline, CU_DEFAULT_BASELINE) ? (CuText){0} : run->baseline);
    put_argument(
        &command, "--by ",
        cu_text(run->by > CU_BY_INSTRUCTION ? cu_enum_name(cu_grouping_names, run->by) : NULL));
    put_argument(&command, "--focus ", run->focus);
    put_argument(&command, "--logs-dir ", run->logs_dir);
    /* A bench's capture has its provenance and traces with it. Of others, only the report does. */
    bool benched = input->files.count == 1 &&
                   cu_pairs_get(&report->metadata.provenance, CU_TEXT("backend")).length;
    bool repeatable = input->file_count == input->files.count &&
                      (benched || (!report->profiles.count && !report->metadata.provenance.count));
    if (!repeatable)
        cu_puts(&command, " --from REPORT.json");
    put_argument(&command, cu_starts(scenario->name, "-") ? "-- " : "", scenario->name);
    for (size_t i = 0; repeatable && i < input->files.count; i++)
        put_argument(&command, "", input->files.items[i]);
    CuText text = cu_copy(arena, cu_buffer_text(&command));
    cu_buffer_free(&command);
    return text;
}

static CuText describe_counts(CuArena *arena, const CuSummary *summary) {
    CuText text =
        cu_format(arena, "%s scenario%s: %s passed, %s warned, %s failed",
                  cu_grouped(summary->total_scenarios).text, cu_plural(summary->total_scenarios),
                  cu_grouped(summary->passed).text, cu_grouped(summary->warned).text,
                  cu_grouped(cu_subtract(summary->failed, summary->unknown)).text);
    if (summary->unknown)
        text = cu_format(arena, "%s, %s unknown", text.data, cu_grouped(summary->unknown).text);
    const CuTotals *input = summary->input;
    if (!input)
        return text;
    text = cu_format(arena, "%s. %s transaction%s", text.data, cu_grouped(input->transactions).text,
                     cu_plural(input->transactions));
    return input->transactions_cu.known ? cu_format(arena, "%s, %s%s CU in all.", text.data,
                                                    input->inexact_transactions ? "at least " : "",
                                                    cu_grouped(input->transactions_cu.value).text)
                                        : cu_join(arena, text, CU_TEXT("."));
}

static void list_gaps(CuArena *arena, const CuReport *report, CuTexts *lines) {
    uint64_t new = 0;
    uint64_t unheld = 0;
    CuText legacy_note = {0};
    bool noise = false;
    bool program_changed = false;
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        const CuComparison *comparison = scenario->baseline_comparison;
        new += scenario->baseline == CU_BASELINE_NEW && scenario->origin != CU_ORIGIN_UNSEEN;
        unheld +=
            scenario->baseline == CU_BASELINE_ABSENT && cu_has_regression_limit(&scenario->policy);
        legacy_note = comparison && comparison->legacy && comparison->notes.count
                          ? comparison->notes.items[0]
                          : legacy_note;
        noise |= comparison && cu_is_on(scenario->policy.tolerate_pda_noise, false);
        program_changed |= comparison && comparison->program_changed;
    }
    if (new)
        *CU_APPEND(arena, *lines) = cu_format(
            arena, "%s new scenario%s not yet gated for regressions: run `cu-ci baseline save`.",
            cu_grouped(new).text, new == 1 ? " is" : "s are");
    if (unheld)
        *CU_APPEND(arena, *lines) = CU_TEXT(
            "Regressions are not gated, as there is no baseline yet: run `cu-ci baseline save`.");
    if (legacy_note.length)
        *CU_APPEND(arena, *lines) = cu_format(arena, "%.*s.", CU_SHOW(legacy_note));
    if (noise)
        *CU_APPEND(arena, *lines) = CU_TEXT(
            "PDA noise is discounted: with few samples, a change is known only modulo 1,500 CU.");
    if (program_changed)
        *CU_APPEND(arena, *lines) = CU_TEXT("The program binary has changed since the baseline.");
}

CuTexts cu_list_closing_lines(CuArena *arena, const CuReport *report) {
    CuTexts lines = {0};
    *CU_APPEND(arena, lines) = describe_counts(arena, &report->summary);
    list_gaps(arena, report, &lines);
    CU_EACH (const CuCoverage, coverage, report->coverage) {
        CuText names = {0};
        CU_EACH (const CuText, name, coverage->uncovered)
            names = cu_format(arena, "%.*s%s%.*s", CU_SHOW(names), names.length ? ", " : "",
                              CU_SHOW(*name));
        if (names.length)
            *CU_APPEND(arena, lines) = cu_format(
                arena, "No sample covers %zu of the %" PRIu64 " instructions of %.*s: %s.",
                coverage->uncovered.count, coverage->instructions, CU_SHOW(coverage->label),
                names.data);
    }
    return lines;
}

static CuText first_reason(CuArena *arena, CuText name, const CuVerdicts *verdicts, uint64_t code) {
    CU_EACH (const CuVerdict, verdict, *verdicts)
        if (verdict->exit == code)
            return cu_format(arena, "%.*s%s%.*s", CU_SHOW(name), name.length ? ": " : "",
                             CU_SHOW(verdict->reason));
    return (CuText){0};
}

CuText cu_describe_verdict(CuArena *arena, const CuReport *report, bool with_reason) {
    const CuSummary *summary = &report->summary;
    CuStatus status = summary->status   ? summary->status
                      : summary->failed ? CU_STATUS_FAIL
                      : summary->warned ? CU_STATUS_WARN
                                        : CU_STATUS_PASS;
    bool gated = summary->gated || !report->metadata.run;
    CU_EACH (const CuProgram, program, report->programs)
        gated |= program->policy_results.count > 1 || program->baseline_comparison;
    if (!summary->exit && !gated)
        return cu_format(arena,
                         "%s%sThis run is not gated: set a budget, or run `cu-ci baseline save`.",
                         status > CU_STATUS_PASS ? cu_status_word(status) : "",
                         status > CU_STATUS_PASS ? ". " : "");
    if (!summary->exit)
        return cu_format(arena, "%s%s", cu_status_word(status),
                         status >= CU_STATUS_UNKNOWN && report->metadata.run
                             ? ", where no gate is on (exit 0)"
                             : "");
    CuText reason = first_reason(arena, (CuText){0}, &summary->verdicts, summary->exit);
    for (size_t i = 0; with_reason && !reason.length && i < report->scenarios.count; i++)
        reason = first_reason(arena, report->scenarios.items[i].name,
                              &report->scenarios.items[i].verdicts, summary->exit);
    for (size_t i = 0; with_reason && !reason.length && i < report->programs.count; i++)
        reason = first_reason(arena, report->programs.items[i].name,
                              &report->programs.items[i].verdicts, summary->exit);
    return cu_format(arena, "%s (exit %" PRIu64 ")%s%.*s", cu_status_word(status), summary->exit,
                     reason.length ? ": " : "", CU_SHOW(reason));
}
