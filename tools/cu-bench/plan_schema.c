#include "plan.h"

#define KEY(Type, member, doc) CU_FIELD(Type, member, CU_OPTIONAL, doc)
#define NESTED(Type, member, kind, schema, doc)                                                    \
    CU_NESTED(Type, member, CU_OPTIONAL, kind, schema, doc)

static const CuField field_keys[] = {
    KEY(CuPlanField, u8, "An unsigned integer of 1 byte."),
    KEY(CuPlanField, u16, "An unsigned little-endian integer of 2 bytes."),
    KEY(CuPlanField, u32, "An unsigned little-endian integer of 4 bytes."),
    KEY(CuPlanField, u64, "An unsigned little-endian integer of 8 bytes."),
    KEY(CuPlanField, u128, "An unsigned little-endian integer of 16 bytes."),
    KEY(CuPlanField, i8, "A signed integer of 1 byte."),
    KEY(CuPlanField, i16, "A signed little-endian integer of 2 bytes."),
    KEY(CuPlanField, i32, "A signed little-endian integer of 4 bytes."),
    KEY(CuPlanField, i64, "A signed little-endian integer of 8 bytes."),
    KEY(CuPlanField, i128, "A signed little-endian integer of 16 bytes."),
    {CU_LITERAL("bool"), offsetof(CuPlanField, boolean), CU_KIND_SWITCH, CU_OPTIONAL,
     "One byte, 0 or 1.", NULL, NULL},
    KEY(CuPlanField, hex, "Bytes, in hex."),
    KEY(CuPlanField, text, "The bytes of a text."),
    KEY(CuPlanField, string, "A Borsh string: its length as a u32, then its bytes."),
    KEY(CuPlanField, key, "The 32 bytes of a name or an address."),
    KEY(CuPlanField, bump, "The bump seed of a named PDA."),
    KEY(CuPlanField, anchor, "The discriminator of an Anchor instruction, named in snake_case."),
    KEY(CuPlanField, anchor_account, "The discriminator of an Anchor account type."),
    KEY(CuPlanField, zeros, "That many zero bytes."),
    KEY(CuPlanField, free, "Whether --search may vary it."),
    KEY(CuPlanField, min, "The least value that --search gives a free integer."),
    KEY(CuPlanField, max, "The greatest value that --search gives a free integer."),
    CU_LINE_FIELD(CuPlanField, line),
};
static const CuSchema field_schema = CU_SCHEMA("field", CuPlanField, field_keys);

static const CuField mint_keys[] = {
    KEY(CuPlanMint, decimals, "0 by default."),
    KEY(CuPlanMint, supply, "By default, the sum of the named token accounts of this mint."),
    KEY(CuPlanMint, authority, "Who may mint; nobody by default."),
    KEY(CuPlanMint, freeze_authority, "Who may freeze; nobody by default."),
};
static const CuSchema mint_schema = CU_SCHEMA("mint", CuPlanMint, mint_keys);

static const CuField token_keys[] = {
    CU_FIELD(CuPlanToken, mint, CU_REQUIRED, "Its mint."),
    CU_FIELD(CuPlanToken, authority, CU_REQUIRED, "The wallet or PDA that owns the tokens."),
    KEY(CuPlanToken, amount, "In base units; 0 by default."),
};
static const CuSchema token_schema = CU_SCHEMA("token", CuPlanToken, token_keys);

static const CuField state_keys[] = {
    KEY(CuPlanState, lamports, "By default, what makes its data exempt from rent."),
    KEY(CuPlanState, owner, "The program that owns it: system, or token for a mint or a token."),
    KEY(CuPlanState, data, "Its data, in hex."),
    NESTED(CuPlanState, fields, LIST, field_schema, "More data, after `data`."),
    KEY(CuPlanState, space, "Pads the data with zeros to this many bytes."),
    NESTED(CuPlanState, mint, POINTER, mint_schema, "Makes it an initialised token mint."),
    NESTED(CuPlanState, token, POINTER, token_schema, "Makes it an initialised token account."),
};
static const CuSchema state_schema = CU_SCHEMA("state", CuPlanState, state_keys);

static const CuField pda_keys[] = {
    CU_FIELD(CuPlanPda, program, CU_REQUIRED, "The program that it is derived from."),
    NESTED(CuPlanPda, seeds, LIST, field_schema, "One field for each seed, less the bump."),
};
static const CuSchema pda_schema = CU_SCHEMA("pda", CuPlanPda, pda_keys);

