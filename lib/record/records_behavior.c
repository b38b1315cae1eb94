#include "records.h"

static const char *const behavior_names[] = {"outcome", "return_data", "event", "lamports",
                                             "owner",   "size",        "data",  NULL};

static const CuField behavior_fields[] = {
    CU_ENUM(CuBehavior, kind, CU_REQUIRED, behavior_names, "What differs."),
    CU_FIELD(CuBehavior, test, CU_OPTIONAL, "The test that sent the transaction."),
    CU_FIELD(CuBehavior, instruction, CU_OPTIONAL, "`LABEL::Instruction`, from cu-tree on."),
    CU_FIELD(CuBehavior, instruction_index, CU_ALWAYS, "Its place among the top-level frames."),
    CU_FIELD(CuBehavior, address, CU_OPTIONAL, "The account's."),
    CU_FIELD(CuBehavior, account, CU_OPTIONAL, "The account's name, from the IDL."),
    CU_FIELD(CuBehavior, account_index, CU_OPTIONAL, "Its place among the instruction's accounts."),
    CU_FIELD(CuBehavior, field, CU_OPTIONAL, "`Type.field` of the account or event, from the IDL."),
    CU_FIELD(CuBehavior, offset, CU_OPTIONAL, "Where the bytes that are shown begin."),
    CU_FIELD(CuBehavior, length, CU_OPTIONAL, "How many they are."),
    CU_FIELD(CuBehavior, before, CU_REQUIRED, "What the old build gives: a value, or hex bytes."),
    CU_FIELD(CuBehavior, after, CU_REQUIRED, "What the new build gives."),
    CU_FIELD(CuBehavior, allowed, CU_OPTIONAL, "--allow-behavior-change was given."),
    CU_FIELD(CuBehavior, transactions, CU_OPTIONAL,
             "In a report, how many transactions differ in this instruction, account and field. "
             "The other members are of the first."),
    CU_FIELD(CuBehavior, other_tests, CU_OPTIONAL, "The first three other tests that they are of."),
};
const CuSchema cu_behavior_schema = CU_SCHEMA("behavior", CuBehavior, behavior_fields);
