/*
 * Text from a file or a pipe, as people save it: gzip (of many members) is inflated, UTF-16 is
 * turned into UTF-8, a BOM is dropped, and CR or CRLF line ends become LF.
 */
#ifndef CU_INPUT_H
#define CU_INPUT_H

#include "base/arena.h"
#include "base/context.h"
#include "interrupt.h"
#include "protect.h"

typedef struct CuInput CuInput;

/* "-" is standard input. An unreadable file is exit 2, and gives NULL. */
CuInput *cu_input_open(CuContext *context, const char *path);
/* The same, but reading an archive other than gzip is exit 5, with the command that unpacks it. */
CuInput *cu_input_open_capture(CuContext *context, const char *path);
/* The bytes of a file from `start` up to `end`. */
CuInput *cu_input_open_range(CuContext *context, const char *path, uint64_t start, uint64_t end);
/* Reads a descriptor that stays the caller's. `name` must outlive the input. */
CuInput *cu_input_borrow(int descriptor, const char *name);
void cu_input_close(CuInput *input);

/*
 * Keeps reports from replacing its file. cu_input_open does so itself. A capture waits until it has
 * shown a transaction, since a folder of logs may hold the last run's report.
 */
void cu_input_protect(CuContext *context, const CuInput *input);

/* Gives up to `room` bytes, and blocks only while it has none. Zero bytes means the end. */
bool cu_input_read(CuContext *context, CuInput *input, char *to, size_t room, size_t *length);

/* Waits until a read would not block. False when `milliseconds` passed first. */
bool cu_input_wait(CuInput *input, int milliseconds);

/* Whether it is a file on a disk, so that a read never waits for a writer. */
bool cu_input_is_file(const CuInput *input);
/* Known after the first read. */
bool cu_input_is_compressed(const CuInput *input);

/* Writes all its text to `output`, and closes it. False for NULL, which could not be opened. */
bool cu_copy_input(CuContext *context, CuInput *input, int output, const char *output_name);

/* The whole text, followed by a NUL. More than `limit` bytes is exit 2. */
bool cu_read_text_file(CuContext *context, CuArena *arena, const char *path, size_t limit,
                       CuText *text);

#endif
