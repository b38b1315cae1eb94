/* The fetchers whose output is a capture: one JSON-RPC reply a line. */
#include "fetch.h"

#include "base/codec.h"
#include "base/figures.h"
#include "base/number.h"
#include "io/input.h"
#include "model/solana.h"

#include <inttypes.h>

enum {
    DEFAULT_LIMIT = 100,
    SIGNATURES_A_PAGE = 1000, /* the most that a node gives */
    MAX_BLOCKS = 1000000,
    MAX_SIMULATE_BYTES = 64 << 20,
};

/* With a ceiling of 0, one version 1 transaction fails its whole block. */
#define ENCODING "\"encoding\":\"json\",\"maxSupportedTransactionVersion\":1,\"commitment\":\"%s\""

static bool fetch_transaction(CuFetch *fetch, CuText signature) {
    cu_arena_reset(&fetch->scratch);
    CuText params = cu_format(&fetch->scratch, "[\"%.*s\",{" ENCODING "}]", CU_SHOW(signature),
                              fetch->commitment);
    CuRpcOutcome outcome = CU_RPC_NULL;
    if (!cu_rpc_stream(fetch->rpc, "getTransaction", params, fetch->output, &outcome))
        return false;
    return outcome == CU_RPC_WRITTEN ||
           cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                   "%s has no transaction %.*s: it is on another cluster, is not %s yet, or is "
                   "older than this node's history",
                   cu_rpc_origin(fetch->rpc), CU_SHOW(signature), fetch->commitment);
}

bool cu_fetch_signatures(CuFetch *fetch) {
    const CuTexts *signatures = &fetch->settings->signatures;
    for (size_t i = 0; i < signatures->count; i++) {
        cu_fetch_progress(fetch, i, signatures->count, "transactions");
        if (!fetch_transaction(fetch, signatures->items[i]))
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
                  slot, fetch->commitment);
    CuRpcOutcome outcome = CU_RPC_NULL;
    if (!cu_rpc_stream(fetch->rpc, "getBlock", params, fetch->output, &outcome))
        return false;
    if (outcome == CU_RPC_SLOT_SKIPPED) {
        cu_note(fetch->context, CU_VERBOSE, "slot %" PRIu64 " has no block", slot);
        ++*skipped;
    }
    return outcome != CU_RPC_NULL ||
           cu_fail(fetch->context, CU_EXIT_UNMEASURED, "%s has no %s block at slot %" PRIu64 " yet",
                   cu_rpc_origin(fetch->rpc), fetch->commitment, slot);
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
    CuArena page;
    CuBuffer oldest; /* the signature that the next page begins before */
    bool ended;
} Walk;

static bool list_signatures(CuFetch *fetch, Walk *walk, const CuValue **page) {
    cu_arena_reset(&walk->page);
    CuText before = walk->done
                        ? cu_format(&walk->page, ",\"before\":\"%.*s\"", CU_SHOW(walk->oldest))
                        : CU_TEXT("");
    CuText params = cu_format(
        &walk->page, "[\"%s\",{\"limit\":%" PRIu64 ",\"commitment\":\"%s\"%s}]",
        fetch->settings->address.data, cu_min(walk->limit - walk->done, SIGNATURES_A_PAGE),
        fetch->commitment, before.data);
    if (!cu_rpc_call(fetch->rpc, &walk->page, "getSignaturesForAddress", params, page))
        return false;
    bool sound = *page && (*page)->kind == CU_VALUE_LIST;
    for (size_t i = 0; sound && i < (*page)->items.count; i++) {
        CuText signature = cu_value_text(cu_value_get(cu_value_at(*page, i), "signature"));
        sound = cu_is_base58_of(signature, CU_SIGNATURE_BYTES) &&
                !cu_equal(signature, cu_buffer_text(&walk->oldest));
    }
    return sound || cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                            "getSignaturesForAddress at %s gave no list of earlier signatures",
                            cu_rpc_origin(fetch->rpc));
}

static bool fetch_page(CuFetch *fetch, Walk *walk) {
    const CuValue *page = NULL;
    if (!list_signatures(fetch, walk, &page))
        return false;
    /* A short page is not the end: providers have their own, lower, ceilings. */
    walk->ended = page->items.count == 0;
    for (size_t i = 0; i < page->items.count && walk->done < walk->limit; i++, walk->done++) {
        CuText signature = cu_value_text(cu_value_get(cu_value_at(page, i), "signature"));
        cu_fetch_progress(fetch, walk->done, walk->limit, "transactions");
        if (!fetch_transaction(fetch, signature))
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
    if (ok && !walk.done)
        return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                       "%s has no %s transaction that mentions %s: is it the right cluster?",
                       cu_rpc_origin(fetch->rpc), fetch->commitment, settings->address.data);
    if (ok && walk.ended)
        cu_note(fetch->context, CU_NOTE, "the node has only %s transaction%s for this address",
                cu_grouped(walk.done).text, cu_plural(walk.done));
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
        CuText params = cu_format(&fetch->scratch,
                                  "[\"%.*s\",{\"encoding\":\"base64\",\"sigVerify\":false,"
                                  "\"replaceRecentBlockhash\":true,\"commitment\":\"%s\"}]",
                                  CU_SHOW(transactions.items[i]), fetch->commitment);
        CuRpcOutcome outcome = CU_RPC_NULL;
        if (!cu_rpc_stream(fetch->rpc, "simulateTransaction", params, fetch->output, &outcome))
            return false;
        if (outcome != CU_RPC_WRITTEN)
            return cu_fail(fetch->context, CU_EXIT_UNMEASURED,
                           "%s gave no result for transaction %zu of %s", cu_rpc_origin(fetch->rpc),
                           i + 1, fetch->settings->simulate.data);
    }
    return true;
}
