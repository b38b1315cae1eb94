#include "join.h"

#include "base/number.h"
#include "cu-parse/parse.h"
#include "cu-tree/tree.h"
#include "model/solana.h"
#include "record/config.h"

void cu_offer_trace(CuArena *arena, CuOffers *offers, CuOffer offer) {
    CU_EACH (CuOffer, equal, *offers)
        if (!offer.in_order && equal->trace == offer.trace &&
            cu_equal(equal->scenario, offer.scenario)) {
            equal->files++;
            return;
        }
    offer.files = 1;
    *CU_APPEND(arena, *offers) = offer;
}

bool cu_read_call(const CuTransaction *transaction, const CuFrame *frame, CuLoggedCall *call) {
    bool failed = frame->status != CU_OUTCOME_SUCCESS;
    bool spent_all =
        frame->remaining.known && frame->units_consumed.value >= frame->remaining.value;
    *call = (CuLoggedCall){.program_id = frame->program_id,
                           .scenario = transaction->scenario,
                           .units = frame->self_units.value,
                           .failed = failed,
                           .drained = failed && (spent_all || frame->basis == CU_BASIS_DERIVED)};
    return frame->self_units.known && !frame->damage;
}

/* From the surest to the least sure. */
typedef enum Fit { SAME_COST, WHOLE_TRIES_MORE, COULD_COST, NO_FIT } Fit;

static Fit fit_of(const CuOffer *offer, const CuLoggedCall *call) {
    const CuTrace *trace = offer->trace;
    const CuExecution *execution = &trace->execution;
    if (!cu_equal(trace->profile.program_id, call->program_id) ||
        (execution->stopped && !call->failed) ||
        (offer->scenario.length && call->scenario.length &&
         !cu_equal(offer->scenario, call->scenario)))
        return NO_FIT;
    if (call->units < trace->units)
        return execution->stopped && trace->units - call->units <= execution->last_units
                   ? COULD_COST
                   : NO_FIT;
    uint64_t more = call->units - trace->units;
    if (!more)
        return SAME_COST;
    if (execution->unknown_tries && more % CU_PDA_TRY_COST == 0)
        return WHOLE_TRIES_MORE;
    /* The heap of a callee costs 8 CU for each 32 KiB, and a legacy CPI 54 more, within 64 CPIs. */
    enum { MOST_FOR_CPIS = CU_MAX_INSTRUCTIONS * (7 * 8 + 54) };
    bool could = execution->unknown_price || (execution->stopped && call->drained) ||
                 (execution->made_cpi && (execution->unknown_tries || more <= MOST_FOR_CPIS));
    return could ? COULD_COST : NO_FIT;
}

static void take(CuLoggedCall *call, CuOffer *offer) {
    call->offer = offer;
    offer->taken = true;
}

static void take_next_in_order(CuLoggedCall *call, CuOffers *offers) {
    CU_EACH (CuOffer, offer, *offers)
        if (offer->in_order && !offer->taken && fit_of(offer, call) != NO_FIT) {
            take(call, offer);
            return;
        }
}

static bool search_alike(const CuTrace *a, const CuTrace *b) {
    return a->luck == b->luck && a->units == b->units && a->searches.count == b->searches.count &&
           (!a->searches.count || !memcmp(a->searches.items, b->searches.items,
                                          a->searches.count * sizeof *a->searches.items));
}

/* Equal invocations leave one file, so any number of calls may take it. False when none fits. */
static bool take_only_fit(CuLoggedCall *call, CuOffers *offers, Fit wanted) {
    CuOffer *first = NULL;
    bool has_rivals = false;
    CU_EACH (CuOffer, offer, *offers) {
        if (offer->in_order || fit_of(offer, call) != wanted)
            continue;
        first = first ? first : offer;
        if (!search_alike(first->trace, offer->trace))
            return true;
        has_rivals |= first->trace != offer->trace;
    }
    call->offer = first;
    call->has_rivals = has_rivals;
    if (first && !has_rivals)
        first->taken = true;
    return first;
}

static bool is_left_for(const CuLoggedCall *call, const CuOffer *offer) {
    return !call->offer && fit_of(offer, call) != NO_FIT;
}

/* Each file is of some call. So the calls that fit are its own when no more costs than files do. */
static void give_to_calls_left(const CuLoggedCalls *calls, CuOffer *offer) {
    size_t costs = 0;
    for (size_t i = 0; i < calls->count && costs <= offer->files; i++) {
        bool is_new = is_left_for(calls->items[i], offer);
        for (size_t j = 0; is_new && j < i; j++)
            is_new = calls->items[j]->units != calls->items[i]->units ||
                     !is_left_for(calls->items[j], offer);
        costs += is_new;
    }
    CU_EACH (CuLoggedCall *const, call, *calls)
        if (costs <= offer->files && is_left_for(*call, offer))
            take(*call, offer);
}

static bool is_in_doubt(const CuOffer *offer) {
    const CuExecution *execution = &offer->trace->execution;
    return execution->unknown_price || execution->made_cpi || execution->stopped;
}

/* A call costs at least what its trace shows, so the largest trace fits the fewest calls. */
static void eliminate(const CuLoggedCalls *calls, CuOffers *offers) {
    for (uint64_t below = UINT64_MAX;;) {
        CuOffer *largest = NULL;
        bool has_rival = false;
        CU_EACH (CuOffer, offer, *offers) {
            uint64_t units = offer->trace->units;
            if (offer->in_order || offer->taken || !is_in_doubt(offer) || units >= below ||
                (largest && units < largest->trace->units))
                continue;
            has_rival = largest && units == largest->trace->units &&
                        (has_rival || offer->trace != largest->trace);
            largest = offer;
        }
        if (!largest)
            return;
        below = largest->trace->units;
        CU_EACH (CuOffer, offer, *offers)
            if (!has_rival && !offer->taken && offer->trace == largest->trace)
                give_to_calls_left(calls, offer);
    }
}

void cu_join_calls(const CuLoggedCalls *calls, CuOffers *offers) {
    CU_EACH (CuLoggedCall *const, call, *calls) {
        take_next_in_order(*call, offers);
        if (!(*call)->offer && !take_only_fit(*call, offers, SAME_COST))
            take_only_fit(*call, offers, WHOLE_TRIES_MORE);
    }
    eliminate(calls, offers);
}

bool cu_read_transactions(CuContext *context, const CuTexts *paths, CuStage *sink) {
    /* Costs do not depend on names, so the user's config and IDLs are not read. */
    CuConfig no_config = {0};
    CuStage *tree = cu_tree_create(&(CuTreeSettings){.config = &no_config}, sink);
    bool ok = tree &&
              cu_parse_files(context, &(CuParseSettings){0}, paths, tree, (CuParseHooks){0}) &&
              tree->finish(tree);
    if (tree)
        tree->destroy(tree);
    return ok;
}
