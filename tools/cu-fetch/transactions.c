/* The fetchers whose output is a capture: one JSON-RPC reply a line. */
#include "fetch.h"

#include "base/codec.h"
#include "base/figures.h"
#include "base/map.h"
#include "base/number.h"
#include "io/input.h"
#include "model/solana.h"

#include <inttypes.h>

enum {
    DEFAULT_LIMIT = 100,
    SIGNATURES_A_PAGE = 1000, /* the most that a node gives */
    MAX_LOCAL_SIGNATURES = 100000,
    MAX_BLOCKS = 1000000,
    MAX_SIMULATE_BYTES = 64 << 20,
};

/* With a ceiling of 0, one version 1 transaction fails its whole block. */
#define ENCODING "\"encoding\":\"json\",\"maxSupportedTransactionVersion\":1,\"commitment\":\"%s\""

/* `listed` says that the node has just listed the signature. */
static bool fetch_transaction(CuFetch *fetch, CuText signature, bool listed) {
    cu_arena_reset(&fetch->scratch);
    CuText params = cu_format(&fetch->scratch, "[\"%.*s\",{" ENCODING "}]", CU_SHOW(signature),
                              cu_rpc_commitment(fetch->rpc));
    CuRpcOutcome outcome = CU_RPC_NULL;
    CuRpcQuery query = {.method = "getTransaction", .params = params};
    /* Behind a load balancer, the next node may not have it yet. */
    if (listed)
        query.if_null = cu_format(&fetch->scratch, "the node lists %.*s and does not give it",
                                  CU_SHOW(signature));
    if (!cu_rpc_stream(fetch->rpc, &query, fetch->output, &outcome))
        return false;
    return outcome == CU_RPC_WRITTEN ||
           cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                   "%s has no transaction %.*s: it is on another cluster, is not %s yet, or is "
                   "older than this node's history",
                   cu_rpc_origin(fetch->rpc), CU_SHOW(signature), cu_rpc_commitment(fetch->rpc));
}

bool cu_fetch_signatures(CuFetch *fetch) {
    const CuTexts *signatures = &fetch->settings->signatures;
    for (size_t i = 0; i < signatures->count; i++) {
        cu_fetch_progress(fetch, i, signatures->count, "transactions");
        if (!fetch_transaction(fetch, signatures->items[i], false))
            return false;
    }
    return true;
}

static bool parse_slots(CuContext *context, CuText range, uint64_t *first, uint64_t *last) {
    const char *dots = cu_find(range, CU_TEXT(".."));
    if (!cu_parse_count(dots ? cu_span(range.data, dots) : range, first) ||
        !cu_parse_count(dots ? cu_span(dots + 2, cu_end(range)) : range, last) || *first > *last)
        return cu_fail(context, CU_EXIT_USAGE,
                       "--block must be SLOT or FIRST..LAST, the lower first, not `%.*s`",
                       CU_SHOW(range));
    return *last - *first < MAX_BLOCKS ||
           cu_fail(context, CU_EXIT_USAGE, "--block takes at most %s slots at a time",
                   cu_grouped(MAX_BLOCKS).text);
}

static bool fetch_block(CuFetch *fetch, uint64_t slot, uint64_t *skipped) {
    cu_arena_reset(&fetch->scratch);
    CuText params =
        cu_format(&fetch->scratch,
                  "[%" PRIu64 ",{" ENCODING ",\"transactionDetails\":\"full\",\"rewards\":false}]",
                  slot, cu_rpc_commitment(fetch->rpc));
    CuRpcOutcome outcome = CU_RPC_NULL;
    if (!cu_rpc_stream(fetch->rpc, &(CuRpcQuery){.method = "getBlock", .params = params},
                       fetch->output, &outcome))
        return false;
    if (outcome == CU_RPC_SLOT_SKIPPED) {
        cu_note(fetch->context, CU_VERBOSE, "slot %" PRIu64 " has no block", slot);
        ++*skipped;
    }
    return outcome != CU_RPC_NULL ||
           cu_fail(fetch->context, CU_EXIT_UNMEASURED, "%s has no %s block at slot %" PRIu64 " yet",
                   cu_rpc_origin(fetch->rpc), cu_rpc_commitment(fetch->rpc), slot);
}

