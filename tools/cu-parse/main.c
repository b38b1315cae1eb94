#include "cli/owners.h"
#include "cli/program.h"
#include "parse.h"
#include "record/stream.h"

static bool flush(void *writer) {
    return cu_writer_flush(writer);
}

static bool run(CuInvocation *invocation) {
    CuWriter writer;
    if (!invocation->operands.count)
        *CU_APPEND(invocation->arena, invocation->operands) = CU_TEXT("-");
    if (cu_writer_open(&writer, invocation->context))
        cu_parse_files(invocation->context, cu_settings(invocation, &cu_parse_options),
                       &invocation->operands, &writer.stage, (CuParseHooks){flush, &writer});
    return cu_writer_close(&writer);
}

static const CuCommand program = {
    .name = "cu-parse",
    .operands = "[FILE...]",
    .summary = "Read Solana logs of any kind, text or JSON, plain or gzip, and write one event for "
               "each log line.",
    .groups = {&cu_parse_options},
    .run = run,
    .writes_records = true,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
