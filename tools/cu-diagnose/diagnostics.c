#include "diagnostics.h"

#include "base/figures.h"
#include "base/number.h"
#include "faults.h"
#include "model/client_limit.h"
#include "model/costs.h"
#include "model/names.h"
#include "model/noise.h"
#include "model/policy.h"
#include "model/solana.h"
#include "record/verdict.h"

#include <inttypes.h>

/* The thresholds that cu-profiler has too are the same as its own. */
enum {
    EXPENSIVE_FAILURE_CU = 5000,
    MANY_CPIS = 8,
    DEEP_CPI = 4,
    HIGH_CPI_SHARE_PCT = 70,
    OVER_REQUESTED_PCT = 50,
    HIGH_UNATTRIBUTED_PCT = 60,
    MANY_LOG_LINES = 25,
    NEAR_LIMIT_PCT = 90,
    MANY_WRITABLE_ACCOUNTS = 16,
};

/* Returns the evidence, or nothing when the diagnostic does not apply. */
typedef CuText Finder(CuArena *arena, const CuScenario *scenario);

static const CuText nothing;

static CuText tripped(const CuScenario *scenario, const char *policy_id) {
    const CuPolicyResult *result = cu_find_result(&scenario->policy_results, policy_id);
    return result && result->status != CU_STATUS_PASS ? result->message : nothing;
}

static CuSamples samples_of(const CuScenario *scenario) {
    return scenario->state ? scenario->state->samples : (CuSamples){0};
}

static CuText at_place(CuArena *arena, CuText evidence, const CuTransaction *sample) {
    return cu_format(arena, "%s (%.*s:%" PRIu64 ")", evidence.data, CU_SHOW(sample->source.file),
                     sample->source.line);
}

static CuText over_budget(CuArena *arena, const CuScenario *scenario) {
    (void)arena;
    return tripped(scenario, "absolute_max_cu");
}

static CuText near_budget(CuArena *arena, const CuScenario *scenario) {
    (void)arena;
    return tripped(scenario, "warn_at_budget_pct");
}

static CuText regressed(CuArena *arena, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    CuText message = cu_or(tripped(scenario, "max_regression_pct"),
                           cu_or(tripped(scenario, "max_regression_units"),
                                 tripped(scenario, "max_self_regression_pct")));
    if (!message.length || !comparison || !comparison->blame.count)
        return message;
    const CuBlame *most = comparison->blame.items;
    return cu_format(arena, "%.*s. The largest change is %s in %.*s", CU_SHOW(message),
                     cu_signed(most->delta_units).text, CU_SHOW(most->path));
}

/* A sample with a fault is charged its whole limit, which says nothing of when it failed. */
static CuText expensive_failure(CuArena *arena, const CuScenario *scenario) {
    const CuTransaction *costliest = NULL;
    CU_EACH (const CuSample, sample, samples_of(scenario))
        if (sample->run.status == CU_OUTCOME_FAILED && !cu_faulted_frame(&sample->run.instructions))
            costliest = &sample->run;
    if (!costliest || costliest->total_cu.value < EXPENSIVE_FAILURE_CU)
        return nothing;
    return at_place(arena,
                    cu_format(arena, "it spends %s CU before it fails with %.*s",
                              cu_grouped(costliest->total_cu.value).text,
                              CU_SHOW(costliest->error)),
                    costliest);
}

static CuText fault_in(CuArena *arena, const CuScenario *scenario, CuFaultPlace place) {
    CU_EACH (const CuSample, sample, samples_of(scenario)) {
        const CuFrame *frame = cu_faulted_frame(&sample->run.instructions);
        if (!frame || cu_place_of_fault(frame->error) != place)
            continue;
        bool in_cpi = frame->depth > sample->run.instructions.items->depth;
        return at_place(arena,
                        cu_format(arena,
                                  "%s faulted after %s CU, and a fault is charged all that is left "
                                  "of the limit: %.*s",
                                  in_cpi ? cu_frame_name(arena, frame).data : "it",
                                  cu_grouped(frame->units_at_fault.value).text,
                                  CU_SHOW(frame->error)),
                        &sample->run);
    }
    return nothing;
}

static CuText heap_fault(CuArena *arena, const CuScenario *scenario) {
    return fault_in(arena, scenario, CU_FAULT_IN_HEAP);
}

static CuText stack_fault(CuArena *arena, const CuScenario *scenario) {
    return fault_in(arena, scenario, CU_FAULT_IN_STACK);
}

