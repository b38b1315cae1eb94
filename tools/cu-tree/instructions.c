#include "instructions.h"

#include "base/codec.h"
#include "idl.h"
#include "model/names.h"
#include "model/solana.h"

enum { TOKEN_BATCH_TAG = 255 };

/* Each is indexed by the first byte of the data. */
static const char *const system_names[] = {
    "CreateAccount",
    "Assign",
    "Transfer",
    "CreateAccountWithSeed",
    "AdvanceNonceAccount",
    "WithdrawNonceAccount",
    "InitializeNonceAccount",
    "AuthorizeNonceAccount",
    "Allocate",
    "AllocateWithSeed",
    "AssignWithSeed",
    "TransferWithSeed",
    "UpgradeNonceAccount",
    "CreateAccountAllowPrefund",
};
static const char *const token_names[] = {
    "InitializeMint",
    "InitializeAccount",
    "InitializeMultisig",
    "Transfer",
    "Approve",
    "Revoke",
    "SetAuthority",
    "MintTo",
    "Burn",
    "CloseAccount",
    "FreezeAccount",
    "ThawAccount",
    "TransferChecked",
    "ApproveChecked",
    "MintToChecked",
    "BurnChecked",
    "InitializeAccount2",
    "SyncNative",
    "InitializeAccount3",
    "InitializeMultisig2",
    "InitializeMint2",
    "GetAccountDataSize",
    "InitializeImmutableOwner",
    "AmountToUiAmount",
    "UiAmountToAmount",
    "InitializeMintCloseAuthority",
    "TransferFeeExtension",
    "ConfidentialTransferExtension",
    "DefaultAccountStateExtension",
    "Reallocate",
    "MemoTransferExtension",
    "CreateNativeMint",
    "InitializeNonTransferableMint",
    "InterestBearingMintExtension",
    "CpiGuardExtension",
    "InitializePermanentDelegate",
    "TransferHookExtension",
    "ConfidentialTransferFeeExtension",
    "WithdrawExcessLamports",
    "MetadataPointerExtension",
    "GroupPointerExtension",
    "GroupMemberPointerExtension",
    "ConfidentialMintBurnExtension",
    "ScaledUiAmountExtension",
    "PausableExtension",
    "UnwrapLamports",
};
/* Token-2022's extensions, by the first byte. The second picks one of these. */
static const char *const *const extension_names[CU_LENGTH(token_names)] = {
    [26] = (const char *const[]){"InitializeTransferFeeConfig", "TransferCheckedWithFee",
                                 "WithdrawWithheldTokensFromMint",
                                 "WithdrawWithheldTokensFromAccounts",
                                 "HarvestWithheldTokensToMint", "SetTransferFee", NULL},
    [27] = (const char *const[]){"InitializeMint", "UpdateMint", "ConfigureAccount",
                                 "ApproveAccount", "EmptyAccount", "Deposit", "Withdraw",
                                 "Transfer", "ApplyPendingBalance", "EnableConfidentialCredits",
                                 "DisableConfidentialCredits", "EnableNonConfidentialCredits",
                                 "DisableNonConfidentialCredits", "TransferWithFee",
                                 "ConfigureAccountWithRegistry", NULL},
    [28] = (const char *const[]){"Initialize", "Update", NULL},
    [30] = (const char *const[]){"Enable", "Disable", NULL},
    [33] = (const char *const[]){"Initialize", "UpdateRate", NULL},
    [34] = (const char *const[]){"Enable", "Disable", NULL},
    [36] = (const char *const[]){"Initialize", "Update", NULL},
    [37] =
        (const char *const[]){"InitializeConfidentialTransferFeeConfig",
                              "WithdrawWithheldTokensFromMint",
                              "WithdrawWithheldTokensFromAccounts", "HarvestWithheldTokensToMint",
                              "EnableHarvestToMint", "DisableHarvestToMint", NULL},
    [39] = (const char *const[]){"Initialize", "Update", NULL},
    [40] = (const char *const[]){"Initialize", "Update", NULL},
    [41] = (const char *const[]){"Initialize", "Update", NULL},
    [42] =
        (const char *const[]){"InitializeMint", "RotateSupplyElGamalPubkey",
                              "UpdateDecryptableSupply", "Mint", "Burn", "ApplyPendingBurn", NULL},
    [43] = (const char *const[]){"Initialize", "UpdateMultiplier", NULL},
    [44] = (const char *const[]){"Initialize", "Pause", "Resume", NULL},
};
static const char *const associated_token_names[] = {"Create", "CreateIdempotent", "RecoverNested"};
static const char *const compute_budget_names[] = {
    "RequestUnits",
    "RequestHeapFrame",
    "SetComputeUnitLimit",
    "SetComputeUnitPrice",
    "SetLoadedAccountsDataSizeLimit",
};

