/* One function for each rule of the grammar in the rustc book's "v0 Symbol Format". */
#include "demangle.h"

#include "base/number.h"
#include "base/utf8.h"
#include "cursor.h"

enum { MAX_DEPTH = 256, MAX_BOUND_LIFETIMES = 1024, MAX_UNICODE_LETTERS = 128 };

typedef struct Parser {
    CuText symbol; /* after `_R`, which is where back-references count from */
    CuCursor cursor;
    CuBuffer *name;
    size_t limit;
    unsigned depth;
    bool is_muted; /* in a part that is not shown */
    uint64_t bound_lifetimes;
} Parser;

typedef void Rule(Parser *parser);
static Rule type_path, value_path, type, constant;

static char next(Parser *parser) {
    return (char)cu_take_number(&parser->cursor, 1);
}

static bool eat(Parser *parser, char tag) {
    bool found = parser->cursor.at < parser->cursor.end && *parser->cursor.at == tag;
    parser->cursor.at += found;
    return found;
}

static void fail(Parser *parser) {
    cu_fail_cursor(&parser->cursor);
}

static void put_text(Parser *parser, CuText text) {
    if (parser->is_muted || parser->cursor.failed)
        return;
    cu_put(parser->name, text);
    if (parser->name->length > parser->limit)
        fail(parser);
}

static void put(Parser *parser, const char *string) {
    put_text(parser, cu_text(string));
}

static void put_count(Parser *parser, uint64_t count) {
    if (!parser->is_muted && !parser->cursor.failed)
        cu_put_count(parser->name, count);
}

static void nested(Parser *parser, Rule *rule) {
    if (++parser->depth > MAX_DEPTH)
        fail(parser);
    else if (!parser->cursor.failed)
        rule(parser);
    parser->depth--;
}

static void muted(Parser *parser, Rule *rule) {
    bool was_muted = parser->is_muted;
    parser->is_muted = true;
    nested(parser, rule);
    parser->is_muted = was_muted;
}

/* Up to an `E`. Returns how many there were. */
static size_t list(Parser *parser, Rule *rule, const char *separator) {
    size_t count = 0;
    while (!parser->cursor.failed && !eat(parser, 'E')) {
        put(parser, count++ ? separator : "");
        nested(parser, rule);
    }
    return count;
}

static uint64_t digit(Parser *parser, const char *digits) {
    char letter = next(parser);
    const char *found = letter ? strchr(digits, letter) : NULL;
    if (!found)
        fail(parser);
    return found ? (uint64_t)(found - digits) : 0;
}

