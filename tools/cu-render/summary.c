#include "summary.h"

#include "base/number.h"
#include "model/policy.h"
#include "record/verdict.h"
#include "report/names.h"
#include "test_changes.h"
#include "wording.h"

#include <inttypes.h>

enum { NAMED_PROGRAMS = 3 };

/* The scenarios of a run, each counted under the first of these that it fits. */
typedef struct Counts {
    uint64_t failed;
    uint64_t unknown;
    uint64_t blocking; /* passed or warned, and still fails the run, as a stale baseline can */
    uint64_t warned;
    uint64_t approved;
    uint64_t changed;
    uint64_t added;
    uint64_t unchanged;
} Counts;

static Counts count_scenarios(const CuReport *report) {
    Counts counts = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        const CuComparison *comparison = scenario->baseline_comparison;
        if (scenario->status == CU_STATUS_FAIL)
            counts.failed++;
        else if (scenario->status == CU_STATUS_UNKNOWN)
            counts.unknown++;
        else if (scenario->verdicts.count)
            counts.blocking++;
        else if (scenario->status == CU_STATUS_WARN)
            counts.warned++;
        else if (cu_is_approved(scenario))
            counts.approved++;
        else if (cu_known_change(scenario))
            counts.changed++;
        else if (cu_is_new(scenario))
            counts.added++;
        else if (comparison && !comparison->unpaired)
            counts.unchanged++;
    }
    return counts;
}

static void add_count(CuArena *arena, CuTexts *parts, uint64_t count, const char *of_one,
                      const char *of_several) {
    if (count)
        cu_add_text(arena, parts, "%s %s", cu_grouped(count).text,
                    count == 1 ? of_one : of_several);
}

/* `of 27 scenarios, 2 failed and 13 changed within their limits`. Absent when there is none. */
static CuText describe_scenarios(CuArena *arena, const CuReport *report, bool compared_all) {
    size_t total = report->scenarios.count;
    if (!total)
        return (CuText){0};
    Counts counts = count_scenarios(report);
    CuText all = cu_format(arena, "%s scenario%s", cu_grouped(total).text, cu_plural(total));
    if (counts.unchanged == total && compared_all)
        return cu_join(arena, CU_TEXT("no change in "), all);
    CuTexts parts = {0};
    add_count(arena, &parts, counts.failed, "failed", "failed");
    add_count(arena, &parts, counts.unknown, "could not be judged", "could not be judged");
    add_count(arena, &parts, counts.blocking, "cannot be relied on", "cannot be relied on");
    add_count(arena, &parts, counts.warned, "has a warning", "have warnings");
    add_count(arena, &parts, counts.approved, "has an approved change", "have approved changes");
    add_count(arena, &parts, counts.changed, "changed within its limits",
              "changed within their limits");
    add_count(arena, &parts, counts.added, "is new", "are new");
    if (total == 1 && parts.count)
        return cu_join(arena, CU_TEXT("the one scenario"), cu_after(parts.items[0], strlen("1")));
    if (!parts.count)
        return cu_join(arena, all, CU_TEXT(" passed"));
    return cu_format(arena, "of %s, %s", all.data, cu_list_names(arena, &parts, SIZE_MAX).data);
}

/* `2 new tests and 1 removed test were not compared`. Absent when all were. */
static CuText describe_uncompared(CuArena *arena, const CuReport *report) {
    CuTestChanges tests = cu_find_test_changes(arena, report);
    CuTotals input = report->summary.input ? *report->summary.input : (CuTotals){0};
    uint64_t scenarios = input.missing_tests ? 0 : input.missing_scenarios;
    CuTexts parts = {0};
    add_count(arena, &parts, tests.added.count, "new test", "new tests");
    add_count(arena, &parts, tests.removed.count, "removed test", "removed tests");
    add_count(arena, &parts, input.missing_tests, "missing test", "missing tests");
    add_count(arena, &parts, scenarios, "missing scenario", "missing scenarios");
    add_count(arena, &parts, input.unverified_transactions, "unverified transaction",
              "unverified transactions");
    if (!parts.count)
        return (CuText){0};
    return cu_format(arena, "%s %s not compared", cu_list_names(arena, &parts, SIZE_MAX).data,
                     parts.count == 1 && cu_starts(parts.items[0], "1 ") ? "was" : "were");
}

