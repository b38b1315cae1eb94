/* The markers and readings among one frame's logs, and which reading goes with which marker. */
#ifndef CU_MARKS_H
#define CU_MARKS_H

#include "base/arena.h"

#include <cu/transaction.h>

/* Two readings in a row differ by this much: the syscall's 100, and the call instruction. */
enum { CU_READING_COST = 101 };

typedef enum CuMarkKind {
    CU_MARK_NONE,
    CU_MARK_BEGIN,
    CU_MARK_END,
    CU_MARK_POINT,
    CU_MARK_READING
} CuMarkKind;

typedef struct CuMark CuMark;

/* One for each line that the frame's program logged. */
struct CuMark {
    CuMarkKind kind;
    bool borrowed; /* of another tool's dialect, which is a marker only beside a reading */
    bool adjoins;  /* no CPI lies between it and the log before */
    CuText name;   /* for no marker, the message if it is one */
    CuCount remaining;
    CuMark *partner; /* a marker's reading, or a reading's marker */
    size_t calls_before;
    uint64_t cost_before; /* of the frame's markers and readings, up to when its figure was taken */
    uint64_t cost;        /* of logging it, as a marker */
};

typedef struct CuMarks {
    CuMark *first;
    CuMark *end;
} CuMarks;

/* Also sets the frame's `markers` and `marker_cu`. */
CuMarks cu_read_marks(CuArena *arena, CuFrame *frame);

#endif