static const struct Program {
    CuText id;
    const char *const *names;
    size_t count;
} programs[] = {
    {CU_LITERAL(CU_COMPUTE_BUDGET_PROGRAM), compute_budget_names, CU_LENGTH(compute_budget_names)},
    {CU_LITERAL(CU_SYSTEM_PROGRAM), system_names, CU_LENGTH(system_names)},
    {CU_LITERAL(CU_TOKEN_PROGRAM), token_names, CU_LENGTH(token_names)},
    {CU_LITERAL(CU_TOKEN_2022_PROGRAM), token_names, CU_LENGTH(token_names)},
    {CU_LITERAL(CU_ASSOCIATED_TOKEN_PROGRAM), associated_token_names,
     CU_LENGTH(associated_token_names)},
};

/* jsonParsed's types are the names in camelCase, but for these. */
static const CuPair parsed_names[] = {
    {CU_LITERAL("advanceNonce"), CU_LITERAL("AdvanceNonceAccount")},
    {CU_LITERAL("withdrawFromNonce"), CU_LITERAL("WithdrawNonceAccount")},
    {CU_LITERAL("initializeNonce"), CU_LITERAL("InitializeNonceAccount")},
    {CU_LITERAL("authorizeNonce"), CU_LITERAL("AuthorizeNonceAccount")},
    {CU_LITERAL("upgradeNonce"), CU_LITERAL("UpgradeNonceAccount")},
};

static CuText name_of_type(CuArena *arena, CuText type) {
    for (size_t i = 0; i < CU_LENGTH(parsed_names); i++)
        if (cu_equal(type, parsed_names[i].key))
            return parsed_names[i].value;
    char first = (char)(cu_is_lower(type.data[0]) ? type.data[0] - ('a' - 'A') : type.data[0]);
    return cu_join(arena, (CuText){&first, 1}, cu_after(type, 1));
}

static size_t byte_at(CuText hex, size_t index) {
    return (size_t)cu_hex_digit(hex.data[2 * index]) * 16 +
           (size_t)cu_hex_digit(hex.data[2 * index + 1]);
}

static CuText name_of_token_call(CuArena *arena, CuText data) {
    size_t tag = byte_at(data, 0);
    if (tag >= CU_LENGTH(token_names))
        return cu_text(tag == TOKEN_BATCH_TAG ? "Batch" : NULL);
    const char *const *inner = data.length >= 4 ? extension_names[tag] : NULL;
    for (size_t i = 0; inner && inner[i]; i++)
        if (i == byte_at(data, 1))
            return cu_format(arena, "%s::%s", token_names[tag], inner[i]);
    return cu_text(token_names[tag]);
}

CuText cu_name_of_call(CuArena *arena, CuText program_id, const CuCall *call) {
    for (const struct Program *program = programs; program < programs + CU_LENGTH(programs);
         program++) {
        if (!cu_equal(program_id, program->id))
            continue;
        if (call->parsed_type.length)
            return name_of_type(arena, call->parsed_type);
        if (call->data.length < 2)
            return cu_text(program->names == associated_token_names ? "Create" : NULL);
        if (program->names == token_names)
            return name_of_token_call(arena, call->data);
        size_t tag = byte_at(call->data, 0);
        return cu_text(tag < program->count ? program->names[tag] : NULL);
    }
    return (CuText){0};
}

CuText cu_name_of_data(CuArena *arena, const CuFrame *frame) {
    if (cu_is(frame->program_id, "MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr") ||
        cu_is(frame->program_id, "Memo1UhkJRfHyvLMcVucJwxXeuD728EqVDDwQDxFMNo"))
        return (CuText){0};
    return cu_starts(frame->data, CU_EVENT_CALL_TAG) ? CU_TEXT("EmitCpi")
                                                     : cu_first_byte_name(arena, frame->data);
}
