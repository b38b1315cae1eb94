/* Slices of bytes. */
#ifndef CU_TEXT_H
#define CU_TEXT_H

#include <cu/base.h>
#include <string.h>

/* Initialises a CuText from a literal; CU_TEXT is the same as an expression. */
#define CU_LITERAL(literal)                                                                        \
    { "" literal, sizeof(literal) - 1 }
#define CU_TEXT(literal) ((CuText)CU_LITERAL(literal))

/* The arguments of "%.*s". */
#define CU_SHOW(text) (int)(text).length, (text).data ? (text).data : ""

/* For the tests against a literal, which fold to a few instructions once its length is known. */
#define CU_ALWAYS_INLINE static inline __attribute__((always_inline))

/* For a rare branch, so that the usual one does not pay for saving its registers. */
#define CU_OUT_OF_LINE __attribute__((noinline))

/* Without it, gcc takes the end of a chain of such tests to be rare, and calls memcmp there. */
#define CU_HOT __attribute__((hot))

/* Absent for NULL. */
static inline CuText cu_text(const char *string) {
    return (CuText){string, string ? strlen(string) : 0};
}

static inline CuText cu_span(const char *begin, const char *end) {
    return (CuText){begin, (size_t)(end - begin)};
}

static inline const char *cu_end(CuText text) {
    return text.length ? text.data + text.length : text.data;
}

/* All but the first `count` bytes, of which there must be that many. */
static inline CuText cu_after(CuText text, size_t count) {
    return count ? (CuText){text.data + count, text.length - count} : text;
}

static inline CuText cu_or(CuText text, CuText fallback) {
    return text.length ? text : fallback;
}

typedef uint64_t CuWordPair __attribute__((vector_size(16), aligned(1), may_alias));

/* The bits that differ in the 16 bytes from `at`. */
CU_ALWAYS_INLINE CuWordPair cu_difference_at(CuText a, CuText b, size_t at) {
    return *(const CuWordPair *)(a.data + at) ^ *(const CuWordPair *)(b.data + at);
}

/* Every line has an address and a few prefixes compared, which are 16 to 48 bytes long. */
CU_ALWAYS_INLINE bool cu_equal(CuText a, CuText b) {
    if (a.length != b.length)
        return false;
    if (b.length < 16 || b.length > 48)
        return b.length == 0 || memcmp(a.data, b.data, b.length) == 0;
    if (memcmp(a.data, b.data, 8) != 0)
        return false;
    size_t last = b.length - 16;
    CuWordPair bits =
        cu_difference_at(a, b, 0) | cu_difference_at(a, b, last / 2) | cu_difference_at(a, b, last);
    return !(bits[0] | bits[1]);
}

CU_ALWAYS_INLINE bool cu_is(CuText text, const char *string) {
    return cu_equal(text, cu_text(string));
}

CU_ALWAYS_INLINE bool cu_has_prefix(CuText text, CuText prefix) {
    return text.length >= prefix.length && cu_equal((CuText){text.data, prefix.length}, prefix);
}

CU_ALWAYS_INLINE bool cu_starts(CuText text, const char *prefix) {
    return cu_has_prefix(text, cu_text(prefix));
}

CU_ALWAYS_INLINE bool cu_ends(CuText text, const char *suffix) {
    size_t length = strlen(suffix);
    return text.length >= length && cu_is(cu_after(text, text.length - length), suffix);
}

/* Removes `prefix` when it is there. */
CU_ALWAYS_INLINE bool cu_take(CuText *text, const char *prefix) {
    if (!cu_starts(*text, prefix))
        return false;
    *text = cu_after(*text, strlen(prefix));
    return true;
}

CU_ALWAYS_INLINE bool cu_take_suffix(CuText *text, const char *suffix) {
    if (!cu_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

static inline bool cu_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool cu_is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool cu_is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static inline bool cu_is_alnum(char c) {
    return cu_is_digit(c) || cu_is_upper(c) || cu_is_lower(c);
}

static inline bool cu_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char cu_lower(char c) {
    return (char)(cu_is_upper(c) ? c + ('a' - 'A') : c);
}

/* Removes a leading decimal number. False when there is none, or it does not fit. */
static inline bool cu_take_count(CuText *text, uint64_t *count) {
    size_t length = 0;
    uint64_t value = 0;
    for (; length < text->length && cu_is_digit(text->data[length]); length++)
        if (__builtin_mul_overflow(value, 10U, &value) ||
            __builtin_add_overflow(value, (unsigned)(text->data[length] - '0'), &value))
            return false;
    *count = value;
    *text = cu_after(*text, length);
    return length > 0;
}

/* Bytewise order. */
int cu_compare(CuText a, CuText b);
/* For sorting structs whose first member is a CuText. */
int cu_order_by_name(const void *a, const void *b);
bool cu_equal_ignoring_case(CuText a, CuText b);

/* The first occurrence, or NULL. */
const char *cu_find(CuText text, CuText part);

static inline bool cu_contains(CuText text, const char *part) {
    return cu_find(text, cu_text(part)) != NULL;
}

CuText cu_trim(CuText text);
/* Removes and returns the next run of bytes that are not white space; empty at the end. */
CuText cu_take_word(CuText *text);
/* Removes and returns all before `separator`, and removes that too; with none, all of it. */
CuText cu_take_until(CuText *text, char separator);

/* Whether `word` is one of the words that white space separates in `words`. */
bool cu_has_word(CuText words, CuText word);
size_t cu_count_line_ends(CuText text);

/* A whole decimal count, in which `_` may stand between digits. */
bool cu_parse_count(CuText text, uint64_t *count);
/* A whole, finite decimal number. */
bool cu_parse_real(CuText text, double *real);

bool cu_texts_contain(const CuTexts *texts, CuText text);
/* Absent when there is no such key. */
CuText cu_pairs_get(const CuPairs *pairs, CuText key);

/* The edit distance, ignoring case, for "did you mean". Only the first 64 bytes count. */
size_t cu_distance(CuText a, CuText b);

/* The last part of a path, less `.gz` and one more extension. */
CuText cu_path_stem(CuText path);

/* A search for the name that the user may have meant. Set `wanted`, then offer each candidate. */
typedef struct CuNearest {
    CuText wanted;
    CuText name;     /* the nearest so far, and the first of equals; absent before any offer */
    size_t distance; /* its edit distance from `wanted` */
} CuNearest;

/* True when the candidate is the nearest so far. */
bool cu_offer_name(CuNearest *nearest, CuText candidate);

#endif
