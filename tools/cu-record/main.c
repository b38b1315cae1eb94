/* cu-record: runs a test command with the hooks in its environment, and writes the capture. */
#include "capture.h"
#include "cli/program.h"
#include "cli/sibling.h"
#include "cli/symbol_options.h"
#include "cli/tracing.h"
#include "explain.h"
#include "io/output.h"
#include "io/paths.h"
#include "io/trace_folder.h"
#include "options.h"
#include "profiling.h"
#include "rust/wrapper.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct OutputSettings {
    CuText path;
} OutputSettings;

static const CuOption output_flags[] = {
    CU_OPTION("output", "PATH", OutputSettings, path,
              "Write the capture to this file, which appears whole or not at all."),
};
static const CuOptionGroup output_options = CU_OPTION_GROUP("Output", OutputSettings, output_flags);

static void set_variable(const char *name, const char *value) {
    if (!value)
        unsetenv(name);
    else if (setenv(name, value, 1) != 0)
        cu_out_of_memory();
}

/* Ours comes first, so that it also sees what the user's own preloads load. */
static void add_node_preload(CuText path) {
    CuBuffer options = {0};
    cu_puts(&options, "--require \"");
    for (size_t i = 0; i < path.length; i++) {
        if (path.data[i] == '"' || path.data[i] == '\\')
            cu_putc(&options, '\\');
        cu_putc(&options, path.data[i]);
    }
    cu_printf(&options, "\" %.*s", CU_SHOW(cu_text(getenv("NODE_OPTIONS"))));
    set_variable("NODE_OPTIONS", options.data);
    cu_buffer_free(&options);
}

static bool install_hooks(CuInvocation *invocation, CuText seed, CuText spool_folder) {
    CuArena *arena = invocation->arena;
    CuText folder = cu_own_folder(invocation);
    CuText preload = cu_shared_path(invocation, "node/preload.cjs");
    if (!cu_file_exists(preload.data))
        return cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                       "%s is missing; install cu-tools again, with its share folder",
                       preload.data);
    add_node_preload(preload);
    cu_rust_prepare(cu_join(arena, folder, CU_TEXT("/cu-record")).data);
    set_variable("CU_RECORD_DIR", spool_folder.data);
    set_variable("CU_RECORD_ROOT", cu_resolve_path(arena, ".").data);
    set_variable("CU_RECORD_SEED", seed.data);
    set_variable("CU_RECORD_TEST", NULL);
    return true;
}

static bool run_command(CuInvocation *invocation, int *exit_code) {
    CuChildStreams streams = {STDIN_FILENO, STDERR_FILENO, STDERR_FILENO};
    int error = cu_run_child(&invocation->operands, streams, exit_code);
    if (error)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "cannot start `%s`: %s; the command is run with no shell, so give a line "
                       "of shell as `sh -c 'LINE'`",
                       invocation->operands.items[0].data, strerror(error));
    /* A runner that stops early at a signal may still exit 0. */
    if (!*exit_code && cu_relayed_signal())
        *exit_code = CU_SIGNAL_EXIT_BASE + cu_relayed_signal();
    return true;
}

static bool record(CuInvocation *invocation, CuRecording *recording, int output) {
    CuContext *context = invocation->context;
    CuText folder = cu_make_temporary_folder(context, invocation->arena, "cu-record");
    if (!folder.data)
        return false;
    CuSpool spool = {.state.is_kept = recording->keeps_state};
    bool ok = install_hooks(invocation, recording->seed, folder) &&
              run_command(invocation, &recording->exit_code) &&
              cu_read_spool(context, folder.data, &spool);
    /* The spool's store stays open, so a closed pipe that ends this process leaves nothing. */
    cu_remove_tree(folder.data);
    if (ok)
        cu_explain_recording(context, recording, &spool);
    if (cu_wants_profile(invocation))
        signal(SIGPIPE, SIG_IGN); /* so that the queue is removed if cu-trace has failed */
    ok = ok && cu_write_capture(context, recording, &spool, output);
    cu_free_spool(&spool);
    return ok;
}

static bool record_and_profile(CuInvocation *invocation, CuRecording *recording, int output) {
    if (cu_wants_profile(invocation))
        return cu_record_with_profiles(invocation, record, recording, output);
    return record(invocation, recording, output);
}

static bool record_to_file(CuInvocation *invocation, CuRecording *recording, const char *path) {
    CuNewFile file;
    if (!cu_new_file(invocation->context, &file, path))
        return false;
    bool ok = record_and_profile(invocation, recording, file.descriptor);
    /* Those are of the capture that this one replaces. */
    if (ok)
        unlink(cu_old_profiles_of(invocation->arena, cu_text(path)).data);
    return cu_close_new_file(invocation->context, &file, ok);
}

static bool run(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const CuSeedSettings *keys = cu_settings(invocation, &cu_seed_options);
    const OutputSettings *output = cu_settings(invocation, &output_options);
    if (!invocation->operands.count)
        return cu_fail(context, CU_EXIT_USAGE,
                       "give the test command, as in `cu-record -- npm test`");
    if (keys->no_seed && keys->seed.data)
        return cu_fail(context, CU_EXIT_USAGE, "--seed cannot go with --no-seed");
    CuRecording recording = {.command = &invocation->operands, .keeps_state = !keys->no_state};
    if (!keys->no_seed)
        recording.seed = cu_or(keys->seed, CU_TEXT("0"));
    cu_relay_signals(true);
    bool ok = false;
    if (output->path.length && !cu_is(output->path, "-"))
        ok = record_to_file(invocation, &recording, output->path.data);
    else
        ok = record_and_profile(invocation, &recording, STDOUT_FILENO);
    if (ok)
        context->exit = (CuExit)recording.exit_code;
    return ok;
}

static const CuCommand program = {
    .name = "cu-record",
    .operands = "-- COMMAND...",
    .summary = "Run a test command with seeded keys, and write each transaction that its tests "
               "send, with the test's name, its logs and its cost.",
    .groups = {&output_options, &cu_seed_options, &cu_profile_options, &cu_profiled_program_options,
               &cu_symbol_options, &cu_price_options},
    .run = run,
};

int main(int argc, char **argv) {
    int exit_code = 0;
    if (cu_rust_wrap(argc, argv, &exit_code))
        return exit_code;
    return cu_main(&program, argc, argv);
}
