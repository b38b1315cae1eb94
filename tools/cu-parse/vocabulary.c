#include "vocabulary.h"

#include "base/memory.h"
#include "base/text.h"

#define KEY(name, key)                                                                             \
    { CU_LITERAL(name), CU_KEY_##key }

/*
 * Sorted by length. `call_tree` is in our own report, which is no capture. Surfpool's
 * `instructionProfiles` repeat the lines of its `transactionProfile`.
 */
static const struct Word {
    CuText name;
    CuKey key;
} words[] = {
    KEY("err", ERR),
    KEY("fee", FEE),
    KEY("log", TEXT),
    KEY("msg", TEXT),
    KEY("argv", ARGV),
    KEY("body", TEXT),
    KEY("data", DATA),
    KEY("exit", EXIT),
    KEY("line", TEXT),
    KEY("logs", LOGS),
    KEY("luck", LUCK),
    KEY("meta", META),
    KEY("text", TEXT),
    KEY("type", TYPE),
    KEY("count", COUNT),
    KEY("error", ERROR),
    KEY("index", INDEX),
    KEY("cuData", IGNORED),
    KEY("cuLive", LIVE),
    KEY("cuLost", LOST),
    KEY("cuTest", TEST),
    KEY("header", HEADER),
    KEY("output", TEXT),
    KEY("parsed", PARSED),
    KEY("pubkey", PUBKEY),
    KEY("result", RESULT),
    KEY("stderr", TEXT),
    KEY("stdout", TEXT),
    KEY("try_cu", TRY_COST),
    KEY("MESSAGE", TEXT),
    KEY("Message", TEXT),
    KEY("cuCalls", ANNOTATIONS),
    KEY("cuState", IGNORED),
    KEY("jsonrpc", JSONRPC),
    KEY("message", MESSAGE),
    KEY("profile", PROFILE),
    KEY("rawLogs", RAW_LOGS),
    KEY("rewards", IGNORED),
    KEY("heapSize", HEAP),
    KEY("metadata", META),
    KEY("raw_logs", RAW_LOGS),
    KEY("readonly", READONLY),
    KEY("searches", SEARCHES),
    KEY("writable", WRITABLE),
    KEY("call_tree", IGNORED),
    KEY("cuAccount", IGNORED),
    KEY("cuCommand", COMMAND),
    KEY("cuProfile", IGNORED),
    KEY("cuProgram", IGNORED),
    KEY("errorLogs", IGNORED),
    KEY("programId", PROGRAM_ID),
    KEY("signature", SIGNATURE),
    KEY("cuExpected", EXPECTED),
    KEY("cuPrograms", PROGRAMS),
    KEY("cuScenario", SCENARIO),
    KEY("program_id", PROGRAM_ID),
    KEY("returnData", IGNORED),
    KEY("signatures", SIGNATURES),
    KEY("LogMessages", LOG_MESSAGES),
    KEY("accountKeys", ACCOUNT_KEYS),
    KEY("cuHeapBytes", RUNTIME_HEAP),
    KEY("logMessages", LOG_MESSAGES),
    KEY("measurement", MEASUREMENT),
    KEY("preBalances", IGNORED),
    KEY("textPayload", TEXT),
    KEY("transaction", TRANSACTION),
    KEY("account_keys", ACCOUNT_KEYS),
    KEY("cuProvenance", PROVENANCE),
    KEY("cuUnverified", UNVERIFIED),
    KEY("instructions", INSTRUCTIONS),
    KEY("log_messages", LOG_MESSAGES),
    KEY("postBalances", IGNORED),
    KEY("UnitsConsumed", UNITS),
    KEY("cuLoadedBytes", LOADED_BYTES),
    KEY("unitsConsumed", UNITS),
    KEY("programIdIndex", PROGRAM_INDEX),
    KEY("units_consumed", UNITS),
    KEY("loadedAddresses", LOADED),
    KEY("transactionLogs", TRANSACTION_LOGS),
    KEY("computeUnitLimit", LIMIT),
    KEY("cuAbsentAccounts", ABSENT_ACCOUNTS),
    KEY("loaded_addresses", LOADED),
    KEY("preTokenBalances", IGNORED),
    KEY("program_id_index", PROGRAM_INDEX),
    KEY("innerInstructions", INNER),
    KEY("postTokenBalances", IGNORED),
    KEY("staticAccountKeys", ACCOUNT_KEYS),
    KEY("transactionConfig", CONFIG),
    KEY("inner_instructions", INNER),
    KEY("simulation_details", META),
    KEY("transactionMessage", ERR),
    KEY("instructionProfiles", IGNORED),
    KEY("ComputeUnitsConsumed", UNITS),
    KEY("compiledInstructions", INSTRUCTIONS),
    KEY("computeUnitsConsumed", UNITS),
    KEY("numRequiredSignatures", SIGNER_COUNT),
    KEY("compute_units_consumed", UNITS),
    KEY("num_required_signatures", SIGNER_COUNT),
    KEY("numReadonlySignedAccounts", READONLY_SIGNED),
    KEY("loadedAccountsDataSizeLimit", DATA_LIMIT),
    KEY("numReadonlyUnsignedAccounts", READONLY_UNSIGNED),
    KEY("num_readonly_signed_accounts", READONLY_SIGNED),
    KEY("num_readonly_unsigned_accounts", READONLY_UNSIGNED),
};

CuKey cu_key_of(CuText name) {
    size_t low = 0;
    for (size_t high = CU_LENGTH(words); low < high;) {
        size_t middle = (low + high) / 2;
        if (words[middle].name.length < name.length)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < CU_LENGTH(words) && words[low].name.length == name.length; low++)
        if (words[low].name.data[0] == name.data[0] && cu_equal(words[low].name, name))
            return words[low].key;
    return CU_KEY_OTHER;
}

enum { OBJECT, LIST };

static const struct Nesting {
    CuRole parent;
    CuKey key;
    int kind;
    CuRole role;
} nestings[] = {
    {CU_ROLE_CALLS, CU_KEY_NONE, OBJECT, CU_ROLE_CALL},
    {CU_ROLE_CALL, CU_KEY_PARSED, OBJECT, CU_ROLE_PARSED},
    {CU_ROLE_CALL, CU_KEY_DATA, LIST, CU_ROLE_BYTES},
    {CU_ROLE_CALL, CU_KEY_DATA, OBJECT, CU_ROLE_BYTES},
    {CU_ROLE_BYTES, CU_KEY_DATA, LIST, CU_ROLE_BYTES}, /* Node's Buffer, as JSON */
    {CU_ROLE_ANY, CU_KEY_META, OBJECT, CU_ROLE_PART},
    {CU_ROLE_ANY, CU_KEY_TRANSACTION, OBJECT, CU_ROLE_PART},
    {CU_ROLE_ANY, CU_KEY_TRANSACTION, LIST, CU_ROLE_WIRE},
    {CU_ROLE_ANY, CU_KEY_INNER, LIST, CU_ROLE_GROUPS},
    {CU_ROLE_ANY, CU_KEY_LOADED, OBJECT, CU_ROLE_LOADED},
    {CU_ROLE_ANY, CU_KEY_PROVENANCE, OBJECT, CU_ROLE_PROVENANCE},
    {CU_ROLE_ANY, CU_KEY_COMMAND, OBJECT, CU_ROLE_COMMAND},
    {CU_ROLE_ANY, CU_KEY_PROGRAMS, OBJECT, CU_ROLE_PROGRAMS},
    {CU_ROLE_ANY, CU_KEY_ANNOTATIONS, LIST, CU_ROLE_ANNOTATIONS},
    {CU_ROLE_ANNOTATIONS, CU_KEY_NONE, OBJECT, CU_ROLE_ANNOTATION},
    {CU_ROLE_ANNOTATION, CU_KEY_SEARCHES, LIST, CU_ROLE_SEARCHES},
    {CU_ROLE_SEARCHES, CU_KEY_NONE, OBJECT, CU_ROLE_SEARCH},
    {CU_ROLE_PART, CU_KEY_SIGNATURES, LIST, CU_ROLE_SIGNATURES},
    {CU_ROLE_PART, CU_KEY_MESSAGE, OBJECT, CU_ROLE_MESSAGE},
    {CU_ROLE_MESSAGE, CU_KEY_HEADER, OBJECT, CU_ROLE_HEADER},
    {CU_ROLE_MESSAGE, CU_KEY_CONFIG, OBJECT, CU_ROLE_CONFIG},
    {CU_ROLE_MESSAGE, CU_KEY_ACCOUNT_KEYS, LIST, CU_ROLE_KEYS},
    {CU_ROLE_MESSAGE, CU_KEY_INSTRUCTIONS, LIST, CU_ROLE_CALLS},
    {CU_ROLE_KEYS, CU_KEY_NONE, OBJECT, CU_ROLE_KEY},
    {CU_ROLE_KEYS, CU_KEY_NONE, LIST, CU_ROLE_KEY}, /* Node's `PublicKey [PublicKey(ADDRESS)]` */
    {CU_ROLE_LOADED, CU_KEY_WRITABLE, LIST, CU_ROLE_LOADED_KEYS},
    {CU_ROLE_LOADED, CU_KEY_READONLY, LIST, CU_ROLE_LOADED_KEYS},
    {CU_ROLE_GROUPS, CU_KEY_NONE, OBJECT, CU_ROLE_GROUP},
    {CU_ROLE_GROUP, CU_KEY_INSTRUCTIONS, LIST, CU_ROLE_CALLS},
};

CuRole cu_role_of(CuRole parent, CuKey key, bool is_list) {
    if (parent == CU_ROLE_SKIPPED || key == CU_KEY_IGNORED)
        return CU_ROLE_SKIPPED;
    bool general = parent == CU_ROLE_ANY || parent == CU_ROLE_PART;
    for (const struct Nesting *rule = nestings; rule < nestings + CU_LENGTH(nestings); rule++)
        if (rule->key == key && rule->kind == is_list &&
            (rule->parent == parent || (general && rule->parent == CU_ROLE_ANY)))
            return rule->role;
    return general ? CU_ROLE_ANY : CU_ROLE_SKIPPED;
}
