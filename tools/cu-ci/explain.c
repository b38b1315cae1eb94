#include "base/figures.h"
#include "base/number.h"
#include "commands.h"
#include "cu-render/data.h"
#include "cu-render/table.h"
#include "cu-render/trees.h"
#include "cu-render/wording.h"
#include "io/output.h"
#include "model/solana.h"
#include "record/records.h"
#include "record/verdict.h"
#include "session.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    INDENT = 2,
    BARS = 8,
    BAR_COLUMNS = 40,
    DEFAULT_MARGIN_PCT = 10,
    EXAMPLE_PRICE = 10000,
    BUDGET_INSTRUCTIONS_CU = 300,
    MICRO = 1000000
};

typedef struct ExplainSettings {
    CuReal margin_pct;
    CuCount unit_price;
} ExplainSettings;

static const CuOption options[] = {
    CU_OPTION("margin-pct", "PCT", ExplainSettings, margin_pct,
              "The headroom in the compute limit to request; 10 unless set."),
    CU_OPTION("unit-price", "MICRO_LAMPORTS", ExplainSettings, unit_price,
              "The price for each CU, to work out the priority fee."),
};
static const CuOptionGroup explain_options =
    CU_OPTION_GROUP("Explaining", ExplainSettings, options);

static void heading(const CuPage *page, const char *title) {
    cu_putc(page->out, '\n');
    cu_put_coloured(page->out, cu_text(title), page->colour ? CU_BOLD : CU_PLAIN);
    cu_putc(page->out, '\n');
}

__attribute__((format(printf, 2, 3))) static void say(const CuPage *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cu_put_wrapped(page->out, INDENT, cu_vformat(page->arena, format, arguments));
    va_end(arguments);
}

static void explain_status(const CuPage *page, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    cu_put_wrapped(
        page->out, 0,
        cu_format(
            page->arena, "%.*s  %s  %s CU%s%s", CU_SHOW(scenario->name),
            cu_status_word(scenario->status),
            cu_describe_units(page->arena, measurement->total_cu, measurement->total_basis).data,
            measurement->total_basis ? ", " : "",
            cu_enum_name(cu_basis_names, measurement->total_basis)));
    if (scenario->about.description.length)
        say(page, "%.*s", CU_SHOW(scenario->about.description));
    CuTexts reasons = cu_list_reasons(page->arena, scenario);
    CU_EACH (const CuText, reason, reasons)
        say(page, "%.*s", CU_SHOW(*reason));
    CU_EACH (const CuPolicyResult, result, scenario->policy_results)
        if (result->status == CU_STATUS_PASS)
            say(page, "%.*s: %.*s", CU_SHOW(result->policy_id), CU_SHOW(result->message));
    heading(page, cu_format(page->arena, "Confidence: %s",
                            cu_enum_name(cu_level_names, scenario->confidence->level))
                      .data);
    CU_EACH (const CuText, reason, scenario->confidence->reasons)
        say(page, "%.*s", CU_SHOW(*reason));
}

static void draw_histogram(const CuPage *page, const CuSpread *costs) {
    uint64_t width = (costs->max - costs->min) / BARS + 1;
    bool exact = costs->histogram.count <= BARS && !costs->dropped_bits;
    CuBucket bars[BARS] = {0};
    uint64_t tallest = 1;
    for (size_t i = 0; i < costs->histogram.count; i++) {
        const CuBucket *bucket = &costs->histogram.items[i];
        size_t bar = exact ? i : cu_subtract(bucket->cu, costs->min) / width;
        bars[bar] = (CuBucket){exact ? bucket->cu : costs->min + bar * width,
                               bars[bar].count + bucket->count};
        tallest = cu_max(tallest, bars[bar].count);
    }
    CuGrid grid = {.arena = page->arena};
    cu_grid_column(&grid, exact ? "CU" : "From CU", CU_RIGHT);
    cu_grid_column(&grid, "Samples", CU_RIGHT);
    cu_grid_column(&grid, "", CU_LEFT);
    for (const CuBucket *bar = bars; bar < bars + BARS; bar++) {
        if (!bar->count)
            continue;
        cu_grid_printf(&grid, "%s", cu_grouped(bar->cu).text);
        cu_grid_printf(&grid, "%s", cu_grouped(bar->count).text);
        cu_grid_printf(&grid, "%.*s",
                       (int)cu_max(1, cu_round((double)bar->count / (double)tallest * BAR_COLUMNS)),
                       "########################################");
    }
    cu_grid_to_text(&grid, page->out, INDENT, page->colour);
}