bool cu_fetch_blocks(CuFetch *fetch) {
    uint64_t first = 0;
    uint64_t last = 0;
    if (!parse_slots(fetch->context, fetch->settings->block, &first, &last))
        return false;
    uint64_t count = last - first + 1;
    uint64_t skipped = 0;
    for (uint64_t i = 0; i < count; i++) {
        cu_fetch_progress(fetch, i, count, "slots");
        if (!fetch_block(fetch, first + i, &skipped))
            return false;
    }
    if (skipped == count)
        return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                       "no block at %s: skipped by the leader, or missing from this node's history",
                       fetch->settings->block.data);
    if (skipped)
        cu_note(fetch->context, CU_NOTE,
                "no block at %s of %s slots: skipped by the leader, or missing from this node's "
                "history",
                cu_grouped(skipped).text, cu_grouped(count).text);
    return true;
}

/* A walk back through an address's history. */
typedef struct Walk {
    uint64_t limit;
    uint64_t done;
    bool is_surfpool;
    CuMap local; /* the signatures that Surfpool ran itself */
    CuArena page;
    CuBuffer oldest; /* the signature that the next page begins before */
    bool ended;
} Walk;

static bool list_signatures(CuFetch *fetch, Walk *walk, const CuValue **page) {
    cu_arena_reset(&walk->page);
    CuText before = walk->oldest.length
                        ? cu_format(&walk->page, ",\"before\":\"%.*s\"", CU_SHOW(walk->oldest))
                        : CU_TEXT("");
    CuText params = cu_format(
        &walk->page, "[\"%s\",{\"limit\":%" PRIu64 ",\"commitment\":\"%s\"%s}]",
        fetch->settings->address.data, cu_min(walk->limit - walk->done, SIGNATURES_A_PAGE),
        cu_rpc_commitment(fetch->rpc), before.data);
    if (!cu_rpc_call(fetch->rpc, &walk->page, "getSignaturesForAddress", params, page))
        return false;
    bool sound = *page && (*page)->kind == CU_VALUE_LIST;
    for (size_t i = 0; sound && i < (*page)->items.count; i++) {
        CuText signature = cu_text_in(cu_value_at(*page, i), "signature");
        sound = cu_is_base58_of(signature, CU_SIGNATURE_BYTES) &&
                !cu_equal(signature, cu_buffer_text(&walk->oldest));
    }
    return sound || cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                            "getSignaturesForAddress at %s gave no list of earlier signatures",
                            cu_rpc_origin(fetch->rpc));
}

/* Only Surfpool has the method, so any other answer than a list means another kind of node. */
static void list_local_signatures(CuFetch *fetch, Walk *walk) {
    const CuValue *result = cu_rpc_probe(fetch->rpc, fetch->arena, "surfnet_getLocalSignatures",
                                         cu_format(fetch->arena, "[%d]", MAX_LOCAL_SIGNATURES));
    const CuValue *list = cu_value_get(result, "value");
    walk->is_surfpool = list && list->kind == CU_VALUE_LIST;
    for (size_t i = 0; walk->is_surfpool && i < list->items.count; i++)
        cu_map_put(&walk->local, cu_text_in(cu_value_at(list, i), "signature"), walk);
}

static bool fetch_page(CuFetch *fetch, Walk *walk) {
    const CuValue *page = NULL;
    if (!list_signatures(fetch, walk, &page))
        return false;
    /* After the first page, so that it covers all that the page has. */
    if (!walk->done && page->items.count)
        list_local_signatures(fetch, walk);
    /* A short page is not the end: providers have their own, lower, ceilings. */
    walk->ended = page->items.count == 0;
    for (size_t i = 0; i < page->items.count && walk->done < walk->limit; i++) {
        CuText signature = cu_text_in(cu_value_at(page, i), "signature");
        /* A fork lists its own transactions, and then the endless history of its cluster. */
        if (walk->is_surfpool && !cu_map_get(&walk->local, signature)) {
            walk->ended = true;
            continue;
        }
        cu_fetch_progress(fetch, walk->done++, walk->limit, "transactions");
        if (!fetch_transaction(fetch, signature, true))
            return false;
        walk->oldest.length = 0;
        cu_put(&walk->oldest, signature);
    }
    return true;
}

