#include "profiling.h"

#include "capture/outline.h"
#include "cli/debug_builds.h"
#include "cli/sibling.h"
#include "cli/symbol_options.h"
#include "cli/tracing.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"

#include <unistd.h>

typedef struct ProgramSettings {
    CuTexts files;
} ProgramSettings;

static const CuOption program_flags[] = {
    CU_OPTION("program", "FILE", ProgramSettings, files,
              "With --profile, a .so file that the tests load from outside this folder."),
};
const CuOptionGroup cu_profiled_program_options =
    CU_OPTION_GROUP("Programs", ProgramSettings, program_flags);

static bool record_traced(CuInvocation *invocation, CuRecorder *record, CuRecording *recording,
                          CuText path) {
    const ProgramSettings *programs = cu_settings(invocation, &cu_profiled_program_options);
    CuNewFile file;
    if (!cu_new_file(invocation->context, &file, path.data))
        return false;
    CuTracingJob job = {.programs = programs->files, .output = file.descriptor};
    CuTracing tracing;
    bool ok = cu_begin_tracing(invocation, &job, &tracing) &&
              record(invocation, recording, tracing.child.input);
    return cu_close_new_file(invocation->context, &file,
                             cu_end_tracing(invocation, &tracing) && ok);
}

/* Gives the capture to keep. When replay fails it says why, and the recording is still whole. */
static CuText trace_by_replay(CuInvocation *invocation, CuText path) {
    CuArena *arena = invocation->arena;
    CuContext attempt = {0};
    CuOutline outline;
    if (cu_relayed_signal() || !cu_outline_capture(&attempt, arena, path.data, &outline))
        return path;
    if (outline.samples && !outline.with_calls && !outline.with_state)
        cu_note(invocation->context, CU_NOTE,
                "no call was traced, and the capture has no state to replay, so there are no "
                "profiles. Only LiteSVM (the npm package from 1.4, or the crate from 0.9) and "
                "Mollusk (from 0.10) trace by themselves; on any other runtime, leave out "
                "--no-state");
    if (outline.with_calls >= outline.with_state)
        return path;
    CuText replayed = cu_join(arena, path, CU_TEXT(".replayed"));
    CuTexts command = cu_sibling_command(invocation, "cu-replay");
    cu_pass_options(invocation, &cu_profile_options, &command);
    cu_pass_options(invocation, &cu_symbol_options, &command);
    cu_add_text(arena, &command, "--name=the recording");
    cu_add_text(arena, &command, "--without=%s",
                outline.with_calls ? "some calls are not profiled" : "no call is profiled");
    cu_add_text(arena, &command, "--output=%s", replayed.data);
    *CU_APPEND(arena, command) = path;
    if (cu_run_sibling(&attempt, &command, STDERR_FILENO))
        return replayed;
    if (attempt.message[0])
        cu_note(invocation->context, CU_NOTE, "replay gave no profiles: %s", attempt.message);
    return path;
}

bool cu_record_with_profiles(CuInvocation *invocation, CuRecorder *record, CuRecording *recording,
                             int output) {
    CuText folder = cu_make_temporary_folder(invocation->context, invocation->arena, "cu-record");
    if (!folder.data)
        return false;
    CuText path = cu_join(invocation->arena, folder, CU_TEXT("/capture.ndjson"));
    cu_ask_for_debug_builds();
    bool ok = record_traced(invocation, record, recording, path) &&
              cu_copy_input(invocation->context,
                            cu_input_open_capture(invocation->context,
                                                  trace_by_replay(invocation, path).data),
                            output, "the capture");
    cu_remove_tree(folder.data);
    return ok;
}
