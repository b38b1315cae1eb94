/* What a plan's names and fields come to under one seed. A fault is exit 2, with its line. */
#ifndef CU_BENCH_WORLD_H
#define CU_BENCH_WORLD_H

#include "address.h"
#include "base/map.h"
#include "plan.h"

#define CU_NATIVE_MINT "So11111111111111111111111111111111111111112"
#define CU_DEFAULT_PAYER "payer"

/* Set the first five members and zero the rest. Results live in `arena`. */
typedef struct CuWorld {
    CuContext *context;
    CuArena *arena;
    const CuPlan *plan;
    uint64_t seed;
    bool checking_only; /* as in cu-profiler, any 32 to 44 base58 letters then pass as an address */
    CuMap resolved;
    unsigned depth;
} CuWorld;

void cu_world_free(CuWorld *world);

#define cu_world_fail(world, ...) cu_plan_fail((world)->context, (world)->plan, __VA_ARGS__)

/* `line` is where the name is used. */
bool cu_resolve(CuWorld *world, CuText name, uint64_t line, CuAddress *address);
bool cu_resolve_bump(CuWorld *world, CuText name, uint64_t line, unsigned char *bump);

/* The name of the program that owns a token account: its own `owner`, or else its mint's. */
CuText cu_token_program_of(const CuPlan *plan, const CuPlanState *state);

/* An account as a runtime holds it. Without lamports it does not exist. */
typedef struct CuBenchAccount {
    CuAddress address;
    CuAddress owner;
    uint64_t lamports;
    CuText data;
} CuBenchAccount;

typedef CU_LIST(CuBenchAccount) CuBenchAccounts;

/* Whether the plan says anything of what the account holds. */
bool cu_is_stated(const CuPlanState *state);

/* Fills all of `account` but its address. `name` is what token accounts call it, as their mint. */
bool cu_build_account(CuWorld *world, const CuPlanState *state, CuText name, uint64_t line,
                      CuBenchAccount *account);

bool cu_put_key(CuWorld *world, CuBuffer *out, CuText name, uint64_t line);

/* The bytes of `data`, which is hex, and then of `fields`. More than `limit` is a fault. */
bool cu_put_plan_data(CuWorld *world, CuBuffer *out, CuText data, const CuPlanFields *fields,
                      size_t limit, uint64_t line);

#endif
