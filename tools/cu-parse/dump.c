#include "dump.h"

#include "base/codec.h"
#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "data/json_reader.h"

#include <inttypes.h>

typedef struct Lexer {
    CuDump *dump;
    const char *at;
    const char *end;
    bool ends_line;
    bool unfinished; /* the token at `at` may go on in the next fragment */
} Lexer;

enum { IN_WORD, SPACE, MARK };

static const uint8_t classes[256] = {
    [' '] = SPACE, ['\t'] = SPACE, ['\r'] = SPACE, [':'] = MARK, [','] = MARK, ['"'] = MARK,
    ['{'] = MARK,  ['}'] = MARK,   ['['] = MARK,   [']'] = MARK, ['('] = MARK, [')'] = MARK,
};

void cu_dump_free(CuDump *dump) {
    cu_envelopes_free(&dump->envelopes);
    cu_buffer_free(&dump->carried);
    cu_buffer_free(&dump->string);
}

static bool refuse(const CuDump *dump, const char *cause, int limit, const char *unit) {
    const CuEvents *events = dump->envelopes.events;
    return cu_fail(events->context, CU_EXIT_DATA,
                   "%.*s:%" PRIu64 ": %s the limit of %d %s, so this is no Solana log; pass the "
                   "test output or the RPC reply as it was written",
                   CU_SHOW(events->file), events->line, cause, limit, unit);
}

/* Rust's \u{1b}, and the \x1b of Node and Python. */
static bool unescape_other(CuText *text, CuBuffer *out) {
    size_t digits = 0;
    if (cu_take(text, "u{"))
        digits = 6;
    else if (cu_take(text, "x"))
        digits = 2;
    uint32_t character = 0;
    for (size_t i = 0; i < digits && text->length && cu_hex_digit(text->data[0]) >= 0; i++) {
        character = character << 4 | (unsigned)cu_hex_digit(text->data[0]);
        *text = cu_after(*text, 1);
    }
    if (digits == 6)
        cu_take(text, "}");
    if (digits || cu_take(text, "0"))
        cu_put_character(out, character);
    return digits > 0;
}

static void put_unescaped(CuBuffer *out, CuText text) {
    while (text.length) {
        cu_put(out, cu_take_until(&text, '\\'));
        if (!cu_json_unescape(&text, out) && !unescape_other(&text, out) && cu_take(&text, "'"))
            cu_putc(out, '\'');
    }
}

static const char *closing_quote(const char *opening, const char *end, bool *escaped) {
    for (const char *at = opening + 1; at < end; at++) {
        at = cu_scan_string(at, end, *opening);
        if (at == end || *at == *opening)
            return at;
        if (*at == '\\' && at + 1 < end) {
            *escaped = true;
            at++;
        }
    }
    return end;
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && classes[(uint8_t)*at] == SPACE)
        at++;
    return at;
}

/* Python's pprint breaks a list's long string after white space, and puts no comma there. */
static bool is_broken_log_line(const CuDump *dump, CuText piece) {
    const CuContainer *container = &dump->envelopes.stack[dump->envelopes.depth];
    return container->is_list && (cu_ends(piece, " ") || cu_ends(piece, "\\n")) &&
           (dump->joining_depth || container->role == CU_ROLE_LOGS || cu_starts(piece, "Program "));
}

/* No JSON string spans lines, so there the dump is cut. Any other lone quote is only prose. */
static bool lex_lone_quote(Lexer *lexer) {
    CuEnvelopes *envelopes = &lexer->dump->envelopes;
    bool is_cut = *lexer->at == '"' && envelopes->is_rpc;
    lexer->at = is_cut ? lexer->end : lexer->at + 1;
    return !is_cut || cu_abandon_dump(envelopes);
}

/*
 * Whether another piece of this string follows. `next` is the byte after it, or 0 at a line's end.
 */
static bool is_continued(const CuDump *dump, CuText piece, char next) {
    if (dump->string.length >= CU_MAX_TOKEN_BYTES && dump->joining_depth)
        return false;
    return next ? next == '+' : is_broken_log_line(dump, piece);
}

