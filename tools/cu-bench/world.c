/* From names to addresses. */
#include "world.h"

#include "fields.h"

enum { MAX_DERIVATION_DEPTH = 64 };

typedef struct Resolved {
    CuAddress address;
    unsigned char bump;
    bool done;
} Resolved;

static const struct {
    const char *name;
    const char *address;
} built_in_names[] = {
    {"system", CU_SYSTEM_PROGRAM},
    {"token", CU_TOKEN_PROGRAM},
    {"token_2022", CU_TOKEN_2022_PROGRAM},
    {"associated_token", CU_ASSOCIATED_TOKEN_PROGRAM},
    {"memo", "MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr"},
    {"compute_budget", CU_COMPUTE_BUDGET_PROGRAM},
    {"native_mint", CU_NATIVE_MINT},
    {"clock", "SysvarC1ock11111111111111111111111111111111"},
    {"rent", "SysvarRent111111111111111111111111111111111"},
    {"instructions", "Sysvar1nstructions1111111111111111111111111"},
};

void cu_world_free(CuWorld *world) {
    cu_map_free(&world->resolved);
}

static bool looks_like_address(CuText text) {
    for (size_t i = 0; i < text.length; i++)
        if (!cu_is_alnum(text.data[i]) || strchr("0OIl", text.data[i]))
            return false;
    return text.length >= 32 && text.length <= 44;
}

static bool refuse_name(CuWorld *world, CuText name, uint64_t line) {
    CuNearest nearest = {.wanted = name};
    cu_offer_name(&nearest, CU_TEXT(CU_DEFAULT_PAYER));
    CU_EACH (const CuPlanAccount, account, world->plan->accounts)
        cu_offer_name(&nearest, account->name);
    CU_EACH (const CuPlanProgram, program, world->plan->programs)
        cu_offer_name(&nearest, program->name);
    for (size_t i = 0; i < CU_LENGTH(built_in_names); i++)
        cu_offer_name(&nearest, cu_text(built_in_names[i].name));
    return cu_world_fail(world, line,
                         "`%.*s` is neither a base58 address nor a name under `accounts` or "
                         "`programs`; the nearest name is `%.*s`",
                         CU_SHOW(name), CU_SHOW(nearest.name));
}

/* A built-in name, or base58. */
static bool resolve_fixed(CuWorld *world, CuText name, uint64_t line, CuAddress *address) {
    for (size_t i = 0; i < CU_LENGTH(built_in_names); i++)
        if (cu_is(name, built_in_names[i].name))
            return cu_parse_address(cu_text(built_in_names[i].address), address);
    if (cu_parse_address(name, address))
        return true;
    if (!looks_like_address(name))
        return refuse_name(world, name, line);
    *address = cu_generate_address(name, 0);
    return world->checking_only ||
           cu_world_fail(world, line,
                         "`%.*s` is base58, but not of 32 bytes; copy the whole address",
                         CU_SHOW(name));
}

bool cu_put_key(CuWorld *world, CuBuffer *out, CuText name, uint64_t line) {
    CuAddress address;
    if (!cu_resolve(world, name, line, &address))
        return false;
    cu_put(out, cu_address_bytes(&address));
    return true;
}

static bool put_field(CuWorld *world, CuBuffer *out, const CuPlanField *field) {
    if (!cu_check_field(world->context, world->plan, field))
        return false;
    if (field->key.data)
        return cu_put_key(world, out, field->key, field->line);
    if (!field->bump.data)
        return cu_put_literal_field(world->context, world->plan, out, field);
    unsigned char bump = 0;
    if (!cu_resolve_bump(world, field->bump, field->line, &bump))
        return false;
    cu_putc(out, (char)bump);
    return true;
}

bool cu_put_plan_data(CuWorld *world, CuBuffer *out, CuText data, const CuPlanFields *fields,
                      size_t limit, uint64_t line) {
    size_t end = out->length + limit;
    if (data.length && !cu_put_plan_hex(world->context, world->plan, out, "data", data, line))
        return false;
    for (size_t i = 0; i < fields->count && out->length <= end; i++)
        if (!put_field(world, out, &fields->items[i]))
            return false;
    return out->length <= end ||
           cu_world_fail(world, line, "the data is longer than the runtime's limit of %zu bytes",
                         limit);
}

