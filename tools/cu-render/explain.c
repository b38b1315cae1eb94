#include "explain.h"

#include "acceptance.h"
#include "base/number.h"
#include "blame.h"
#include "limits.h"
#include "model/histogram.h"
#include "model/solana.h"
#include "record/records.h"
#include "record/verdict.h"
#include "report/names.h"
#include "report/profile_blame.h"
#include "test_changes.h"
#include "trees.h"

#include <inttypes.h>

enum { BARS = 8, BAR_COLUMNS = 40, SHOWN_LIMITS = 5, EXAMPLE_PRICE = 10000, MICRO = 1000000 };

static void add_status(CuDocument *document, const CuScenario *scenario) {
    CuArena *arena = document->arena;
    const CuMeasurement *measurement = &scenario->measurement;
    CuText name = cu_display_name(arena, scenario->name);
    cu_heading(
        document,
        cu_format(arena, "%s  %s  %s CU%s%s", name.data, cu_status_word(scenario->status),
                  cu_describe_units(arena, measurement->total_cu, measurement->total_basis).data,
                  measurement->total_basis ? ", " : "",
                  cu_enum_name(cu_basis_names, measurement->total_basis)));
    if (!cu_equal(name, scenario->name))
        cu_item(document, cu_join(arena, CU_TEXT("whole name: "), scenario->name));
    if (scenario->about.description.length)
        cu_item(document, scenario->about.description);
    cu_items(document, cu_list_reasons(arena, scenario));
    CU_EACH (const CuPolicyResult, result, scenario->policy_results)
        if (result->status == CU_STATUS_PASS)
            cu_item(document, cu_format(arena, "%.*s: %.*s", CU_SHOW(result->policy_id),
                                        CU_SHOW(result->message)));
}

static void add_change(CuDocument *document, const CuPage *page) {
    const CuScenario *scenario = page->subject;
    const CuComparison *comparison = scenario->baseline_comparison;
    cu_heading(document, CU_TEXT("Against the baseline"));
    cu_item(document,
            cu_format(page->arena, "%s to %s CU: %s", cu_grouped(comparison->baseline_units).text,
                      cu_grouped(comparison->current_units).text,
                      cu_signed(comparison->delta_units).text));
    cu_items(document, cu_name_failing_tests(page->arena, scenario));
    CuTexts said = cu_list_reasons(page->arena, scenario);
    CU_EACH (const CuText, note, comparison->notes)
        if (!cu_texts_contain(&said, cu_display_name(page->arena, *note)))
            cu_item(document, *note);
    cu_add_blame(document, comparison, SIZE_MAX);
    cu_add_acceptance(document, page, &(CuScenarioOrder){&scenario, 1, 1});
}

static const CuScenario *sampled_scenario(const CuPage *page) {
    return page->test.length ? page->test_subject : page->subject;
}

static const CuReport *sampled_report(const CuPage *page) {
    return page->test.length ? page->test_report : page->report;
}

CuTexts cu_most_expensive_tests(CuArena *arena, const CuScenario *scenario) {
    CuTexts names = {0};
    if (!scenario->baseline_entry || !scenario->call_tree)
        return names;
    CU_EACH (const CuTestSamples, test, scenario->baseline_entry->roster.tests)
        if (test->name.length && test->samples.count &&
            cu_highest_cost(&test->samples) == scenario->call_tree->units_consumed.value)
            *CU_APPEND(arena, names) = test->name;
    return names;
}

static void add_most_expensive(CuDocument *document, const CuPage *page) {
    const CuScenario *scenario = sampled_scenario(page);
    const CuMeasurement *measurement = &scenario->measurement;
    cu_heading(document, cu_format(document->arena, "The most expensive sample%s%.*s",
                                   page->test.length ? " of the tests that match " : "",
                                   CU_SHOW(page->test)));
    CuTexts tests = cu_most_expensive_tests(document->arena, scenario);
    if (tests.count == 1)
        cu_say(document, "test: %.*s", CU_SHOW(tests.items[0]));
    CuText place = cu_format(document->arena, "%.*s:%" PRIu64, CU_SHOW(measurement->source->file),
                             measurement->source->line);
    if (measurement->cpi_count.value)
        cu_say(document,
               "%s. No sample makes more than %" PRIu64 " CPI%s, or nests deeper than %" PRIu64 ".",
               place.data, measurement->cpi_count.value, cu_plural(measurement->cpi_count.value),
               measurement->cpi_depth.value);
    else
        cu_paragraph(document, place);
    if (measurement->signature.length)
        cu_paragraph(document, measurement->signature);
    cu_add_tree(document, &scenario->call_tree->children, &scenario->scopes, &scenario->points);
    CU_EACH (const CuFrame, frame, scenario->call_tree->children)
        if (frame->accounts.count)
            cu_say(document, "accounts of %.*s: %s", CU_SHOW(frame->instruction),
                   cu_list_names(document->arena, &frame->accounts, SIZE_MAX).data);
    cu_add_sample_profiles(document, sampled_report(page), scenario);
}

