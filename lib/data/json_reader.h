/*
 * A strict cursor over one whole JSON text (RFC 8259). Each function skips white space first. The
 * first fault stays in `error`, with `at` beside it.
 */
#ifndef CU_JSON_READER_H
#define CU_JSON_READER_H

#include "base/arena.h"
#include "base/buffer.h"

/* A call tree takes two levels for each of up to 64 frames, and a scenario wraps it in six. */
enum { CU_MAX_JSON_DEPTH = 256 };

typedef struct CuJsonReader {
    const char *begin;
    const char *at;
    const char *end;
    CuArena *arena; /* for strings that held an escape; the others are slices of the text */
    size_t depth;
    bool first; /* nothing has been read from the container that was last opened */
    const char *error;
} CuJsonReader;

CuJsonReader cu_json_reader(CuText text, CuArena *arena);
bool cu_json_fail(CuJsonReader *reader, const char *error);
/* The line that `at` is on. */
uint64_t cu_json_line(const CuJsonReader *reader);

/* The next byte, or NUL at the end. */
static inline char cu_json_peek(CuJsonReader *reader) {
    for (; reader->at < reader->end; reader->at++)
        if (*reader->at != ' ' && *reader->at != '\n' && *reader->at != '\r' && *reader->at != '\t')
            return *reader->at;
    return '\0';
}

/* Enters an object or an array, by its opening bracket. */
bool cu_json_open(CuJsonReader *reader, char bracket);
/* Moves to the next item. False after the closing bracket, or on a fault. */
bool cu_json_next(CuJsonReader *reader, char closing_bracket);
/* The same for an object, and reads the key and its colon. */
bool cu_json_next_key(CuJsonReader *reader, CuText *key);

/* Either of those, by the bracket that was opened. An array leaves `key` as it was. */
static inline bool cu_json_next_in(CuJsonReader *reader, char opening_bracket, CuText *key) {
    if (opening_bracket == '{')
        return cu_json_next_key(reader, key);
    return cu_json_next(reader, ']');
}

bool cu_json_string(CuJsonReader *reader, CuText *string);
bool cu_json_number(CuJsonReader *reader, CuText *digits);
/* Consumes `word` (true, false or null) when it is next. */
bool cu_json_word(CuJsonReader *reader, const char *word);
/* Checks and passes any value, and gives its text. */
bool cu_json_skip(CuJsonReader *reader, CuText *text);
/* Requires the end of the text. */
bool cu_json_end(CuJsonReader *reader);

/* Consumes the JSON escape after a backslash and writes its character. False if it is none. */
bool cu_json_unescape(CuText *text, CuBuffer *out);

#endif
