/* `cu-ci replay`: cu-replay makes a capture of each build, and one is gated against the other. */
#include "capture/outline.h"
#include "cli/sibling.h"
#include "commands.h"
#include "cu-replay/options.h"
#include "gates.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"
#include "replays.h"
#include "session.h"

#include <unistd.h>

/* With no --program, the builds that now stand where the recorded ones did. */
static bool choose_rebuilt(CuInvocation *invocation, CuText capture, CuTexts *programs) {
    CuArena *arena = invocation->arena;
    CuOutline outline = {0};
    if (!cu_is(capture, "-") &&
        !cu_outline_capture(invocation->context, arena, capture.data, &outline))
        return false;
    CU_EACH (const CuRecordedProgram, program, outline.programs) {
        CuText file = cu_copy(arena, program->file);
        if (file.length && cu_file_exists(file.data) && !cu_texts_contain(programs, file))
            *CU_APPEND(arena, *programs) = file;
    }
    /* cu-replay explains a capture with no state. */
    return programs->count || (!outline.with_state && !cu_is(capture, "-")) ||
           cu_fail(invocation->context, CU_EXIT_USAGE,
                   "give the build to try as --program FILE.so; none of the recording's is here");
}

static bool make_captures(CuInvocation *invocation, CuText capture, CuText old, CuText now) {
    CuArena *arena = invocation->arena;
    const CuConfig *config = cu_config(invocation);
    const CuTreeSettings *tree = cu_settings(invocation, &cu_tree_options);
    CuTexts command =
        cu_replay_arguments(invocation, cu_is(capture, "-") ? CU_TEXT("standard input") : capture);
    cu_pass_options(invocation, &cu_replay_options, &command);
    cu_pass_options(invocation, &cu_cluster_options, &command);
    CU_EACH (const CuText, idl, tree->idls.count ? tree->idls : config->anchor.idl)
        cu_add_text(arena, &command, "--idl=%.*s", CU_SHOW(*idl));
    CU_EACH (const CuPair, label, config->program_labels)
        if (label->value.length)
            cu_add_text(arena, &command, "--label=%.*s=%.*s", CU_SHOW(label->key),
                        CU_SHOW(label->value));
    cu_add_text(arena, &command, "--old-output=%s", old.data);
    cu_add_text(arena, &command, "--output=%s", now.data);
    *CU_APPEND(arena, command) = CU_TEXT("--");
    *CU_APPEND(arena, command) = capture;
    return cu_run_sibling(invocation->context, &command, STDERR_FILENO);
}

/* The old side is as old as its builds, which tells whether today's source is still theirs. */
static void date_old_side(const CuReplaySettings *flags, CuText capture, CuText old) {
    CuText path = flags->against.count ? flags->against.items[0] : capture;
    if (!cu_file_exists(path.data))
        cu_take_until(&path, '=');
    cu_set_file_time(old.data, path.length ? cu_file_time(path.data) : 0);
}

static bool gate_sides(CuInvocation *invocation, CuText capture, CuText old, CuText now) {
    const CuReplaySettings *flags = cu_settings(invocation, &cu_replay_options);
    CuRegressionSettings *regression = cu_settings(invocation, &cu_regression_options);
    CuOutline outline;
    if (!cu_outline_capture(invocation->context, invocation->arena, old.data, &outline))
        return false;
    date_old_side(flags, capture, old);
    regression->against = CU_TEXT("the recorded programs");
    if (flags->against.count)
        regression->against = (CuText){0};
    CU_EACH (const CuText, file, flags->against)
        regression->against = cu_listed(invocation->arena, regression->against, *file);
    /* When every outcome has changed, no cost is left to compare. */
    if (!outline.with_state)
        regression->reference = CU_NEW(invocation->arena, CuBaseline);
    cu_stand_in(invocation, regression->against, old);
    cu_stand_in(invocation, capture, now);
    return cu_run_ci(invocation);
}

static bool replay(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    CuReplaySettings *flags = cu_settings(invocation, &cu_replay_options);
    if (!cu_config(invocation) || !cu_check_render_settings(invocation))
        return false;
    if (invocation->operands.count > 1)
        return cu_fail(context, CU_EXIT_USAGE, "give one capture; join several with cat first");
    if (!invocation->operands.count && !cu_file_exists(CU_KEPT_CAPTURE))
        return cu_fail(context, CU_EXIT_USAGE,
                       "there is no recording: record your tests with `cu-ci test -- COMMAND`, or "
                       "name a capture");
    if (!invocation->operands.count)
        *CU_APPEND(invocation->arena, invocation->operands) = CU_TEXT(CU_KEPT_CAPTURE);
    CuText capture = invocation->operands.items[0];
    cu_add_project_names(invocation);
    if (!flags->programs.count && !choose_rebuilt(invocation, capture, &flags->programs))
        return false;
    CuText folder = cu_make_temporary_folder(context, invocation->arena, "cu-sides");
    if (!folder.data)
        return false;
    CuText old = cu_join(invocation->arena, folder, CU_TEXT("/old"));
    CuText now = cu_join(invocation->arena, folder, CU_TEXT("/new"));
    bool ok =
        make_captures(invocation, capture, old, now) && gate_sides(invocation, capture, old, now);
    cu_remove_tree(folder.data);
    return ok;
}

const CuCommand cu_replay_command = {
    .name = "replay",
    .operands = "[CAPTURE]",
    .summary = "Run a recording's transactions on another build, and fail if it costs more or "
               "does something else. The defaults are the last recording and today's builds.",
    .groups = {&cu_replay_options, &cu_cluster_options, CU_JUDGING_GROUPS, &cu_render_options,
               &cu_artifact_options},
    .usual = "program against allow-behavior-change cluster max-regression-pct idl format output",
    .without = CU_LOG_FLAGS
    "jobs baseline base-baseline allow-missing tolerate-pda-noise "
    "fail-on-stale-baseline max-size-regression-pct max-size-bytes max-frame-bytes "
    "lamports-per-byte manifest legacy-cpi-price",
    .run = replay,
};
