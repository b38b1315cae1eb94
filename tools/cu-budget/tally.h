/* One scenario's samples. No order of adding or merging changes the result. */
#ifndef CU_TALLY_H
#define CU_TALLY_H

#include "extremes.h"
#include "model/costs.h"
#include "record/config.h"
#include "roster.h"

enum { CU_KEPT_SHAPES = 8 };

/* What the histograms need of a sample, and the roster of one that has no test. */
typedef struct CuFigures {
    uint64_t cu;
    uint64_t called_cu;
    uint32_t shape;
    bool has_test;
} CuFigures;

typedef struct CuTally {
    CuText name;
    const CuScenarioConfig *config; /* NULL unless it is declared */
    CuOrigin origin;
    CuExpected expected; /* by the capture, or by its name */
    CuText program_id;   /* of its first sample; empty when its samples are whole transactions */
    CuText instruction;

    bool has_no_row; /* it is ignored, or it is declared under a name that its samples no longer
                        have */
    CuState state;   /* but for its roster and samples, which are below */
    CuRosterBuilder roster;
    CU_LIST(CuFigures) waiting; /* not yet counted; in the roster's arena */
    CuExtremes extremes;
    uint64_t shapes[CU_KEPT_SHAPES + 1];
    CuArena trouble_arena;
} CuTally;

/* A sample to add: one frame of a transaction, or all of it. */
typedef struct CuNewSample {
    const CuTransaction *transaction;
    CuText test;            /* with its binary; absent when the input names none */
    const CuFrame *frame;   /* NULL for the whole transaction */
    const CuTreePath *path; /* of the frame */
    CuTexts profiles;       /* the ids of the profiles of its traced frames */
    CuArena *scratch;
    CuBuffer *packing; /* scratch too */
    bool is_mixed;     /* its scenario takes instructions of more than one name */
} CuNewSample;

void cu_tally_frame(CuTally *tally, const CuNewSample *incoming);
void cu_tally_transaction(CuTally *tally, const CuNewSample *incoming);
/* Adds a sample with no figure, for what the transaction's log hides. */
void cu_tally_unseen(CuTally *tally, const CuTransaction *transaction);
/* Counts a call that is no sample, as replay could not run its transaction again. */
void cu_tally_unverified(CuTally *tally, const CuTransaction *transaction);
void cu_tally_merge(CuTally *tally, const CuState *other, CuBuffer *packing);
/* A merge that takes over what it can of `part`. `line_offset` is as in cu_true_line. */
void cu_tally_absorb(CuTally *tally, CuTally *part, uint64_t line_offset, CuArena *scratch);

/* The state without its samples. It borrows from the tally. */
CuState cu_tally_state(CuArena *arena, CuTally *tally);
void cu_tally_free(CuTally *tally);

#endif
