/* Filling in one frame from its lines. */
#ifndef CU_FRAMES_H
#define CU_FRAMES_H

#include "base/arena.h"
#include "base/number.h"
#include "model/solana.h"

#include <cu/record.h>

/* The runtime allows 64 frames and 10,000 bytes of log, but a test's logger keeps every line. */
enum { CU_MAX_FRAMES = 4096, CU_MAX_LOG_BYTES = 4 << 20 };

/* Adds a message, data, return, reading or text line. */
void cu_add_log(CuArena *arena, CuTexts *logs, CuRecordType type, const CuLineEvent *event);

/* Takes the text of its failure line. */
void cu_fail_frame(CuArena *arena, CuFrame *frame, CuText error);

/* For a frame that has ended with no `consumed` line. */
void cu_price_frame(CuFrame *frame, const CuKnownProgram *known);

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

/* Returns the program, when it is one that every cluster has. */
static inline const CuKnownProgram *cu_identify_frame(CuArena *arena, CuFrame *frame,
                                                      CuText program_id) {
    const CuKnownProgram *known = cu_known_program(program_id);
    frame->program_id = known ? known->id : cu_copy(arena, program_id);
    frame->label = known ? known->label : (CuText){0};
    return known;
}

static inline void cu_set_consumed(CuFrame *frame, const CuLineEvent *event) {
    if (cu_has_consumed_line(frame) && !frame->damage)
        frame->damage = CU_DAMAGE_INCONSISTENT;
    frame->units_consumed = cu_count(event->units);
    frame->remaining = cu_count(event->remaining);
    frame->basis = CU_BASIS_REPORTED;
}

/* Takes the success or failure line. */
static inline void cu_end_frame(CuArena *arena, CuFrame *frame, const CuKnownProgram *known,
                                CuRecordType type, const CuLineEvent *event) {
    frame->status = CU_OUTCOME_SUCCESS;
    if (type == CU_RECORD_FAILED)
        cu_fail_frame(arena, frame, event->text);
    if (!cu_has_consumed_line(frame))
        cu_price_frame(frame, known);
}

#endif
