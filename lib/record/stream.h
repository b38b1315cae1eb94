/* Records on a pipe: one JSON object a line, between `begin` and `end`. */
#ifndef CU_STREAM_H
#define CU_STREAM_H

#include "io/input.h"
#include "records.h"
#include "stored.h"

/* A scenario with 100,000 tests, or with sixteen of the largest transactions, fits. */
enum { CU_MAX_RECORD_BYTES = 256 << 20 };

/* Whether the failure is that of the program which wrote the records, and so already reported. */
bool cu_failed_upstream(const CuContext *context);

/* The last sink of a filter: encodes records to standard output. */
typedef struct CuWriter {
    CuStage stage;
    CuBuffer pending;
} CuWriter;

/* Writes `begin` at once. cu_writer_close must follow, whatever this returns. */
bool cu_writer_open(CuWriter *writer, CuContext *context);
bool cu_writer_flush(CuWriter *writer);
/* Writes `end` with the context's exit code and message. True when the whole run went well. */
bool cu_writer_close(CuWriter *writer);

/*
 * Pushes each record to `stage`, without `begin` and `end`, and does not finish it. Fails on a cut,
 * malformed or empty stream, and with the code of a nonzero `end`. `writer` may be NULL; it is
 * flushed before a read that would block.
 */
bool cu_read_records(CuContext *context, CuInput *input, const char *name, CuStage *stage,
                     CuWriter *writer);

/* The same for each path in turn, or for standard input when there is none. */
bool cu_read_record_files(CuContext *context, const CuTexts *paths, CuStage *stage,
                          CuWriter *writer);

#endif
