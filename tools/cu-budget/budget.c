#include "budget.h"

#include "aliases.h"
#include "base/figures.h"
#include "base/number.h"
#include "fingerprint.h"
#include "measurement.h"
#include "model/histogram.h"
#include "model/policy.h"
#include "model/solana.h"
#include "program_limits.h"
#include "record/records.h"
#include "record/verdict.h"
#include "sampler.h"

#include <inttypes.h>
#include <stdlib.h>

/* Looking for the nearest name takes a pass over all of them. */
enum { MAX_HINTS = 32 };

typedef struct Budget {
    CuStage stage;
    const CuBudgetSettings *settings;
    const CuConfig *config;
    CuRun run;
    CuSampler sampler;
    CuArena scratch;
    CU_LIST(const CuTally *) nameless; /* automatic scenarios with samples that lost their names */
    bool any_gate;
    bool any_row;
    size_t hints; /* how many nearest names have been looked for */
    bool any_program;
} Budget;

static bool selects(Budget *budget, const CuTally *tally) {
    const CuScenarioConfig *declared = tally->config;
    const CuTexts *tags = declared ? &declared->about.tags : &(CuTexts){0};
    CuText broader = cu_broader_scenario(&budget->scratch, tally->name, tally->instruction);
    return !tally->has_no_row && (cu_is_selected(&budget->run, tally->name, tags) ||
                                  cu_is_selected(&budget->run, broader, tags) ||
                                  (declared && cu_is_selected(&budget->run, declared->name, tags)));
}

/* A flag wins over the scenario's key, which wins over `defaults`. */
static CuPolicy resolve_policy(const Budget *budget, const CuScenarioConfig *declared) {
    CuPolicy policy = budget->config->defaults;
    if (declared)
        cu_overlay(&cu_policy_schema, &policy, &declared->policy);
    cu_overlay(&cu_policy_schema, &policy, &budget->settings->policy);
    return policy;
}

static CuText why_no_sample(Budget *budget, const CuTally *tally) {
    if (tally->state.unverified && tally->state.trouble)
        return cu_format(&budget->scratch, "none of its transactions was verified: %.*s",
                         CU_SHOW(tally->state.trouble->message));
    if (!tally->config)
        return CU_TEXT("its file holds no transaction");
    if (tally->config->match)
        return CU_TEXT("no instruction fits its `match` rule and its expected outcome; check that "
                       "its test ran");
    CuNearest nearest = {.wanted = tally->name};
    for (size_t i = 0; budget->hints < MAX_HINTS && i < budget->sampler.tallies.count; i++) {
        const CuTally *other = budget->sampler.tallies.items[i];
        if (other->origin)
            cu_offer_name(&nearest, other->name);
    }
    budget->hints++;
    CuText reason =
        cu_format(&budget->scratch,
                  "no instruction has this name, and no transaction was read from %.*s/%.*s.log",
                  CU_SHOW(budget->sampler.logs_dir), CU_SHOW(tally->name));
    if (budget->sampler.totals.named_transactions)
        reason = CU_TEXT("no instruction has this name");
    if (nearest.name.data && nearest.distance <= strlen(CU_FAILED_SUFFIX))
        return cu_format(&budget->scratch, "%s; the nearest name is `%.*s`", reason.data,
                         CU_SHOW(nearest.name));
    return cu_join(&budget->scratch, reason, CU_TEXT("; check that its test ran"));
}

/* A damaged sample that lost its name may be one of this scenario's. */
static const CuTally *possible_twin(const Budget *budget, const CuTally *tally) {
    for (size_t i = 0; i < budget->nameless.count && tally->origin <= CU_ORIGIN_MATCH; i++) {
        const CuTally *other = budget->nameless.items[i];
        CuText label = other->name;
        cu_take_suffix(&label, CU_FAILED_SUFFIX);
        const CuMatch *match = tally->config ? tally->config->match : NULL;
        CuText wanted = match ? match->program : tally->program_id;
        bool same_label = cu_has_prefix(tally->name, label) &&
                          cu_starts(cu_after(tally->name, label.length), "::");
        if (!wanted.length || same_label || cu_equal(wanted, label) ||
            cu_equal(wanted, other->program_id) || cu_is(other->program_id, CU_UNKNOWN_PROGRAM))
            return other;
    }
    return NULL;
}