static void add_histogram(CuDocument *document, const CuHistogram *costs) {
    uint64_t width = (costs->max - costs->min) / BARS + 1;
    bool exact = costs->buckets.count <= BARS && !costs->dropped_bits;
    CuBucket bars[BARS] = {0};
    uint64_t tallest = 1;
    for (size_t i = 0; i < costs->buckets.count; i++) {
        const CuBucket *bucket = &costs->buckets.items[i];
        size_t bar = exact ? i : cu_min(cu_subtract(bucket->cu, costs->min) / width, BARS - 1);
        bars[bar] = (CuBucket){exact ? bucket->cu : costs->min + bar * width,
                               bars[bar].count + bucket->count};
        tallest = cu_max(tallest, bars[bar].count);
    }
    CuGrid grid = {.arena = document->arena};
    cu_grid_column(&grid, exact ? "CU" : "From CU", CU_RIGHT);
    cu_grid_column(&grid, "Samples", CU_RIGHT);
    cu_grid_column(&grid, "", CU_LEFT);
    for (const CuBucket *bar = bars; bar < bars + BARS; bar++) {
        if (!bar->count)
            continue;
        cu_grid_count(&grid, cu_count(bar->cu));
        cu_grid_count(&grid, cu_count(bar->count));
        cu_grid_printf(&grid, "%.*s",
                       (int)cu_max(1, cu_round((double)bar->count / (double)tallest * BAR_COLUMNS)),
                       "########################################");
    }
    cu_table(document, &grid);
}

static void add_samples(CuDocument *document, const CuScenario *scenario) {
    const CuSampleStats *stats = scenario->measurement.sample_stats;
    cu_heading(document, CU_TEXT("Samples"));
    cu_say(document, "%s: min %s, median %s, mean %s, p95 %s, max %s",
           cu_grouped(stats->count).text, cu_grouped(stats->min).text,
           cu_grouped(stats->median).text, cu_grouped(cu_round(stats->mean)).text,
           cu_grouped(stats->p95).text, cu_grouped(stats->max).text);
    if (scenario->baseline_entry && scenario->baseline_entry->costs && stats->min != stats->max)
        add_histogram(document, scenario->baseline_entry->costs);
    cu_add_test_table(document, scenario);
}

static void add_confidence(CuDocument *document, const CuConfidence *confidence) {
    cu_heading(document, cu_format(document->arena, "Confidence: %s",
                                   cu_enum_name(cu_level_names, confidence->level)));
    cu_items(document, confidence->reasons);
}

static void add_diagnostics(CuDocument *document, const CuDiagnostics *diagnostics) {
    CuArena *arena = document->arena;
    cu_heading(document, CU_TEXT("Diagnostics"));
    CU_EACH (const CuDiagnostic, diagnostic, *diagnostics)
        cu_finding(document,
                   (CuFinding){.word = cu_enum_name(cu_severity_names, diagnostic->severity),
                               .colour = cu_severity_colour(diagnostic->severity),
                               .text = cu_format(arena, "%.*s: %s", CU_SHOW(diagnostic->id),
                                                 cu_display_name(arena, diagnostic->evidence).data),
                               .advice = diagnostic->recommendation});
}

/* The fee is paid on the limit, and is rounded up. */
static uint64_t priority_fee(uint64_t limit, uint64_t price) {
    return cu_add(cu_multiply(limit, price / MICRO), (limit * (price % MICRO) + MICRO - 1) / MICRO);
}

static CuCount unit_price_of(const CuPage *page) {
    return page->unit_price.known ? page->unit_price : page->subject->measurement.unit_price;
}

static CuTransactionLimits limits_of(const CuPage *page) {
    return cu_scenario_limits(page->arena, page->report, page->subject, page->margin_pct.value);
}

static void add_fee(CuDocument *document, const CuPage *page, const CuTransactionLimit *advice) {
    uint64_t limit = advice->cu_estimate.value;
    CuCount price = unit_price_of(page);
    CuCount requested = page->subject->measurement.requested_limit;
    uint64_t micro_lamports = price.known ? price.value : EXAMPLE_PRICE;
    cu_say(document, "At %s micro-lamports a CU%s, the priority fee on %s CU is %s lamports.",
           cu_grouped(micro_lamports).text, price.known ? "" : " (an example: set --unit-price)",
           cu_grouped(limit).text, cu_grouped(priority_fee(limit, micro_lamports)).text);
    if (advice->version_1)
        cu_say(document, "A version 1 transaction states that total in its message, and no price.");
    else if (requested.known)
        cu_say(
            document, "On its present limit of %s it is %s.", cu_grouped(requested.value).text,
            cu_grouped(priority_fee(cu_min(requested.value, CU_MAX_COMPUTE_LIMIT), micro_lamports))
                .text);
}

