/*
 * A bench plan as it was written; see cu-bench-plan(5). Wherever a text stands for an address, it
 * is a name from the plan, a built-in name or base58.
 */
#ifndef CU_BENCH_PLAN_H
#define CU_BENCH_PLAN_H

#include "data/value.h"

enum {
    CU_MAX_PLAN_NAMES = 4096,
    CU_MAX_PLAN_RUNS = 100000,
    CU_MAX_ACCOUNT_BYTES = 10 << 20,
    CU_MAX_INSTRUCTION_BYTES = 10240,
};

/* Some bytes of data or of a seed. Exactly one of the members before `free` is set. */
typedef struct CuPlanField {
    CuJson u8, u16, u32, u64, u128, i8, i16, i32, i64, i128;
    CuSwitch boolean;
    CuText hex, text, string, key, bump, anchor, anchor_account;
    CuCount zeros;
    bool free;
    CuJson min, max;
    uint64_t line;
} CuPlanField;

typedef CU_LIST(CuPlanField) CuPlanFields;

typedef struct CuPlanMint {
    uint64_t decimals;
    CuCount supply;
    CuText authority;
    CuText freeze_authority;
} CuPlanMint;

typedef struct CuPlanToken {
    CuText mint;
    CuText authority;
    uint64_t amount;
} CuPlanToken;

/* What an account holds when a run starts. */
typedef struct CuPlanState {
    CuCount lamports;
    CuText owner;
    CuText data;
    CuPlanFields fields;
    CuCount space;
    CuPlanMint *mint;
    CuPlanToken *token;
} CuPlanState;

typedef struct CuPlanPda {
    CuText program;
    CuPlanFields seeds;
} CuPlanPda;

typedef struct CuPlanAccount {
    CuText name;
    CuText address;
    CuPlanPda *pda;
    bool associated;
    bool free;
    CuPlanState state;
    uint64_t line;
} CuPlanAccount;

typedef struct CuPlanProgram {
    CuText name;
    CuText id;
    CuText file;
    uint64_t line;
} CuPlanProgram;

/* An instruction's use of an account. */
typedef struct CuPlanMeta {
    CuText pubkey;
    bool signer;
    bool writable;
    CuPlanState state;
    uint64_t line;
} CuPlanMeta;

typedef struct CuPlanCall {
    CuText program_id;
    CuText data;
    CuPlanFields fields;
    CU_LIST(CuPlanMeta) account;
    uint64_t line;
} CuPlanCall;

/* One transaction. */
typedef struct CuPlanStep {
    CuPlanCall call;
    CU_LIST(CuPlanCall) then;
    CuText payer;
    CuCount compute_limit;
    CuCount heap_bytes;
} CuPlanStep;

typedef CU_LIST(CuPlanStep) CuPlanSteps;

typedef enum CuPlanOutcome { CU_PLAN_SUCCESS = 1, CU_PLAN_FAILURE } CuPlanOutcome;

typedef struct CuPlanScenario {
    CuText scenario;
    CuPlanStep step;
    CuPlanOutcome expected;
    CuCount samples;
    CuCount seeds;
    CuPlanSteps setup;
} CuPlanScenario;

typedef struct CuPlan {
    CuText payer;
    CuCount samples;
    CuCount seeds;
    uint64_t first_seed;
    int64_t unix_timestamp;
    CuTexts snapshots;
    CU_LIST(CuPlanProgram) programs;
    CU_LIST(CuPlanAccount) accounts;
    CuPlanSteps setup;
    CU_LIST(CuPlanScenario) instruction;
    const char *path;
} CuPlan;

extern const CuSchema cu_plan_schema;

/* Fills a plan and checks its outline. Names and data are checked when a trial is built. */
bool cu_bind_plan(CuContext *context, CuArena *arena, const CuValue *root, const char *path,
                  CuPlan *plan);

/* Writes a plan in the language of the file that it came from. */
void cu_put_plan(CuBuffer *out, CuArena *arena, const CuPlan *plan);

/* Reports a fault on a line of the plan, as exit 2. */
__attribute__((format(printf, 4, 5))) void
cu_set_plan_error(CuContext *context, const CuPlan *plan, uint64_t line, const char *format, ...);

#define cu_plan_fail(...) (cu_set_plan_error(__VA_ARGS__), cu_false())

/* NULL when the plan has no such name. */
CuPlanAccount *cu_plan_account(const CuPlan *plan, CuText name);
const CuPlanProgram *cu_plan_program(const CuPlan *plan, CuText name);

uint64_t cu_plan_samples(const CuPlan *plan, const CuPlanScenario *scenario);
uint64_t cu_plan_seeds(const CuPlan *plan, const CuPlanScenario *scenario);

/* A path that the plan gives, as seen from the working directory. */
CuText cu_plan_path(CuArena *arena, const CuPlan *plan, CuText path);

/* A scenario's transactions in order: the plan's set-up, its own, and the measured one. */
static inline size_t cu_step_count(const CuPlan *plan, const CuPlanScenario *scenario) {
    return plan->setup.count + scenario->setup.count + 1;
}

const CuPlanStep *cu_step_at(const CuPlan *plan, const CuPlanScenario *scenario, size_t index);

/* A transaction's instructions, for indexes from 0 to `then.count`. */
static inline const CuPlanCall *cu_call_at(const CuPlanStep *step, size_t index) {
    return index ? &step->then.items[index - 1] : &step->call;
}

#endif
