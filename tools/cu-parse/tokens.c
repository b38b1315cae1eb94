#include "tokens.h"

#include "colour.h"
#include "hints.h"
#include "usual_line.h"

CuTokeniser cu_new_tokeniser(void) {
    return (CuTokeniser){.hints = cu_pair_filter(cu_hint_pairs)};
}

/* Where a prefix has colours, a message may have them too, spelled out as text. */
static bool is_plain_message(const CuToken *token) {
    return !cu_has_coloured_prefix(token) || !cu_contains(token->line.event.text, "^[");
}

/* Behind a prefix like one that held no hint and no line end, neither need be searched for. */
static inline bool tokenise_as_usual(const CuTokeniser *tokeniser, CuText *last_id, CuToken *token,
                                     const char *at, const char *end) {
    const char *start = at + tokeniser->prefix.length;
    if (!cu_fits_stencil(&tokeniser->prefix, at) || *start != 'P')
        return false;
    token->text.data = at;
    token->hint = start;
    token->prefix_length = tokeniser->plain_prefix_length;
    const char *line_end = cu_parse_usual_line(start, last_id, &token->line);
    if (line_end) {
        token->text.length = (size_t)(line_end - at);
        return true;
    }
    line_end = cu_scan_unprintable(start, end);
    token->text.length = (size_t)(line_end - at);
    return *line_end == '\n' && cu_parse_log_line(cu_span(start, line_end), &token->line) &&
           is_plain_message(token);
}

/* Reads the runtime line at `start`. `prefix` is what stands before it, without colours. */
static bool parse_behind(CuText prefix, const char *start, CuToken *token) {
    const char *line_end = cu_end(token->text);
    /* Node puts backticks round a string with both quotes. They are too like letters for a hint. */
    if (cu_ends(prefix, "`") || cu_scan_unprintable(start, line_end) != line_end ||
        !cu_parse_log_line(cu_span(start, line_end), &token->line))
        return false;
    token->hint = start;
    token->prefix_length = prefix.length;
    return true;
}

/* As a logger that writes to a terminal prints it: colours in the prefix, and none after. */
static bool parse_behind_colours(const CuPairFilter *filter, CuToken *token) {
    const char *start = cu_find(token->text, CU_TEXT("Program "));
    if (!start || start - token->text.data > CU_STENCIL_BYTES)
        return false;
    char room[CU_STENCIL_BYTES];
    CuText prefix = cu_copy_without_colour(room, cu_span(token->text.data, start), &(bool){false});
    return cu_scan_pairs(filter, prefix.data, cu_end(prefix)) == cu_end(prefix) &&
           parse_behind(prefix, start, token) && is_plain_message(token);
}

static void tokenise_by_search(const CuPairFilter *filter, CuToken *token, const char *at,
                               const char *end) {
    /* Neither search waits for the other, and only this one holds up the next line. */
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    const char *hint = token->hint = cu_scan_pairs(filter, at, end);
    token->text = cu_span(at, line_end);
    if (*hint == 'P' && parse_behind(cu_span(at, hint), hint, token))
        return;
    if ((*hint == '\x1b' || *hint == '^') && parse_behind_colours(filter, token))
        return;
    token->line.type = CU_RECORD_OTHER;
    if (hint == line_end && !cu_has_hint_at_edge(token->text))
        token->hint = NULL;
}

CU_OUT_OF_LINE static void tokenise_afresh(CuTokeniser *tokeniser, CuToken *token, const char *at,
                                           const char *end) {
    tokenise_by_search(&tokeniser->hints, token, at, end);
    if (token->line.type && token->hint - at <= CU_STENCIL_BYTES) {
        cu_cut_stencil(&tokeniser->prefix, cu_span(at, token->hint));
        tokeniser->plain_prefix_length = token->prefix_length;
    }
}

CU_HOT size_t cu_tokenise(CuTokeniser *tokeniser, CuText *lines, CuToken *tokens, size_t most) {
    const char *at = lines->data;
    const char *end = cu_end(*lines);
    CuToken *token = tokens;
    CuText last_id = {0};
    for (; at < end && token < tokens + most; token++) {
        if (end - at <= CU_STENCIL_BYTES + CU_USUAL_LINE_BYTES ||
            !tokenise_as_usual(tokeniser, &last_id, token, at, end))
            tokenise_afresh(tokeniser, token, at, end);
        at += token->text.length + 1;
    }
    *lines = cu_span(at, end);
    return (size_t)(token - tokens);
}