static CuText describe_trouble(CuArena *arena, const char *lead, const CuTrouble *trouble) {
    if (!trouble)
        return cu_format(arena, "%s: the log does not show what it cost", lead);
    return cu_format(arena, "%s: %.*s:%" PRIu64 ": %.*s", lead, CU_SHOW(trouble->source.file),
                     trouble->source.line, CU_SHOW(trouble->message));
}

static void judge_soundness(Budget *budget, const CuTally *tally, CuScenario *scenario) {
    CuArena *arena = &budget->scratch;
    const CuState *state = scenario->state;
    const CuTally *twin = possible_twin(budget, tally);
    if (!state->seen) {
        scenario->unknown_reason =
            cu_join(arena, CU_TEXT("no sample: "), why_no_sample(budget, tally));
        if (scenario->declared || scenario->gated)
            cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED,
                           scenario->unknown_reason);
    } else if (scenario->origin == CU_ORIGIN_UNSEEN) {
        scenario->unknown_reason = describe_trouble(
            arena,
            cu_format(arena, "%s transaction%s may have run more than the log shows",
                      cu_grouped(state->seen).text, cu_plural(state->seen))
                .data,
            state->trouble);
    } else if (state->unsound) {
        scenario->unknown_reason =
            describe_trouble(arena,
                             cu_format(arena, "no exact figure for %s of %s sample%s",
                                       cu_grouped(state->unsound).text,
                                       cu_grouped(state->seen).text, cu_plural(state->seen))
                                 .data,
                             state->trouble);
    } else if (twin) {
        scenario->unknown_reason = describe_trouble(
            arena, "a sample that lost its name may be one of these", twin->state.trouble);
    }
    if (scenario->unknown_reason.length)
        scenario->status = CU_STATUS_UNKNOWN;
}

static void judge_outcome(CuArena *arena, CuScenario *scenario) {
    const CuState *state = scenario->state;
    bool must_fail = scenario->about.expected == CU_EXPECT_FAILURE;
    uint64_t wrong = must_fail ? state->succeeded : state->failed;
    if (!scenario->about.expected || !wrong)
        return;
    CuText cause = {0};
    CU_EACH (const CuSample, sample, state->samples)
        cause = cu_or(sample->run.error, cause);
    CuText reason = cu_format(
        arena, "%s of %s sample%s %s", cu_grouped(wrong).text, cu_grouped(state->seen).text,
        cu_plural(state->seen),
        must_fail
            ? "succeeded, and the scenario expects failure"
            : cu_format(arena,
                        "failed%s%.*s; fix the test, or set `expected: failure` or `may_fail`",
                        cause.length ? " with " : "", CU_SHOW(cause))
                  .data);
    scenario->status = CU_STATUS_FAIL;
    cu_add_verdict(arena, &scenario->verdicts, CU_EXIT_UNMEASURED, reason);
}

static CuTestResults list_tests(CuArena *arena, const CuRoster *roster) {
    size_t most = roster->tests.count;
    CuTestResults results = {cu_arena_array(arena, most, sizeof(CuTestResult)), 0, most};
    CU_EACH (const CuTestSamples, test, roster->tests)
        if (test->samples.count)
            *CU_APPEND(arena, results) =
                (CuTestResult){.name = test->name,
                               .samples = cu_count_samples(&test->samples),
                               .current_units = cu_count(cu_highest_cost(&test->samples))};
    return results;
}

/* The twin sorts later, so it has not been freed yet. */
static void count_failed_twin(Budget *budget, CuTally *tally) {
    CuText name = cu_join(&budget->scratch, tally->name, CU_TEXT(CU_FAILED_SUFFIX));
    const CuTally *twin = cu_map_get(&budget->sampler.by_name, name);
    bool is_split_by_outcome =
        tally->origin == CU_ORIGIN_AUTOMATIC || tally->origin == CU_ORIGIN_TEST;
    if (twin && is_split_by_outcome)
        cu_roster_take_twin(&tally->roster, &twin->roster);
}

