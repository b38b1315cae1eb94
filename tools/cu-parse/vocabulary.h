/* The keys of RPC replies and of their dumps, and what a container under each of them is. */
#ifndef CU_VOCABULARY_H
#define CU_VOCABULARY_H

#include <cu/base.h>

typedef enum CuKey {
    CU_KEY_NONE,
    CU_KEY_OTHER,
    CU_KEY_LOG_MESSAGES,
    CU_KEY_LOGS,
    CU_KEY_TRANSACTION_LOGS,
    CU_KEY_RAW_LOGS,
    CU_KEY_MEASUREMENT,
    CU_KEY_IGNORED,
    CU_KEY_META,
    CU_KEY_TRANSACTION,
    CU_KEY_JSONRPC,
    CU_KEY_FEE,
    CU_KEY_ERR,
    CU_KEY_ERROR,
    CU_KEY_RESULT,
    CU_KEY_UNITS,
    CU_KEY_SIGNATURE,
    CU_KEY_SIGNATURES,
    CU_KEY_MESSAGE,
    CU_KEY_TEXT,
    CU_KEY_HEADER,
    CU_KEY_SIGNER_COUNT,
    CU_KEY_READONLY_SIGNED,
    CU_KEY_READONLY_UNSIGNED,
    CU_KEY_ACCOUNT_KEYS,
    CU_KEY_PUBKEY,
    CU_KEY_WRITABLE,
    CU_KEY_READONLY,
    CU_KEY_LOADED,
    CU_KEY_INSTRUCTIONS,
    CU_KEY_INNER,
    CU_KEY_INDEX,
    CU_KEY_PROGRAM_INDEX,
    CU_KEY_PROGRAM_ID,
    CU_KEY_DATA,
    CU_KEY_PARSED,
    CU_KEY_TYPE,
    CU_KEY_CONFIG,
    CU_KEY_LIMIT,
    CU_KEY_HEAP,
    CU_KEY_DATA_LIMIT,
    CU_KEY_LOADED_BYTES,
    CU_KEY_ABSENT_ACCOUNTS,
    CU_KEY_RUNTIME_HEAP,
    CU_KEY_SCENARIO,
    CU_KEY_EXPECTED,
    CU_KEY_LIVE,
    CU_KEY_TEST,
    CU_KEY_LOST,
    CU_KEY_UNVERIFIED,
    CU_KEY_PROGRAMS,
    CU_KEY_ANNOTATIONS,
    CU_KEY_PROFILE,
    CU_KEY_LUCK,
    CU_KEY_SEARCHES,
    CU_KEY_COUNT,
    CU_KEY_TRY_COST,
    CU_KEY_PROVENANCE,
    CU_KEY_COMMAND,
    CU_KEY_ARGV,
    CU_KEY_EXIT,
} CuKey;

typedef enum CuRole {
    CU_ROLE_ANY,  /* any wrapper, in which a transaction may stand */
    CU_ROLE_PART, /* meta or transaction: its facts are those of the object around it */
    CU_ROLE_SKIPPED,
    CU_ROLE_LOGS,
    CU_ROLE_WIRE, /* ["DATA", "base64"] */
    CU_ROLE_SIGNATURES,
    CU_ROLE_MESSAGE,
    CU_ROLE_HEADER,
    CU_ROLE_CONFIG,
    CU_ROLE_KEYS,
    CU_ROLE_KEY,
    CU_ROLE_LOADED,
    CU_ROLE_LOADED_KEYS,
    CU_ROLE_GROUPS, /* innerInstructions, with a group for each top-level call */
    CU_ROLE_GROUP,
    CU_ROLE_CALLS,
    CU_ROLE_CALL,
    CU_ROLE_PARSED,
    CU_ROLE_BYTES, /* a call's data, as numbers */
    CU_ROLE_PROVENANCE,
    CU_ROLE_COMMAND,
    CU_ROLE_PROGRAMS, /* this and the rest are a recording's annotations */
    CU_ROLE_ANNOTATIONS,
    CU_ROLE_ANNOTATION,
    CU_ROLE_SEARCHES,
    CU_ROLE_SEARCH,
} CuRole;

/* A list or an object that is open. */
typedef struct CuContainer {
    uint8_t role;
    uint8_t key; /* that it stands under */
    char closer; /* the bracket that ends it; Go writes a list between braces */
    bool is_list;
    bool has_items;
    bool is_scenario; /* of our own report, whose `raw_logs` are a copy */
} CuContainer;

CuKey cu_key_of(CuText name);
CuRole cu_role_of(CuRole parent, CuKey key, bool is_list);

#endif
