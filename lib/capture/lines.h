/* The lines of a capture that cu-record or cu-replay wrote. docs/replay.md gives the format. */
#ifndef CU_CAPTURE_LINES_H
#define CU_CAPTURE_LINES_H

#include "data/schema.h"
#include "io/input.h"

/* An account holds at most 10 MiB, which base64 makes 14. */
enum { CU_MAX_CAPTURE_LINE_BYTES = 64 << 20 };

/* By a line's first key. */
typedef enum CuLineKind {
    CU_LINE_OTHER,
    CU_LINE_TEST, /* a transaction */
    CU_LINE_ACCOUNT,
    CU_LINE_DATA,
    CU_LINE_PROFILE,
    CU_LINE_BEHAVIOR,
    CU_LINE_PROGRAM,
    CU_LINE_PROVENANCE,
    CU_LINE_STATES,
    CU_LINE_COMMAND,
    CU_LINE_NUMBER, /* in a file that stands in for another, the next line's number there */
} CuLineKind;

CuLineKind cu_line_kind(CuText line);

/* For a CU_LINE_NUMBER: the number of the line before the one that it gives, or else `own`. */
uint64_t cu_renumber(CuText line, uint64_t own);

/* Writes a line whose one member is `value`. */
void cu_put_line(CuBuffer *out, CuLineKind kind, const CuSchema *schema, const void *value);

/* Writes a line that was read from another capture. */
void cu_copy_line(CuBuffer *out, CuText line);

/* The reverse of cu_put_line: fills a zeroed struct, which may point into the line. A fault is
 * exit 5. */
bool cu_decode_line(CuContext *context, CuArena *arena, const CuSchema *schema, void *value,
                    CuText line, const char *file, uint64_t number);

/* The JSON of a member's value, as a slice of `object`. Absent when there is no such member. */
CuText cu_find_member(CuArena *arena, CuText object, const char *name);
/* The same for a string, or for a list that begins with one, as a `transaction` does. */
CuText cu_find_string(CuArena *arena, CuText object, const char *name);

typedef struct CuCaptureReader {
    CuContext *context;
    const char *name; /* for messages */
    CuText line;      /* without its line end; valid until the next is read */
    CuLineKind kind;
    uint64_t number;
    bool failed;
    CuInput *input;
    CuBuffer buffer;
    size_t taken; /* of the buffer */
    bool ended;
} CuCaptureReader;

/* "-" is standard input. cu_close_capture must follow, whatever this returns. */
bool cu_open_capture(CuContext *context, const char *path, CuCaptureReader *reader);
/* Moves to the next line that is not blank. False at the end, or after an error. */
bool cu_next_line(CuCaptureReader *reader);
/* False if reading failed. */
bool cu_close_capture(CuCaptureReader *reader);

/* cu_decode_line, for the reader's line. */
bool cu_decode_next(CuCaptureReader *reader, CuArena *arena, const CuSchema *schema, void *value);

/* Writes them one after the other, as plain text, to a new file. */
bool cu_join_captures(CuContext *context, const CuTexts *paths, const char *joined);

#endif
