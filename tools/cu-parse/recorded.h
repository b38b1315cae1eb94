/* What a recording holds besides its transactions' results. */
#ifndef CU_PARSE_RECORDED_H
#define CU_PARSE_RECORDED_H

#include "capture/lines.h"
#include "events.h"
#include "facts.h"

/* A line that is no transaction, and may come in fragments. Ready when zeroed. */
typedef struct CuSideLine {
    CuLineKind kind; /* CU_LINE_OTHER between lines */
    CuBuffer text;
    CuArena arena;
} CuSideLine;

/* Takes a line that begins with `text`, if it is state, a profile, a change or a line number. */
bool cu_begin_side_line(CuSideLine *line, CuText text);
bool cu_read_side_line(CuSideLine *line, CuEvents *events, CuText text, bool ends_line);
void cu_side_line_free(CuSideLine *line);

/* For the containers and values under a transaction's `cuPrograms` and `cuCalls`. */
bool cu_enter_annotation(CuFacts *facts, CuRole role);
void cu_read_annotation_value(CuFacts *facts, CuRole role, CuScalar value);

#endif