bool cu_fetch_address(CuFetch *fetch) {
    const CuFetchSettings *settings = fetch->settings;
    Walk walk = {.limit = settings->limit.known ? settings->limit.value : DEFAULT_LIMIT};
    bool ok = true;
    while (ok && !walk.ended && walk.done < walk.limit)
        ok = fetch_page(fetch, &walk);
    cu_arena_free(&walk.page);
    cu_buffer_free(&walk.oldest);
    cu_map_free(&walk.local);
    if (ok && !walk.done)
        return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                       "%s has no %s transaction that mentions %s: is it the right cluster?",
                       cu_rpc_origin(fetch->rpc), cu_rpc_commitment(fetch->rpc),
                       settings->address.data);
    if (ok && walk.ended)
        cu_note(fetch->context, CU_NOTE, "the node has only %s transaction%s for this address%s",
                cu_grouped(walk.done).text, cu_plural(walk.done),
                walk.is_surfpool ? "; those of a cluster that Surfpool forks are left out" : "");
    return ok;
}

static bool is_base64_transaction(CuText line) {
    CuBuffer bytes = {0};
    bool ok = cu_decode_base64(&bytes, line) && bytes.length > CU_SIGNATURE_BYTES;
    cu_buffer_free(&bytes);
    return ok;
}

static bool read_transactions(CuFetch *fetch, const char *path, CuTexts *transactions) {
    CuText text = {0};
    if (!cu_read_text_file(fetch->context, fetch->arena, path, MAX_SIMULATE_BYTES, &text))
        return false;
    for (uint64_t number = 1; text.length; number++) {
        CuText line = cu_trim(cu_take_until(&text, '\n'));
        if (!line.length || line.data[0] == '#')
            continue;
        if (!is_base64_transaction(line))
            return cu_fail(fetch->context, CU_EXIT_USAGE,
                           "%s:%" PRIu64 ": not a serialized transaction in base64; put each on "
                           "one line, with no quotes",
                           path, number);
        *CU_APPEND(fetch->arena, *transactions) = line;
    }
    return transactions->count ||
           cu_fail(fetch->context, CU_EXIT_USAGE, "%s holds no transaction to simulate", path);
}

bool cu_fetch_simulations(CuFetch *fetch) {
    CuTexts transactions = {0};
    if (!read_transactions(fetch, fetch->settings->simulate.data, &transactions))
        return false;
    for (size_t i = 0; i < transactions.count; i++) {
        cu_fetch_progress(fetch, i, transactions.count, "simulations");
        cu_arena_reset(&fetch->scratch);
        CuText params = cu_format(
            &fetch->scratch,
            "[\"%.*s\",{\"encoding\":\"base64\",\"sigVerify\":false,"
            "\"replaceRecentBlockhash\":true,\"innerInstructions\":true,\"commitment\":\"%s\"}]",
            CU_SHOW(transactions.items[i]), cu_rpc_commitment(fetch->rpc));
        CuRpcOutcome outcome = CU_RPC_NULL;
        /* The reply lacks the transaction, whose data names its instructions. */
        CuRpcQuery query = {.method = "simulateTransaction",
                            .params = params,
                            .member =
                                cu_format(&fetch->scratch, "\"transaction\":[\"%.*s\",\"base64\"]",
                                          CU_SHOW(transactions.items[i]))};
        if (!cu_rpc_stream(fetch->rpc, &query, fetch->output, &outcome))
            return false;
        if (outcome != CU_RPC_WRITTEN)
            return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                           "%s gave no result for transaction %zu of %s", cu_rpc_origin(fetch->rpc),
                           i + 1, fetch->settings->simulate.data);
    }
    return true;
}
