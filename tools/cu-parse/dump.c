#include "dump.h"

#include "base/codec.h"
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
    size_t digits = cu_take(text, "u{") ? 6 : cu_take(text, "x") ? 2 : 0;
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
        *escaped |= *at == '\\';
        at += *at == '\\' && at + 1 < end;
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

static bool lex_string(Lexer *lexer) {
    CuDump *dump = lexer->dump;
    CuEnvelopes *envelopes = &dump->envelopes;
    char quote = *lexer->at;
    bool escaped = false;
    const char *closing = closing_quote(lexer->at, lexer->end, &escaped);
    const char *next = closing < lexer->end ? skip_spaces(closing + 1, lexer->end) : closing;
    if ((lexer->unfinished = next == lexer->end && !lexer->ends_line))
        return true;
    CuText text = cu_span(++lexer->at, closing);
    if (closing == lexer->end) {
        /* No JSON string spans lines. Any other lone quote is only prose. */
        bool cut = quote == '"' && envelopes->is_rpc;
        lexer->at = cut ? closing : lexer->at;
        return !cut || cu_abandon_dump(envelopes);
    }
    lexer->at = closing + 1;
    if (cu_is_skipping(envelopes))
        return true;
    bool joins = (next < lexer->end ? *next == '+' : is_broken_log_line(dump, text)) &&
                 dump->string.length < CU_MAX_TOKEN_BYTES;
    if (escaped || joins || dump->joining_depth) {
        dump->string.length *= dump->joining_depth > 0;
        put_unescaped(&dump->string, text);
        text = cu_buffer_text(&dump->string);
    }
    if ((dump->joining_depth = joins ? envelopes->depth : 0))
        return true;
    if (next == lexer->end || *next != ':')
        return cu_on_string(envelopes, text);
    cu_on_key(envelopes, text, quote == '"');
    return true;
}

static bool lex_word(Lexer *lexer) {
    const char *end = lexer->at;
    while (end < lexer->end && classes[(uint8_t)*end] == IN_WORD &&
           !(*end == '\'' && end[-1] == '='))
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
    return cu_on_open(&dump->envelopes, bracket);
}

static bool lex_closing(CuDump *dump, char bracket) {
    if (dump->joining_depth && dump->joining_depth == dump->envelopes.depth) {
        dump->joining_depth = 0;
        if (!cu_on_string(&dump->envelopes, cu_buffer_text(&dump->string)))
            return false;
    }
    return cu_on_close(&dump->envelopes, bracket);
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
        brackets += (line.data[i] == '[') - (line.data[i] == ']');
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
    if (ends_line)
        dump->depth_at_line_start = dump->envelopes.depth;
    return true;
}
