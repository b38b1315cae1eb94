#include "names.h"

#include "base/figures.h"
#include "base/number.h"
#include "base/scan.h"
#include "model/costs.h"

enum { LISTED_MATCHES = 12 };

#define PROGRAM(address, label)                                                                    \
    { CU_LITERAL(address), CU_LITERAL(label) }

/*
 * Each address is from the GitHub repository above it, which is its maker's own. The programs of
 * model/solana.c are not here: their labels are part of scenario names.
 */
static const CuPair mainnet_programs[] = {
    /* drift-labs/protocol-v2 */
    PROGRAM("dRiftyHA39MWEi3m9aunc5MzRF1JYuBsbn6VPcn33UH", "Drift v2"),
    /* Ellipsis-Labs/phoenix-v1 */
    PROGRAM("PhoeNiXZ8ByJGLkxNfZRnkUfjvmuYqLR89jjFHGqdXY", "Phoenix"),
    /* jup-ag/jupiter-cpi */
    PROGRAM("JUP6LkbZbjS1jKKwapdHNy74zcZ3tLUZoi5QNyVTaV4", "Jupiter v6"),
    /* Kamino-Finance/klend */
    PROGRAM("KLend2g3cP87fffoy8q1mQqGKjrxjC8boSyAYavgmjD", "Kamino Lend"),
    /* metaplex-foundation/mpl-bubblegum, mpl-core and mpl-token-metadata */
    PROGRAM("BGUMAp9Gq7iTEuizy4pqaxsTyUCBK68MDfK752saRPUY", "Metaplex Bubblegum"),
    PROGRAM("CoREENxT6tW1HoK8ypY1SxRMZTcVPm7R94rH4PZNhX7d", "Metaplex Core"),
    PROGRAM("metaqbxxUerdq28cj1RbAWkYQm3ybzjb6a8bt518x1s", "Metaplex Token Metadata"),
    /* MeteoraAg/damm-v2, dynamic-bonding-curve and dlmm-sdk */
    PROGRAM("cpamdpZCGKUy5JxQXB4dcpGPiikHawvSWAd6mEn1sGG", "Meteora DAMM v2"),
    PROGRAM("dbcij3LWUppWqq96dh6gJWwBifmcGfLSB5D4DuSMaqN", "Meteora DBC"),
    PROGRAM("LBUZKhRxPF3XUpBCjp4YzTKgLccjZhTSDM9YuVaPwxo", "Meteora DLMM"),
    /* mrgnlabs/marginfi-v2 */
    PROGRAM("MFv2hWf31Z9kbCa1snEPYctwafyhdvnV7FZnsebVacA", "marginfi v2"),
    /* orca-so/whirlpools */
    PROGRAM("whirLbMiicVdio4qvUfM5KAg6Ct8VwpYzGff3uctyCc", "Orca Whirlpools"),
    /* pump-fun/pump-public-docs */
    PROGRAM("6EF8rrecthR5Dkzon8Nwu78hRvfCKubJ14M5uBEwF6P", "Pump"),
    PROGRAM("pAMMBay6oceH9fJKBRHGP5D4bD4sWpmSwMn52FMfXEA", "PumpSwap"),
    /* raydium-io/raydium-amm, raydium-clmm and raydium-cp-swap */
    PROGRAM("675kPX9MHTjS2zt1qfr1NYHuzeLXfQM9H24wFSUt1Mp8", "Raydium AMM"),
    PROGRAM("CAMMCzo5YL8w4VFF8KVHrK22GGUsp5VTaW7grrKgrWqK", "Raydium CLMM"),
    PROGRAM("CPMMoo8L3F4NbTegBCKVNunggL7H1ZpdTHKxQB5qKP1C", "Raydium CPMM"),
    /* Squads-Protocol/v4 */
    PROGRAM("SQDS4ep65T869zMMBKyuUq6aD6EgTu8psMjkvj52pCf", "Squads v4"),
};

static CuText label_or_word(CuText word) {
    for (size_t i = 0; i < CU_LENGTH(mainnet_programs); i++)
        if (cu_equal(word, mainnet_programs[i].key))
            return mainnet_programs[i].value;
    return word;
}

CuText cu_display_name(CuArena *arena, CuText text) {
    CuBuffer labelled = {0};
    while (text.length) {
        CuText word = cu_span(text.data, cu_scan_word(text.data, cu_end(text)));
        word.length = cu_max(word.length, 1);
        cu_put(&labelled, label_or_word(word));
        text = cu_after(text, word.length);
    }
    CuText shown = cu_shorten_addresses(arena, cu_buffer_text(&labelled));
    cu_buffer_free(&labelled);
    return shown;
}

