#include "doubts.h"

#include "base/figures.h"
#include "base/number.h"
#include "record/verdict.h"
#include "test_results.h"

/* How to get a verdict, against a saved baseline and against another capture. */
typedef struct Cure {
    const char *with_baseline;
    const char *with_capture;
} Cure;

#define COUNT_TRIES                                                                                \
    "Replay counts the tries: record with `cu-ci test`, without --no-state and with the executor " \
    "installed, or put `cu-replay --luck` before the filters"

static const Cure for_no_names = {
    "`cu-ci test` tells them apart by test name; `cu-ci baseline save` accepts them",
    "`cu-ci test` tells them apart by test name"};
static const Cure for_calls = {"If no call rose, run `cu-ci baseline save`",
                               "`cu-ci replay` compares the same calls on both programs"};
static const Cure for_replacement = {
    "`cu-ci test --against REF` runs a new test on the old programs; if they are two tests, "
    "`cu-ci baseline save` accepts the new one",
    "`cu-ci replay` runs the old test on the new programs"};
static const Cure for_luck = {COUNT_TRIES ". `cu-ci baseline save` accepts the new cost",
                              COUNT_TRIES};
static const Cure for_baseline_luck = {
    "The baseline lacks the tries: save it again on the main branch, where replay can count them, "
    "or run `cu-ci test --against REF`. `cu-ci baseline save` here accepts the new cost",
    COUNT_TRIES};

typedef struct Finding {
    CuText readings;
    const Cure *cure; /* NULL when there is no doubt */
    CuText test;      /* with the next, the pair that it is about, if it is about one test's */
    CuChoice choice;
} Finding;

static CuText describe_gentle_reading(CuArena *arena, const CuDoubt *doubt) {
    if (!doubt->gentle.known)
        return CU_TEXT("one test was removed and another added");
    uint64_t before = doubt->added ? doubt->harsh.before.cu : doubt->gentle.value;
    uint64_t after = doubt->added ? doubt->gentle.value : doubt->harsh.after.cu;
    return cu_format(arena, "%s became %s CU and a %s was %s", cu_grouped(before).text,
                     cu_grouped(after).text, doubt->test.length ? "call" : "test",
                     doubt->added ? "added" : "removed");
}

static Finding describe_doubt(CuArena *arena, const CuLimit *limit, const CuDoubt *doubt) {
    const CuCostPair *pair = &doubt->harsh;
    bool is_over = cu_is_over_limit(limit, pair->before.cu, pair->change);
    CuText rise =
        cu_format(arena, "%s, %s the limit of %s", cu_describe_pair(arena, limit, pair).data,
                  is_over ? "over" : "where other keys may hide a rise over",
                  cu_describe_limit(arena, limit).data);
    CuText gentle = describe_gentle_reading(arena, doubt);
    Finding found = {.test = doubt->test, .choice = {pair, limit->measure, false}};
    if (doubt->removed_test.length) {
        found.readings =
            cu_format(arena, "either `%.*s` became `%.*s`, and %s, or %s",
                      CU_SHOW(doubt->removed_test), CU_SHOW(doubt->test), rise.data, gentle.data);
        found.cure = &for_replacement;
        return found;
    }
    CuText subject = doubt->test.length
                         ? cu_format(arena, "the calls of `%.*s`", CU_SHOW(doubt->test))
                         : CU_TEXT("the samples");
    found.readings = cu_format(arena, "%s can be read in two ways: either %s, or %s", subject.data,
                               rise.data, gentle.data);
    found.cure = doubt->test.length ? &for_calls : &for_no_names;
    return found;
}

static Finding describe_unsettled(const CuComparing *comparing, CuChoice choice) {
    CuArena *arena = comparing->arena;
    const CuTestMatch *test = cu_test_of_choice(comparing, choice);
    CuText subject = test ? cu_format(arena, "`%.*s`", CU_SHOW(test->name)) : CU_TEXT("its cost");
    return (Finding){
        cu_format(arena,
                  "%s went from %s to %s CU with other keys, so bump searches may have made or "
                  "hidden a rise",
                  subject.data, cu_grouped(choice.pair->before.cu).text,
                  cu_grouped(choice.pair->after.cu).text),
        test && !test->footing.luck_before ? &for_baseline_luck : &for_luck,
        test ? test->name : (CuText){0}, choice};
}

static Finding find_doubt(const CuComparing *comparing) {
    const CuMatching *totals = &comparing->matchings[CU_MEASURE_TOTAL];
    if (cu_now_fails(comparing, (CuText){0}, totals->nameless_before, totals->nameless_after))
        return (Finding){.readings = CU_TEXT("fewer of its calls succeed than in the baseline, and "
                                             "more fail: either a call now fails, or the tests "
                                             "changed"),
                         .cure = &for_no_names};
    CuChoice unsettled = cu_find_unsettled(comparing, totals->pairing.pairs,
                                           comparing->matchings[CU_MEASURE_OWN].pairing.pairs);
    if (unsettled.pair)
        return describe_unsettled(comparing, unsettled);
    CU_EACH (const CuLimit, limit, comparing->limits)
        CU_EACH (const CuDoubt, doubt, comparing->matchings[limit->measure].pairing.doubts)
            if (cu_may_break_limit(limit, &doubt->harsh))
                return describe_doubt(comparing->arena, limit, doubt);
    return (Finding){0};
}

void cu_raise_doubt(const CuComparing *comparing, CuComparison *comparison) {
    CuScenario *scenario = comparing->scenario;
    Finding found = find_doubt(comparing);
    if (!found.cure)
        return;
    comparison->ambiguous = true;
    comparison->test = found.test;
    comparison->baseline_units = comparing->sides->old->actual_units;
    comparison->current_units = scenario->measurement.total_cu.value;
    if (found.test.length) {
        const CuCostPair *pair = found.choice.pair;
        comparison->baseline_units = cu_charged(comparing, found.choice, &pair->before).value;
        comparison->current_units = cu_charged(comparing, found.choice, &pair->after).value;
    }
    cu_worsen(&scenario->status, CU_STATUS_UNKNOWN);
    const char *cure =
        comparing->sides->is_saved ? found.cure->with_baseline : found.cure->with_capture;
    CuText reason = cu_format(comparing->arena, "%s. %s", found.readings.data, cure);
    /* An unknown_reason would be exit 3 under a budget too, which this does not put in doubt. */
    bool gated = cu_is_on(scenario->policy.fail_on_regression, true);
    if (gated)
        scenario->unknown_reason = reason;
    /* As a note too, so that a report can give it once for all the rows that share it. */
    *CU_APPEND(comparing->arena, comparison->notes) = gated ? cu_text(cure) : reason;
}
