#include "trial.h"

#define PAYER_LAMPORTS UINT64_C(1000000000000)

enum { MAX_TRIAL_BYTES = 256 << 20 };

typedef struct Builder {
    CuWorld *world;
    CuTrial *trial;
    CuMap added; /* names whose state under `accounts` is in the trial */
    size_t bytes;
} Builder;

static bool add_account(Builder *builder, const CuPlanState *state, CuText name, uint64_t line) {
    CuWorld *world = builder->world;
    CuBenchAccount account;
    if (!cu_resolve(world, name, line, &account.address) ||
        !cu_build_account(world, state, name, line, &account))
        return false;
    /* cu-profiler's plans spell out `lamports = 0` even for sysvars, which must stay. */
    if (account.lamports || cu_plan_account(world->plan, name))
        *CU_APPEND(world->arena, builder->trial->accounts) = account;
    builder->bytes += account.data.length;
    return builder->bytes <= MAX_TRIAL_BYTES ||
           cu_world_fail(world, line,
                         "the accounts of one scenario exceed %d MiB; use smaller ones",
                         MAX_TRIAL_BYTES >> 20);
}

static bool add_named(Builder *builder, CuText name) {
    CuPlanAccount *named = cu_plan_account(builder->world->plan, name);
    if (!named || !cu_is_stated(&named->state) || cu_map_get(&builder->added, name))
        return true;
    cu_map_put(&builder->added, name, named);
    return add_account(builder, &named->state, name, named->line);
}

/* A name's state is added once, so what an instruction states for it comes later, and wins. */
static bool add_call_accounts(Builder *builder, const CuPlanCall *call) {
    CU_EACH (const CuPlanMeta, meta, call->account)
        if (!add_named(builder, meta->pubkey) ||
            (cu_is_stated(&meta->state) &&
             !add_account(builder, &meta->state, meta->pubkey, meta->line)))
            return false;
    return true;
}

/* Absent when there is none. */
static CuText first_writable_signer(const CuPlanStep *step) {
    for (size_t i = 0; i <= step->then.count; i++)
        CU_EACH (const CuPlanMeta, meta, cu_call_at(step, i)->account)
            if (meta->signer && meta->writable)
                return meta->pubkey;
    return (CuText){0};
}

static bool add_step(Builder *builder, const CuPlanStep *step, CuPayerRule rule) {
    CuWorld *world = builder->world;
    bool nameable =
        rule == CU_GENERATED_PAYER || cu_plan_account(world->plan, CU_TEXT(CU_DEFAULT_PAYER));
    CuText name = cu_or(cu_or(step->payer, world->plan->payer),
                        nameable ? CU_TEXT(CU_DEFAULT_PAYER) : first_writable_signer(step));
    if (!name.length)
        return cu_world_fail(world, step->call.line,
                             "the rpc backend needs someone to pay the fee; set `payer` to an "
                             "address that holds SOL on that cluster (nothing is spent)");
    CuBenchAccount payer = {.lamports = PAYER_LAMPORTS};
    CuText wire = {0};
    if (!cu_resolve(world, name, step->call.line, &payer.address) || !add_named(builder, name) ||
        !cu_compile_step(world, step, &payer.address, &wire))
        return false;
    *CU_APPEND(world->arena, builder->trial->payers) = payer;
    *CU_APPEND(world->arena, builder->trial->transactions) = wire;
    for (size_t i = 0; i <= step->then.count; i++)
        if (!add_call_accounts(builder, cu_call_at(step, i)))
            return false;
    return true;
}

/* Accounts with a fixed address may be used by that address, with no mention of their name. */
static bool add_fixed_accounts(Builder *builder) {
    CU_EACH (const CuPlanAccount, account, builder->world->plan->accounts)
        if (account->address.data && !add_named(builder, account->name))
            return false;
    return true;
}

bool cu_build_trial(CuWorld *world, const CuPlanScenario *scenario, CuPayerRule rule,
                    CuTrial *trial) {
    Builder builder = {.world = world, .trial = trial};
    *trial = (CuTrial){0};
    bool built = add_fixed_accounts(&builder);
    for (size_t i = 0; built && i < cu_step_count(world->plan, scenario); i++)
        built = add_step(&builder, cu_step_at(world->plan, scenario, i), rule);
    cu_map_free(&builder.added);
    return built;
}

static bool check_names(CuWorld *world) {
    CuTrial trial = {0};
    Builder builder = {.world = world, .trial = &trial};
    CuAddress address;
    bool sound = true;
    CU_EACH (const CuPlanProgram, program, world->plan->programs)
        sound = sound && cu_resolve(world, program->name, program->line, &address);
    CU_EACH (const CuPlanAccount, account, world->plan->accounts)
        sound = sound && add_account(&builder, &account->state, account->name, account->line);
    return sound;
}

bool cu_check_plan(CuContext *context, const CuPlan *plan, bool checking_only, CuPayerRule rule) {
    CuArena arena = {0};
    const CuWorld fresh = {context, &arena, plan, plan->first_seed, .checking_only = checking_only};
    CuWorld world = fresh;
    bool sound = check_names(&world);
    for (size_t i = 0; sound && i < plan->instruction.count; i++) {
        CuTrial trial;
        cu_world_free(&world);
        cu_arena_reset(&arena);
        world = fresh;
        sound = cu_build_trial(&world, &plan->instruction.items[i], rule, &trial);
    }
    cu_world_free(&world);
    cu_arena_free(&arena);
    return sound;
}