static CuExpected expected_of(const CuTally *tally) {
    if (tally->config && tally->config->about.expected)
        return tally->config->about.expected;
    if (tally->config && tally->config->may_fail)
        return CU_EXPECT_NONE;
    return tally->config && !tally->expected ? CU_EXPECT_SUCCESS : tally->expected;
}

static bool emit_scenario(Budget *budget, CuTally *tally) {
    CuArena *arena = &budget->scratch;
    CuContext *context = budget->stage.context;
    cu_arena_reset(arena);
    count_failed_twin(budget, tally);
    CuState state = cu_tally_state(arena, tally);
    state.samples = cu_list_extremes(arena, &tally->extremes);
    CuScenario scenario = {.name = tally->name,
                           .status = CU_STATUS_PASS,
                           .origin = tally->origin,
                           .declared = tally->config != NULL,
                           .budget_is_measured = tally->config && tally->config->budget_is_measured,
                           .program_id = tally->program_id,
                           .instruction = tally->instruction,
                           .policy = resolve_policy(budget, tally->config),
                           .state = &state,
                           .tests = list_tests(arena, &state.roster)};
    if (tally->config)
        scenario.about = tally->config->about;
    scenario.about.expected = expected_of(tally);
    scenario.gated = tally->origin == CU_ORIGIN_UNSEEN ? budget->any_gate
                                                       : cu_has_absolute_gate(&scenario.policy);
    const CuSample *costliest = cu_costliest_sample(&state);
    if (costliest &&
        (scenario.policy.max_unattributed_pct.known ||
         scenario.policy.instrumentation_overhead_warn_pct.known) &&
        cu_has_unread_markers(&costliest->run.instructions))
        return cu_fail(
            context, CU_EXIT_USAGE,
            "the scenario `%.*s` has markers and a limit on scopes: put cu-scope before cu-budget",
            CU_SHOW(tally->name));
    cu_note(context, CU_DEBUG, "%.*s: %" PRIu64 " samples", CU_SHOW(tally->name), state.seen);
    cu_measure(arena, &scenario, budget->settings->raw_logs || budget->config->output.raw_logs);
    CuPeakUse peak = cu_peak_use(&budget->sampler.profiles, tally->name);
    scenario.measurement.peak_heap_bytes = peak.heap_bytes;
    scenario.measurement.peak_call_depth = peak.call_depth;
    judge_soundness(budget, tally, &scenario);
    cu_hold_to_limits(arena, &scenario);
    judge_outcome(arena, &scenario);
    cu_require_measurement(arena, &scenario);
    return cu_fingerprint(context, arena, &budget->run, tally->config, &scenario) &&
           cu_emit(&budget->stage, CU_RECORD_SCENARIO, &scenario);
}

static bool names_a_row(Budget *budget, CuText name) {
    const CuSampler *sampler = &budget->sampler;
    bool found = cu_map_get(&sampler->by_name, name) != NULL;
    for (size_t i = 0; !found && i < sampler->tallies.count; i++) {
        const CuTally *tally = sampler->tallies.items[i];
        found =
            cu_equal(name, cu_broader_scenario(&budget->scratch, tally->name, tally->instruction));
    }
    return found;
}

static bool check_selection(Budget *budget) {
    CuSampler *sampler = &budget->sampler;
    CuContext *context = budget->stage.context;
    CU_EACH (const CuText, name, budget->run.scenarios) {
        if (names_a_row(budget, *name))
            continue;
        CuNearest nearest = {.wanted = *name};
        for (size_t i = 0; i < sampler->tallies.count; i++)
            cu_offer_name(&nearest, sampler->tallies.items[i]->name);
        return cu_fail(context, CU_EXIT_USAGE, "there is no scenario `%.*s`%s%.*s%s",
                       CU_SHOW(*name), nearest.name.data ? "; the nearest name is `" : "",
                       CU_SHOW(nearest.name), nearest.name.data ? "`" : "");
    }
    for (size_t i = 0; i < sampler->tallies.count; i++)
        if (selects(budget, sampler->tallies.items[i]))
            return true;
    return !budget->run.tags.count ||
           cu_fail(context, CU_EXIT_USAGE,
                   "--tag %s selects no scenario; tags are set under `scenario` in the config",
                   budget->run.tags.items[0].data);
}

