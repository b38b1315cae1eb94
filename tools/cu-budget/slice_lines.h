/* Line numbers in a slice of a file, which are corrected when the slices' samples merge. */
#ifndef CU_SLICE_LINES_H
#define CU_SLICE_LINES_H

#include <stdint.h>

/* A slice of a file does not know its true line numbers, so it counts from a multiple of this. */
#define CU_SLICE_FIRST_LINE ((uint64_t)1 << 40)

/*
 * Once the slices before it have been read, `line_offset` is how much too high a slice's numbers
 * are. A line of a file that was read whole stays as it is.
 */
static inline uint64_t cu_true_line(uint64_t line, uint64_t line_offset) {
    return line >= CU_SLICE_FIRST_LINE ? line - line_offset : line;
}

#endif
