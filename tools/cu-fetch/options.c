#include "options.h"

static const CuOption fetch_options[] = {
    CU_OPTION("signature", "SIG", CuFetchSettings, signatures,
              "Fetch this transaction, and those that the operands name."),
    CU_OPTION("block", "SLOT[..SLOT]", CuFetchSettings, block,
              "Fetch a block, or a range of them with both ends."),
    CU_OPTION("address", "ADDRESS", CuFetchSettings, address,
              "Fetch the latest transactions that mention this address, newest first."),
    CU_OPTION("limit", "N", CuFetchSettings, limit, "How many, for --address; 100 by default."),
    CU_OPTION("simulate", "FILE", CuFetchSettings, simulate,
              "Simulate the base64 transactions in FILE, one a line; - is standard input."),
    CU_OPTION("accounts", "ADDRESS", CuFetchSettings, accounts,
              "Write a snapshot of this account, and of those that the operands name."),
    CU_OPTION("program", "ADDRESS", CuFetchSettings, program,
              "Save a deployed program's ELF file; needs --output."),
    CU_OPTION("rent", NULL, CuFetchSettings, rent,
              "Print the rate of rent, in lamports a byte, for --lamports-per-byte."),
    CU_OPTION("output", "PATH", CuFetchSettings, output,
              "Write to this file, which appears whole or not at all."),
};
const CuOptionGroup cu_fetch_options =
    CU_OPTION_GROUP("What to fetch", CuFetchSettings, fetch_options);
