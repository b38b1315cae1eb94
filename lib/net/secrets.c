#include "secrets.h"

#include "base/codec.h"
#include "base/number.h"

/* Shorter parts are words such as `v2` and `solana`, and hiding them would garble messages. */
enum { SHORTEST_VALUE = 4, SHORTEST_PATH_PART = 8 };

static CuText percent_decoded(CuArena *arena, CuText text) {
    char *plain = cu_arena_bytes(arena, text.length);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        bool escape = text.data[i] == '%' && i + 2 < text.length;
        int high = escape ? cu_hex_digit(text.data[i + 1]) : -1;
        int low = escape ? cu_hex_digit(text.data[i + 2]) : -1;
        plain[length++] = text.data[i];
        if (high >= 0 && low >= 0) {
            plain[length - 1] = (char)(high << 4 | low);
            i += 2;
        }
    }
    return (CuText){plain, length};
}

static void add_secret(CuArena *arena, CuText part, size_t shortest, CuTexts *secrets) {
    if (part.length < shortest)
        return;
    CuText plain = percent_decoded(arena, part);
    *CU_APPEND(arena, *secrets) = part;
    if (plain.length != part.length)
        *CU_APPEND(arena, *secrets) = plain;
}

void cu_find_url_secrets(CuArena *arena, CuText url, CuTexts *secrets) {
    CuText query = cu_take_until(&url, '#');
    CuText path = cu_take_until(&query, '?');
    const char *scheme_end = cu_find(path, CU_TEXT("://"));
    if (scheme_end)
        path = cu_span(scheme_end + strlen("://"), cu_end(path));
    CuText host = cu_take_until(&path, '/');
    CuText login = cu_contains(host, "@") ? cu_take_until(&host, '@') : (CuText){0};
    while (login.length)
        add_secret(arena, cu_take_until(&login, ':'), SHORTEST_VALUE, secrets);
    while (path.length)
        add_secret(arena, cu_take_until(&path, '/'), SHORTEST_PATH_PART, secrets);
    while (query.length) {
        CuText value = cu_take_until(&query, '&');
        CuText key = cu_take_until(&value, '=');
        add_secret(arena, cu_or(value, key), SHORTEST_VALUE, secrets);
    }
}

void cu_put_redacted(CuBuffer *out, CuText text, const CuTexts *secrets, size_t limit) {
    text = cu_trim(text);
    size_t hidden_until = 0; /* secrets may overlap, so each position is tried */
    size_t at = 0;
    for (; at < cu_min(text.length, limit); at++) {
        bool was_hidden = at < hidden_until;
        CU_EACH (const CuText, secret, *secrets)
            if (cu_has_prefix(cu_after(text, at), *secret))
                hidden_until = cu_max(hidden_until, at + secret->length);
        if (at < hidden_until)
            cu_puts(out, was_hidden ? "" : "***");
        else if (text.data[at] && !cu_is_space(text.data[at]))
            cu_putc(out, text.data[at]);
        else if (at && !cu_is_space(text.data[at - 1]))
            cu_putc(out, ' ');
    }
    if (at < text.length)
        cu_puts(out, "...");
}