static CuText other_fault(CuArena *arena, const CuScenario *scenario) {
    return fault_in(arena, scenario, CU_FAULT_ELSEWHERE);
}

static CuText many_cpis(CuArena *arena, const CuScenario *scenario) {
    uint64_t count = scenario->measurement.cpi_count.value;
    return count < MANY_CPIS ? nothing : cu_format(arena, "%" PRIu64 " CPIs in one sample", count);
}

static CuText deep_cpis(CuArena *arena, const CuScenario *scenario) {
    uint64_t depth = scenario->measurement.cpi_depth.value;
    return depth < DEEP_CPI
               ? nothing
               : cu_format(arena,
                           "CPIs nest %" PRIu64 " deep; the runtime allows 4, or 8 under SIMD-0268",
                           depth);
}

static CuText high_cpi_share(CuArena *arena, const CuScenario *scenario) {
    const CuFrame *root = scenario->call_tree;
    const CuFrame *costliest = NULL;
    uint64_t called = 0;
    for (size_t i = 0; root && i < root->children.count; i++)
        CU_EACH (const CuFrame, call, root->children.items[i].children) {
            called = cu_add(called, call->units_consumed.value);
            costliest = costliest && costliest->units_consumed.value >= call->units_consumed.value
                            ? costliest
                            : call;
        }
    CuReal share = costliest && !scenario->unknown_reason.length
                       ? cu_percent((double)called, root->units_consumed.value)
                       : (CuReal){0};
    if (!costliest || share.value < HIGH_CPI_SHARE_PCT)
        return nothing;
    return cu_format(arena, "%.0f%% of the cost is in CPIs; the most expensive is %s, at %s CU",
                     share.value, cu_frame_name(arena, costliest).data,
                     cu_grouped(costliest->units_consumed.value).text);
}

/* Only for a limit that was asked for, and is above any that `--format limits` could advise. */
static CuText over_requested(CuArena *arena, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    CuSamples samples = samples_of(scenario);
    uint64_t limit = measurement->requested_limit.value;
    uint64_t cost = measurement->transaction_cu.value;
    if (!samples.count || !samples.items[samples.count - 1].limit_requested ||
        cu_percent((double)measurement->over_requested.value, limit).value < OVER_REQUESTED_PCT ||
        limit <= cu_worst_case_limit(cost))
        return nothing;
    return cu_format(arena, "its transaction leaves %s of a limit of %s CU unused",
                     cu_grouped(measurement->over_requested.value).text,
                     cu_grouped(measurement->requested_limit.value).text);
}

static CuText high_unattributed(CuArena *arena, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    bool applies = measurement->instrumentation_overhead_pct.known &&
                   measurement->unattributed_pct.value >= HIGH_UNATTRIBUTED_PCT;
    return applies || tripped(scenario, "max_unattributed_pct").length
               ? cu_format(arena, "%.0f%% of the cost is in neither a CPI nor a scope",
                           measurement->unattributed_pct.value)
               : nothing;
}

static uint64_t count_messages(const CuFrames *frames) {
    uint64_t count = 0;
    CU_EACH (const CuFrame, frame, *frames) {
        uint64_t own = 0;
        CU_EACH (const CuText, line, frame->logs)
            if (cu_starts(*line, CU_MESSAGE_PREFIX) || cu_starts(*line, CU_DATA_PREFIX))
                own++;
        count += cu_subtract(own, frame->markers) + count_messages(&frame->children);
    }
    return count;
}

static CuText log_bloat(CuArena *arena, const CuScenario *scenario) {
    uint64_t most = 0;
    CU_EACH (const CuSample, sample, samples_of(scenario))
        most = cu_max(most, count_messages(&sample->run.instructions));
    return most < MANY_LOG_LINES
               ? nothing
               : cu_format(arena,
                           "%" PRIu64 " messages and events in one sample cost at least %s CU",
                           most, cu_grouped(most * CU_LOG_COST).text);
}

static bool is_validation(CuText name) {
    for (; name.length >= strlen("valid"); name = cu_after(name, 1))
        if (cu_equal_ignoring_case((CuText){name.data, 5}, CU_TEXT("valid")) ||
            cu_equal_ignoring_case((CuText){name.data, 5}, CU_TEXT("check")))
            return true;
    return false;
}

