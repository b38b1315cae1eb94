/* Writing JSON. */
#ifndef CU_JSON_WRITER_H
#define CU_JSON_WRITER_H

#include "base/buffer.h"

/* In quotes. `text` is UTF-8 already. */
void cu_put_json_string(CuBuffer *out, CuText text);

/* The shortest form that reads back the same, always with a fraction or an exponent. */
void cu_put_json_real(CuBuffer *out, double real);

/*
 * Lays out valid JSON with two-space indentation, as if it began `depth` levels deep. A list of
 * numbers stays on one line, so that a histogram bucket is one line of a diff.
 */
void cu_put_json_indented(CuBuffer *out, CuText json, size_t depth);

#endif