/* Absent when none failed. */
static CuText describe_programs(CuArena *arena, const CuReport *report) {
    CuTexts names = {0};
    CU_EACH (const CuProgram, program, report->programs)
        if (program->status >= CU_STATUS_UNKNOWN)
            *CU_APPEND(arena, names) = program->name;
    if (!names.count)
        return (CuText){0};
    return cu_format(arena, "the program%s %s failed", cu_plural(names.count),
                     cu_list_names(arena, &names, NAMED_PROGRAMS).data);
}

CuStatus cu_verdict_status(const CuReport *report) {
    const CuSummary *summary = &report->summary;
    if (summary->exit == CU_EXIT_UNMEASURED)
        return CU_STATUS_UNKNOWN;
    if (summary->status)
        return summary->status;
    /* cu-profiler's reports have counts and no status. */
    if (summary->failed)
        return CU_STATUS_FAIL;
    return summary->warned ? CU_STATUS_WARN : CU_STATUS_PASS;
}

bool cu_is_gated(const CuReport *report) {
    /* Every program has one result, for the runtime's own limit on a stack frame. */
    CU_EACH (const CuProgram, program, report->programs)
        if (program->policy_results.count > 1 || program->baseline_comparison)
            return true;
    bool from_cu_profiler = !report->metadata.run;
    return report->summary.gated || report->summary.exit || from_cu_profiler;
}

CuText cu_name_verdict(CuArena *arena, const CuReport *report) {
    CuStatus status = cu_verdict_status(report);
    const char *word = cu_status_word(status);
    if (report->summary.exit)
        return cu_format(arena, "%s (exit %" PRIu64 ")", word, report->summary.exit);
    if (status >= CU_STATUS_UNKNOWN && report->metadata.run)
        return cu_format(arena, "%s, where no gate is on (exit 0)", word);
    return cu_text(word);
}

/* The reason that gave the run its exit code. Absent when it is not among these. */
static CuText deciding_reason(const CuReport *report, const CuVerdicts *verdicts) {
    CU_EACH (const CuVerdict, verdict, *verdicts)
        if (verdict->exit == report->summary.exit)
            return verdict->reason;
    return (CuText){0};
}

CuText cu_describe_verdict(CuArena *arena, const CuReport *report) {
    static const char ungated[] =
        "This run is not gated: set a budget, or run `cu-ci baseline save`.";
    bool gated = cu_is_gated(report);
    CuStatus status = cu_verdict_status(report);
    if (!gated && status == CU_STATUS_PASS)
        return cu_text(ungated);
    CuText name = cu_text(cu_status_word(status));
    if (gated)
        name = cu_name_verdict(arena, report);
    CuText why = deciding_reason(report, &report->summary.verdicts);
    if (!why.length) {
        CuText uncompared = describe_uncompared(arena, report);
        const CuText parts[] = {describe_programs(arena, report),
                                describe_scenarios(arena, report, !uncompared.length),
                                report->summary.exit ? (CuText){0} : uncompared};
        for (size_t i = 0; i < CU_LENGTH(parts); i++)
            if (parts[i].length)
                why = cu_format(arena, "%.*s%s%s", CU_SHOW(why), why.length ? "; " : "",
                                parts[i].data);
    }
    CuText line = why.length ? cu_format(arena, "%s: %.*s.", name.data, CU_SHOW(why)) : name;
    return gated ? line : cu_format(arena, "%s %s", line.data, ungated);
}

static CuText blame_failure(CuArena *arena, const CuReport *report, CuText name, CuText reason) {
    return cu_format(arena, "%s: %.*s: %.*s", cu_name_verdict(arena, report).data, CU_SHOW(name),
                     CU_SHOW(reason));
}

CuText cu_describe_failure(CuArena *arena, const CuReport *report) {
    if (deciding_reason(report, &report->summary.verdicts).length)
        return cu_describe_verdict(arena, report);
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        CuText reason = deciding_reason(report, &scenario->verdicts);
        if (reason.length)
            return blame_failure(arena, report, scenario->name, reason);
    }
    CU_EACH (const CuProgram, program, report->programs) {
        CuText reason = deciding_reason(report, &program->verdicts);
        if (reason.length)
            return blame_failure(arena, report, program->name, reason);
    }
    return cu_describe_verdict(arena, report);
}

void cu_list_omissions(CuArena *arena, const CuReport *report, CuTexts *lines) {
    CuTotals input = report->summary.input ? *report->summary.input : (CuTotals){0};
    CuTexts missing = {0};
    add_count(arena, &missing, input.missing_tests, "test", "tests");
    add_count(arena, &missing, input.missing_scenarios, "scenario", "scenarios");
    if (missing.count)
        cu_add_text(arena, lines, "%s did not run, which --allow-missing allows.",
                    cu_list_names(arena, &missing, SIZE_MAX).data);
    if (input.unverified_transactions)
        cu_add_text(arena, lines, "%s of %s transactions could not be verified, and %s not count.",
                    cu_grouped(input.unverified_transactions).text,
                    cu_grouped(cu_add(input.transactions, input.unverified_transactions)).text,
                    input.unverified_transactions == 1 ? "does" : "do");
}

