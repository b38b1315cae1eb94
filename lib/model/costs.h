/* Where a sample's CU went, by call path and scope. */
#ifndef CU_COSTS_H
#define CU_COSTS_H

#include "base/arena.h"

#include <cu/scenario.h>

#define CU_PATH_SEPARATOR " > "

/* The label, or else the address. */
static inline CuText cu_program_name(const CuFrame *frame) {
    return cu_or(frame->label, frame->program_id);
}

/* `LABEL::Instruction`, or LABEL alone. */
CuText cu_frame_name(CuArena *arena, const CuFrame *frame);

/* The frame's name, behind its caller's path if it has a caller. */
CuText cu_frame_path(CuArena *arena, CuText caller, const CuFrame *frame);

/*
 * What was spent in each call path, and in each measured `[scope]` at its end, sorted by path.
 * Those of a sound sample add up to its frames' cost.
 */
CuCosts cu_path_costs(CuArena *arena, const CuFrames *instructions, const CuScopes *scopes);

/* Sorts them by name, and adds up those that share one. */
void cu_sum_by_name(CuCosts *costs);

/* What they cost, less the other programs that each calls. Absent when that is not known. */
CuCount cu_own_units(const CuFrames *instructions);

/* What the markers and readings cost in `count` frames and all beneath them. */
uint64_t cu_marker_units(const CuFrame *frames, size_t count);

/* The frames that a sample's index paths are written against; deeper ones are refused earlier. */
enum { CU_MAX_CALL_DEPTH = 64 };

/* The index path of a frame, while walking a tree. */
typedef struct CuTreePath {
    uint64_t steps[CU_MAX_CALL_DEPTH + 1];
    size_t depth;
} CuTreePath;

/* Whether `frame` is `path`; with `or_beneath`, also whether it lies under it. */
bool cu_path_is(const CuCounts *frame, const CuTreePath *path, bool or_beneath);

#endif
