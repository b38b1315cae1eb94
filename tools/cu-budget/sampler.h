/* Decides which scenarios a transaction, or each instruction of it, is a sample of. */
#ifndef CU_SAMPLER_H
#define CU_SAMPLER_H

#include "base/map.h"
#include "blocked.h"
#include "model/names.h"
#include "profile_uses.h"
#include "sequences.h"
#include "tally.h"

/* Mainnet runs a few thousand distinct instructions in a day. */
enum { CU_MAX_SCENARIOS = 100000 };
/* A test counts once for each scenario that it has a sample of. */
enum { CU_MAX_TESTS = 1000000 };

/* The scenario of whatever a damaged log hides. */
#define CU_UNSEEN_SCENARIO "(not in the log)"

typedef struct CuSampler {
    CuContext *context;
    const CuRun *run;
    CuText logs_dir;
    CuArena arena;
    CuMap by_name;
    CU_LIST(CuTally *) tallies;
    CU_LIST(CuTally *) rules; /* those with a `match` */
    CuBuffer name;
    CuBuffer file;       /* of the last transaction */
    CuTally *file_tally; /* the declared scenario that that file is, if any */
    CuTotals totals;
    CuSequenceTable sequences;
    CuBlockedTable blocked;
    CuProfileUses profiles;
    CuBuffer test; /* the last transaction's, with its binary */
    size_t tests;  /* in all the tallies */
    CuArena scratch;
    CuBuffer packing;
} CuSampler;

/* Set the first three members before this. */
bool cu_declare_scenarios(CuSampler *sampler, const CuConfig *config);
void cu_sampler_free(CuSampler *sampler);

bool cu_sample_transaction(CuSampler *sampler, const CuTransaction *transaction);
/* Notes what the end of a file says of it. Under --by file, an empty one is still a scenario. */
bool cu_sample_source(CuSampler *sampler, const CuSourceEvent *source);

bool cu_merge_scenario(CuSampler *sampler, const CuScenario *scenario);
void cu_merge_totals(CuSampler *sampler, const CuTotals *other);
/* See cu_budget_absorb. */
bool cu_absorb_sampler(CuSampler *sampler, CuSampler *part, uint64_t line_offset);

#endif
