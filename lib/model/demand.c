#include "demand.h"

#include "base/number.h"
#include "base/text.h"
#include "solana.h"

/* The fee since SIMD-0339. It was 1,000 before. */
enum { LEAST_CPI_FEE = 946 };

/* The runtime prices the heap and loaded data by the page, and the first is the default heap. */
enum { PAGE_BYTES = 32 << 10, PAGE_COST = 8, HEAP_STEP_BYTES = 1024, MAX_HEAP_BYTES = 256 << 10 };

/* The largest account that a program can create, and what the runtime counts for any account. */
enum { ABSENT_ACCOUNT_BYTES = 10240 + 64 };

static uint64_t round_up(uint64_t bytes, uint64_t step) {
    return (bytes + step - 1) / step * step;
}

uint64_t cu_heap_cost(uint64_t heap_bytes) {
    return cu_subtract(cu_min(heap_bytes, MAX_HEAP_BYTES), 1) / PAGE_BYTES * PAGE_COST;
}

/* False when they are too many to count. Their prices follow those of earlier instructions. */
static bool add_searches(CuSurvey *survey, CuFindings *found, const CuAnnotation *annotation) {
    size_t end = survey->found.searches + found->searches;
    CU_EACH (const CuSearch, search, annotation->searches) {
        if (search->count > CU_MAX_COUNTED_SEARCHES - end)
            return false;
        uint64_t price = cu_min(cu_max(search->try_cu, CU_CHEAPEST_TRY), CU_MAX_COMPUTE_LIMIT);
        for (uint64_t i = 0; i < search->count; i++)
            survey->prices[end++] = price;
    }
    found->searches = end - survey->found.searches;
    found->luck = cu_add(found->luck, annotation->luck.value);
    return true;
}

/* Whether the call's trace accounts for its searches. */
static bool survey_trace(CuSurvey *survey, CuFindings *found, const CuFrame *call) {
    const CuProfileFinder *finder = survey->finder;
    const CuProfile *profile =
        finder && call->annotation->profile.length ? finder->find(finder->profiles, call) : NULL;
    if (profile)
        found->peak_heap = cu_max(found->peak_heap, profile->peak_heap_bytes.value);
    return call->annotation->luck.known && add_searches(survey, found, call->annotation);
}

static void survey_own_work(CuSurvey *survey, CuFindings *found, const CuFrame *call) {
    if ((call->annotation && survey_trace(survey, found, call)) ||
        cu_is(call->program_id, CU_TOKEN_PROGRAM))
        return;
    uint64_t work = cu_subtract(call->self_units.value, call->children.count * LEAST_CPI_FEE);
    found->is_blind |= !call->self_units.known;
    if (work >= CU_CHEAPEST_TRY)
        found->unknown_work = cu_add(found->unknown_work, work);
}

static void survey_calls(CuSurvey *survey, CuFindings *found, const CuFrames *calls) {
    CU_EACH (const CuFrame, call, *calls) {
        const CuKnownProgram *known = cu_known_program(call->program_id);
        found->is_blind |= call->damage != CU_DAMAGE_NONE;
        if (!known || known->metering == CU_METERED) {
            found->calls++;
            survey_own_work(survey, found, call);
        }
        if (call->children.count)
            survey_calls(survey, found, &call->children);
    }
}

/*
 * Programs and accounts grow, a deployment may reserve twice its program's size, and the client may
 * add the Compute Budget program. Asking for more costs no fee.
 */
static uint64_t data_to_request(const CuFootprint *footprint) {
    if (!footprint->loaded_bytes.known)
        return cu_min(footprint->data_limit.value, CU_MAX_LOADED_BYTES);
    uint64_t bytes = cu_add(cu_multiply(footprint->loaded_bytes.value, 2),
                            cu_multiply(footprint->absent_accounts, ABSENT_ACCOUNT_BYTES));
    return round_up(cu_min(cu_max(bytes, 1), CU_MAX_LOADED_BYTES), PAGE_BYTES);
}

/* An allocator may start at the end of the heap that was asked for, however little it hands out. */
static uint64_t heap_to_request(const CuFootprint *footprint, uint64_t peak_heap) {
    uint64_t bytes = cu_max(footprint->heap_bytes.value, peak_heap);
    return bytes > PAGE_BYTES ? round_up(cu_min(bytes, MAX_HEAP_BYTES), HEAP_STEP_BYTES) : 0;
}

