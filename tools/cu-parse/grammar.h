/* The lines that the runtime writes: agave's program-runtime/src/stable_log.rs, back to 2020. */
#ifndef CU_GRAMMAR_H
#define CU_GRAMMAR_H

#include <cu/record.h>

/* An address has 32 to 44 characters, but logs written by hand have shorter stand-ins. */
enum { CU_LONGEST_ID = 64 };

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

/* Reads `X of Y compute units`. */
bool cu_parse_consumed(CuText text, CuLogLine *line);

#endif
