#include "demand.h"

#include "base/number.h"
#include "base/text.h"
#include "search_room.h"
#include "solana.h"

/* The fee since SIMD-0339. It was 1,000 before. */
enum { LEAST_CPI_FEE = 946 };

/* The runtime prices the heap and loaded data by the page, and the first is the default heap. */
enum { PAGE_BYTES = 32 << 10, PAGE_COST = 8, HEAP_STEP_BYTES = 1024, MAX_HEAP_BYTES = 256 << 10 };

/* The largest account that a program can create, and what the runtime counts for any account. */
enum { ABSENT_ACCOUNT_BYTES = 10240 + 64 };

/* Of the calls that have been visited. */
typedef struct Survey {
    const CuTransaction *transaction;
    const CuProfileFinder *finder;
    uint64_t *prices; /* of a try, for each search that a trace showed */
    size_t searches;
    uint64_t luck;
    uint64_t unknown_work; /* of calls that have no trace */
    uint64_t calls;
    uint64_t peak_heap;
    bool is_blind; /* the log does not show some call's own cost */
} Survey;

static uint64_t round_up(uint64_t bytes, uint64_t step) {
    return (bytes + step - 1) / step * step;
}

uint64_t cu_heap_cost(uint64_t heap_bytes) {
    return cu_subtract(cu_min(heap_bytes, MAX_HEAP_BYTES), 1) / PAGE_BYTES * PAGE_COST;
}

/* False when they are too many to count. */
static bool add_searches(Survey *survey, const CuAnnotation *annotation) {
    size_t searches = survey->searches;
    CU_EACH (const CuSearch, search, annotation->searches) {
        if (search->count > CU_MAX_COUNTED_SEARCHES - searches)
            return false;
        uint64_t price = cu_min(cu_max(search->try_cu, CU_CHEAPEST_TRY), CU_MAX_COMPUTE_LIMIT);
        for (uint64_t i = 0; i < search->count; i++)
            survey->prices[searches++] = price;
    }
    survey->searches = searches;
    survey->luck = cu_add(survey->luck, annotation->luck.value);
    return true;
}

static void survey_own_work(Survey *survey, const CuFrame *call) {
    const CuAnnotation *annotation = call->annotation;
    const CuProfileFinder *finder = survey->finder;
    const CuProfile *profile = finder && annotation && annotation->profile.length
                                   ? finder->find(finder->profiles, call)
                                   : NULL;
    if (profile)
        survey->peak_heap = cu_max(survey->peak_heap, profile->peak_heap_bytes.value);
    if ((annotation && annotation->luck.known && add_searches(survey, annotation)) ||
        cu_is(call->program_id, CU_TOKEN_PROGRAM))
        return;
    uint64_t work = cu_subtract(call->self_units.value, call->children.count * LEAST_CPI_FEE);
    survey->is_blind |= !call->self_units.known;
    if (work >= CU_CHEAPEST_TRY)
        survey->unknown_work = cu_add(survey->unknown_work, work);
}

static void survey_call(Survey *survey, const CuFrame *call) {
    const CuKnownProgram *known = cu_known_program(call->program_id);
    survey->is_blind |= call->damage != CU_DAMAGE_NONE;
    if (!known || known->metering == CU_METERED) {
        survey->calls++;
        survey_own_work(survey, call);
    }
    CU_EACH (const CuFrame, child, call->children)
        survey_call(survey, child);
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
static uint64_t heap_to_request(const Survey *survey) {
    uint64_t bytes = cu_max(survey->transaction->footprint.heap_bytes.value, survey->peak_heap);
    return bytes > PAGE_BYTES ? round_up(cu_min(bytes, MAX_HEAP_BYTES), HEAP_STEP_BYTES) : 0;
}

/* `units` is the cost of what was surveyed, and holds this many charges for the heap. */
static CuDemand conclude(Survey *survey, uint64_t units, uint64_t heap_charges, uint64_t repeats) {
    const CuFootprint *footprint = &survey->transaction->footprint;
    units = cu_subtract(units, heap_charges * cu_heap_cost(footprint->heap_bytes.value));
    CuDemand demand = {.base_cu = cu_count(units),
                       .calls = survey->calls,
                       .data_bytes = data_to_request(footprint),
                       .heap_bytes = heap_to_request(survey)};
    if (survey->is_blind) {
        demand.search_cu = cu_room_for_unknown_work(units, repeats);
        return demand;
    }
    /* A search whose seeds are constant has the luck of the tests for every user. */
    uint64_t room =
        cu_max(cu_room_for_searches(survey->prices, survey->searches, repeats), survey->luck);
    demand.base_cu.value = cu_subtract(units, survey->luck);
    demand.search_cu = cu_add(room, cu_room_for_unknown_work(survey->unknown_work, repeats));
    return demand;
}

static uint64_t count_alike(const CuFrames *instructions, const CuFrame *model) {
    uint64_t count = 0;
    for (size_t i = 0; i < cu_min(instructions->count, CU_MAX_INSTRUCTIONS); i++)
        count += cu_equal(instructions->items[i].instruction, model->instruction) &&
                 cu_equal(instructions->items[i].program_id, model->program_id);
    return count;
}

CuDemand cu_transaction_demand(const CuTransaction *transaction, const CuProfileFinder *finder) {
    uint64_t prices[CU_MAX_COUNTED_SEARCHES];
    Survey survey = {transaction, finder, prices, .is_blind = transaction->unseen};
    uint64_t units = transaction->total_cu.value;
    uint64_t budget_calls = 0;
    uint64_t repeats = CU_USUAL_REPEATS;
    CU_EACH (const CuFrame, instruction, transaction->instructions) {
        if (cu_is(instruction->program_id, CU_COMPUTE_BUDGET_PROGRAM)) {
            units = cu_subtract(units, instruction->units_consumed.value);
            budget_calls++;
            continue;
        }
        Survey before = survey;
        survey_call(&survey, instruction);
        /* An instruction that is sent again may search for the same addresses again. */
        if (survey.searches > before.searches || survey.unknown_work > before.unknown_work)
            repeats = cu_max(repeats, count_alike(&transaction->instructions, instruction));
    }
    CuDemand demand = conclude(&survey, units, survey.calls, repeats);
    demand.budget_calls = budget_calls;
    return demand;
}

CuDemand cu_instruction_demand(const CuTransaction *transaction, const CuFrame *instruction,
                               const CuProfileFinder *finder) {
    uint64_t prices[CU_MAX_COUNTED_SEARCHES];
    Survey survey = {transaction, finder, prices, .searches = 0};
    survey_call(&survey, instruction);
    /* A call pays for its heap outside its own `consumed` line. */
    return conclude(&survey, instruction->units_consumed.value, cu_subtract(survey.calls, 1),
                    CU_USUAL_REPEATS);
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