/* `units` is the cost of what was surveyed, without its charges for the heap. */
static inline CuDemand conclude(const CuFootprint *footprint, const CuFindings *found,
                                uint64_t *prices, uint64_t units, uint64_t repeats) {
    CuDemand demand = {.base_cu = cu_count(units),
                       .calls = found->calls,
                       .data_bytes = data_to_request(footprint),
                       .heap_bytes = heap_to_request(footprint, found->peak_heap)};
    if (found->is_blind) {
        demand.search_cu = cu_room_for_unknown_work(units, repeats);
        return demand;
    }
    uint64_t room = found->searches ? cu_room_for_searches(prices, found->searches, repeats) : 0;
    /* A search whose seeds are constant has the luck of the tests for every user. */
    room = cu_max(room, found->luck);
    demand.base_cu.value = cu_subtract(units, found->luck);
    demand.search_cu = cu_add(room, cu_room_for_unknown_work(found->unknown_work, repeats));
    return demand;
}

static uint64_t without_heap(uint64_t units, const CuFootprint *footprint, uint64_t charges) {
    return cu_subtract(units, charges * cu_heap_cost(footprint->heap_bytes.value));
}

static uint64_t count_alike(const CuFrames *instructions, const CuFrame *model) {
    uint64_t count = 0;
    for (size_t i = 0; i < cu_min(instructions->count, CU_MAX_INSTRUCTIONS); i++)
        count += cu_equal(instructions->items[i].instruction, model->instruction) &&
                 cu_equal(instructions->items[i].program_id, model->program_id);
    return count;
}

static void add_findings(CuFindings *sum, const CuFindings *more) {
    sum->searches += more->searches;
    sum->luck = cu_add(sum->luck, more->luck);
    sum->unknown_work = cu_add(sum->unknown_work, more->unknown_work);
    sum->calls += more->calls;
    sum->peak_heap = cu_max(sum->peak_heap, more->peak_heap);
    sum->is_blind |= more->is_blind;
}

void cu_begin_survey(CuSurvey *survey, const CuTransaction *transaction,
                     const CuProfileFinder *finder) {
    survey->transaction = transaction;
    survey->finder = finder;
    survey->found = (CuFindings){.is_blind = transaction->unseen};
    survey->budget_calls = survey->budget_units = 0;
    survey->repeats = CU_USUAL_REPEATS;
}

CuDemand cu_survey_instruction(CuSurvey *survey, const CuFrame *instruction) {
    if (cu_is(instruction->program_id, CU_COMPUTE_BUDGET_PROGRAM)) {
        survey->budget_calls++;
        survey->budget_units = cu_add(survey->budget_units, instruction->units_consumed.value);
        return (CuDemand){0};
    }
    const CuFrames *all = &survey->transaction->instructions;
    const CuFootprint *footprint = &survey->transaction->footprint;
    uint64_t *prices = survey->prices + survey->found.searches;
    CuFindings found = {0};
    survey_calls(survey, &found, &(CuFrames){(CuFrame *)instruction, 1, 1});
    add_findings(&survey->found, &found);
    /* An instruction that is sent again may search for the same addresses again. */
    if ((found.searches || found.unknown_work) &&
        all->count - survey->budget_calls > survey->repeats)
        survey->repeats = cu_max(survey->repeats, count_alike(all, instruction));
    /* A call pays for its heap outside its own `consumed` line. */
    uint64_t units =
        without_heap(instruction->units_consumed.value, footprint, cu_subtract(found.calls, 1));
    return conclude(footprint, &found, prices, units, CU_USUAL_REPEATS);
}

CuDemand cu_end_survey(CuSurvey *survey) {
    const CuFootprint *footprint = &survey->transaction->footprint;
    uint64_t units = cu_subtract(survey->transaction->total_cu.value, survey->budget_units);
    CuDemand demand =
        conclude(footprint, &survey->found, survey->prices,
                 without_heap(units, footprint, survey->found.calls), survey->repeats);
    demand.budget_calls = survey->budget_calls;
    return demand;
}

CuDemand cu_sequence_demand(const CuSequence *sequence) {
    if (sequence->demand.base_cu.known || !sequence->measured_cu)
        return sequence->demand;
    /* That release saw no room for a search in less than the syscall's price. */
    uint64_t work = cu_max(cu_multiply(sequence->max_tries, CU_PDA_TRY_COST),
                           cu_min(sequence->measured_cu, CU_PDA_TRY_COST));
    return (CuDemand){.base_cu = cu_count(sequence->measured_cu),
                      .search_cu = cu_room_for_unknown_work(work, CU_USUAL_REPEATS)};
}

void cu_raise_demand(CuDemand *demand, CuDemand other) {
    int order = cu_order(cu_add(other.base_cu.value, other.search_cu),
                         cu_add(demand->base_cu.value, demand->search_cu));
    if (other.base_cu.known && (order ? order > 0 : other.base_cu.value >= demand->base_cu.value)) {
        demand->base_cu = other.base_cu;
        demand->search_cu = other.search_cu;
    }
    demand->budget_calls = cu_max(demand->budget_calls, other.budget_calls);
    demand->calls = cu_max(demand->calls, other.calls);
    demand->data_bytes = cu_max(demand->data_bytes, other.data_bytes);
    demand->heap_bytes = cu_max(demand->heap_bytes, other.heap_bytes);
}