/* Adds a piece to `dump->string`, after those that wait there, and gives all of them. */
static CuText join_piece(CuDump *dump, CuText piece) {
    if (!dump->joining_depth)
        dump->string.length = 0;
    put_unescaped(&dump->string, piece);
    return cu_buffer_text(&dump->string);
}

static bool lex_string(Lexer *lexer) {
    CuDump *dump = lexer->dump;
    CuEnvelopes *envelopes = &dump->envelopes;
    const char *opening = lexer->at;
    bool has_escapes = false;
    const char *closing = closing_quote(opening, lexer->end, &has_escapes);
    /* What follows tells a key from a value, so it must be in this fragment too. */
    const char *after = closing < lexer->end ? skip_spaces(closing + 1, lexer->end) : closing;
    lexer->unfinished = after == lexer->end && !lexer->ends_line;
    if (lexer->unfinished)
        return true;
    if (closing == lexer->end)
        return lex_lone_quote(lexer);
    lexer->at = closing + 1;
    if (cu_is_skipping(envelopes))
        return true;
    CuText text = cu_span(opening + 1, closing);
    char next = (char)(after < lexer->end ? *after : 0);
    bool continued = is_continued(dump, text, next);
    if (has_escapes || continued || dump->joining_depth)
        text = join_piece(dump, text);
    dump->joining_depth = continued ? envelopes->depth : 0;
    if (dump->joining_depth)
        return true;
    if (next != ':')
        return cu_on_string(envelopes, text);
    cu_on_key(envelopes, text, *opening == '"');
    return true;
}

/* An apostrophe is part of a word, but not in Python's `name='...'` and `b'...'`. */
static bool begins_string(const char *word, const char *at) {
    CuText before = cu_span(word, at);
    return *at == '\'' && (cu_ends(before, "=") || cu_ends(before, "=b") || cu_is(before, "b"));
}

static bool lex_word(Lexer *lexer) {
    const char *end = lexer->at;
    while (end < lexer->end && classes[(uint8_t)*end] == IN_WORD && !begins_string(lexer->at, end))
        end++;
    if ((lexer->unfinished = end == lexer->end && !lexer->ends_line))
        return true;
    CuEnvelopes *envelopes = &lexer->dump->envelopes;
    CuText word = cu_span(lexer->at, end);
    lexer->at = end;
    if (cu_is_skipping(envelopes))
        return true;
    if (end == lexer->end || *end != ':')
        return cu_on_word(envelopes, word);
    cu_on_key(envelopes, word, false);
    return true;
}

static bool lex_opening(Lexer *lexer, char bracket) {
    CuDump *dump = lexer->dump;
    if (dump->envelopes.depth == CU_MAX_DUMP_DEPTH) {
        /* Over many lines, they are the unclosed brackets of prose or of compiler output. */
        if (dump->depth_at_line_start == 0)
            return refuse(dump, "brackets nest deeper than", CU_MAX_DUMP_DEPTH, "levels");
        dump->depth_at_line_start = 0;
        if (!cu_abandon_dump(&dump->envelopes))
            return false;
    }
    if (dump->envelopes.depth < dump->joining_depth)
        dump->joining_depth = 0; /* Its dump was cut. */
    cu_on_open(&dump->envelopes, bracket, bracket == '[' || dump->go_list_next);
    dump->go_list_next = false;
    return true;
}

static bool lex_closing(CuDump *dump, char bracket) {
    if (dump->joining_depth && dump->joining_depth == dump->envelopes.depth) {
        dump->joining_depth = 0;
        if (!cu_on_string(&dump->envelopes, cu_buffer_text(&dump->string)))
            return false;
    }
    return cu_on_close(&dump->envelopes, bracket);
}