CuTexts cu_list_warnings(CuArena *arena, const CuReport *report) {
    CuTexts lines = {0};
    CuText in_the_verdict = deciding_reason(report, &report->summary.verdicts);
    CU_EACH (const CuVerdict, verdict, report->summary.verdicts)
        if (verdict->reason.data != in_the_verdict.data)
            cu_add_text(arena, &lines, "The run also fails because %.*s.",
                        CU_SHOW(verdict->reason));
    cu_list_omissions(arena, report, &lines);
    uint64_t added = 0;
    bool lacks_baseline = false;
    CuText legacy_note = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        const CuComparison *comparison = scenario->baseline_comparison;
        if (cu_is_new(scenario))
            added++;
        if (scenario->baseline == CU_BASELINE_ABSENT && cu_has_regression_limit(&scenario->policy))
            lacks_baseline = true;
        if (comparison && comparison->legacy && comparison->notes.count)
            legacy_note = comparison->notes.items[0];
    }
    bool against_capture = report->metadata.run && report->metadata.run->against.length;
    /* Under replay they are only the calls whose outcome changed, which has its own section. */
    if (added && against_capture && !report->behavior.count)
        cu_add_text(arena, &lines, "%s new scenario%s nothing to be compared with.",
                    cu_grouped(added).text, added == 1 ? " has" : "s have");
    if (added && !against_capture)
        cu_add_text(arena, &lines,
                    "%s new scenario%s not yet gated for regressions: run `cu-ci baseline save`.",
                    cu_grouped(added).text, added == 1 ? " is" : "s are");
    if (lacks_baseline)
        *CU_APPEND(arena, lines) = CU_TEXT(
            "Regressions are not gated, as there is no baseline yet: run `cu-ci baseline save`.");
    if (legacy_note.length)
        cu_add_text(arena, &lines, "%.*s.", CU_SHOW(legacy_note));
    return lines;
}

static CuText describe_input(CuArena *arena, size_t scenarios, const CuTotals *input) {
    CuText text = cu_format(arena, "%s scenario%s from %s transaction%s",
                            cu_grouped(scenarios).text, cu_plural(scenarios),
                            cu_grouped(input->transactions).text, cu_plural(input->transactions));
    if (!input->transactions_cu.known)
        return cu_join(arena, text, CU_TEXT("."));
    return cu_format(arena, "%s, %s%s CU in all.", text.data,
                     input->inexact_transactions ? "at least " : "",
                     cu_grouped(input->transactions_cu.value).text);
}

CuTexts cu_list_background(CuArena *arena, const CuReport *report) {
    CuTexts lines = {0};
    if (report->summary.input && report->scenarios.count)
        *CU_APPEND(arena, lines) =
            describe_input(arena, report->scenarios.count, report->summary.input);
    bool program_changed = false;
    bool noise_tolerated = false;
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        const CuComparison *comparison = scenario->baseline_comparison;
        program_changed |= comparison && comparison->program_changed;
        noise_tolerated |= comparison && comparison->noise_tolerated;
    }
    if (noise_tolerated)
        *CU_APPEND(arena, lines) = CU_TEXT(
            "PDA noise is discounted: with few samples, a change is known only modulo 1,500 CU.");
    if (program_changed)
        *CU_APPEND(arena, lines) = CU_TEXT("The program binary has changed since the baseline.");
    CU_EACH (const CuCoverage, coverage, report->coverage)
        if (coverage->ran_as.length && coverage->uncovered.count == coverage->instructions)
            cu_add_text(arena, &lines,
                        "The IDL of %.*s fits no address that ran, but %.*s runs its "
                        "instructions. If that is the same program, give it the label %.*s under "
                        "`program_labels` in the config.",
                        CU_SHOW(coverage->label), CU_SHOW(coverage->ran_as),
                        CU_SHOW(coverage->label));
        else if (coverage->uncovered.count)
            cu_add_text(arena, &lines,
                        "No sample covers %zu of the %" PRIu64 " instructions of %.*s: %s.",
                        coverage->uncovered.count, coverage->instructions, CU_SHOW(coverage->label),
                        cu_list_names(arena, &coverage->uncovered, SIZE_MAX).data);
    return lines;
}
