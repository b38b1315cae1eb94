/* Nests lines into frames. It takes any order of lines, and marks the frames that do not fit. */
#ifndef CU_BUILDER_H
#define CU_BUILDER_H

#include "frames.h"
#include "model/costs.h"

typedef struct CuBuilder {
    CuArena arena;
    CuArena spare;
    CuFrames instructions; /* the top-level frames that have not been written yet */
    CuFrame *open[CU_MAX_CALL_DEPTH];
    const CuKnownProgram *known[CU_MAX_CALL_DEPTH];
    size_t depth;
    /* Of the last top-level frame. */
    bool last_is_headless; /* the log has lost its `invoke` */
    size_t frames;
    size_t log_bytes;
} CuBuilder;

/* The caller keeps an invoke's depth within CU_MAX_CALL_DEPTH. */
void cu_build_invoke(CuBuilder *builder, const CuLineEvent *event);
void cu_build_log(CuBuilder *builder, CuRecordType type, const CuLineEvent *event);
void cu_build_consumed(CuBuilder *builder, const CuLineEvent *event);
void cu_build_outcome(CuBuilder *builder, CuRecordType type, const CuLineEvent *event);

/* Abandons the open frames below `depth`. */
void cu_abandon_frames(CuBuilder *builder, size_t depth, CuDamage damage);

/* Forgets the first `count` instructions. At most the last one may be open, with no open child. */
void cu_drop_instructions(CuBuilder *builder, size_t count);

static inline uint64_t cu_depth_of_invoke(size_t open_frames, const CuLineEvent *event) {
    return event->depth ? event->depth : open_frames + 1;
}

/* Old `consumed` lines have no address. */
static inline bool cu_line_names(const CuLineEvent *event, CuText program_id) {
    return !event->program_id.length || cu_equal(event->program_id, program_id);
}

#endif
