/* The wire form of a legacy transaction. */
#include "fields.h"
#include "model/wire.h"
#include "trial.h"
#include "world.h"

enum {
    REQUEST_HEAP_FRAME = 1,
    SET_COMPUTE_UNIT_LIMIT = 2,
    MIN_HEAP_BYTES = 32 << 10,
    MAX_HEAP_BYTES = 256 << 10,
    HEAP_STEP_BYTES = 1024,
    MAX_INSTRUCTION_ACCOUNTS = 255,
    BLOCKHASH_BYTES = 32,
};

typedef struct Key {
    CuAddress address;
    bool signer;
    bool writable;
} Key;

typedef struct Compiler {
    CuWorld *world;
    const CuPlanStep *step;
    Key keys[CU_MAX_TRANSACTION_KEYS];
    size_t key_count;
    CuBuffer out;
} Compiler;

static size_t index_of(const Compiler *compiler, const CuAddress *address) {
    size_t index = 0;
    while (index < compiler->key_count && !cu_same_address(&compiler->keys[index].address, address))
        index++;
    return index;
}

static bool add_key(Compiler *compiler, CuText name, uint64_t line, bool signer, bool writable) {
    CuAddress address;
    if (!cu_resolve(compiler->world, name, line, &address))
        return false;
    size_t index = index_of(compiler, &address);
    if (index == CU_MAX_TRANSACTION_KEYS)
        return cu_world_fail(compiler->world, line,
                             "a transaction names at most %d accounts; split this one",
                             CU_MAX_TRANSACTION_KEYS);
    if (index == compiler->key_count)
        compiler->key_count++;
    Key *key = &compiler->keys[index];
    *key = (Key){address, key->signer || signer, key->writable || writable};
    return true;
}

static bool add_call_keys(Compiler *compiler, const CuPlanCall *call) {
    if (!call->program_id.length)
        return cu_world_fail(compiler->world, call->line,
                             "an instruction needs the key `program_id`");
    if (call->account.count > MAX_INSTRUCTION_ACCOUNTS)
        return cu_world_fail(compiler->world, call->line,
                             "an instruction takes at most %d accounts", MAX_INSTRUCTION_ACCOUNTS);
    CU_EACH (const CuPlanMeta, meta, call->account)
        if (!add_key(compiler, meta->pubkey, meta->line, meta->signer, meta->writable))
            return false;
    return add_key(compiler, call->program_id, call->line, false, false);
}

/* A message lists signers first, and within each half the writable ones. */
static int rank(const Key *key) {
    if (key->signer)
        return key->writable ? 0 : 1;
    return key->writable ? 2 : 3;
}

/* Stable, so that the payer stays first. */
static void sort_keys(Compiler *compiler) {
    Key *keys = compiler->keys;
    for (size_t i = 1; i < compiler->key_count; i++)
        for (size_t at = i; at && rank(&keys[at - 1]) > rank(&keys[at]); at--) {
            Key moved = keys[at];
            keys[at] = keys[at - 1];
            keys[at - 1] = moved;
        }
}

static void put_header(Compiler *compiler) {
    CuBuffer *out = &compiler->out;
    size_t ranked[4] = {0};
    for (size_t i = 0; i < compiler->key_count; i++)
        ranked[rank(&compiler->keys[i])]++;
    size_t signers = ranked[0] + ranked[1];
    cu_put_compact_length(out, signers);
    cu_put_repeated(out, '\0', signers * CU_SIGNATURE_BYTES);
    cu_putc(out, (char)signers);
    cu_putc(out, (char)ranked[1]);
    cu_putc(out, (char)ranked[3]);
    cu_put_compact_length(out, compiler->key_count);
    for (size_t i = 0; i < compiler->key_count; i++)
        cu_put(out, cu_address_bytes(&compiler->keys[i].address));
    cu_put_repeated(out, '\0', BLOCKHASH_BYTES);
}

