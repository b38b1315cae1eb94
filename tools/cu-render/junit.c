/* JUnit XML, as cu-profiler writes it: a test case for each scenario. */
#include "base/escape.h"
#include "behavior.h"
#include "blame.h"
#include "formats.h"
#include "record/verdict.h"
#include "summary.h"
#include "test_changes.h"
#include "wording.h"

#include <inttypes.h>

static void put_lines(CuBuffer *out, const CuTexts *lines) {
    CU_EACH (const CuText, line, *lines) {
        cu_put_xml(out, *line);
        cu_putc(out, '\n');
    }
}

/* Nothing here is timed, and some readers refuse an element with no `time`. */
static void put_test_case(CuBuffer *out, CuText name, CuStatus status, bool fails,
                          const CuTexts *lines) {
    cu_puts(out, "  <testcase name=\"");
    cu_put_xml(out, name);
    cu_puts(out, "\" classname=\"cu-profiler\" time=\"0\"");
    if (fails) {
        cu_puts(out, ">\n    <failure message=\"");
        cu_put_xml(out, lines->count ? lines->items[0] : cu_text(cu_status_word(status)));
        cu_printf(out, "\" type=\"%s\">", cu_status_word(status));
        put_lines(out, lines);
        cu_puts(out, "</failure>\n  </testcase>\n");
    } else if (status == CU_STATUS_WARN) {
        cu_puts(out, ">\n    <system-out>WARN: ");
        put_lines(out, lines);
        cu_puts(out, "</system-out>\n  </testcase>\n");
    } else {
        cu_puts(out, "/>\n");
    }
}

static void put_scenario(const CuPage *page, const CuScenario *scenario) {
    CuTexts lines = cu_list_reasons(page->arena, scenario);
    CuTexts tests = cu_name_failing_tests(page->arena, scenario);
    CU_EACH (const CuText, test, tests)
        *CU_APPEND(page->arena, lines) = *test;
    if (cu_deserves_blame(scenario))
        cu_list_blame(page->arena, scenario->baseline_comparison, SIZE_MAX, &lines);
    put_test_case(page->out, scenario->name, scenario->status, cu_is_failing(scenario), &lines);
}

/* One element however many limits it broke, since some readers take no more. */
static void put_problems(CuBuffer *out, const CuProgram *program) {
    bool open = false;
    CU_EACH (const CuPolicyResult, result, program->policy_results) {
        if (result->status < CU_STATUS_UNKNOWN)
            continue;
        if (!open) {
            cu_puts(out, "    <failure message=\"");
            cu_put_xml(out, result->message);
            cu_puts(out, "\">");
        }
        open = true;
        cu_put_xml(out, result->message);
        cu_putc(out, '\n');
    }
    if (open)
        cu_puts(out, "</failure>\n");
}

static void put_programs(const CuPage *page) {
    CU_EACH (const CuProgram, program, page->report->programs) {
        cu_puts(page->out, "  <testcase classname=\"programs\" name=\"");
        cu_put_xml(page->out, program->name);
        cu_puts(page->out, "\" time=\"0\">\n");
        put_problems(page->out, program);
        cu_printf(page->out, "    <system-out>%" PRIu64 " bytes</system-out>\n  </testcase>\n",
                  program->size);
    }
}

static void put_behavior(const CuPage *page) {
    CU_EACH (const CuBehavior, change, page->report->behavior) {
        CuText line = cu_describe_behavior(page->arena, change);
        put_test_case(page->out, cu_name_behavior(page->arena, change),
                      change->allowed ? CU_STATUS_WARN : CU_STATUS_FAIL, !change->allowed,
                      &(CuTexts){&line, 1, 1});
    }
}

static void put_test_changes(const CuPage *page) {
    CuTestChanges changes = cu_find_test_changes(page->arena, page->report);
    CuTexts names = cu_describe_test_changes(page->arena, &changes, SIZE_MAX);
    CuTexts omissions = {0};
    cu_list_omissions(page->arena, page->report, &omissions);
    if (!omissions.count && !names.count)
        return;
    cu_puts(page->out, "  <system-out>");
    put_lines(page->out, &omissions);
    put_lines(page->out, &names);
    cu_puts(page->out, "</system-out>\n");
}

void cu_render_junit(const CuPage *page) {
    const CuReport *report = page->report;
    const CuVerdicts *verdicts = &report->summary.verdicts;
    size_t failures = verdicts->count;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (cu_is_failing(scenario))
            failures++;
    CU_EACH (const CuProgram, program, report->programs)
        if (program->status >= CU_STATUS_UNKNOWN)
            failures++;
    CU_EACH (const CuBehavior, change, report->behavior)
        failures += !change->allowed;
    /* As in cu-profiler, what could not be measured is a failure, and never an error. */
    cu_printf(page->out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"cu-profiler\" "
              "tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"0\">\n",
              report->scenarios.count + report->behavior.count + report->programs.count +
                  verdicts->count,
              failures);
    CU_EACH (const CuScenario, scenario, report->scenarios)
        put_scenario(page, scenario);
    CU_EACH (CuVerdict, verdict, *verdicts)
        put_test_case(page->out, CU_TEXT(CU_WHOLE_RUN),
                      verdict->exit == CU_EXIT_POLICY ? CU_STATUS_FAIL : CU_STATUS_UNKNOWN, true,
                      &(CuTexts){&verdict->reason, 1, 1});
    put_behavior(page);
    put_programs(page);
    put_test_changes(page);
    cu_puts(page->out, "</testsuite>\n");
}
