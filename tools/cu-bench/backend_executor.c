/* The litesvm and program-test backends. */
#include "backend.h"
#include "cli/executor.h"
#include "data/json_writer.h"

#include <inttypes.h>

typedef struct Backend {
    CuBackend backend;
    const CuBench *bench;
    CuExecutor executor;
} Backend;

static void put_accounts(CuExecutor *executor, const char *key, const CuBenchAccounts *accounts) {
    CuBuffer *out = &executor->request;
    cu_printf(out, ",\"%s\":[", key);
    CU_EACH (const CuBenchAccount, account, *accounts) {
        cu_puts(out, account == accounts->items ? "" : ",");
        cu_request_bytes(executor, "{\"address\":", cu_address_bytes(&account->address));
        cu_request_bytes(executor, ",\"owner\":", cu_address_bytes(&account->owner));
        cu_request_bytes(executor, ",\"data\":", account->data);
        cu_printf(out, ",\"lamports\":\"%" PRIu64 "\"}", account->lamports);
    }
    cu_putc(out, ']');
}

static bool reset(CuBackend *self, CuArena *arena, const CuTrial *trial) {
    CuExecutor *executor = &((Backend *)self)->executor;
    const CuValue *reply = NULL;
    cu_puts(&executor->request, "{\"type\":\"reset\"");
    put_accounts(executor, "accounts", &trial->accounts);
    put_accounts(executor, "payers", &trial->payers);
    return cu_ask_executor(executor, arena, &reply);
}

static bool run(CuBackend *self, CuArena *arena, CuText transaction, const CuPlanScenario *measured,
                const CuValue **result) {
    CuExecutor *executor = &((Backend *)self)->executor;
    CuBuffer *line = &executor->request;
    cu_printf(line, "{\"type\":\"%s\"", measured ? "measure" : "commit");
    cu_request_bytes(executor, ",\"transaction\":", transaction);
    if (measured) {
        cu_printf(line, ",\"number\":%td,\"scenario\":",
                  measured - ((Backend *)self)->bench->plan.instruction.items + 1);
        cu_put_json_string(line, measured->scenario);
    }
    return cu_ask_executor(executor, arena, result);
}

static void close_executor(CuBackend *self) {
    cu_stop_executor(&((Backend *)self)->executor);
}

static bool load_runtime(Backend *self) {
    const CuBench *bench = self->bench;
    CuExecutor *executor = &self->executor;
    CuBuffer *line = &executor->request;
    cu_printf(line, "{\"type\":\"start\",\"backend\":\"%s\",\"unixTimestamp\":\"%" PRId64 "\"",
              cu_enum_name(cu_backend_names, bench->settings.backend), bench->plan.unix_timestamp);
    if (bench->settings.trace_dir.data) {
        cu_puts(line, ",\"traceDir\":");
        cu_put_json_string(line, bench->settings.trace_dir);
    }
    put_accounts(executor, "accounts", &bench->snapshots);
    cu_puts(line, ",\"programs\":[");
    CU_EACH (const CuBenchProgram, program, bench->programs) {
        cu_puts(line, program == bench->programs.items ? "{\"path\":" : ",{\"path\":");
        cu_put_json_string(line, program->path);
        cu_request_bytes(executor, ",\"address\":", cu_address_bytes(&program->id));
        cu_request_bytes(executor, ",\"elf\":", program->elf);
        cu_putc(line, '}');
    }
    cu_putc(line, ']');
    const CuValue *reply = NULL;
    if (!cu_ask_executor(executor, bench->invocation->arena, &reply))
        return false;
    self->backend.runtime = cu_text_in(reply, "runtime");
    return true;
}

CuBackend *cu_open_executor(const CuBench *bench) {
    Backend *self = CU_NEW(bench->invocation->arena, Backend);
    *self =
        (Backend){.backend = {.reset = reset, .run = run, .close = close_executor}, .bench = bench};
    if (cu_start_executor(bench->invocation, &self->executor) && load_runtime(self))
        return &self->backend;
    close_executor(&self->backend);
    return NULL;
}
