/* The rpc backend: simulateTransaction, against the accounts and programs that a cluster has. */
#include "backend.h"
#include "base/codec.h"
#include "model/padding.h"
#include "net/accounts.h"

typedef struct Cluster {
    CuBackend backend;
    CuContext *context;
    CuRpc *rpc;
    bool noted_state;
} Cluster;

static void note_state(Cluster *cluster, const CuBenchAccounts *accounts) {
    if (!accounts->count || cluster->noted_state)
        return;
    cluster->noted_state = true;
    cu_note(cluster->context, CU_NOTE,
            "accounts are as %s has them; the plan's balances, data and snapshots are not applied",
            cu_rpc_origin(cluster->rpc));
}

static bool reset(CuBackend *self, CuArena *arena, const CuTrial *trial) {
    (void)arena;
    note_state((Cluster *)self, &trial->accounts);
    return true;
}

static bool run(CuBackend *self, CuArena *arena, CuText transaction, const CuPlanScenario *measured,
                const CuValue **result) {
    (void)measured;
    Cluster *cluster = (Cluster *)self;
    CuBuffer params = {0};
    cu_puts(&params, "[\"");
    cu_put_base64(&params, transaction);
    cu_printf(&params,
              "\",{\"encoding\":\"base64\",\"sigVerify\":false,\"replaceRecentBlockhash\":true,"
              "\"commitment\":\"%s\"}]",
              cu_rpc_commitment(cluster->rpc));
    bool called =
        cu_rpc_call(cluster->rpc, arena, "simulateTransaction", cu_buffer_text(&params), result);
    cu_buffer_free(&params);
    *result = called ? cu_value_get(*result, "value") : NULL;
    return called;
}

static void close_cluster(CuBackend *self) {
    cu_rpc_close(((Cluster *)self)->rpc);
}

static bool ask_version(Cluster *cluster, CuArena *arena) {
    const CuValue *result = NULL;
    if (!cu_rpc_call(cluster->rpc, arena, "getVersion", CU_TEXT("[]"), &result))
        return false;
    CuText version = cu_text_in(result, "solana-core");
    cluster->backend.runtime = cu_format(arena, "solana-core %.*s", CU_SHOW(version));
    return version.length ||
           cu_fail(cluster->context, CU_EXIT_UNMEASURED,
                   "%s did not say its version; is it a Solana node?", cu_rpc_origin(cluster->rpc));
}

/* A file cannot be loaded into a cluster. Measuring another build in its name would mislead. */
static bool check_deployed(Cluster *cluster, CuArena *arena, CuBenchProgram *program) {
    CuText deployed = {0};
    if (!cu_get_program(cluster->rpc, arena, cu_address_text(arena, &program->id), &deployed))
        return false;
    if (!program->elf.data)
        program->elf = deployed;
    return cu_equal(deployed, cu_without_padding(program->elf)) ||
           cu_fail(cluster->context, CU_EXIT_UNMEASURED,
                   "%s is not what %s runs as `%.*s`; deploy it, or use --backend litesvm",
                   program->path.data, cu_rpc_origin(cluster->rpc), CU_SHOW(program->name));
}

CuBackend *cu_open_rpc_backend(CuBench *bench) {
    CuContext *context = bench->invocation->context;
    CuArena *arena = bench->invocation->arena;
    const CuRpcSettings *settings = cu_settings(bench->invocation, &cu_rpc_options);
    Cluster *cluster = CU_NEW(arena, Cluster);
    *cluster = (Cluster){
        .backend = {.reset = reset, .run = run, .close = close_cluster},
        .context = context,
        .rpc = cu_rpc_open(context, settings),
    };
    bool open = cluster->rpc && ask_version(cluster, arena);
    CU_EACH (CuBenchProgram, program, bench->programs)
        if (open && (program->path.data || program == bench->programs.items))
            open = check_deployed(cluster, arena, program);
    if (!open) {
        close_cluster(&cluster->backend);
        return NULL;
    }
    note_state(cluster, &bench->snapshots);
    return &cluster->backend;
}