static int by_name(const void *a, const void *b) {
    return cu_compare((*(CuTally *const *)a)->name, (*(CuTally *const *)b)->name);
}

static bool emit_verdict(Budget *budget, const char *reason) {
    return cu_emit(&budget->stage, CU_RECORD_VERDICT,
                   &(CuVerdict){CU_EXIT_UNMEASURED, cu_text(reason)});
}

static bool check_test_names(const Budget *budget) {
    const CuSampler *sampler = &budget->sampler;
    if (budget->run.by != CU_BY_TEST || !sampler->totals.transactions ||
        sampler->totals.named_transactions)
        return true;
    /* The records of release 1.0.0 do not count named transactions. */
    for (size_t i = 0; i < sampler->tallies.count; i++)
        if (sampler->tallies.items[i]->origin == CU_ORIGIN_TEST)
            return true;
    return cu_fail(budget->stage.context, CU_EXIT_USAGE,
                   "--by test needs test names, and the input has none; record the suite with "
                   "`cu-ci test -- COMMAND`, or pass --by instruction");
}

static const char *why_no_row(const CuRun *run) {
    if (run->focus.length)
        return "the limits have no sample to check: no frame is of the program that --focus names";
    if (run->ignore.count)
        return "the limits have no sample to check: `ignore` covers every instruction of the input";
    return "the limits have no sample to check: the input has only Compute Budget and Vote "
           "instructions";
}

/* The rows that `cu-ci init` declared are those of one grouping, which --by may have left. */
static bool needs_no_sample(const Budget *budget, const CuScenarioConfig *declared) {
    CuGrouping by = budget->config->by ? budget->config->by : CU_BY_INSTRUCTION;
    return declared->demo || (declared->is_from_init && budget->run.by != by);
}

/* Finds what one scenario needs to know of the others. */
static void survey_tallies(Budget *budget) {
    CuSampler *sampler = &budget->sampler;
    budget->any_gate = cu_has_absolute_gate(&budget->run.defaults);
    for (size_t i = 0; i < sampler->tallies.count; i++) {
        CuTally *tally = sampler->tallies.items[i];
        if (tally->config && !tally->state.seen && needs_no_sample(budget, tally->config))
            tally->has_no_row = true;
        CuPolicy policy = resolve_policy(budget, tally->config);
        budget->any_gate |= selects(budget, tally) && cu_has_absolute_gate(&policy);
        budget->any_row |= !tally->has_no_row;
        if (tally->state.nameless && tally->origin == CU_ORIGIN_AUTOMATIC &&
            budget->run.by != CU_BY_PROGRAM)
            *CU_APPEND(&sampler->arena, budget->nameless) = tally;
    }
}

static bool finish(CuStage *stage) {
    Budget *budget = (Budget *)stage;
    CuSampler *sampler = &budget->sampler;
    CU_SORT(sampler->tallies, by_name);
    cu_adopt_renamed(sampler);
    if (!check_test_names(budget) || !check_selection(budget) ||
        !cu_emit_profiles(&sampler->profiles, stage))
        return false;
    survey_tallies(budget);
    for (size_t i = 0; i < sampler->tallies.count; i++) {
        CuTally *tally = sampler->tallies.items[i];
        if (selects(budget, tally) && !emit_scenario(budget, tally))
            return false;
        if (!tally->state.nameless)
            cu_tally_free(tally);
    }
    if (!budget->any_row && budget->any_gate && !emit_verdict(budget, why_no_row(&budget->run)))
        return false;
    CuText unheld = cu_unheld_program_limit(&budget->scratch, &budget->run.defaults);
    if (!budget->any_program && unheld.length && !emit_verdict(budget, unheld.data))
        return false;
    cu_list_sequences(&sampler->sequences, &sampler->totals);
    sampler->totals.blocked_tests = cu_list_blocked_tests(&sampler->arena, &sampler->blocked);
    return cu_emit(stage, CU_RECORD_TOTALS, &sampler->totals);
}