static CuText late_validation(CuArena *arena, const CuScenario *scenario) {
    CU_EACH (const CuSample, sample, samples_of(scenario))
        CU_EACH (const CuScope, scope, sample->run.scopes)
            if (scope->first_call && !scope->segment && is_validation(scope->name))
                return at_place(arena,
                                cu_format(arena, "the scope `%.*s` begins after %" PRIu64 " CPI%s",
                                          CU_SHOW(scope->name), scope->first_call,
                                          cu_plural(scope->first_call)),
                                &sample->run);
    return nothing;
}

/* The frame that failed of its own accord after its calls had succeeded, if one did. */
static const CuFrame *rejects_after_calls(const CuFrames *frames) {
    const CuFrame *last = frames->count ? &frames->items[frames->count - 1] : NULL;
    if (!last || last->status != CU_OUTCOME_FAILED || !last->children.count)
        return NULL;
    if (last->children.items[last->children.count - 1].status != CU_OUTCOME_SUCCESS)
        return rejects_after_calls(&last->children);
    bool ran_out = last->units_consumed.value >= last->remaining.value;
    return ran_out || last->units_at_fault.known ? NULL : last;
}

static CuText validation_after_cpi(CuArena *arena, const CuScenario *scenario) {
    CU_EACH (const CuSample, sample, samples_of(scenario)) {
        const CuFrame *frame = rejects_after_calls(&sample->run.instructions);
        if (frame)
            return at_place(arena,
                            cu_format(arena, "%s fails with %.*s after %zu CPI%s succeeded",
                                      cu_frame_name(arena, frame).data, CU_SHOW(frame->error),
                                      frame->children.count, cu_plural(frame->children.count)),
                            &sample->run);
    }
    return late_validation(arena, scenario);
}

static CuText critical_near_limit(CuArena *arena, const CuScenario *scenario) {
    const CuMeasurement *measurement = &scenario->measurement;
    const CuPolicy *policy = &scenario->policy;
    CuReal of_budget = cu_percent((double)measurement->total_cu.value, policy->budget.value);
    CuReal of_limit =
        cu_percent((double)measurement->transaction_cu.value, measurement->requested_limit.value);
    if (scenario->about.critical && measurement->total_cu.known && of_budget.known &&
        of_budget.value >=
            (policy->warn_at_budget_pct.known ? policy->warn_at_budget_pct.value : NEAR_LIMIT_PCT))
        return cu_format(arena, "it uses %.1f%% of its budget of %s CU", of_budget.value,
                         cu_grouped(policy->budget.value).text);
    if (scenario->about.critical && of_limit.value >= NEAR_LIMIT_PCT)
        return cu_format(arena, "its transaction uses %.1f%% of its compute limit of %s CU",
                         of_limit.value, cu_grouped(measurement->requested_limit.value).text);
    return nothing;
}

static CuText many_writable(CuArena *arena, const CuScenario *scenario) {
    uint64_t most = 0;
    CU_EACH (const CuSample, sample, samples_of(scenario))
        most = cu_max(most, sample->run.writable_accounts.value);
    return most < MANY_WRITABLE_ACCOUNTS
               ? nothing
               : cu_format(arena, "its transaction locks %" PRIu64 " accounts for writing", most);
}

static CuText missing_critical(CuArena *arena, const CuScenario *scenario) {
    (void)arena;
    return scenario->about.critical && !scenario->measurement.total_cu.known
               ? scenario->unknown_reason
               : nothing;
}

static CuText coverage_changed(CuArena *arena, const CuScenario *scenario) {
    if (!cu_coverage_changed(scenario))
        return nothing;
    CuCount before = scenario->baseline_comparison->baseline_samples;
    return cu_format(arena, "the baseline has %s sample%s and this run has %s",
                     cu_grouped(before.value).text, cu_plural(before.value),
                     cu_grouped(scenario->state->seen).text);
}

static CuText improved(CuArena *arena, const CuScenario *scenario) {
    (void)arena;
    return scenario->baseline_comparison && scenario->baseline_comparison->improved &&
                   scenario->status != CU_STATUS_FAIL
               ? CU_TEXT("a sample fell by more than the regression limit")
               : nothing;
}