/* Go's spew puts each value's type and length before it: `([]interface {}) (len=4 cap=4) {`. */
static bool skip_go_type(Lexer *lexer) {
    enum { LONGEST_TYPE = 128 };
    CuText rest = {lexer->at, cu_min((size_t)(lexer->end - lexer->at), LONGEST_TYPE)};
    CuText inside = cu_take_until(&rest, ')');
    bool is_list = cu_take(&inside, "[]") && inside.length && cu_is_lower(inside.data[0]);
    if (!is_list && !cu_starts(inside, "map[") && !cu_is(inside, "interface {}") &&
        !cu_starts(inside, "len="))
        return false;
    /* A list that is nil has no braces. */
    lexer->dump->go_list_next |= is_list && cu_starts(rest, " (len=");
    lexer->at = cu_end(inside) < lexer->end ? cu_end(inside) + 1 : lexer->end;
    return true;
}

/* Balances and account lists are most of a block's tokens. */
static void skip_numbers(Lexer *lexer) {
    const char *at = lexer->at;
    while (at + 1 < lexer->end && *at >= ',' && *at <= ':')
        at++;
    lexer->at = at;
}

static bool lex_token(Lexer *lexer) {
    CuEnvelopes *envelopes = &lexer->dump->envelopes;
    if (cu_is_skipping(envelopes))
        skip_numbers(lexer);
    char c = *lexer->at;
    if (c == '"' || c == '\'' || c == '`')
        return lex_string(lexer);
    if (classes[(uint8_t)c] == IN_WORD)
        return lex_word(lexer);
    lexer->at++;
    if (c == '{' || c == '[')
        return lex_opening(lexer, c);
    if (c == '}' || c == ']')
        return lex_closing(lexer->dump, c);
    if (c == '(' && skip_go_type(lexer))
        return true;
    if (c == ',' || c == '(' || c == ')')
        cu_on_mark(envelopes, c);
    return true;
}

/* `gh run view --log` writes JOB<tab>STEP<tab>TIME, and a step's name may hold any punctuation. */
static CuText without_step_name(CuText line) {
    const char *time = cu_find(line, CU_TEXT("\t20"));
    CuText rest = time ? cu_span(time + 1, cu_end(line)) : CU_TEXT("");
    return rest.length > 10 && rest.data[4] == '-' && rest.data[10] == 'T' ? rest : line;
}

/*
 * A dump's later lines are indented, so what stands before the indentation is a wrapper's prefix,
 * whose numbers and brackets must not be read as values.
 */
static CuText without_prefix(CuText line) {
    line = without_step_name(line);
    size_t start = 0;
    int brackets = 0;
    for (size_t i = 0; i + 1 < line.length && !(line.data[i] && strchr("\"'`{},", line.data[i]));
         i++) {
        if (line.data[i] == '[')
            brackets++;
        else if (line.data[i] == ']')
            brackets--;
        bool indents =
            line.data[i] == '\t' || (i && line.data[i] == ' ' && line.data[i - 1] == ' ');
        if (brackets < 0)
            break;
        if (indents && !brackets && !cu_is_space(line.data[i + 1]))
            start = i + 1;
    }
    return cu_after(line, start);
}

bool cu_read_dump(CuDump *dump, CuText text, bool ends_line) {
    CuBuffer *carried = &dump->carried;
    if (!dump->mid_line && cu_dump_is_open(dump))
        text = without_prefix(text);
    dump->mid_line = !ends_line;
    if (carried->length) {
        cu_put(carried, text);
        text = cu_buffer_text(carried);
    }
    Lexer lexer = {dump, text.data, cu_end(text), ends_line, false};
    while (lexer.at < lexer.end && !lexer.unfinished)
        if (!lex_token(&lexer))
            return false;
    CuText rest = cu_span(lexer.at, lexer.end);
    if (rest.length > CU_MAX_TOKEN_BYTES)
        return refuse(dump, "a word or string is longer than", CU_MAX_TOKEN_BYTES >> 20, "MiB");
    if (carried->length) {
        memmove(carried->data, rest.data, rest.length);
        carried->length = rest.length;
    } else {
        cu_put(carried, rest);
    }
    if (ends_line) {
        dump->depth_at_line_start = dump->envelopes.depth;
        dump->go_list_next = false;
    }
    return true;
}