static void explain_samples(const CuPage *page, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    const CuSampleStats *stats = measurement->sample_stats;
    heading(page, "The dearest sample");
    say(page, "%.*s:%" PRIu64 ", with %" PRIu64 " CPI%s at most, %" PRIu64 " deep",
        CU_SHOW(measurement->source->file), measurement->source->line, measurement->cpi_count.value,
        cu_plural(measurement->cpi_count.value), measurement->cpi_depth.value);
    if (measurement->signature.length)
        say(page, "%.*s", CU_SHOW(measurement->signature));
    cu_draw_tree(page, &scenario->call_tree->children, &scenario->scopes, &scenario->points);
    CU_EACH (const CuFrame, frame, scenario->call_tree->children) {
        CuText names = {0};
        CU_EACH (const CuText, name, frame->accounts)
            names = cu_format(page->arena, "%.*s%s%.*s", CU_SHOW(names), names.length ? ", " : "",
                              CU_SHOW(*name));
        if (names.length)
            say(page, "accounts of %.*s: %s", CU_SHOW(frame->instruction), names.data);
    }
    heading(page, "Samples");
    say(page, "%s: min %s, median %s, mean %s, p95 %s, max %s", cu_grouped(stats->count).text,
        cu_grouped(stats->min).text, cu_grouped(stats->median).text,
        cu_grouped(cu_round(stats->mean)).text, cu_grouped(stats->p95).text,
        cu_grouped(stats->max).text);
    if (scenario->baseline_entry && stats->min != stats->max)
        draw_histogram(page, scenario->baseline_entry->costs);
}

static void explain_change(const CuPage *page, const CuComparison *comparison) {
    heading(page, "Against the baseline");
    say(page, "%s to %s CU: %s", cu_grouped(comparison->baseline_units).text,
        cu_grouped(comparison->current_units).text, cu_signed(comparison->delta_units).text);
    CU_EACH (const CuText, note, comparison->notes)
        say(page, "%.*s", CU_SHOW(*note));
    cu_draw_blame(page, comparison, INDENT, SIZE_MAX - 1);
}

/* The fee is paid on the limit, and is rounded up. */
static uint64_t priority_fee(uint64_t limit, uint64_t price) {
    return cu_add(cu_multiply(limit, price / MICRO), (limit * (price % MICRO) + MICRO - 1) / MICRO);
}

