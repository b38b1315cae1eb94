#include "toml_scan.h"

#include "base/codec.h"
#include "base/utf8.h"

#include <inttypes.h>

bool cu_toml_fail(CuTomlScanner *scanner, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuText message = cu_vformat(scanner->arena, format, arguments);
    va_end(arguments);
    return cu_fail(scanner->context, CU_EXIT_USAGE, "%s:%" PRIu64 ": malformed TOML: %s",
                   scanner->file, scanner->line, message.data);
}

bool cu_toml_check_characters(CuTomlScanner *scanner) {
    CuText text = scanner->rest;
    size_t valid = cu_utf8_valid_length(text);
    for (size_t i = 0; i < valid; i++) {
        unsigned char c = (unsigned char)text.data[i];
        bool blank = c == '\t' || c == '\n' || (c == '\r' && cu_starts(cu_after(text, i), "\r\n"));
        if ((c < ' ' || c == 0x7f) && !blank)
            return cu_toml_fail(scanner, "a control character; remove it, or write \\u%04X", c);
        if (c == '\n')
            scanner->line++;
    }
    if (valid < text.length)
        return cu_toml_fail(scanner, "a byte that is not UTF-8; save the file as UTF-8");
    scanner->line = 1;
    return true;
}

static char peek(CuText text) {
    return (char)(text.length ? text.data[0] : '\0');
}

static bool take_newline(CuTomlScanner *scanner) {
    bool taken = cu_take(&scanner->rest, "\n") || cu_take(&scanner->rest, "\r\n");
    scanner->line += taken;
    return taken;
}

void cu_toml_skip_spaces(CuTomlScanner *scanner) {
    while (cu_take(&scanner->rest, " ") || cu_take(&scanner->rest, "\t"))
        continue;
}

bool cu_toml_take_line_end(CuTomlScanner *scanner) {
    cu_toml_skip_spaces(scanner);
    if (peek(scanner->rest) == '#')
        while (scanner->rest.length && peek(scanner->rest) != '\n')
            scanner->rest = cu_after(scanner->rest, 1);
    return !scanner->rest.length || take_newline(scanner);
}

/* Removes a run of letters, digits and the bytes in `others`. */
static CuText take_token(CuText *text, const char *others) {
    CuText token = {text->data, 0};
    for (; text->length && (cu_is_alnum(peek(*text)) || strchr(others, peek(*text)));
         token.length++)
        *text = cu_after(*text, 1);
    return token;
}

/* Above every base for what is no digit. */
static unsigned digit_value(char c) {
    return (unsigned)cu_hex_digit(c);
}

/* Removes exactly `width` digits. */
static bool take_fixed(CuText *text, unsigned width, unsigned base, uint32_t *value) {
    for (*value = 0; width; width--, *text = cu_after(*text, 1)) {
        if (digit_value(peek(*text)) >= base)
            return false;
        *value = *value * base + digit_value(peek(*text));
    }
    return true;
}

/* How many hex digits follow the letter of an escape. */
static unsigned escape_digits(char letter) {
    switch (letter) {
    case 'x':
        return 2;
    case 'u':
        return 4;
    case 'U':
        return 8;
    default:
        return 0;
    }
}

/* Reads what follows a backslash. */
static bool read_escape(CuTomlScanner *scanner, bool multiline) {
    static const char letters[] = "btnfre\"\\";
    static const char meanings[] = "\b\t\n\f\r\x1b\"\\";
    char letter = peek(scanner->rest);
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (known) {
        cu_putc(&scanner->scratch, meanings[known - letters]);
        scanner->rest = cu_after(scanner->rest, 1);
        return true;
    }
    unsigned digits = escape_digits(letter);
    if (digits) {
        scanner->rest = cu_after(scanner->rest, 1);
        uint32_t code = 0;
        if (!take_fixed(&scanner->rest, digits, 16, &code) || code > 0x10ffff ||
            cu_is_high_surrogate(code) || cu_is_low_surrogate(code))
            return cu_toml_fail(scanner, "an escape names no character; write \\uXXXX or "
                                         "\\UXXXXXXXX, or \\\\ for a backslash");
        cu_put_character(&scanner->scratch, code);
        return true;
    }
    bool joined = false;
    for (cu_toml_skip_spaces(scanner); multiline && take_newline(scanner); joined = true)
        cu_toml_skip_spaces(scanner);
    return joined || cu_toml_fail(scanner, "an unknown escape; write \\\\ for a backslash, or put "
                                           "the text in 'single quotes'");
}

