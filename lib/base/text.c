#include "text.h"

#include "number.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_NUMBER_BYTES = 400, MAX_COMPARED_BYTES = 64 };

int cu_compare(CuText a, CuText b) {
    size_t shared = cu_min(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : cu_order(a.length, b.length);
}

int cu_order_by_name(const void *a, const void *b) {
    return cu_compare(*(const CuText *)a, *(const CuText *)b);
}

bool cu_equal_ignoring_case(CuText a, CuText b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (cu_lower(a.data[i]) != cu_lower(b.data[i]))
            return false;
    return true;
}

const char *cu_find(CuText text, CuText part) {
    if (part.length == 0)
        return text.data;
    while (text.length >= part.length) {
        const char *at = memchr(text.data, part.data[0], text.length - part.length + 1);
        if (!at || memcmp(at, part.data, part.length) == 0)
            return at;
        text = cu_span(at + 1, cu_end(text));
    }
    return NULL;
}

CuText cu_trim(CuText text) {
    while (text.length && cu_is_space(text.data[0]))
        text = cu_after(text, 1);
    while (text.length && cu_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

CuText cu_take_word(CuText *text) {
    while (text->length && cu_is_space(text->data[0]))
        *text = cu_after(*text, 1);
    CuText word = {text->data, 0};
    while (word.length < text->length && !cu_is_space(text->data[word.length]))
        word.length++;
    *text = cu_after(*text, word.length);
    return word;
}

CuText cu_take_until(CuText *text, char separator) {
    const char *at = text->length ? memchr(text->data, separator, text->length) : NULL;
    CuText part = at ? cu_span(text->data, at) : *text;
    *text = cu_after(*text, at ? part.length + 1 : part.length);
    return part;
}

bool cu_has_word(CuText words, CuText word) {
    while (words.length)
        if (cu_equal(cu_take_word(&words), word))
            return true;
    return false;
}

size_t cu_count_line_ends(CuText text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '\n')
            count++;
    return count;
}

bool cu_parse_count(CuText text, uint64_t *count) {
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '_' && i > 0 && i + 1 < text.length)
            continue;
        if (!cu_is_digit(c) || __builtin_mul_overflow(value, 10U, &value) ||
            __builtin_add_overflow(value, (unsigned)(c - '0'), &value))
            return false;
    }
    *count = value;
    return text.length > 0;
}

bool cu_parse_real(CuText text, double *real) {
    char digits[MAX_NUMBER_BYTES + 1];
    if (text.length == 0 || text.length > MAX_NUMBER_BYTES)
        return false;
    memcpy(digits, text.data, text.length);
    digits[text.length] = '\0';
    if (strspn(digits, "0123456789+-.eE") != text.length)
        return false;
    char *end = NULL;
    *real = strtod(digits, &end);
    return *end == '\0' && isfinite(*real);
}

bool cu_texts_contain(const CuTexts *texts, CuText text) {
    CU_EACH (const CuText, item, *texts)
        if (cu_equal(*item, text))
            return true;
    return false;
}

CuText cu_pairs_get(const CuPairs *pairs, CuText key) {
    CU_EACH (const CuPair, pair, *pairs)
        if (cu_equal(pair->key, key))
            return pair->value;
    return (CuText){0};
}

size_t cu_distance(CuText a, CuText b) {
    size_t row[MAX_COMPARED_BYTES + 1];
    size_t columns = cu_min(b.length, MAX_COMPARED_BYTES);
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < cu_min(a.length, MAX_COMPARED_BYTES); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            size_t replaced = diagonal + (cu_lower(a.data[i]) != cu_lower(b.data[j]));
            diagonal = row[j + 1];
            row[j + 1] = cu_min(replaced, cu_min(row[j], diagonal) + 1);
        }
    }
    return row[columns];
}

CuText cu_path_stem(CuText path) {
    CuText name = path;
    while (path.length)
        name = cu_take_until(&path, '/');
    cu_take_suffix(&name, ".gz");
    for (size_t length = name.length; length > 1; length--)
        if (name.data[length - 1] == '.')
            return (CuText){name.data, length - 1};
    return name;
}

bool cu_offer_name(CuNearest *nearest, CuText candidate) {
    size_t distance = cu_distance(nearest->wanted, candidate);
    if (nearest->name.data && distance >= nearest->distance)
        return false;
    nearest->name = candidate;
    nearest->distance = distance;
    return true;
}