static void explain_limit(const CuPage *page, const CuScenario *scenario,
                          const ExplainSettings *settings) {
    const CuMeasurement *measurement = &scenario->measurement;
    heading(page, "The compute limit to request");
    if (scenario->unknown_reason.length ||
        measurement->failed_samples == measurement->sample_stats->count) {
        say(page, "n/a: it takes an exact figure from a call that succeeds");
        return;
    }
    uint64_t dearest = measurement->sample_stats->max;
    bool has_budget = false;
    CU_EACH (const CuInstructionCost, instruction, measurement->per_instruction)
        has_budget |= cu_is(instruction->program_id, CU_COMPUTE_BUDGET_PROGRAM);
    double margin = settings->margin_pct.known ? settings->margin_pct.value : DEFAULT_MARGIN_PCT;
    uint64_t limit =
        cu_limit_with_margin(cu_add(dearest, has_budget ? 0 : BUDGET_INSTRUCTIONS_CU), margin);
    CuCount price = settings->unit_price.known ? settings->unit_price : measurement->unit_price;
    uint64_t micro_lamports = price.known ? price.value : EXAMPLE_PRICE;
    say(page,
        "%s CU: the dearest sample%s, and %g%%. Add any other instruction that is sent with it.",
        cu_grouped(limit).text, has_budget ? "" : ", 300 for two Compute Budget instructions",
        margin);
    say(page, "At %s micro-lamports a CU%s, the priority fee is %s lamports.",
        cu_grouped(micro_lamports).text, price.known ? "" : " (an example: set --unit-price)",
        cu_grouped(priority_fee(limit, micro_lamports)).text);
    if (measurement->requested_limit.known)
        say(page, "On its present limit of %s it is %s.",
            cu_grouped(measurement->requested_limit.value).text,
            cu_grouped(
                priority_fee(cu_min(measurement->requested_limit.value, CU_MAX_COMPUTE_LIMIT),
                             micro_lamports))
                .text);
}

static void explain_scenario(const CuPage *page, const CuScenario *scenario,
                             const ExplainSettings *settings) {
    explain_status(page, scenario);
    if (scenario->call_tree)
        explain_samples(page, scenario);
    if (scenario->baseline_comparison)
        explain_change(page, scenario->baseline_comparison);
    if (scenario->diagnostics.count)
        heading(page, "Diagnostics");
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics) {
        CuText evidence = cu_shorten_addresses(page->arena, diagnostic->evidence);
        say(page, "%s %.*s: %s", cu_enum_name(cu_severity_names, diagnostic->severity),
            CU_SHOW(diagnostic->id), evidence.data);
        cu_put_wrapped(page->out, 2 * (size_t)INDENT, diagnostic->recommendation);
    }
    if (scenario->call_tree)
        explain_limit(page, scenario, settings);
}

/* By its name, or by the shortened name that the table shows. */
static const CuScenario *find_scenario(CuInvocation *invocation, const CuReport *report,
                                       CuText name) {
    const CuScenario *nearest = NULL;
    size_t least = SIZE_MAX;
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        CuText shortened = cu_shorten_addresses(invocation->arena, scenario->name);
        if (cu_equal(scenario->name, name) || cu_equal(shortened, name))
            return scenario;
        size_t distance = cu_min(cu_distance(scenario->name, name), cu_distance(shortened, name));
        nearest = distance < least ? scenario : nearest;
        least = cu_min(least, distance);
    }
    cu_set_error(invocation->context, CU_EXIT_USAGE,
                 "there is no scenario `%s`; the nearest name is `%.*s`", name.data,
                 CU_SHOW(nearest ? nearest->name : CU_TEXT("")));
    return NULL;
}

static bool explain(CuInvocation *invocation) {
    CuTexts *operands = &invocation->operands;
    if (!operands->count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "name the scenario to explain; `cu-ci run` lists them");
    CuText name = operands->items[0];
    *operands = (CuTexts){operands->items + 1, operands->count - 1, 0};
    CuReport report;
    const CuScenario *scenario =
        cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report)
            ? find_scenario(invocation, &report, name)
            : NULL;
    if (!scenario)
        return false;
    CuBuffer out = {0};
    CuPage page = {.report = &report,
                   .colour = cu_wants_colour(STDOUT_FILENO),
                   .arena = invocation->arena,
                   .out = &out};
    explain_scenario(&page, scenario, cu_settings(invocation, &explain_options));
    bool ok = cu_print(invocation->context, STDOUT_FILENO, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return ok;
}

const CuCommand cu_explain_command = {
    "explain",
    "SCENARIO [FILE...]",
    "Show one scenario's tree, samples, change and diagnostics. It never fails a gate.",
    {CU_JUDGING_GROUPS, &cu_binary_options, &explain_options},
    .run = explain};
