/* Filling in one frame from its lines. */
#ifndef CU_FRAMES_H
#define CU_FRAMES_H

#include "base/arena.h"
#include "model/solana.h"

#include <cu/record.h>

/* The runtime allows 64 frames and 10,000 bytes of log, but a test's logger keeps every line. */
enum { CU_MAX_FRAMES = 4096, CU_MAX_LOG_BYTES = 4 << 20 };

/* Returns the program, when it is one that every cluster has. */
const CuKnownProgram *cu_identify_frame(CuArena *arena, CuFrame *frame, CuText program_id);

/* Adds a message, data, return, reading or text line. */
void cu_add_log(CuArena *arena, CuTexts *logs, CuRecordType type, const CuLineEvent *event);

void cu_set_consumed(CuFrame *frame, const CuLineEvent *event);

/* Takes the success or failure line, and prices a frame that had no `consumed` line. */
void cu_end_frame(CuArena *arena, CuFrame *frame, const CuKnownProgram *known, CuRecordType type,
                  const CuLineEvent *event);

/* For a frame whose end the log does not show: keeps what it must at least have cost. */
void cu_abandon_frame(CuFrame *frame, CuDamage damage);

static inline bool cu_is_metered(const CuKnownProgram *known) {
    return !known || known->metering == CU_METERED;
}

/* Each caller repeats its callee's failure. */
static inline bool cu_failed_in_callee(const CuFrame *frame) {
    size_t count = frame->children.count;
    return count && frame->children.items[count - 1].status != CU_OUTCOME_SUCCESS;
}

static inline bool cu_has_consumed_line(const CuFrame *frame) {
    return frame->remaining.known;
}

#endif
