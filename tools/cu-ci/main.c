#include "commands.h"
#include "session.h"
#include "trend.h"

static const CuCommand *const commands[] = {
    &cu_init_command,    &cu_run_command,
    &cu_compare_command, &cu_ci_command,
    &cu_save_command,    &cu_approve_command,
    &cu_prune_command,   &cu_explain_command,
    &cu_inspect_command, &cu_comment_command,
    &cu_import_command,  &cu_bench_command,
    &cu_trend_command,   NULL,
};

static const CuCommand program = {
    .name = "cu-ci",
    .operands = "[FILE...]",
    .summary = "Show where a Solana program's compute units go, from the logs of its tests, and "
               "fail when they grow. FILE is a log, a folder of logs, or - for standard input.",
    .groups = {CU_JUDGING_GROUPS, &cu_binary_options, &cu_render_options, &cu_history_options},
    .run = cu_run_ci,
    .commands = commands,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
