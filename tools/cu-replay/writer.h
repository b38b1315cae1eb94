/* Writes a capture of replayed transactions. */
#ifndef CU_REPLAY_WRITER_H
#define CU_REPLAY_WRITER_H

#include "capture/state_lines.h"
#include "result.h"
#include "transaction.h"

typedef struct CuCaptureWriter {
    CuContext *context;
    int output;
    CuStateWriter state;
    CuStateCount count;
    uint64_t line; /* the number that the next transaction is to have, or 0 for its own */
    CuBuffer pending;
} CuCaptureWriter;

/* Writes what is pending once there is enough of it, or all of it. */
bool cu_flush_some(CuCaptureWriter *writer);
bool cu_flush_all(CuCaptureWriter *writer);

/* Comes just before a transaction. */
void cu_write_line_number(CuCaptureWriter *writer);

void cu_put_whole_line(CuBuffer *out, CuText line);
void cu_put_provenance(CuBuffer *out, const CuPairs *provenance);

/* Writes a transaction's line as far as its `meta`, for the caller to add to and close. */
void cu_put_result(CuBuffer *out, CuArena *arena, CuStore *store, CuText test,
                   const CuRecordedTransaction *transaction, const CuResult *result);

/* Each writes a whole transaction, after the lines of state that it needs. */
void cu_write_replayed(CuCaptureWriter *writer, CuArena *arena, CuText test,
                       const CuRecordedTransaction *transaction, const CuAccounts *before,
                       const CuResult *result);
void cu_write_recorded(CuCaptureWriter *writer, CuArena *arena,
                       const CuRecordedTransaction *transaction, CuText line);

/* With its recorded result and no state. `objection` makes it unverified, unless it is absent. */
void cu_write_unreplayed(CuCaptureWriter *writer, const CuRecordedTransaction *transaction,
                         CuText objection);

/* The line that ends the transactions. */
void cu_write_state_count(CuCaptureWriter *writer);

#endif
