#include "fetch.h"

#include "base/codec.h"
#include "base/figures.h"
#include "io/input.h"
#include "io/output.h"
#include "model/solana.h"

#include <stdio.h>
#include <unistd.h>

typedef struct Mode {
    const char *flag;
    bool chosen;
    CuFetcher *fetcher;
    CuTexts *list; /* that the operands join; NULL when it takes none */
} Mode;

/* A misplaced argument may be the URL, and so hold a key. */
static CuText quotable(CuText argument) {
    return cu_contains(argument, "://") ? CU_TEXT("(a URL)") : argument;
}

static bool check_base58(CuContext *context, const char *flag, CuText text, size_t size) {
    return cu_is_base58_of(text, size) ||
           cu_fail(context, CU_EXIT_USAGE, "--%s: `%.*s` is not %s, which is %zu bytes in base58",
                   flag, CU_SHOW(quotable(text)),
                   size == CU_ADDRESS_BYTES ? "an address" : "a signature", size);
}

static bool check_keys(CuContext *context, const CuFetchSettings *settings) {
    bool ok = true;
    CU_EACH (const CuText, signature, settings->signatures)
        ok = ok && check_base58(context, "signature", *signature, CU_SIGNATURE_BYTES);
    CU_EACH (const CuText, account, settings->accounts)
        ok = ok && check_base58(context, "accounts", *account, CU_ADDRESS_BYTES);
    if (settings->address.data)
        ok = ok && check_base58(context, "address", settings->address, CU_ADDRESS_BYTES);
    if (settings->program.data)
        ok = ok && check_base58(context, "program", settings->program, CU_ADDRESS_BYTES);
    return ok;
}

void cu_fetch_progress(const CuFetch *fetch, uint64_t done, uint64_t total, const char *things) {
    char status[2 * sizeof(CuFigure) + sizeof "fetched  of  transactions"];
    snprintf(status, sizeof status, "fetched %s of %s %s", cu_grouped(done).text,
             cu_grouped(total).text, things);
    /* On one terminal, a reply would run into the status line. */
    if (!isatty(fetch->output.descriptor))
        cu_show_progress(fetch->context, status);
}

static bool choose_mode(CuInvocation *invocation, CuFetchSettings *settings, Mode *chosen) {
    const Mode modes[] = {
        {"signature", settings->signatures.count > 0, cu_fetch_signatures, &settings->signatures},
        {"block", settings->block.data != NULL, cu_fetch_blocks, NULL},
        {"address", settings->address.data != NULL, cu_fetch_address, NULL},
        {"simulate", settings->simulate.data != NULL, cu_fetch_simulations, NULL},
        {"accounts", settings->accounts.count > 0, cu_fetch_accounts, &settings->accounts},
        {"program", settings->program.data != NULL, cu_fetch_deployed_program, NULL},
        {"rent", settings->rent, cu_fetch_rent, NULL},
    };
    for (const Mode *mode = modes; mode < modes + CU_LENGTH(modes); mode++) {
        if (mode->chosen && chosen->chosen)
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "--%s cannot go with --%s: run cu-fetch once for each", chosen->flag,
                           mode->flag);
        if (mode->chosen)
            *chosen = *mode;
    }
    if (!chosen->chosen)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "say what to fetch: --signature, --block, --address, --simulate, "
                       "--accounts, --program or --rent");
    CU_EACH (const CuText, operand, invocation->operands) {
        if (!chosen->list)
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "--%s takes one value, but `%.*s` was given too", chosen->flag,
                           CU_SHOW(quotable(*operand)));
        *CU_APPEND(invocation->arena, *chosen->list) = *operand;
    }
    return true;
}

static bool check_settings(CuContext *context, const CuFetchSettings *settings) {
    if (settings->limit.known && !settings->address.data)
        return cu_fail(context, CU_EXIT_USAGE, "--limit goes with --address");
    if (settings->limit.known && !settings->limit.value)
        return cu_fail(context, CU_EXIT_USAGE, "--limit must be at least 1");
    if (settings->program.data && !settings->output.data)
        return cu_fail(context, CU_EXIT_USAGE,
                       "--program writes a binary file: add --output NAME.so");
    return check_keys(context, settings);
}

static bool fetch_to_file(CuFetch *fetch, CuFetcher *fetcher, const char *path) {
    CuNewFile file;
    cu_catch_interrupt();
    if (!cu_new_file(fetch->context, &file, path))
        return false;
    fetch->output = (CuRpcOutput){file.descriptor, path};
    return cu_close_new_file(fetch->context, &file,
                             fetcher(fetch) && cu_check_not_an_input(fetch->context, path));
}

static bool run(CuInvocation *invocation) {
    CuFetchSettings *settings = cu_settings(invocation, &cu_fetch_options);
    const CuRpcSettings *node = cu_settings(invocation, &cu_rpc_options);
    Mode mode = {0};
    if (!choose_mode(invocation, settings, &mode) || !check_settings(invocation->context, settings))
        return false;
    CuFetch fetch = {
        .context = invocation->context,
        .arena = invocation->arena,
        .settings = settings,
        .rpc = cu_rpc_open(invocation->context, node),
        .output = {STDOUT_FILENO, "standard output"},
    };
    bool to_file = settings->output.data && !cu_is(settings->output, "-");
    bool ok = fetch.rpc && (to_file ? fetch_to_file(&fetch, mode.fetcher, settings->output.data)
                                    : mode.fetcher(&fetch));
    cu_rpc_close(fetch.rpc);
    cu_arena_free(&fetch.scratch);
    return ok;
}

const CuCommand cu_fetch_program = {
    .name = "cu-fetch",
    .operands = "[SIG... | ADDRESS...]",
    .summary =
        "Fetch transactions, blocks, accounts, a program or the rate of rent from a Solana node.",
    .groups = {&cu_fetch_options, &cu_rpc_options},
    .run = run,
};
