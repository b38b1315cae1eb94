#include "rpc_options.h"

const char *const cu_commitment_names[] = {"confirmed", "finalized", NULL};

static const CuOption rpc_options[] = {
    CU_OPTION("rpc", "URL", CuRpcSettings, url,
              "The node; by default $" CU_RPC_URL_VARIABLE ", else " CU_DEFAULT_RPC_URL "."),
    CU_CHOICE("commitment", "LEVEL", CuRpcSettings, commitment, cu_commitment_names,
              "How settled the data must be; confirmed by default."),
    CU_OPTION("timeout", "SECONDS", CuRpcSettings, timeout,
              "Give up on one attempt after this long; 60 by default."),
    CU_OPTION("retries", "N", CuRpcSettings, retries,
              "Retry a request this many times after a temporary fault; 4 by default."),
};
const CuOptionGroup cu_rpc_options = CU_OPTION_GROUP("The node", CuRpcSettings, rpc_options);
