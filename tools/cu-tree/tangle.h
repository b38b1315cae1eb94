/*
 * Lines of parallel tests, mixed. A line goes to a frame only when no other open frame could have
 * written it, or when it makes no difference which did. The frames in doubt are marked.
 */
#ifndef CU_TANGLE_H
#define CU_TANGLE_H

#include "builder.h"

typedef struct CuStrand CuStrand;

typedef struct CuHeldLine {
    CuRecordType type;
    CuLineEvent event;
} CuHeldLine;

typedef struct CuTangle {
    CuArena arena;
    CU_LIST(CuStrand *) strands; /* every frame, in the order they began */
    CU_LIST(CuStrand *) open;
    bool lost_lines; /* some line fitted no open frame */
    bool is_native;  /* set at its end: it was one test under processor!, which logs lines twice */
} CuTangle;

/* Takes over the builder's open frames, and removes them from it. */
void cu_tangle_begin(CuTangle *tangle, CuBuilder *builder);
void cu_tangle_line(CuTangle *tangle, CuRecordType type, const CuLineEvent *event);

/* Whether it must end now: every frame has closed, or it is at its limits. */
bool cu_tangle_is_over(const CuTangle *tangle);

/* The top-level frames, in the tangle's arena. Those still open are abandoned. */
CuFrames cu_tangle_end(CuTangle *tangle);

/*
 * A second `invoke [1]` means either parallel tests or a log that was cut and began again. Lines
 * are held while they nest by themselves, which they would not in a tangle.
 */
typedef struct CuHeldLines {
    CuArena arena;
    CU_LIST(CuHeldLine) lines;
    CuText open[CU_MAX_CALL_DEPTH];
    size_t depth;
} CuHeldLines;

/* Holds the line. False when it does not nest. */
bool cu_hold_line(CuHeldLines *doubt, CuRecordType type, const CuLineEvent *event);

#endif
