/* The line that a transaction has in a replayed capture. */
#ifndef CU_REPLAY_LINES_H
#define CU_REPLAY_LINES_H

#include "capture/writer.h"
#include "result.h"
#include "transaction.h"

/* Comes just before a transaction's line, and writes nothing unless it has a number to keep. */
void cu_put_line_number(CuBuffer *out, const CuRecordedTransaction *transaction);

/* Writes a transaction's line as far as its `meta`, for the caller to add to and close. */
void cu_put_result(CuBuffer *out, CuArena *arena, CuStore *store, CuText test,
                   const CuRecordedTransaction *transaction, const CuResult *result);

/* Each writes a whole transaction, after the lines of state that it needs. */
void cu_write_replayed(CuCaptureWriter *writer, CuArena *arena, CuText test,
                       const CuRecordedTransaction *transaction, const CuSide *side);
void cu_write_recorded(CuCaptureWriter *writer, const CuRecordedTransaction *transaction);

/* With its recorded result and no state. `objection` makes it unverified, unless it is absent. */
void cu_write_unreplayed(CuCaptureWriter *writer, const CuRecordedTransaction *transaction,
                         CuText objection);

#endif
