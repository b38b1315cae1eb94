/* The kinds of saving that a trace can show, and their ranking over a run. */
#ifndef CU_SAVINGS_H
#define CU_SAVINGS_H

#include "base/arena.h"

#include <cu/report.h>

/* A smaller saving is not worth a reader's time. */
enum { CU_LEAST_SAVING = 100 };

typedef enum CuSavingKind {
    CU_BUMP_SEARCH,
    CU_REPEATED_DERIVATION,
    CU_FORMATTED_TEXT,
    CU_LOGGED_MESSAGES,
    CU_LARGE_COPY,
    CU_DESERIALISED_DATA,
    CU_SAVING_KINDS
} CuSavingKind;

typedef struct CuAdvice {
    const char *id;
    const char *title;
    bool at_most; /* the remedy has a cost of its own */
    const char *remedy;
} CuAdvice;

extern const CuAdvice cu_advice[CU_SAVING_KINDS];

/* One change to make. Its `units` are the most that a call of any one scenario gains. */
typedef struct CuRankedSaving {
    CuSaving saving;
    CuText program;
    CuText title;
    CuText recommendation;
    bool at_most;
    CuCosts gains; /* by scenario, the mean over the calls that ran the line; largest first */
} CuRankedSaving;

typedef CU_LIST(CuRankedSaving) CuRankedSavings;

/* Not a failed call, nor one of somebody else's program, unless all the run's profiles are that. */
bool cu_is_worth_tuning(const CuReport *report, const CuProfile *profile);

/* Of those calls, largest first. */
CuRankedSavings cu_rank_savings(CuArena *arena, const CuReport *report);

#endif