static void add_limit(CuDocument *document, const CuTransactionLimit *limit) {
    CuArena *arena = document->arena;
    CuText names = {0};
    CU_EACH (const CuText, name, limit->instructions)
        names = cu_listed(arena, names, cu_display_name(arena, *name));
    CuText line = cu_format(arena, "n/a for %.*s", CU_SHOW(names));
    if (limit->cu_estimate.known)
        line = cu_format(arena, "%s CU for %.*s (measured %s, headroom %s)",
                         cu_grouped(limit->cu_estimate.value).text, CU_SHOW(names),
                         cu_grouped(limit->measured_cu.value).text,
                         cu_grouped(limit->headroom_cu.value).text);
    if (limit->loaded_accounts_data_size)
        line = cu_format(arena, "%s, with %s bytes of loaded data", line.data,
                         cu_grouped(limit->loaded_accounts_data_size).text);
    if (limit->heap_bytes)
        line = cu_format(arena, "%s, and a heap of %s bytes", line.data,
                         cu_grouped(limit->heap_bytes).text);
    if (limit->reason.length)
        line = cu_format(arena, "%s: %.*s", line.data, CU_SHOW(limit->reason));
    cu_item(document, line);
}

static void add_limits(CuDocument *document, const CuPage *page) {
    CuTransactionLimits limits = limits_of(page);
    cu_heading(document, CU_TEXT("The compute limit to request"));
    if (!limits.count) {
        cu_say(document, "n/a: no transaction that succeeded has this as one of its instructions.");
        return;
    }
    for (size_t i = 0; i < cu_min(limits.count, SHOWN_LIMITS); i++)
        add_limit(document, &limits.items[i]);
    cu_say(document,
           "A limit is for the whole transaction. It covers the Compute Budget instructions, "
           "headroom for other keys, and a margin of %g%%. `--format limits` lists them all.",
           page->margin_pct.value);
    if (limits.items[0].cu_estimate.known)
        add_fee(document, page, &limits.items[0]);
}

static void explain(const CuPage *page, const CuDocumentWriter *writer) {
    CuDocument document = cu_document_on(page, writer);
    const CuScenario *scenario = page->subject;
    const CuMeasurement *measurement = &scenario->measurement;
    bool measured = scenario->call_tree && measurement->source && measurement->sample_stats;
    if (page->caution.length)
        cu_paragraph(&document, page->caution);
    add_status(&document, scenario);
    if (cu_change_is_known(scenario))
        add_change(&document, page);
    if (measured) {
        add_most_expensive(&document, page);
        add_samples(&document, scenario);
    }
    if (scenario->confidence)
        add_confidence(&document, scenario->confidence);
    if (scenario->diagnostics.count)
        add_diagnostics(&document, &scenario->diagnostics);
    if (measured)
        add_limits(&document, page);
}

void cu_render_explanation(const CuPage *page) {
    explain(page, &cu_terminal_writer);
}

void cu_render_explanation_markdown(const CuPage *page) {
    explain(page, &cu_markdown_writer);
}

typedef struct Explanation {
    CuScenario scenario;
    CuCount compute_limit;
    CuCount priority_fee_lamports;
    CuProfiles profiles;
} Explanation;

static const CuField explanation_fields[] = {
    CU_NESTED(Explanation, scenario, CU_ALWAYS, EMBED, cu_scenario_schema, NULL),
    CU_FIELD(Explanation, compute_limit, CU_OPTIONAL,
             "The greatest limit to request for a transaction that holds it."),
    CU_FIELD(Explanation, priority_fee_lamports, CU_OPTIONAL,
             "On that limit, at --unit-price or at the sample's own price."),
    CU_NESTED(Explanation, profiles, CU_OPTIONAL, LIST, cu_profile_schema,
              "Of its traced samples."),
};
static const CuSchema explanation_schema =
    CU_SCHEMA("explanation", Explanation, explanation_fields);

void cu_render_explanation_json(const CuPage *page) {
    Explanation explanation = {.scenario = *page->subject};
    CuTransactionLimits limits = limits_of(page);
    if (limits.count)
        explanation.compute_limit = limits.items[0].cu_estimate;
    CuCount price = unit_price_of(page);
    if (explanation.compute_limit.known && price.known)
        explanation.priority_fee_lamports =
            cu_count(priority_fee(explanation.compute_limit.value, price.value));
    explanation.scenario.call_tree = sampled_scenario(page)->call_tree;
    explanation.scenario.scopes = sampled_scenario(page)->scopes;
    explanation.scenario.points = sampled_scenario(page)->points;
    CU_EACH (const CuProfile, profile, sampled_report(page)->profiles)
        if (cu_equal(profile->scenario, page->subject->name))
            *CU_APPEND(page->arena, explanation.profiles) = *profile;
    cu_encode_document(page->out, &explanation_schema, &explanation);
}
