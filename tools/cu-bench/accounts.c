/* What accounts hold at the start of a run. Layouts are those of SPL Token. */
#include "base/number.h"
#include "fields.h"
#include "model/solana.h"
#include "world.h"

enum {
    RENT_EXEMPT_LAMPORTS_PER_BYTE = 6960,
    TOKEN_ACCOUNT_BYTES = 165,
    OPTION_TAG_BYTES = 4,
    INITIALISED = 1,
};

static uint64_t rent_exempt(size_t size) {
    return (CU_ACCOUNT_OVERHEAD_BYTES + (uint64_t)size) * RENT_EXEMPT_LAMPORTS_PER_BYTE;
}

bool cu_is_stated(const CuPlanState *state) {
    return state->lamports.known || state->owner.length || state->data.length ||
           state->fields.count || state->space.known || state->mint || state->token;
}

static bool put_optional_key(CuWorld *world, CuBuffer *out, CuText name, uint64_t line) {
    cu_put_little_endian(out, name.length > 0, OPTION_TAG_BYTES);
    if (name.length)
        return cu_put_key(world, out, name, line);
    cu_put_repeated(out, '\0', CU_ADDRESS_BYTES);
    return true;
}

static uint64_t tokens_held(const CuPlan *plan, CuText mint) {
    uint64_t sum = 0;
    CU_EACH (const CuPlanAccount, account, plan->accounts)
        if (account->state.token && cu_equal(account->state.token->mint, mint))
            sum = cu_add(sum, account->state.token->amount);
    return sum;
}

static bool put_mint(CuWorld *world, CuBuffer *out, const CuPlanMint *mint, CuText name,
                     uint64_t line) {
    if (mint->decimals > UINT8_MAX)
        return cu_world_fail(world, line, "`decimals` must be at most 255");
    if (!put_optional_key(world, out, mint->authority, line))
        return false;
    cu_put_little_endian(
        out, mint->supply.known ? mint->supply.value : tokens_held(world->plan, name), 8);
    cu_putc(out, (char)mint->decimals);
    cu_putc(out, INITIALISED);
    return put_optional_key(world, out, mint->freeze_authority, line);
}

/* Wrapped SOL is backed by the account's own lamports, which are then given in `backing`. */
static bool put_token(CuWorld *world, CuBuffer *out, const CuPlanToken *token, uint64_t line,
                      uint64_t *backing) {
    CuAddress mint;
    if (!cu_resolve(world, token->mint, line, &mint))
        return false;
    bool wrapped = cu_is(cu_address_text(world->arena, &mint), CU_NATIVE_MINT);
    *backing = wrapped ? token->amount : 0;
    cu_put(out, cu_address_bytes(&mint));
    if (!cu_put_key(world, out, token->authority, line))
        return false;
    cu_put_little_endian(out, token->amount, 8);
    cu_put_repeated(out, '\0', OPTION_TAG_BYTES + CU_ADDRESS_BYTES); /* no delegate */
    cu_putc(out, INITIALISED);
    cu_put_little_endian(out, wrapped, OPTION_TAG_BYTES);
    cu_put_little_endian(out, wrapped ? rent_exempt(TOKEN_ACCOUNT_BYTES) : 0, 8);
    cu_put_repeated(out, '\0', TOKEN_ACCOUNT_BYTES - out->length); /* and no close authority */
    return true;
}

static bool put_state(CuWorld *world, CuBuffer *out, const CuPlanState *state, CuText name,
                      uint64_t line, uint64_t *backing) {
    if (state->mint && state->token)
        return cu_world_fail(world, line, "an account is a `mint` or a `token`; remove one");
    if ((state->mint && !put_mint(world, out, state->mint, name, line)) ||
        (state->token && !put_token(world, out, state->token, line, backing)) ||
        !cu_put_plan_data(world, out, state->data, &state->fields,
                          CU_MAX_ACCOUNT_BYTES - out->length, line))
        return false;
    if (!state->space.known)
        return true;
    if (state->space.value < out->length || state->space.value > CU_MAX_ACCOUNT_BYTES)
        return cu_world_fail(world, line, "`space` must be from %zu, the size of the data, to %d",
                             out->length, CU_MAX_ACCOUNT_BYTES);
    cu_put_repeated(out, '\0', state->space.value - out->length);
    return true;
}

bool cu_build_account(CuWorld *world, const CuPlanState *state, CuText name, uint64_t line,
                      CuBenchAccount *account) {
    CuText owner = cu_or(state->owner, CU_TEXT(CU_SYSTEM_PROGRAM));
    if (state->mint || state->token)
        owner = cu_token_program_of(world->plan, state);
    CuBuffer data = {0};
    uint64_t backing = 0;
    bool built = cu_resolve(world, owner, line, &account->owner) &&
                 put_state(world, &data, state, name, line, &backing);
    account->data = cu_copy(world->arena, cu_buffer_text(&data));
    account->lamports = state->lamports.value;
    /* Runtimes drop an account without lamports, and its data and owner with it. */
    if (built && !account->lamports &&
        (data.length || !cu_same_address(&account->owner, &(CuAddress){0})))
        account->lamports = cu_add(rent_exempt(data.length), backing);
    cu_buffer_free(&data);
    return built;
}
