/* The value types that records are made of. In each of them, all zeros means absent. */
#ifndef CU_BASE_H
#define CU_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CU_VERSION "2.0.0"
#define CU_SCHEMA_VERSION 1

typedef enum CuExit {
    CU_EXIT_OK = 0,
    CU_EXIT_POLICY = 1,     /* a policy failed */
    CU_EXIT_USAGE = 2,      /* a bad flag or config, or an unreadable file */
    CU_EXIT_UNMEASURED = 3, /* a gate has no sound figure; an executor or RPC failed */
    CU_EXIT_BASELINE = 4,   /* the baseline is missing, or stale where that is forbidden */
    CU_EXIT_DATA = 5,       /* malformed input, failed output, or no memory */
    CU_EXIT_CONFIDENCE = 6, /* low confidence under --strict */
    CU_EXIT_INTERRUPTED = 130,
    CU_EXIT_CLOSED_PIPE = 141,
} CuExit;

/* Borrowed bytes. They may hold NUL, and need not end in one. */
typedef struct CuText {
    const char *data;
    size_t length;
} CuText;

typedef struct CuCount {
    uint64_t value;
    bool known;
} CuCount;

typedef struct CuReal {
    double value;
    bool known;
} CuReal;

typedef struct CuSwitch {
    bool value;
    bool known;
} CuSwitch;

/* Any JSON value, kept as its text. */
typedef struct CuJson {
    CuText text;
} CuJson;

#define CU_LIST(Item)                                                                              \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    } /* NOLINT */

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in them. */
#define CU_EACH(Item, item, list)                                                                  \
    for (Item *item = (list).items; item && item < (list).items + (list).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef CU_LIST(CuText) CuTexts;
typedef CU_LIST(uint64_t) CuCounts;

typedef struct CuPair {
    CuText key;
    CuText value;
} CuPair;

/* In JSON, an object whose values are strings. */
typedef CU_LIST(CuPair) CuPairs;

#endif