static CuText pda_noise(CuArena *arena, const CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    const CuState *state = scenario->state;
    if (!state || cu_has_seeded_keys(&state->roster))
        return nothing;
    CuSearchSign sign = scenario->baseline_entry ? cu_search_sign_in_entry(scenario->baseline_entry)
                                                 : cu_search_sign_in_costs(&state->costs);
    CuText subject =
        sign.part.length ? cu_format(arena, "its part %.*s", CU_SHOW(sign.part)) : CU_TEXT("it");
    if (sign.high)
        return cu_format(arena,
                         "%s costs %s CU in one sample and %s in another; PDA bump searches "
                         "with random keys give such whole steps of 1,500",
                         subject.data, cu_grouped(sign.low).text, cu_grouped(sign.high).text);
    if (comparison && !comparison->noise_tolerated && comparison->delta_units &&
        cu_searches_explain(comparison->baseline_units, comparison->current_units))
        return cu_format(arena,
                         "the change of %s CU is whole steps of 1,500, as a PDA bump search with "
                         "other keys gives",
                         cu_signed(comparison->delta_units).text);
    return nothing;
}

static CuText mixed_instructions(CuArena *arena, const CuScenario *scenario) {
    size_t shapes = scenario->state && scenario->origin == CU_ORIGIN_AUTOMATIC
                        ? scenario->state->shapes.count
                        : 0;
    return shapes < 2 ? nothing
                      : cu_format(arena,
                                  "its samples with no instruction name have at least %zu shapes "
                                  "of call tree, so a rise in one can hide among the others",
                                  shapes);
}

static CuText unnamed_instruction(CuArena *arena, const CuScenario *scenario) {
    (void)arena;
    return cu_is_first_byte_name(scenario->instruction) &&
                   scenario->about.expected != CU_EXPECT_FAILURE
               ? CU_TEXT("it logs no name, so its row has the first byte of its data. Name it with "
                         "`--idl`, or `instruction_names` in the config")
               : nothing;
}

static CuText stale(CuArena *arena, const CuScenario *scenario) {
    CuText reasons = nothing;
    for (size_t i = 0;
         scenario->baseline_comparison && i < scenario->baseline_comparison->stale_reasons.count;
         i++)
        reasons = cu_format(arena, "%.*s%s%.*s", CU_SHOW(reasons), i ? "; " : "",
                            CU_SHOW(scenario->baseline_comparison->stale_reasons.items[i]));
    return reasons;
}

static CuText low_confidence(CuArena *arena, const CuScenario *scenario) {
    (void)arena;
    return scenario->confidence->level >= CU_LEVEL_LOW ? scenario->confidence->reasons.items[0]
                                                       : nothing;
}

