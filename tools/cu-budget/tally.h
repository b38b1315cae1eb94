/* One scenario's samples, in bounded memory. No order of adding or merging changes the result. */
#ifndef CU_TALLY_H
#define CU_TALLY_H

#include "model/costs.h"
#include "record/config.h"

enum { CU_KEPT_AT_EACH_END = 8, CU_KEPT_SHAPES = 8 };

typedef struct CuKept {
    CuArena arena; /* passes to the sample that takes its place */
    CuSample sample;
} CuKept;

typedef struct CuTally {
    CuText name;
    const CuScenarioConfig *config; /* NULL unless it is declared */
    CuOrigin origin;
    CuExpected expected; /* by the capture, or by its name */
    CuText program_id;   /* of its first sample; empty when its samples are whole transactions */
    CuText instruction;
    CuState state; /* but for the samples, which are in `kept` */
    size_t kept_count;
    uint64_t kept_costs[2 * CU_KEPT_AT_EACH_END]; /* sorted */
    CuKept *kept[2 * CU_KEPT_AT_EACH_END];
    uint64_t shapes[CU_KEPT_SHAPES + 1];
    CuArena trouble_arena;
} CuTally;

/* Adds one frame of the transaction, which lies at `path`. */
void cu_tally_frame(CuTally *tally, const CuTransaction *transaction, const CuFrame *frame,
                    const CuTreePath *path);
void cu_tally_transaction(CuTally *tally, const CuTransaction *transaction);
/* Adds a sample with no figure, for what the transaction's log hides. */
void cu_tally_unseen(CuTally *tally, const CuTransaction *transaction);
void cu_tally_merge(CuTally *tally, const CuState *other);

/* The whole state. It borrows from the tally. */
CuState cu_tally_state(CuArena *arena, CuTally *tally);
void cu_tally_free(CuTally *tally);

#endif