/* Reads a run of quotes in a multi-line string. Up to two before the closing three are text. */
static bool take_closing_quotes(CuTomlScanner *scanner, char quote) {
    size_t run = 0;
    for (; run < 5 && peek(scanner->rest) == quote; run++)
        scanner->rest = cu_after(scanner->rest, 1);
    for (size_t i = run >= 3 ? 3 : 0; i < run; i++)
        cu_putc(&scanner->scratch, quote);
    return run >= 3;
}

static bool read_string(CuTomlScanner *scanner, bool multiline, CuText *text) {
    char quote = peek(scanner->rest);
    uint64_t first_line = scanner->line;
    scanner->rest = cu_after(scanner->rest, multiline ? 3 : 1);
    scanner->scratch.length = 0;
    if (multiline)
        take_newline(scanner);
    for (bool closed = false; !closed;) {
        char c = peek(scanner->rest);
        if (!c || (c == '\n' && !multiline)) {
            scanner->line = first_line;
            return cu_toml_fail(scanner, "a string is not closed; add the closing %c", quote);
        }
        if (multiline && c == quote) {
            closed = take_closing_quotes(scanner, quote);
            continue;
        }
        scanner->rest = cu_after(scanner->rest, 1);
        if (c == '\n')
            scanner->line++;
        closed = c == quote;
        if (c == '\\' && quote == '"') {
            if (!read_escape(scanner, multiline))
                return false;
        } else if (!closed && c != '\r') {
            cu_putc(&scanner->scratch, c);
        }
    }
    *text = cu_copy(scanner->arena, cu_buffer_text(&scanner->scratch));
    return true;
}

static bool at_quote(const CuTomlScanner *scanner) {
    return peek(scanner->rest) == '"' || peek(scanner->rest) == '\'';
}

bool cu_toml_key(CuTomlScanner *scanner, CuText *key) {
    if (at_quote(scanner))
        return read_string(scanner, false, key);
    *key = cu_copy(scanner->arena, take_token(&scanner->rest, "_-"));
    return key->length || cu_toml_fail(scanner, "expected a key; use letters, digits, `_` and `-`, "
                                                "or put it in quotes");
}

static bool take_field(CuText *text, const char *separator, uint32_t least, uint32_t most) {
    uint32_t value = 0;
    return cu_take(text, separator) && take_fixed(text, 2, 10, &value) && value >= least &&
           value <= most;
}

static bool take_date(CuText *text) {
    static const unsigned char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    uint32_t year = 0;
    uint32_t month = 0;
    if (!take_fixed(text, 4, 10, &year) || !cu_take(text, "-") ||
        !take_fixed(text, 2, 10, &month) || month < 1 || month > 12)
        return false;
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return take_field(text, "-", 1, month == 2 && leap ? 29 : days[month - 1]);
}

static bool take_time(CuText *text) {
    if (!take_field(text, "", 0, 23) || !take_field(text, ":", 0, 59))
        return false;
    if (!cu_starts(*text, ":"))
        return true; /* seconds are optional */
    if (!take_field(text, ":", 0, 60))
        return false;
    bool complete = !cu_take(text, ".");
    for (; !complete && cu_is_digit(peek(*text)); complete = !cu_is_digit(peek(*text)))
        *text = cu_after(*text, 1);
    return complete;
}