static const CuField account_keys[] = {
    KEY(CuPlanAccount, address, "A fixed address; by default one is generated from the seed."),
    NESTED(CuPlanAccount, pda, POINTER, pda_schema,
           "Derives the address from a program and seeds."),
    KEY(CuPlanAccount, associated, "Gives a token account its associated address."),
    KEY(CuPlanAccount, free, "Whether --search may vary the address."),
    NESTED(CuPlanAccount, state, EMBED, state_schema, NULL),
    CU_LINE_FIELD(CuPlanAccount, line),
};
static const CuSchema account_schema = CU_SCHEMA("named_account", CuPlanAccount, account_keys);

static const CuField program_keys[] = {
    KEY(CuPlanProgram, id, "Its address; by default one is generated from its name."),
    KEY(CuPlanProgram, file, "Its .so file, from the plan's folder. --program overrides it."),
    CU_LINE_FIELD(CuPlanProgram, line),
};
static const CuSchema program_schema = CU_SCHEMA("program", CuPlanProgram, program_keys);

static const CuField meta_keys[] = {
    CU_FIELD(CuPlanMeta, pubkey, CU_REQUIRED, "A name or an address."),
    KEY(CuPlanMeta, signer, "Whether it signs. No private key is needed."),
    KEY(CuPlanMeta, writable, "Whether the instruction may change it."),
    NESTED(CuPlanMeta, state, EMBED, state_schema, NULL),
    CU_LINE_FIELD(CuPlanMeta, line),
};
static const CuSchema meta_schema = CU_SCHEMA("account", CuPlanMeta, meta_keys);

static const CuField call_keys[] = {
    KEY(CuPlanCall, program_id, "The program to call, as a name or an address. Required."),
    KEY(CuPlanCall, data, "The instruction data, in hex."),
    NESTED(CuPlanCall, fields, LIST, field_schema, "More instruction data, after `data`."),
    NESTED(CuPlanCall, account, LIST, meta_schema, "The instruction's accounts, in order."),
    CU_LINE_FIELD(CuPlanCall, line),
};
static const CuSchema call_schema = CU_SCHEMA("call", CuPlanCall, call_keys);

static const CuField step_keys[] = {
    NESTED(CuPlanStep, call, EMBED, call_schema, NULL),
    NESTED(CuPlanStep, then, LIST, call_schema, "Further instructions of the same transaction."),
    KEY(CuPlanStep, payer, "Who pays this transaction's fee."),
    KEY(CuPlanStep, compute_limit, "Adds a SetComputeUnitLimit instruction, which costs 150 CU."),
    KEY(CuPlanStep, heap_bytes, "Adds a RequestHeapFrame instruction, which costs 150 CU."),
};
static const CuSchema step_schema = CU_SCHEMA("step", CuPlanStep, step_keys);

static const char *const outcome_names[] = {"success", "failure", NULL};

static const CuField scenario_keys[] = {
    CU_FIELD(CuPlanScenario, scenario, CU_REQUIRED, "Its name in reports, configs and baselines."),
    NESTED(CuPlanScenario, step, EMBED, step_schema, NULL),
    CU_ENUM(CuPlanScenario, expected, CU_OPTIONAL, outcome_names, "success by default."),
    KEY(CuPlanScenario, samples, "How often it runs with each seed."),
    KEY(CuPlanScenario, seeds, "How many sets of generated keys it runs with."),
    NESTED(CuPlanScenario, setup, LIST, step_schema, "Transactions that run first, unmeasured."),
};
static const CuSchema scenario_schema = CU_SCHEMA("instruction", CuPlanScenario, scenario_keys);

static const CuField plan_keys[] = {
    KEY(CuPlan, payer, "Who pays fees; by default the generated account `payer`."),
    KEY(CuPlan, samples, "How often a scenario runs with each seed; 1 by default."),
    KEY(CuPlan, seeds, "How many sets of generated keys a scenario runs with; 1 by default."),
    KEY(CuPlan, first_seed, "The number of the first seed; 0 by default."),
    KEY(CuPlan, unix_timestamp, "The time in the Clock sysvar; 0 by default."),
    KEY(CuPlan, snapshots, "Files written by cu-fetch --accounts or solana account --output json."),
    NESTED(CuPlan, programs, MAP, program_schema, "Programs, by name."),
    NESTED(CuPlan, accounts, MAP, account_schema, "Accounts, by name."),
    NESTED(CuPlan, setup, LIST, step_schema, "Transactions that run before every scenario."),
    CU_NESTED(CuPlan, instruction, CU_REQUIRED, LIST, scenario_schema,
              "The measured transactions."),
};
const CuSchema cu_plan_schema = CU_SCHEMA("plan", CuPlan, plan_keys);