/* For a name that add_key has taken. */
static void put_index(Compiler *compiler, CuText name) {
    CuAddress address = {0};
    cu_resolve(compiler->world, name, 0, &address);
    cu_putc(&compiler->out, (char)index_of(compiler, &address));
}

static void put_budget_request(Compiler *compiler, char tag, CuCount value) {
    if (!value.known)
        return;
    put_index(compiler, CU_TEXT(CU_COMPUTE_BUDGET_PROGRAM));
    cu_put_compact_length(&compiler->out, 0);
    cu_put_compact_length(&compiler->out, 1 + sizeof(uint32_t));
    cu_putc(&compiler->out, tag);
    cu_put_little_endian(&compiler->out, value.value, sizeof(uint32_t));
}

static bool put_call(Compiler *compiler, const CuPlanCall *call) {
    put_index(compiler, call->program_id);
    cu_put_compact_length(&compiler->out, call->account.count);
    CU_EACH (const CuPlanMeta, meta, call->account)
        put_index(compiler, meta->pubkey);
    CuBuffer data = {0};
    bool put = cu_put_plan_data(compiler->world, &data, call->data, &call->fields,
                                CU_MAX_INSTRUCTION_BYTES, call->line);
    cu_put_compact_length(&compiler->out, data.length);
    cu_put(&compiler->out, cu_buffer_text(&data));
    cu_buffer_free(&data);
    return put;
}

static size_t request_count(const CuPlanStep *step) {
    return (size_t)step->compute_limit.known + step->heap_bytes.known;
}

static bool check_limits(CuWorld *world, const CuPlanStep *step) {
    uint64_t line = step->call.line;
    uint64_t heap = step->heap_bytes.value;
    if (step->compute_limit.value > CU_MAX_COMPUTE_LIMIT)
        return cu_world_fail(world, line, "`compute_limit` must be at most %d",
                             CU_MAX_COMPUTE_LIMIT);
    if (step->heap_bytes.known &&
        (heap < MIN_HEAP_BYTES || heap > MAX_HEAP_BYTES || heap % HEAP_STEP_BYTES))
        return cu_world_fail(world, line, "`heap_bytes` must be a multiple of %d from %d to %d",
                             HEAP_STEP_BYTES, MIN_HEAP_BYTES, MAX_HEAP_BYTES);
    return request_count(step) + step->then.count < CU_MAX_INSTRUCTIONS ||
           cu_world_fail(world, line, "a transaction has at most %d instructions; split this one",
                         CU_MAX_INSTRUCTIONS);
}

static bool compile(Compiler *compiler) {
    const CuPlanStep *step = compiler->step;
    if (request_count(step) &&
        !add_key(compiler, CU_TEXT(CU_COMPUTE_BUDGET_PROGRAM), step->call.line, false, false))
        return false;
    for (size_t i = 0; i <= step->then.count; i++)
        if (!add_call_keys(compiler, cu_call_at(step, i)))
            return false;
    sort_keys(compiler);
    put_header(compiler);
    cu_put_compact_length(&compiler->out, request_count(step) + 1 + step->then.count);
    put_budget_request(compiler, SET_COMPUTE_UNIT_LIMIT, step->compute_limit);
    put_budget_request(compiler, REQUEST_HEAP_FRAME, step->heap_bytes);
    for (size_t i = 0; i <= step->then.count; i++)
        if (!put_call(compiler, cu_call_at(step, i)))
            return false;
    return true;
}

bool cu_compile_step(CuWorld *world, const CuPlanStep *step, const CuAddress *payer, CuText *wire) {
    Compiler compiler = {
        .world = world, .step = step, .keys = {{*payer, true, true}}, .key_count = 1};
    bool compiled = check_limits(world, step) && compile(&compiler);
    *wire = cu_copy(world->arena, cu_buffer_text(&compiler.out));
    cu_buffer_free(&compiler.out);
    return compiled;
}
