#include "remnants.h"

#include "base/scan.h"
#include "base/text.h"
#include "model/solana.h"

#define PROGRAM "Program "
#define HARD_SPACE "\xc2\xa0"

bool cu_is_quoted(CuText line, const char *at) {
    bool inside = false;
    const char *first_quote = cu_find(cu_span(line.data, at), CU_TEXT("\""));
    for (const char *c = first_quote; c && c < at; c++)
        if (*c == '\\' && inside)
            c++;
        else if (*c == '"')
            inside = !inside;
    /* A prefix can have a lone quote too, as in the name of a CI step. */
    return (inside && (at[-1] == '"' || cu_contains(cu_span(at, cu_end(line)), "\""))) ||
           (at > line.data && (at[-1] == '\'' || at[-1] == '`'));
}

/* Removes all through the next `Program WORD`, and returns that much of the line; or nothing. */
static CuText take_mention(CuText *text) {
    const char *at = cu_find(*text, CU_TEXT(PROGRAM));
    if (!at)
        return (CuText){0};
    const char *end = cu_scan_word(at + strlen(PROGRAM), cu_end(*text));
    *text = cu_span(end, cu_end(*text));
    return cu_span(at, end);
}

static bool take_invoke(CuText *text) {
    uint64_t depth = 0;
    return cu_take(text, " invoke [") && cu_take_count(text, &depth) && cu_take(text, "]");
}

static bool take_separator(CuText *text) {
    return cu_take(text, ", ") || cu_take(text, ",") || cu_take(text, "\\r\\n") ||
           cu_take(text, "\\n");
}

const char *cu_find_joined_log(CuText text) {
    for (CuText mention; (mention = take_mention(&text)).length;) {
        CuText rest = text;
        if (take_invoke(&rest) && take_separator(&rest) && cu_contains(rest, PROGRAM))
            return mention.data;
    }
    return NULL;
}

/* How much of `text` is an invoke, consumed or success line, which hold no free text; or 0. */
static size_t fixed_line_length(CuText text) {
    if (!cu_starts(text, PROGRAM))
        return 0;
    CuText rest = text;
    take_mention(&rest);
    CuText invoked = rest;
    if (take_invoke(&invoked))
        return text.length - invoked.length;
    if (cu_take(&rest, " success"))
        return text.length - rest.length;
    const char *units = cu_starts(rest, " consumed ") ? cu_find(rest, CU_TEXT(" units")) : NULL;
    return units ? (size_t)(units - text.data) + strlen(" units") : 0;
}

CuText cu_take_joined_line(CuText *log) {
    CuText whole = *log;
    size_t fixed = fixed_line_length(whole);
    if (fixed) {
        *log = cu_after(whole, fixed);
        take_separator(log);
        return (CuText){whole.data, fixed};
    }
    /* A message may hold commas of its own, so only the start of a runtime line ends it. */
    for (size_t i = 1; i < whole.length; i++) {
        *log = cu_after(whole, i);
        if (take_separator(log) && (cu_starts(*log, PROGRAM) || cu_starts(*log, "Log truncated")))
            return (CuText){whole.data, i};
    }
    *log = (CuText){0};
    CuText last = cu_take_until(&whole, '\'');
    while (cu_take_suffix(&last, "\\n") || cu_take_suffix(&last, ".") || cu_take_suffix(&last, "]"))
        continue;
    return last;
}

/* Whether the line ends within `words`. */
static bool stops_within(CuText rest, const char *words) {
    return rest.length > 1 && cu_has_prefix(cu_text(words), rest);
}

/* `rest` follows `Program WORD`. People print such sentences too, but not with an address. */
static bool is_unread(CuText rest, bool has_address) {
    CuText invoked = rest;
    uint64_t number = 0;
    if (take_invoke(&invoked))
        return true;
    if (stops_within(rest, " invoke [") || stops_within(rest, " consumed ") ||
        cu_starts(rest, " invoke ["))
        return has_address;
    if (!cu_take(&rest, " consumed ") || !cu_take_count(&rest, &number))
        return false;
    if (cu_take(&rest, " of ") && cu_take_count(&rest, &number))
        return has_address || cu_starts(rest, " compute units");
    return has_address && cu_has_prefix(CU_TEXT(" of "), rest);
}

bool cu_holds_unread_line(CuText text) {
    CuText rest = text = cu_trim(text);
    for (CuText mention; (mention = take_mention(&rest)).length;)
        if (is_unread(rest, mention.length >= strlen(PROGRAM) + CU_ADDRESS_BYTES))
            return !cu_is_quoted(text, mention.data);
    /* The second half of a wrapped line. */
    return text.length > 2 && cu_ends(text, "]") && cu_is_digit(text.data[text.length - 2]) &&
           cu_ends((CuText){text.data, text.length - 2}, "invoke [");
}

bool cu_has_hard_spaces(CuText text) {
    return !cu_contains(text, "\"") && cu_contains(text, HARD_SPACE) &&
           cu_contains(text, "Program");
}

CuText cu_soften_spaces(CuBuffer *out, CuText text) {
    out->length = 0;
    for (const char *at = NULL; (at = cu_find(text, CU_TEXT(HARD_SPACE)));) {
        cu_put(out, cu_span(text.data, at));
        cu_putc(out, ' ');
        text = cu_span(at + strlen(HARD_SPACE), cu_end(text));
    }
    cu_put(out, text);
    return cu_buffer_text(out);
}
