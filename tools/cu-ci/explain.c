/* `cu-ci explain`: picks the scenario and the test, which cu-render then draws. */
#include "base/number.h"
#include "commands.h"
#include "file_kinds.h"
#include "gates.h"
#include "last_recording.h"
#include "replays.h"
#include "report/names.h"
#include "session.h"

typedef enum Format { AS_DEFAULT, AS_TABLE, AS_MARKDOWN, AS_JSON } Format;
static const char *const format_names[] = {"table", "markdown", "json", NULL};

typedef struct ExplainSettings {
    CuText test;
    Format format;
    CuText output;
    CuReal margin_pct;
    CuCount unit_price;
} ExplainSettings;

static const CuOption options[] = {
    CU_OPTION("test", "TEXT", ExplainSettings, test,
              "Take the sample, or the savings, from the tests whose names hold this."),
    CU_CHOICE("format", "FORMAT", ExplainSettings, format, format_names,
              "The form of the explanation; table unless set."),
    CU_OPTION("output", "PATH", ExplainSettings, output, "Write the explanation there."),
    CU_OPTION("margin-pct", "PCT", ExplainSettings, margin_pct,
              "The margin in the compute limit to request; 0 unless set."),
    CU_OPTION("unit-price", "MICRO_LAMPORTS", ExplainSettings, unit_price,
              "The price for each CU, to work out the priority fee."),
};
static const CuOptionGroup explain_options =
    CU_OPTION_GROUP("Explaining", ExplainSettings, options);

static bool select_subject(CuInvocation *invocation, CuText wanted, CuPage *page) {
    CuTexts names = {0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios)
        *CU_APPEND(invocation->arena, names) = scenario->name;
    size_t index = 0;
    if (!cu_select_name(invocation->context, invocation->arena, &names, wanted, &index))
        return false;
    page->subject = &page->report->scenarios.items[index];
    return true;
}

typedef struct TestFilter {
    CuStage stage;
    CuText wanted;
} TestFilter;

static bool pass_matching(CuStage *stage, CuRecord *record) {
    if (record->type == CU_RECORD_TRANSACTION &&
        !cu_find(record->transaction->test, ((TestFilter *)stage)->wanted))
        return true;
    return cu_forward(stage, record);
}

/* Transactions, with their tests' names, are what the first stage writes. */
static bool feed_matching_tests(CuInvocation *invocation, CuStage *head) {
    const ExplainSettings *settings = cu_settings(invocation, &explain_options);
    TestFilter *filter = CU_NEW(invocation->arena, TestFilter);
    *filter = (TestFilter){{.push = pass_matching, .context = head->context, .sink = head->sink},
                           settings->test};
    head->sink = &filter->stage;
    ((CuParseSettings *)cu_settings(invocation, &cu_parse_options))->jobs = cu_count(1);
    return cu_feed_captures(invocation, head);
}

/* The first report has given the notes. */
static CuReport *report_again(CuInvocation *invocation, CuFeeder *feed) {
    CuContext *context = invocation->context;
    CuReport *report = CU_NEW(invocation->arena, CuReport);
    CuVerbosity verbosity = context->verbosity;
    context->verbosity = CU_QUIET;
    bool ok = cu_make_report(invocation, feed, cu_baseline_create, report);
    context->verbosity = verbosity;
    return ok ? report : NULL;
}

static bool select_test(CuInvocation *invocation, CuText wanted, CuPage *page) {
    const CuReport *report = report_again(invocation, feed_matching_tests);
    if (!report)
        return false;
    page->test = wanted;
    page->test_report = report;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (scenario->call_tree &&
            (!page->subject || cu_equal(scenario->name, page->subject->name)))
            page->test_subject = scenario;
    if (!page->subject)
        page->report = report;
    return page->test_subject ||
           cu_fail(invocation->context, CU_EXIT_USAGE,
                   "no test whose name holds `%.*s` has a sample%s; leave out --test to see the "
                   "tests",
                   CU_SHOW(wanted), page->subject ? " of this scenario" : "");
}

/* Tracing is slow, so this keeps to the tests that the explanation draws on. Empty means all. */
static CuTexts list_tests_to_trace(CuArena *arena, const CuPage *page, CuText wanted) {
    const CuScenario *subject = page->subject;
    CuTexts tests =
        subject && !wanted.length ? cu_most_expensive_tests(arena, subject) : (CuTexts){0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios)
        CU_EACH (const CuTestResult, test, scenario->tests)
            if (wanted.length && (!subject || scenario == subject) && cu_find(test->name, wanted))
                *CU_APPEND(arena, tests) = test->name;
    const CuComparison *change = subject ? subject->baseline_comparison : NULL;
    if (tests.count && change && change->test.length)
        *CU_APPEND(arena, tests) = change->test;
    return tests;
}

