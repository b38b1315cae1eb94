#include "commands.h"
#include "gates.h"
#include "io/output.h"
#include "session.h"

static const CuCommand *const commands[] = {
    &cu_test_command,    &cu_replay_command,  &cu_init_command,    &cu_run_command,
    &cu_compare_command, &cu_ci_command,      &cu_save_command,    &cu_approve_command,
    &cu_prune_command,   &cu_explain_command, &cu_inspect_command, &cu_comment_command,
    &cu_import_command,  &cu_bench_command,   &cu_trend_command,   NULL,
};

/* With no command the first operand is a file, unless it is a command that was mistyped. */
static bool run_default(CuInvocation *invocation) {
    CuText first = invocation->operands.count ? invocation->operands.items[0] : CU_TEXT("-");
    if (cu_is(first, "-") || cu_file_exists(first.data))
        return cu_run_ci(invocation);
    if (cu_is(first, "baseline"))
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "give `baseline save`, `baseline approve` or `baseline prune`");
    for (const CuCommand *const *command = commands; *command; command++)
        if (cu_distance(first, cu_text((*command)->name)) <= 2)
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "%s is neither a file nor a command; the nearest command is `%s`",
                           first.data, (*command)->name);
    return cu_run_ci(invocation);
}

static const CuCommand program = {
    .name = "cu-ci",
    .operands = "[FILE...]",
    .summary = "Show where a Solana program's compute units go, from the logs of its tests, and "
               "fail when they grow. FILE is a log, a folder of logs, or - for standard input.",
    .groups = {CU_JUDGING_GROUPS, &cu_binary_options, &cu_render_options, &cu_history_options,
               &cu_artifact_options},
    .run = run_default,
    .commands = commands,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