static bool push(CuStage *stage, CuRecord *record) {
    Budget *budget = (Budget *)stage;
    switch (record->type) {
    case CU_RECORD_TRANSACTION:
        return cu_sample_transaction(&budget->sampler, record->transaction);
    case CU_RECORD_SOURCE:
        return cu_sample_source(&budget->sampler, record->source);
    case CU_RECORD_PROFILE:
        cu_hold_profile(&budget->sampler.profiles, record->profile);
        return true;
    case CU_RECORD_SCENARIO:
        return cu_merge_scenario(&budget->sampler, record->scenario);
    case CU_RECORD_TOTALS:
        cu_merge_totals(&budget->sampler, record->totals);
        return true;
    case CU_RECORD_RUN: /* A shard's samples were picked its way, as fingerprints must say. */
        budget->run.by = record->run->by ? record->run->by : budget->run.by;
        budget->run.focus = cu_copy(&budget->sampler.arena, record->run->focus);
        return true;
    case CU_RECORD_VERDICT: /* A shard's: this stage works out its own. */
        return true;
    case CU_RECORD_PROGRAM:
        budget->any_program = true;
        cu_hold_program(&budget->scratch, &budget->run.defaults, record->program);
        return cu_emit(stage, CU_RECORD_PROGRAM, record->program);
    default:
        if (cu_is_log_event(record->type))
            return cu_fail_missing_stage(stage->context, record->type);
        return cu_forward(stage, record);
    }
}

bool cu_budget_absorb(CuStage *chain, CuStage *part, uint64_t line_offset) {
    while (chain->push != push)
        chain = chain->sink;
    return cu_absorb_sampler(&((Budget *)chain)->sampler, &((Budget *)part)->sampler, line_offset);
}

static void destroy(CuStage *stage) {
    Budget *budget = (Budget *)stage;
    cu_sampler_free(&budget->sampler);
    cu_arena_free(&budget->scratch);
    free(budget);
}

static CuGrouping choose_grouping(const CuBudgetSettings *settings) {
    if (settings->by)
        return settings->by;
    if (settings->config->by)
        return settings->config->by;
    return settings->saved_by ? settings->saved_by : CU_BY_INSTRUCTION;
}

/* An empty --focus turns off that of the config or the baseline. */
static CuText choose_focus(const CuBudgetSettings *settings) {
    if (settings->focus.data)
        return cu_or(settings->focus, (CuText){0});
    return cu_or(settings->config->focus, settings->saved_focus);
}

static CuTexts list_ignored(CuArena *arena, const CuBudgetSettings *settings) {
    CuTexts patterns = {0};
    CU_EACH (const CuText, pattern, settings->config->ignore)
        *CU_APPEND(arena, patterns) = cu_copy(arena, *pattern);
    CU_EACH (const CuText, pattern, settings->ignore)
        *CU_APPEND(arena, patterns) = *pattern;
    return patterns;
}

CuStage *cu_budget_create(const CuBudgetSettings *settings, CuStage *sink) {
    const CuConfig *config = settings->config;
    Budget *budget = cu_allocate(1, sizeof *budget);
    *budget = (Budget){.stage = {push, finish, destroy, NULL, sink->context, sink},
                       .settings = settings,
                       .config = config};
    budget->run = (CuRun){
        .project = config->project.name,
        .config = settings->config_flag,
        .by = choose_grouping(settings),
        .focus = choose_focus(settings),
        .logs_dir = settings->logs_dir,
        .scenarios = settings->scenarios,
        .tags = settings->tags,
        .defaults = resolve_policy(budget, NULL),
        .rules = config->rules,
        .default_format =
            config->output.default_format
                ? cu_text(cu_enum_name(cu_format_names, config->output.default_format))
                : (CuText){0},
    };
    budget->sampler =
        (CuSampler){.context = sink->context,
                    .run = &budget->run,
                    .logs_dir = cu_or(settings->logs_dir, CU_TEXT(CU_DEFAULT_LOGS_DIR))};
    budget->run.ignore = list_ignored(&budget->sampler.arena, settings);
    CuRun lent = budget->run;
    if (cu_declare_scenarios(&budget->sampler, config) &&
        cu_emit(&budget->stage, CU_RECORD_RUN, &lent))
        return &budget->stage;
    destroy(&budget->stage);
    return NULL;
}
