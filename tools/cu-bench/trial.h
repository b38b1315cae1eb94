/* A scenario under one seed, as the accounts and the bytes that a runtime is given. */
#ifndef CU_BENCH_TRIAL_H
#define CU_BENCH_TRIAL_H

#include "world.h"

/* One byte then holds each count of a message. Clusters lock fewer. */
enum { CU_MAX_TRANSACTION_KEYS = 127 };

typedef struct CuTrial {
    CuBenchAccounts accounts; /* to set, in this order */
    CuBenchAccounts payers;   /* to set after those, each only if it does not exist */
    CuTexts transactions;     /* for each step; the last is measured */
} CuTrial;

/* Whether the default payer cannot be made up, so that one of the signers has to stand in. */
typedef enum CuPayerRule { CU_GENERATED_PAYER, CU_EXISTING_PAYER } CuPayerRule;

bool cu_build_trial(CuWorld *world, const CuPlanScenario *scenario, CuPayerRule rule,
                    CuTrial *trial);

/* A legacy transaction whose signatures and blockhash are zeros. */
bool cu_compile_step(CuWorld *world, const CuPlanStep *step, const CuAddress *payer, CuText *wire);

/* Builds all that the plan describes, to find its faults before anything runs. */
bool cu_check_plan(CuContext *context, const CuPlan *plan, bool checking_only, CuPayerRule rule);

#endif