/* The name of a [scope] may hold the separator. */
CuText cu_take_path_step(CuText *path) {
    bool is_scope = cu_starts(*path, "[");
    CuText ending = is_scope ? CU_TEXT("]" CU_PATH_SEPARATOR) : CU_TEXT(CU_PATH_SEPARATOR);
    const char *found = cu_find(*path, ending);
    CuText name = found ? cu_span(path->data, found + ending.length) : *path;
    *path = cu_after(*path, name.length);
    cu_take_suffix(&name, CU_PATH_SEPARATOR);
    return name;
}

CuText cu_list_names(CuArena *arena, const CuTexts *names, size_t most) {
    size_t shown = cu_min(names->count, most);
    CuBuffer list = {0};
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            cu_puts(&list, i + 1 == names->count ? " and " : ", ");
        cu_put(&list, names->items[i]);
    }
    if (shown < names->count)
        cu_printf(&list, " and %s more", cu_grouped(names->count - shown).text);
    CuText text = cu_copy(arena, cu_buffer_text(&list));
    cu_buffer_free(&list);
    return text;
}

/* From the weakest to the strongest, so that `Swap` means vault::Swap and not vault::FlashSwap. */
typedef enum Match { NO_MATCH, ENDS_WITH_IT, ENDS_WITH_THE_WORD, IS_SHOWN_SO, IS_THE_NAME } Match;

static Match match_form(CuText form, CuText wanted) {
    if (!wanted.length || wanted.length > form.length)
        return NO_MATCH;
    size_t start = form.length - wanted.length;
    if (!cu_equal(cu_after(form, start), wanted))
        return NO_MATCH;
    if (start == 0)
        return IS_SHOWN_SO;
    char before = form.data[start - 1];
    return cu_is_alnum(before) || before == '_' ? ENDS_WITH_IT : ENDS_WITH_THE_WORD;
}

static Match match_name(CuArena *arena, CuText name, CuText wanted) {
    if (cu_equal(name, wanted))
        return IS_THE_NAME;
    const CuText forms[] = {name, cu_display_name(arena, name), cu_shorten_addresses(arena, name)};
    Match best = NO_MATCH;
    for (size_t i = 0; i < CU_LENGTH(forms); i++)
        best = (Match)cu_max(best, match_form(forms[i], wanted));
    return best;
}

static bool fail_with_nearest(CuContext *context, CuArena *arena, const CuTexts *names,
                              CuText wanted) {
    CuNearest nearest = {.wanted = wanted};
    CuText suggestion = {0};
    CU_EACH (const CuText, name, *names) {
        CuText shown = cu_display_name(arena, *name);
        const char *instruction = cu_find(shown, CU_TEXT("::"));
        const CuText forms[] = {*name, shown,
                                instruction ? cu_span(instruction + 2, cu_end(shown)) : shown};
        for (size_t i = 0; i < CU_LENGTH(forms); i++)
            if (cu_offer_name(&nearest, forms[i]))
                suggestion = shown;
    }
    if (!suggestion.data)
        return cu_fail(context, CU_EXIT_USAGE, "there is no scenario `%.*s`: this run has none",
                       CU_SHOW(wanted));
    return cu_fail(context, CU_EXIT_USAGE, "there is no scenario `%.*s`; the nearest name is `%s`",
                   CU_SHOW(wanted), suggestion.data);
}

bool cu_select_name(CuContext *context, CuArena *arena, const CuTexts *names, CuText wanted,
                    size_t *index) {
    Match best = NO_MATCH;
    CuTexts matches = {0};
    for (size_t i = 0; i < names->count; i++) {
        Match match = match_name(arena, names->items[i], wanted);
        if (match == NO_MATCH || match < best)
            continue;
        if (match > best)
            matches.count = 0;
        best = match;
        *index = i;
        cu_add_text(arena, &matches, "`%.*s`", CU_SHOW(names->items[i]));
    }
    if (!matches.count)
        return fail_with_nearest(context, arena, names, wanted);
    return matches.count == 1 ||
           cu_fail(context, CU_EXIT_USAGE, "%zu scenarios end in `%.*s`; give more of the name: %s",
                   matches.count, CU_SHOW(wanted),
                   cu_list_names(arena, &matches, LISTED_MATCHES).data);
}
