#include "limits.h"

#include "base/number.h"
#include "formats.h"
#include "model/client_limit.h"
#include "model/costs.h"
#include "model/demand.h"
#include "model/provenance.h"
#include "model/solana.h"

typedef struct Limit {
    CuText name;
    CuCount cu_estimate;
    CuCount measured_cu;
    uint64_t samples;
    CuText reason;
} Limit;

typedef struct Limits {
    double margin_pct;
    CuLimitsOrigin measured_on;
    CU_LIST(Limit) scenarios;
    CuTransactionLimits transactions;
    uint64_t unlisted_transactions;
} Limits;

static const CuField limit_fields[] = {
    CU_FIELD(Limit, name, CU_REQUIRED, "The scenario."),
    CU_FIELD(
        Limit, cu_estimate, CU_OPTIONAL,
        "measured_cu and the margin, at most 1,400,000. It is too low for a whole transaction."),
    CU_FIELD(Limit, measured_cu, CU_OPTIONAL, "Its most expensive sample."),
    CU_FIELD(Limit, samples, CU_ALWAYS, "How many samples it has."),
    CU_FIELD(Limit, reason, CU_OPTIONAL, "Why it has no figure."),
};
static const CuSchema limit_schema = CU_SCHEMA("limit", Limit, limit_fields);

static const CuField transaction_fields[] = {
    CU_FIELD(CuTransactionLimit, instructions, CU_ALWAYS,
             "Their names, in order, without those of the Compute Budget program."),
    CU_FIELD(CuTransactionLimit, measured_cu, CU_OPTIONAL,
             "The most that such a transaction cost when it succeeded."),
    CU_FIELD(CuTransactionLimit, cu_estimate, CU_OPTIONAL,
             "The limit to request: the next three, and then the margin. At most 1,400,000."),
    CU_FIELD(CuTransactionLimit, base_cu, CU_OPTIONAL,
             "The cost without Compute Budget instructions and the bumps that traces show were "
             "rejected."),
    CU_FIELD(CuTransactionLimit, budget_cu, CU_OPTIONAL,
             "For budget_instructions, or for as many as a test sent if that is more."),
    CU_FIELD(CuTransactionLimit, headroom_cu, CU_OPTIONAL,
             "For address searches and key comparisons, which cost more under some keys."),
    CU_FIELD(CuTransactionLimit, budget_instructions, CU_OPTIONAL,
             "The Compute Budget instructions to send. Version 1 needs none."),
    CU_FIELD(CuTransactionLimit, loaded_accounts_data_size, CU_OPTIONAL,
             "The loaded accounts' data size to request, in bytes. Absent when it is not known."),
    CU_FIELD(CuTransactionLimit, heap_bytes, CU_OPTIONAL,
             "The heap frame to request, when that is over 32 KiB."),
    CU_FIELD(CuTransactionLimit, version_1, CU_OPTIONAL,
             "All such transactions were of version 1, and the estimate is for that."),
    CU_FIELD(CuTransactionLimit, samples, CU_ALWAYS, "How many such transactions succeeded."),
    CU_FIELD(CuTransactionLimit, reason, CU_OPTIONAL,
             "Why it has no estimate, or why its estimate may be too low."),
};
static const CuSchema transaction_schema =
    CU_SCHEMA("transaction_limit", CuTransactionLimit, transaction_fields);

static const CuField program_fields[] = {
    CU_FIELD(CuMeasuredProgram, address, CU_REQUIRED, "The program's address."),
    CU_FIELD(CuMeasuredProgram, hash, CU_REQUIRED, "A hash of its ELF file."),
};
static const CuSchema program_schema =
    CU_SCHEMA("measured_program", CuMeasuredProgram, program_fields);