/* A scenario's limits draw on the searches of all its samples, so one with no test needs all. */
static CuTexts list_tests_to_count(CuArena *arena, const CuScenario *subject) {
    const CuBaselineEntry *entry = subject->baseline_entry;
    CuTexts tests = {0};
    if (entry && !entry->roster.unnamed.count && !entry->roster.too_many_unnamed)
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            *CU_APPEND(arena, tests) = test->name;
    return tests;
}

static bool add_profiles(CuReplays *replays, CuText wanted, CuPage *page) {
    CuInvocation *invocation = replays->invocation;
    CuTexts tests = list_tests_to_trace(invocation->arena, page, wanted);
    if (!replays->can_read_again)
        return true;
    bool gained = page->subject &&
                  cu_add_luck(replays, (CuReplayChoice){.tests = list_tests_to_count(
                                                            invocation->arena, page->subject)});
    /* Under --against, the profiles may be only those of the tests that failed. */
    if ((!page->report->profiles.count || replays->reference.data) &&
        (!wanted.length || tests.count))
        gained |= cu_trace_captures(
            replays, (CuReplayChoice){.tests = tests, .reference_too = page->subject != NULL});
    if (!gained)
        return true;
    page->report = report_again(invocation, cu_feed_captures);
    return page->report &&
           (!page->subject || select_subject(invocation, page->subject->name, page));
}

static bool choose_samples(CuInvocation *invocation, CuText wanted, CuPage *page) {
    CuReplays replays = cu_begin_replays(invocation);
    bool ok = add_profiles(&replays, wanted, page) &&
              (!wanted.length || select_test(invocation, wanted, page));
    cu_end_replays(&replays);
    return ok;
}

/*
 * Absent when there is no operand, or the first is a file. A program may be named like its
 * scenario, so a file counts only with an extension.
 */
static CuText take_scenario(CuTexts *operands) {
    CuText first = operands->count ? operands->items[0] : CU_TEXT("-");
    if (cu_is(first, "-") ||
        (cu_contains(first, ".") && cu_file_exists(first.data) && !cu_is_folder(first)))
        return (CuText){0};
    *operands = (CuTexts){operands->items + 1, operands->count - 1, 0};
    return first;
}

static CuRenderer *choose_renderer(Format format, bool has_scenario) {
    if (format == AS_JSON)
        return has_scenario ? cu_render_explanation_json : cu_render_savings_json;
    if (format == AS_MARKDOWN)
        return has_scenario ? cu_render_explanation_markdown : cu_render_savings_markdown;
    return has_scenario ? cu_render_explanation : cu_render_savings;
}

static bool explain(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const ExplainSettings *settings = cu_settings(invocation, &explain_options);
    CuText wanted = take_scenario(&invocation->operands);
    if (settings->test.length && cu_texts_contain(&invocation->operands, CU_TEXT("-")))
        return cu_fail(context, CU_EXIT_USAGE,
                       "--test reads the input twice, so give it as a file and not as -");
    CuText caution = cu_announce_last_recording(invocation);
    CuReport report;
    CuPage page;
    if (!cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report) ||
        !cu_page_from_flags(invocation, &report, &page) ||
        (wanted.data && !select_subject(invocation, wanted, &page)) ||
        !choose_samples(invocation, settings->test, &page))
        return false;
    if (!wanted.data && !page.report->profiles.count)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "savings are found in traces, and this input gives none; record the tests "
                       "with `cu-ci test`, or name a scenario, which `cu-ci run` lists");
    page.caution = caution;
    page.margin_pct = settings->margin_pct;
    page.unit_price = settings->unit_price;
    return cu_draw(context, &page, choose_renderer(settings->format, wanted.data),
                   settings->output.data);
}

const CuCommand cu_explain_command = {
    .name = "explain",
    .operands = "[SCENARIO] [FILE...]",
    .summary =
        "Rank what could be made cheaper, or show where one scenario's CU go and what changed. "
        "The end of its name is enough. It never fails a gate.",
    .groups = {CU_JUDGING_GROUPS, &cu_binary_options, &explain_options},
    .usual = "test against baseline format output unit-price idl symbols",
    .without = "follow strict fail-on-low-confidence fail-on-stale-baseline",
    .run = explain,
};