static bool put_seeds(CuWorld *world, const CuPlanAccount *account, CuBuffer *seeds) {
    if (account->pda->seeds.count > CU_MAX_SEEDS)
        return cu_world_fail(world, account->line, "a PDA has at most %d seeds; join some",
                             CU_MAX_SEEDS);
    CU_EACH (const CuPlanField, seed, account->pda->seeds) {
        size_t start = seeds->length;
        if (!put_field(world, seeds, seed))
            return false;
        if (seeds->length - start > CU_MAX_SEED_BYTES)
            return cu_world_fail(world, seed->line, "a seed has at most %d bytes; split this one",
                                 CU_MAX_SEED_BYTES);
    }
    return true;
}

CuText cu_token_program_of(const CuPlan *plan, const CuPlanState *state) {
    const CuPlanAccount *mint = state->token ? cu_plan_account(plan, state->token->mint) : NULL;
    return cu_or(state->owner,
                 cu_or(mint ? mint->state.owner : (CuText){0}, CU_TEXT(CU_TOKEN_PROGRAM)));
}

static bool put_associated_seeds(CuWorld *world, const CuPlanAccount *account, CuBuffer *seeds) {
    const CuPlanState *state = &account->state;
    return cu_put_key(world, seeds, state->token->authority, account->line) &&
           cu_put_key(world, seeds, cu_token_program_of(world->plan, state), account->line) &&
           cu_put_key(world, seeds, state->token->mint, account->line);
}

static bool derive(CuWorld *world, const CuPlanAccount *account, Resolved *resolved) {
    CuText name = account->pda ? account->pda->program : CU_TEXT(CU_ASSOCIATED_TOKEN_PROGRAM);
    CuAddress program;
    CuBuffer seeds = {0};
    world->depth++;
    bool derived = cu_resolve(world, name, account->line, &program);
    if (account->pda)
        derived = derived && put_seeds(world, account, &seeds);
    else
        derived = derived && put_associated_seeds(world, account, &seeds);
    world->depth--;
    if (derived)
        resolved->address = cu_derive_address(&program, cu_buffer_text(&seeds), &resolved->bump);
    cu_buffer_free(&seeds);
    return derived;
}

static bool work_out(CuWorld *world, CuText name, uint64_t line, Resolved *resolved) {
    const CuPlanAccount *account = cu_plan_account(world->plan, name);
    const CuPlanProgram *program = cu_plan_program(world->plan, name);
    if (account && (account->pda || account->associated))
        return derive(world, account, resolved);
    if (account && account->address.data)
        return resolve_fixed(world, account->address, account->line, &resolved->address);
    if (program && program->id.data)
        return resolve_fixed(world, program->id, program->line, &resolved->address);
    if (!account && !program && !cu_is(name, CU_DEFAULT_PAYER))
        return resolve_fixed(world, name, line, &resolved->address);
    /* A program is loaded once, so its address does not follow the seed. */
    resolved->address = cu_generate_address(name, program ? 0 : world->seed);
    return true;
}

static const Resolved *look_up(CuWorld *world, CuText name, uint64_t line) {
    Resolved *resolved = cu_map_get(&world->resolved, name);
    if (resolved && resolved->done)
        return resolved;
    if (resolved || world->depth > MAX_DERIVATION_DEPTH) {
        cu_set_plan_error(world->context, world->plan, line,
                          "the address of `%.*s` is derived from itself, or through more than %d "
                          "others; change one of the seeds",
                          CU_SHOW(name), MAX_DERIVATION_DEPTH);
        return NULL;
    }
    resolved = CU_NEW(world->arena, Resolved);
    cu_map_put(&world->resolved, name, resolved);
    resolved->done = work_out(world, name, line, resolved);
    return resolved->done ? resolved : NULL;
}

bool cu_resolve(CuWorld *world, CuText name, uint64_t line, CuAddress *address) {
    const Resolved *resolved = look_up(world, name, line);
    if (resolved)
        *address = resolved->address;
    return resolved != NULL;
}

bool cu_resolve_bump(CuWorld *world, CuText name, uint64_t line, unsigned char *bump) {
    const CuPlanAccount *account = cu_plan_account(world->plan, name);
    if (!account || !(account->pda || account->associated))
        return cu_world_fail(world, line, "`%.*s` has no bump; name an account that has `pda`",
                             CU_SHOW(name));
    const Resolved *resolved = look_up(world, name, line);
    if (resolved)
        *bump = resolved->bump;
    return resolved != NULL;
}
