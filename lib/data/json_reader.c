#include "json_reader.h"

#include "base/codec.h"
#include "base/scan.h"
#include "base/utf8.h"

CuJsonReader cu_json_reader(CuText text, CuArena *arena) {
    return (CuJsonReader){.begin = text.data, .at = text.data, .end = cu_end(text), .arena = arena};
}

bool cu_json_fail(CuJsonReader *reader, const char *error) {
    if (!reader->error)
        reader->error = reader->at == reader->end ? "the JSON ends too early" : error;
    return false;
}

uint64_t cu_json_line(const CuJsonReader *reader) {
    return 1 + cu_count_line_ends(cu_span(reader->begin, reader->at));
}

static bool take(CuJsonReader *reader, char c) {
    if (cu_json_peek(reader) != c)
        return false;
    reader->at++;
    return true;
}

bool cu_json_open(CuJsonReader *reader, char bracket) {
    if (!take(reader, bracket))
        return cu_json_fail(reader, bracket == '{' ? "expected an object" : "expected a list");
    reader->first = true;
    return ++reader->depth <= CU_MAX_JSON_DEPTH ||
           cu_json_fail(reader, "nested more than 256 deep");
}

bool cu_json_next(CuJsonReader *reader, char closing_bracket) {
    bool first = reader->first;
    reader->first = false;
    if (take(reader, closing_bracket)) {
        reader->depth--;
        return false;
    }
    return first || take(reader, ',') ||
           cu_json_fail(reader, "expected a comma or a closing bracket");
}

bool cu_json_next_key(CuJsonReader *reader, CuText *key) {
    return cu_json_next(reader, '}') && cu_json_string(reader, key) &&
           (take(reader, ':') || cu_json_fail(reader, "expected a colon"));
}

static bool take_utf16_unit(CuText *text, uint32_t *unit) {
    if (text->length < 4)
        return false;
    *unit = 0;
    for (size_t i = 0; i < 4; i++) {
        int digit = cu_hex_digit(text->data[i]);
        if (digit < 0)
            return false;
        *unit = *unit << 4 | (unsigned)digit;
    }
    *text = cu_after(*text, 4);
    return true;
}

bool cu_json_unescape(CuText *text, CuBuffer *out) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = text->length ? memchr(letters, text->data[0], sizeof letters - 1) : NULL;
    if (letter) {
        cu_putc(out, meanings[letter - letters]);
        *text = cu_after(*text, 1);
        return true;
    }
    CuText rest = *text;
    uint32_t unit = 0;
    uint32_t low = 0;
    if (!cu_take(&rest, "u") || !take_utf16_unit(&rest, &unit))
        return false;
    *text = rest;
    if (cu_is_high_surrogate(unit) && cu_take(&rest, "\\u") && take_utf16_unit(&rest, &low) &&
        cu_is_low_surrogate(low)) {
        unit = cu_join_surrogates(unit, low);
        *text = rest;
    }
    cu_put_character(out, unit);
    return true;
}

static bool unescape(CuJsonReader *reader, CuText *string) {
    /* No escape is shorter than what it stands for, so this buffer never has to grow. */
    size_t room = string->length + 1;
    CuBuffer plain = {cu_arena_bytes(reader->arena, room), 0, room};
    for (CuText rest = *string; rest.length;) {
        CuText part = cu_take_until(&rest, '\\');
        cu_put(&plain, part);
        if (cu_end(part) < cu_end(rest) && !cu_json_unescape(&rest, &plain))
            return cu_json_fail(reader, "a string has a bad escape");
    }
    *string = cu_buffer_text(&plain);
    return true;
}

bool cu_json_string(CuJsonReader *reader, CuText *string) {
    if (!take(reader, '"'))
        return cu_json_fail(reader, "expected a string");
    const char *begin = reader->at;
    bool escaped = false;
    for (;; reader->at += 2, escaped = true) {
        reader->at = cu_scan_string(reader->at, reader->end, '"');
        if (reader->end - reader->at < 2 || *reader->at != '\\')
            break;
    }
    if (reader->at == reader->end || *reader->at != '"')
        return cu_json_fail(reader, "a string is not closed, or holds a control character");
    *string = cu_span(begin, reader->at);
    if (escaped && !unescape(reader, string))
        return false;
    reader->at++;
    return true;
}

static bool take_digits(CuText *text) {
    size_t length = 0;
    while (length < text->length && cu_is_digit(text->data[length]))
        length++;
    *text = cu_after(*text, length);
    return length > 0;
}

bool cu_json_number(CuJsonReader *reader, CuText *digits) {
    cu_json_peek(reader);
    CuText rest = cu_span(reader->at, reader->end);
    cu_take(&rest, "-");
    bool valid = cu_take(&rest, "0") || take_digits(&rest);
    if (valid && cu_take(&rest, "."))
        valid = take_digits(&rest);
    if (valid && (cu_take(&rest, "e") || cu_take(&rest, "E"))) {
        if (!cu_take(&rest, "+"))
            cu_take(&rest, "-");
        valid = take_digits(&rest);
    }
    if (!valid)
        return cu_json_fail(reader, "expected a number");
    *digits = cu_span(reader->at, rest.data);
    reader->at = rest.data;
    return true;
}

bool cu_json_word(CuJsonReader *reader, const char *word) {
    if (cu_json_peek(reader) != word[0] || !cu_starts(cu_span(reader->at, reader->end), word))
        return false;
    reader->at += strlen(word);
    return true;
}

bool cu_json_skip(CuJsonReader *reader, CuText *text) {
    char first = cu_json_peek(reader);
    const char *begin = reader->at;
    CuText inner = {0};
    if (first == '{' || first == '[') {
        bool open = cu_json_open(reader, first);
        while (open && cu_json_next_in(reader, first, &inner))
            open = cu_json_skip(reader, &inner);
    } else if (first == '"') {
        cu_json_string(reader, &inner);
    } else if (first == '-' || cu_is_digit(first)) {
        cu_json_number(reader, &inner);
    } else if (!cu_json_word(reader, "true") && !cu_json_word(reader, "false") &&
               !cu_json_word(reader, "null")) {
        cu_json_fail(reader, "expected a JSON value");
    }
    *text = cu_span(begin, reader->at);
    return !reader->error;
}

bool cu_json_end(CuJsonReader *reader) {
    cu_json_peek(reader);
    return reader->at == reader->end || cu_json_fail(reader, "there is more text after the JSON");
}