static const struct Kind {
    const char *id;
    CuSeverity severity;
    CuDiagnosticRole role;
    Finder *find;
    const char *title;
    const char *recommendation;
} kinds[] = {
    {"absolute_budget_exceeded", CU_SEVERITY_ERROR, CU_ROLE_ECHO, over_budget, "Over its budget",
     "Start with the most expensive call or scope. Store PDA bumps instead of searching, and read "
     "large accounts zero-copy."},
    {"near_budget_limit", CU_SEVERITY_WARNING, CU_ROLE_ECHO, near_budget, "Near its budget",
     "Make room before the next feature: drop formatted msg! calls, and store PDA bumps."},
    {"regression_exceeded", CU_SEVERITY_ERROR, CU_ROLE_ECHO, regressed,
     "Costs more than the baseline allows",
     "Check the paths that grew for a new CPI, a bump search or a larger account. Approve the rise "
     "if it is meant."},
    {"expensive_failure_path", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, expensive_failure, "Fails late",
     "Check signers, owners and arguments first, before deserialising accounts or calling out."},
    {"heap_fault", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, heap_fault, "Runs past its heap frame",
     "The heap frame is 32 KiB unless the transaction asks for more. Send RequestHeapFrame with "
     "the size that the program's allocator assumes, up to 256 KiB, or allocate less."},
    {"stack_fault", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, stack_fault, "Overflows the stack",
     "A stack frame has 4 KiB, and calls nest 64 deep. Box large values and accounts, split the "
     "function, and avoid recursion. `cu-elf` lists the largest frames."},
    {"vm_fault", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, other_fault, "The VM stopped the program",
     "Look for a null pointer, a division by zero, or a write to an account that is read-only, "
     "too small or another program's. Return an error there instead."},
    {"cpi_explosion", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, many_cpis, "Many CPIs",
     "Each costs about 1,000 CU before it runs. Net the transfers, and create token accounts once, "
     "not on every call."},
    {"high_cpi_depth", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, deep_cpis, "Deep CPIs",
     "A multisig or router that calls this instruction may pass the depth limit. Call the inner "
     "program directly."},
    {"high_cpi_share", CU_SEVERITY_INFO, CU_ROLE_ADVICE, high_cpi_share,
     "Most of the cost is in other programs",
     "Tuning your own code will gain little. Make fewer calls, and skip CreateIdempotent for "
     "accounts that exist."},
    {"over_requested_compute", CU_SEVERITY_INFO, CU_ROLE_ADVICE, over_requested,
     "Compute limit far above the cost",
     "The priority fee is paid on the limit. Send SetComputeUnitLimit with the figure from "
     "`--format limits`."},
    {"high_unattributed", CU_SEVERITY_INFO, CU_ROLE_ADVICE, high_unattributed,
     "Most of the cost is unattributed",
     "Put scope markers around account validation, deserialisation and the math."},
    {"event_log_bloat", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, log_bloat, "Many log lines",
     "Each costs 100 CU or more, and logs are cut at 10,000 bytes. Emit one event, and put msg! "
     "behind a feature."},
    {"late_validation", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, late_validation, "Validates late",
     "Move the checks that need no CPI's result ahead of the first CPI, so that bad calls fail "
     "cheaply."},
    {"validation_after_cpi", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, validation_after_cpi,
     "Checks come after a CPI",
     "Unless the check needs the call's result, as a slippage check does, make it before handing "
     "accounts and signers to another program."},
    {"near_limit_critical", CU_SEVERITY_WARNING, CU_ROLE_ADVICE, critical_near_limit,
     "A critical instruction is near its limit",
     "Find out whether a user can make it cost more, by more accounts or an unlucky bump: one that "
     "runs out of CU can lock funds."},
    {"high_writable_accounts", CU_SEVERITY_INFO, CU_ROLE_ADVICE, many_writable,
     "Many writable accounts",
     "Each write lock keeps other transactions waiting. Pass accounts that are only read as "
     "read-only."},
    {"missing_critical_scenario", CU_SEVERITY_ERROR, CU_ROLE_ADVICE, missing_critical,
     "A critical scenario was not measured",
     "Restore the test that runs this instruction, and capture its logs."},
    {"coverage_changed", CU_SEVERITY_WARNING, CU_ROLE_REASON, coverage_changed,
     "The number of samples changed",
     "If the tests changed, save the baseline again, and prune it of those that are gone."},
    {"baseline_improved", CU_SEVERITY_INFO, CU_ROLE_REASON, improved, "Cheaper than the baseline",
     "Run `cu-ci baseline save` to keep the gain, or a later rise can take it back unnoticed."},
    {"pda_noise", CU_SEVERITY_INFO, CU_ROLE_CAVEAT, pda_noise, "PDA bump searches move the cost",
     "Record the tests with `cu-ci test`, which seeds their keys, or store the bump. Until then "
     "set tolerate_pda_noise."},
    {"mixed_instructions", CU_SEVERITY_INFO, CU_ROLE_CAVEAT, mixed_instructions,
     "One row mixes several instructions",
     "Name them: log `Instruction: X`, set instruction_names in the config, give --idl, print "
     "CU_SCENARIO NAME, or use --by test or --focus."},
    {"unnamed_instruction", CU_SEVERITY_INFO, CU_ROLE_CAVEAT, unnamed_instruction, "No name",
     "The baseline and the config follow the row to its new name."},
    {"stale_baseline", CU_SEVERITY_WARNING, CU_ROLE_REASON, stale, "The baseline is stale",
     "The gate is still on. Save the baseline again on the main branch with the new set-up."},
    {"low_confidence", CU_SEVERITY_WARNING, CU_ROLE_ECHO, low_confidence, "Low confidence",
     "Fix the cause before acting on this figure: record the tests with `cu-ci test`, or capture "
     "whole logs from one thread."},
};

void cu_add_diagnostics(CuArena *arena, CuScenario *scenario) {
    const CuComparison *comparison = scenario->baseline_comparison;
    for (const struct Kind *kind = kinds; kind < kinds + CU_LENGTH(kinds); kind++) {
        CuText evidence = kind->find(arena, scenario);
        /* These say what to do about the baseline, and --against has none. */
        bool is_moot = comparison && comparison->against_capture && kind->role == CU_ROLE_REASON;
        CuText advice = cu_text(is_moot ? "" : kind->recommendation);
        if (evidence.length)
            *CU_APPEND(arena, scenario->diagnostics) = (CuDiagnostic){.id = cu_text(kind->id),
                                                                      .title = cu_text(kind->title),
                                                                      .severity = kind->severity,
                                                                      .scenario = scenario->name,
                                                                      .evidence = evidence,
                                                                      .recommendation = advice,
                                                                      .role = kind->role};
    }
}