static const CuField origin_fields[] = {
    CU_FIELD(CuLimitsOrigin, runtime, CU_OPTIONAL, "The runtime that charged the figures."),
    CU_FIELD(CuLimitsOrigin, recorded_on, CU_OPTIONAL, "The tests' runtime, if that is another."),
    CU_FIELD(CuLimitsOrigin, cluster, CU_OPTIONAL, "The node whose programs --cluster took."),
    CU_NESTED(CuLimitsOrigin, programs, CU_OPTIONAL, LIST, program_schema,
              "Each build that ran, builtins apart, sorted by address."),
};
static const CuSchema origin_schema = CU_SCHEMA("measured_on", CuLimitsOrigin, origin_fields);

static const CuField limits_fields[] = {
    CU_FIELD(Limits, margin_pct, CU_ALWAYS, "The value of --margin-pct."),
    CU_NESTED(Limits, measured_on, CU_OPTIONAL, OBJECT, origin_schema,
              "As far as the input says it."),
    CU_NESTED(Limits, scenarios, CU_REQUIRED, LIST, limit_schema,
              "The cost of each scenario alone, sorted by name."),
    CU_NESTED(Limits, transactions, CU_ALWAYS, LIST, transaction_schema,
              "The limit for each sequence of instructions that was sent, sorted."),
    CU_FIELD(Limits, unlisted_transactions, CU_OPTIONAL,
             "How many transactions have no row, because the run had over 4,096 sequences."),
};
const CuSchema cu_limits_schema = CU_SCHEMA("limits", Limits, limits_fields);

static Limit limit_of_scenario(const CuScenario *scenario, double margin_pct) {
    const CuMeasurement *measurement = &scenario->measurement;
    const CuSampleStats *stats = measurement->sample_stats;
    Limit limit = {.name = scenario->name};
    if (stats)
        limit.samples = stats->count;
    else if (measurement->total_cu.known)
        limit.samples = 1;
    if (!measurement->total_cu.known || measurement->total_basis == CU_BASIS_LOWER_BOUND ||
        scenario->unknown_reason.length) {
        limit.reason = cu_or(scenario->unknown_reason, CU_TEXT("it has no exact figure"));
    } else if (measurement->failed_samples >= limit.samples) {
        limit.reason = CU_TEXT("every sample failed, and a call that stops early costs less "
                               "than one that succeeds");
    } else {
        limit.measured_cu = cu_count(stats ? stats->max : measurement->total_cu.value);
        limit.cu_estimate = cu_count(cu_add_margin(limit.measured_cu.value, margin_pct));
    }
    return limit;
}

static CuTexts budget_instructions(CuArena *arena, CuClientLimit client, CuDemand demand) {
    CuTexts names = {0};
    *CU_APPEND(arena, names) = CU_TEXT("SetComputeUnitLimit");
    *CU_APPEND(arena, names) = CU_TEXT("SetComputeUnitPrice");
    if (client.sets_data_size)
        *CU_APPEND(arena, names) = CU_TEXT("SetLoadedAccountsDataSizeLimit");
    if (demand.heap_bytes)
        *CU_APPEND(arena, names) = CU_TEXT("RequestHeapFrame");
    return names;
}

static CuTransactionLimit limit_of_sequence(CuArena *arena, const CuSequence *sequence,
                                            double margin_pct) {
    CuTransactionLimit limit = {.instructions = sequence->instructions,
                                .samples = sequence->samples};
    if (sequence->inexact) {
        limit.reason = cu_format(arena,
                                 "the log does not show the whole cost of %s of them; record the "
                                 "tests with `cu-ci test`",
                                 cu_grouped(sequence->inexact).text);
        return limit;
    }
    CuDemand demand = cu_sequence_demand(sequence);
    limit.version_1 =
        sequence->version_1_samples && sequence->version_1_samples == sequence->samples;
    CuClientLimit client = cu_client_limit(demand, limit.version_1, margin_pct);
    limit.measured_cu = cu_count(sequence->measured_cu);
    limit.cu_estimate = cu_count(client.total);
    limit.base_cu = cu_count(cu_add(demand.base_cu.value, client.heap_cost));
    limit.budget_cu = cu_count(client.budget);
    limit.headroom_cu = cu_count(client.headroom);
    limit.loaded_accounts_data_size = demand.data_bytes;
    limit.heap_bytes = demand.heap_bytes;
    if (!limit.version_1)
        limit.budget_instructions = budget_instructions(arena, client, demand);
    if (client.capped)
        limit.reason = CU_TEXT("the runtime's ceiling leaves less than the headroom, so it may run "
                               "out under some keys");
    return limit;
}