static uint64_t base62(Parser *parser) {
    if (eat(parser, '_'))
        return 0;
    uint64_t number = 0;
    while (!parser->cursor.failed && !eat(parser, '_'))
        number = 62 * number +
                 digit(parser, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return number + 1;
}

static uint64_t optional_base62(Parser *parser, char tag) {
    return eat(parser, tag) ? base62(parser) + 1 : 0;
}

static void back_reference(Parser *parser, Rule *rule) {
    uint64_t offset = base62(parser);
    if (parser->is_muted || parser->cursor.failed)
        return;
    CuCursor after = parser->cursor;
    parser->cursor = cu_cursor_at(parser->symbol, offset);
    nested(parser, rule);
    if (!parser->cursor.failed)
        parser->cursor = after;
}

/* RFC 3492, whose constants these are. */
enum {
    BASE = 36,
    T_MIN = 1,
    T_MAX = 26,
    SKEW = 38,
    DAMP = 700,
    FIRST_BIAS = 72,
    FIRST_POINT = 128
};

static uint64_t punycode_delta(Parser *digits, uint64_t bias) {
    uint64_t delta = 0;
    for (uint64_t k = BASE, weight = 1;; k += BASE) {
        uint64_t value = digit(digits, "abcdefghijklmnopqrstuvwxyz0123456789");
        uint64_t threshold = cu_min(cu_max(cu_subtract(k, bias), T_MIN), T_MAX);
        delta = cu_add(delta, cu_multiply(value, weight));
        if (value < threshold)
            return delta;
        weight = cu_multiply(weight, BASE - threshold);
    }
}

static uint64_t punycode_bias(uint64_t delta, size_t count, bool is_first) {
    delta /= is_first ? DAMP : 2;
    delta += delta / count;
    uint64_t k = 0;
    for (; delta > (BASE - T_MIN) * T_MAX / 2; k += BASE)
        delta /= BASE - T_MIN;
    return k + (BASE - T_MIN + 1) * delta / (delta + SKEW);
}

static void put_punycode(Parser *parser, CuText text) {
    size_t plain = text.length;
    while (plain && text.data[plain - 1] != '_')
        plain--;
    uint32_t letters[MAX_UNICODE_LETTERS];
    size_t count = 0;
    for (; count + 1 < plain && count < MAX_UNICODE_LETTERS; count++)
        letters[count] = (unsigned char)text.data[count];
    Parser digits = {.cursor = cu_cursor_at(text, plain)};
    uint64_t point = FIRST_POINT;
    for (uint64_t place = 0, bias = FIRST_BIAS; digits.cursor.at < digits.cursor.end; place++) {
        uint64_t delta = punycode_delta(&digits, bias);
        bias = punycode_bias(delta, count + 1, place == 0);
        place = cu_add(place, delta);
        point = cu_add(point, place / (count + 1));
        place %= count + 1;
        if (digits.cursor.failed || count == MAX_UNICODE_LETTERS || point > 0x10ffff) {
            fail(parser);
            return;
        }
        memmove(letters + place + 1, letters + place, (count++ - place) * sizeof *letters);
        letters[place] = (uint32_t)point;
    }
    for (size_t i = 0; i < count && !parser->is_muted; i++)
        cu_put_character(parser->name, letters[i]);
}

static CuText counted_bytes(Parser *parser) {
    CuCursor *cursor = &parser->cursor;
    uint64_t length = digit(parser, "0123456789");
    while (length && length <= UINT16_MAX && cursor->at < cursor->end && cu_is_digit(*cursor->at))
        length = 10 * length + digit(parser, "0123456789");
    eat(parser, '_');
    CuCursor bytes = cu_take_part(cursor, length);
    return cu_span(bytes.at, bytes.end);
}

/* An empty one is shown without its prefix. */
static void identifier(Parser *parser, const char *prefix) {
    bool is_punycode = eat(parser, 'u');
    CuText bytes = counted_bytes(parser);
    put(parser, bytes.length ? prefix : "");
    (is_punycode ? put_punycode : put_text)(parser, bytes);
}

/* 1 is the one that was bound last, and 0 one that was erased. */
static void put_lifetime(Parser *parser, uint64_t index) {
    uint64_t order = parser->bound_lifetimes - index;
    if (index > parser->bound_lifetimes) {
        fail(parser);
    } else if (index && order < 26) {
        put(parser, (char[]){'\'', (char)('a' + order), 0});
    } else {
        put(parser, "'_");
        if (index)
            put_count(parser, order);
    }
}

static void with_binder(Parser *parser, Rule *rule) {
    uint64_t outer = parser->bound_lifetimes;
    uint64_t count = optional_base62(parser, 'G');
    if (count > MAX_BOUND_LIFETIMES)
        fail(parser);
    for (uint64_t i = 0; i < count && !parser->cursor.failed; i++) {
        put(parser, i ? ", " : "for<");
        parser->bound_lifetimes++;
        put_lifetime(parser, 1);
    }
    put(parser, count ? "> " : "");
    nested(parser, rule);
    parser->bound_lifetimes = outer;
}

static void generic_argument(Parser *parser) {
    if (eat(parser, 'L'))
        put_lifetime(parser, base62(parser));
    else
        nested(parser, eat(parser, 'K') ? constant : type);
}

static void nested_path(Parser *parser, Rule *parent) {
    char space = next(parser);
    nested(parser, parent);
    uint64_t disambiguator = optional_base62(parser, 's');
    if (space >= 'a' && space <= 'z') {
        identifier(parser, "::");
    } else if (space >= 'A' && space <= 'Z') {
        put(parser, "::{");
        put(parser, space == 'C' ? "closure" : space == 'S' ? "shim" : (char[]){space, 0});
        identifier(parser, ":");
        put(parser, "#");
        put_count(parser, disambiguator);
        put(parser, "}");
    } else {
        fail(parser);
    }
}

/* `<Type>` for `M`, and `<Type as Trait>` for `X` and `Y`. */
static void impl_path(Parser *parser, char tag) {
    if (tag != 'Y') {
        optional_base62(parser, 's');
        muted(parser, type_path);
    }
    put(parser, "<");
    nested(parser, type);
    if (tag != 'M') {
        put(parser, " as ");
        nested(parser, type_path);
    }
    put(parser, ">");
}

static void path(Parser *parser, Rule *same_kind) {
    char tag = next(parser);
    switch (tag) {
    case 'C':
        optional_base62(parser, 's');
        identifier(parser, "");
        break;
    case 'N':
        nested_path(parser, same_kind);
        break;
    case 'M':
    case 'X':
    case 'Y':
        impl_path(parser, tag);
        break;
    case 'I':
        nested(parser, same_kind);
        put(parser, same_kind == value_path ? "::<" : "<");
        list(parser, generic_argument, ", ");
        put(parser, ">");
        break;
    case 'B':
        back_reference(parser, same_kind);
        break;
    default:
        fail(parser);
    }
}

static void type_path(Parser *parser) {
    path(parser, type_path);
}

static void value_path(Parser *parser) {
    path(parser, value_path);
}

static void function_signature(Parser *parser) {
    put(parser, eat(parser, 'U') ? "unsafe " : "");
    if (eat(parser, 'K')) {
        CuText abi = eat(parser, 'C') ? CU_TEXT("C") : counted_bytes(parser);
        put(parser, "extern \"");
        for (size_t i = 0; i < abi.length; i++)
            put_text(parser, (CuText){abi.data[i] == '_' ? "-" : abi.data + i, 1});
        put(parser, "\" ");
    }
    put(parser, "fn(");
    list(parser, type, ", ");
    put(parser, ")");
    if (!eat(parser, 'u')) {
        put(parser, " -> ");
        nested(parser, type);
    }
}

/* Associated types go inside the brackets of the trait's arguments: `Fn<(u8,), Output = u8>`. */
static void dyn_trait(Parser *parser) {
    CuBuffer *name = parser->name;
    nested(parser, type_path);
    while (eat(parser, 'p')) {
        bool has_brackets = !parser->is_muted && cu_ends(cu_buffer_text(name), ">");
        name->length -= has_brackets;
        put(parser, has_brackets ? ", " : "<");
        identifier(parser, "");
        put(parser, " = ");
        nested(parser, type);
        put(parser, ">");
    }
}

static void dyn_traits(Parser *parser) {
    list(parser, dyn_trait, " + ");
}

static void optional_lifetime(Parser *parser, const char *before, const char *after) {
    uint64_t index = eat(parser, 'L') ? base62(parser) : 0;
    if (!index)
        return;
    put(parser, before);
    put_lifetime(parser, index);
    put(parser, after);
}

static const char *basic_type(char tag) {
    static const char *const names[26] = {"i8",   "bool",  "char",  "f64", "str", "f32", NULL,
                                          "u8",   "isize", "usize", NULL,  "i32", "u32", "i128",
                                          "u128", "_",     NULL,    NULL,  "i16", "u16", "()",
                                          "...",  NULL,    "i64",   "u64", "!"};
    return tag >= 'a' && tag <= 'z' ? names[tag - 'a'] : NULL;
}

static void type(Parser *parser) {
    CuCursor start = parser->cursor;
    char tag = next(parser);
    if (basic_type(tag)) {
        put(parser, basic_type(tag));
    } else if (tag == 'R' || tag == 'Q') {
        put(parser, "&");
        optional_lifetime(parser, "", " ");
        put(parser, tag == 'Q' ? "mut " : "");
        nested(parser, type);
    } else if (tag == 'P' || tag == 'O') {
        put(parser, tag == 'P' ? "*const " : "*mut ");
        nested(parser, type);
    } else if (tag == 'A' || tag == 'S') {
        put(parser, "[");
        nested(parser, type);
        if (tag == 'A') {
            put(parser, "; ");
            nested(parser, constant);
        }
        put(parser, "]");
    } else if (tag == 'T') {
        put(parser, "(");
        put(parser, list(parser, type, ", ") == 1 ? ",)" : ")");
    } else if (tag == 'F') {
        with_binder(parser, function_signature);
    } else if (tag == 'D') {
        put(parser, "dyn ");
        with_binder(parser, dyn_traits);
        optional_lifetime(parser, " + ", "");
    } else if (tag == 'B') {
        back_reference(parser, type);
    } else {
        parser->cursor = start;
        nested(parser, type_path);
    }
}

/* Those that stable Rust allows as generic arguments: integers, bool and char. */
static void scalar(Parser *parser, char tag) {
    put(parser, eat(parser, 'n') ? "-" : "");
    CuText hex = {parser->cursor.at, 0};
    uint64_t value = 0;
    for (; !parser->cursor.failed && !eat(parser, '_'); hex.length++)
        value = value << 4 | digit(parser, "0123456789abcdef");
    if (tag == 'b') {
        put(parser, value ? "true" : "false");
    } else if (tag == 'c' && value >= ' ' && value <= '~') {
        put(parser, (char[]){'\'', (char)value, '\'', 0});
    } else if (tag == 'c' || hex.length > 2 * sizeof value) {
        put(parser, tag == 'c' ? "'\\u{" : "0x");
        put_text(parser, hex);
        put(parser, tag == 'c' ? "}'" : "");
    } else {
        put_count(parser, value);
    }
}

static void constant(Parser *parser) {
    char tag = next(parser);
    if (tag == 'B')
        back_reference(parser, constant);
    else if (tag == 'p')
        put(parser, "_");
    else if (tag && strchr("abchijlmnostxy", tag))
        scalar(parser, tag);
    else
        fail(parser);
}

bool cu_demangle_v0(CuText symbol, size_t limit, CuBuffer *name) {
    if (!cu_starts(symbol, "_R"))
        return false;
    const char *suffix = memchr(symbol.data, '.', symbol.length);
    symbol = cu_span(symbol.data + strlen("_R"), suffix ? suffix : cu_end(symbol));
    Parser parser = {symbol, cu_cursor_at(symbol, 0), name, .limit = limit};
    nested(&parser, value_path);
    /* The crate that made this copy of a generic function. */
    if (parser.cursor.at < parser.cursor.end)
        muted(&parser, type_path);
    return name->length > limit ||
           (name->length && !parser.cursor.failed && parser.cursor.at == parser.cursor.end);
}