static bool is_date_or_time(CuText text) {
    CuText time = text;
    if (take_time(&time))
        return !time.length;
    if (!take_date(&text))
        return false;
    if (!text.length)
        return true;
    if (!(cu_take(&text, "T") || cu_take(&text, "t") || cu_take(&text, " ")) || !take_time(&text))
        return false;
    if (cu_take(&text, "+") || cu_take(&text, "-"))
        return take_field(&text, "", 0, 23) && take_field(&text, ":", 0, 59) && !text.length;
    return !text.length || cu_is(text, "Z") || cu_is(text, "z");
}

/* Moves digits to `out`, less the single underscores between them. */
static bool take_digits(CuText *text, unsigned base, CuBuffer *out) {
    do {
        if (digit_value(peek(*text)) >= base)
            return false;
        cu_putc(out, peek(*text));
        *text = cu_after(*text, 1);
    } while (cu_take(text, "_") || digit_value(peek(*text)) < base);
    return true;
}

/* Rewrites the digits in `out` in decimal. Lamports and seeds need the whole unsigned range. */
static bool normalise_integer(CuBuffer *out, unsigned base, bool negative) {
    uint64_t value = 0;
    for (size_t i = negative; i < out->length; i++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit_value(out->data[i]), &value))
            return false;
    out->length = negative && value;
    cu_put_count(out, value);
    return !negative || value <= (uint64_t)INT64_MAX + 1;
}

/* Writes a number as JSON spells it, or as inf or nan. */
static bool normalise_number(CuText text, CuBuffer *out) {
    unsigned base = cu_take(&text, "0x")   ? 16
                    : cu_take(&text, "0o") ? 8
                    : cu_take(&text, "0b") ? 2
                                           : 10;
    if (base != 10)
        return take_digits(&text, base, out) && !text.length && normalise_integer(out, base, false);
    bool negative = !cu_take(&text, "+") && cu_take(&text, "-");
    cu_puts(out, negative ? "-" : "");
    if (cu_is(text, "inf") || cu_is(text, "nan")) {
        cu_put(out, text);
        return true;
    }
    if (!take_digits(&text, 10, out) || (out->data[negative] == '0' && out->length > negative + 1U))
        return false;
    if (!text.length)
        return normalise_integer(out, 10, negative);
    if (cu_take(&text, ".")) {
        cu_putc(out, '.');
        if (!take_digits(&text, 10, out))
            return false;
    }
    if (!cu_take(&text, "e") && !cu_take(&text, "E"))
        return !text.length;
    cu_puts(out, !cu_take(&text, "+") && cu_take(&text, "-") ? "e-" : "e");
    return take_digits(&text, 10, out) && !text.length;
}

/* A value without quotes, in which one space may part a date from its time. */
static CuText take_bare_value(CuText *rest) {
    CuText token = take_token(rest, "_-+.:");
    CuText date = token;
    if (take_date(&date) && !date.length && cu_starts(*rest, " ") &&
        cu_is_digit(peek(cu_after(*rest, 1)))) {
        *rest = cu_after(*rest, 1);
        token.length += 1 + take_token(rest, "_-+.:").length;
    }
    return token;
}

bool cu_toml_scalar(CuTomlScanner *scanner, CuValue *value) {
    value->kind = CU_VALUE_STRING;
    if (at_quote(scanner)) {
        bool multiline = cu_starts(scanner->rest, "\"\"\"") || cu_starts(scanner->rest, "'''");
        return read_string(scanner, multiline, &value->text);
    }
    CuText token = take_bare_value(&scanner->rest);
    scanner->scratch.length = 0;
    if (!token.length)
        return cu_toml_fail(scanner, "expected a value, such as 1, true or \"text\"");
    if (cu_is(token, "true") || cu_is(token, "false")) {
        value->kind = CU_VALUE_BOOL;
    } else if (normalise_number(token, &scanner->scratch)) {
        value->kind = CU_VALUE_NUMBER;
        token = cu_buffer_text(&scanner->scratch);
    } else if (!is_date_or_time(token)) {
        return cu_toml_fail(scanner,
                            "`%.*s` is no boolean, date or 64-bit number; put text in quotes",
                            CU_SHOW(token));
    }
    value->text = cu_copy(scanner->arena, token);
    return true;
}