CuTransactionLimits cu_transaction_limits(CuArena *arena, const CuReport *report,
                                          double margin_pct) {
    CuTransactionLimits limits = {0};
    if (report->summary.input)
        CU_EACH (const CuSequence, sequence, report->summary.input->sequences)
            *CU_APPEND(arena, limits) = limit_of_sequence(arena, sequence, margin_pct);
    return limits;
}

static int order_by_address(const void *left, const void *right) {
    const CuMeasuredProgram *a = left;
    const CuMeasuredProgram *b = right;
    int order = cu_compare(a->address, b->address);
    return order ? order : cu_compare(a->hash, b->hash);
}

CuLimitsOrigin cu_limits_origin(CuArena *arena, const CuReport *report) {
    const CuPairs *provenance = &report->metadata.provenance;
    CuLimitsOrigin origin = {.runtime = cu_provenance_get(provenance, CU_TEXT("runtime")),
                             .recorded_on = cu_provenance_get(provenance, CU_TEXT("recorded_on")),
                             .cluster = cu_provenance_get(provenance, CU_TEXT("cluster"))};
    if (report->summary.input)
        CU_EACH (const CuPair, program, report->summary.input->program_hashes)
            *CU_APPEND(arena, origin.programs) = (CuMeasuredProgram){program->value, program->key};
    CU_SORT(origin.programs, order_by_address);
    return origin;
}

void cu_note_missing_limits(CuContext *context, const CuReport *report) {
    const CuTotals *input = report->summary.input;
    if (!input || !input->sequences.count)
        cu_note(
            context, CU_NOTE,
            "there is no limit for any transaction: either none succeeded, or an earlier release "
            "saved this report without them. For such a report, run `cu-ci run` again on its logs");
}

void cu_render_limits(const CuPage *page) {
    const CuReport *report = page->report;
    Limits limits = {.margin_pct = page->margin_pct.value,
                     .measured_on = cu_limits_origin(page->arena, report)};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        *CU_APPEND(page->arena, limits.scenarios) = limit_of_scenario(scenario, limits.margin_pct);
    limits.transactions = cu_transaction_limits(page->arena, report, limits.margin_pct);
    if (report->summary.input)
        limits.unlisted_transactions = report->summary.input->unlisted_sequences;
    cu_encode_document(page->out, &cu_limits_schema, &limits);
}

/* Whether the transaction has each instruction of the scenario's most expensive sample. */
static bool holds_sample(CuArena *arena, const CuTransactionLimit *limit, const CuFrames *calls) {
    CU_EACH (const CuFrame, call, *calls)
        if (!cu_is(call->program_id, CU_COMPUTE_BUDGET_PROGRAM) &&
            !cu_texts_contain(&limit->instructions, cu_frame_name(arena, call)))
            return false;
    return calls->count > 0;
}

static int order_by_estimate(const void *left, const void *right) {
    const CuTransactionLimit *a = left;
    const CuTransactionLimit *b = right;
    if (a->cu_estimate.value != b->cu_estimate.value)
        return cu_order(b->cu_estimate.value, a->cu_estimate.value);
    return cu_compare(a->instructions.items[0], b->instructions.items[0]);
}

CuTransactionLimits cu_scenario_limits(CuArena *arena, const CuReport *report,
                                       const CuScenario *scenario, double margin_pct) {
    CuTransactionLimits all = cu_transaction_limits(arena, report, margin_pct);
    CuTransactionLimits found = {0};
    CU_EACH (const CuTransactionLimit, limit, all)
        if (limit->instructions.count && scenario->call_tree &&
            holds_sample(arena, limit, &scenario->call_tree->children))
            *CU_APPEND(arena, found) = *limit;
    CU_SORT(found, order_by_estimate);
    return found;
}
