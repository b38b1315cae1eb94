#include "cu-fetch/options.h"

const char *const cu_commitment_names[] = {"confirmed", "finalized", NULL};

static const CuOption rpc_options[] = {
    CU_OPTION("rpc", "URL", CuRpcSettings, url,
              "The node; by default $" CU_RPC_URL_VARIABLE ", else " CU_DEFAULT_RPC_URL "."),
    CU_CHOICE("commitment", "LEVEL", CuRpcSettings, commitment, cu_commitment_names,
              "How settled the data must be; confirmed by default."),
    CU_OPTION("timeout", "SECONDS", CuRpcSettings, timeout,
              "Give up on one attempt after this long; 60 by default."),
    CU_OPTION("retries", "N", CuRpcSettings, retries,
              "Repeat a request this often after a passing fault; 4 by default."),
};
const CuOptionGroup cu_rpc_options = CU_OPTION_GROUP("The node", CuRpcSettings, rpc_options);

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
    CU_OPTION("output", "PATH", CuFetchSettings, output,
              "Write to this file, which appears whole or not at all."),
};
const CuOptionGroup cu_fetch_options =
    CU_OPTION_GROUP("What to fetch", CuFetchSettings, fetch_options);
