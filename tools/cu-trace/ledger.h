/* The own CU of the frames in some logs, to settle the totals that a trace leaves open. */
#ifndef CU_LEDGER_H
#define CU_LEDGER_H

#include "trace.h"

/* Ready when zeroed. It keeps each distinct cost once, as identical runs leave one trace. */
typedef struct CuLedger {
    CuArena arena;
    CuMap programs;
    CuMap seen;
} CuLedger;

/* These two take whatever cu-parse does. */
bool cu_read_transactions(CuContext *context, const CuTexts *paths, CuStage *sink);
bool cu_read_ledger(CuContext *context, CuLedger *ledger, const CuTexts *paths);

/* Whether a frame of the profile's program and scenario cost just that. It is then spoken for. */
bool cu_claim_frame(CuLedger *ledger, const CuProfile *profile, uint64_t units);

/*
 * For a trace whose total is in doubt: claims the cost of the only frame that could be its own and
 * is not spoken for. Absent when there is none, or more than one.
 */
CuCount cu_claim_only_fit(CuLedger *ledger, const CuTrace *trace);

/* Identical calls leave one trace, so a cost may have more frames than traces. */
typedef struct CuCallCount {
    uint64_t frames;
    uint64_t traces; /* so far */
} CuCallCount;

/* Counts a profile whose total is settled. NULL when no frame cost that. */
const CuCallCount *cu_count_trace(CuLedger *ledger, const CuProfile *profile);

void cu_free_ledger(CuLedger *ledger);

#endif
