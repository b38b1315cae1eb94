/* Writing JSON. */
#ifndef CU_JSON_WRITER_H
#define CU_JSON_WRITER_H

#include "base/buffer.h"

/* In quotes. `text` is UTF-8 already. */
void cu_put_json_string(CuBuffer *out, CuText text);

/* The shortest form that reads back the same, always with a fraction or an exponent. */
void cu_put_json_real(CuBuffer *out, double real);

/* Stores of a fixed size are quicker than memset, and the surplus is written over. */
static inline void cu_put_json_line_break(CuBuffer *out, size_t depth) {
    enum { STEP = 16 };
    char *line = cu_buffer_room(out, 2 * depth + STEP);
    *line = '\n';
    for (size_t i = 0; i < 2 * depth; i += STEP)
        memset(line + 1 + i, ' ', STEP);
    out->length += 1 + 2 * depth;
}

/*
 * Lays out valid JSON with two-space indentation, as if it began `depth` levels deep. A list of
 * numbers stays on one line, so that a histogram bucket is one line of a diff.
 */
void cu_put_json_indented(CuBuffer *out, CuText json, size_t depth);

#endif
