/* The lines that the runtime writes: agave's program-runtime/src/stable_log.rs, back to 2020. */
#ifndef CU_GRAMMAR_H
#define CU_GRAMMAR_H

#include <cu/record.h>

typedef struct CuLogLine {
    CuRecordType type; /* CU_RECORD_OTHER when it is no runtime line */
    CuLineEvent event; /* slices of the text, which is not repaired yet */
} CuLogLine;

/* Reads a text that is one whole runtime line, with no prefix. */
bool cu_parse_log_line(CuText text, CuLogLine *line);

/*
 * Finds the leftmost runtime line that runs to the end of `text`, or gives NULL. As it is the
 * leftmost, nothing inside a program's message can pass for one.
 */
const char *cu_find_log_line(CuText text, CuLogLine *line);

/* How many bytes cu_parse_usual_line may look at. */
enum { CU_USUAL_LINE_BYTES = 160 };

/*
 * A short way through cu_parse_log_line, for an invoke, consumed or success line that is spelled as
 * today's runtime spells it. Gives the line's `\n`, or NULL for any other line. `last_id` is the
 * address of the last such line, which most repeat; it starts absent, and is kept up to date.
 */
const char *cu_parse_usual_line(const char *at, CuText *last_id, CuLogLine *line);

/* Reads `X of Y compute units`. */
bool cu_parse_consumed(CuText text, CuLogLine *line);

#endif
