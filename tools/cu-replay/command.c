#include "command.h"

#include "annotate.h"
#include "base/figures.h"
#include "cli/config_options.h"
#include "cli/symbol_options.h"
#include "cli/tracing.h"
#include "io/output.h"
#include "io/paths.h"
#include "options.h"
#include "rerun.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct OutputSettings {
    CuText path;
    bool luck;
    CuTexts idls;
} OutputSettings;

static const CuOption output_flags[] = {
    CU_OPTION("output", "PATH", OutputSettings, path,
              "Write the capture to this file, which appears whole or not at all."),
    CU_OPTION("luck", NULL, OutputSettings, luck,
              "Add each call's address searches, and what it spent on rejected bumps."),
    CU_OPTION("idl", "FILE", OutputSettings, idls,
              "Name the fields that differ, from this IDL. The default is the config's."),
};
static const CuOptionGroup output_options = CU_OPTION_GROUP("Output", OutputSettings, output_flags);

typedef struct DriverSettings {
    CuPairs labels;
    CuText old_output;
    CuText base;
    CuText tests;
    CuTexts costs;
    CuText name;
    CuText without;
} DriverSettings;

static const CuOption driver_flags[] = {
    CU_OPTION("label", "ADDRESS=NAME", DriverSettings, labels, NULL),
    CU_OPTION("old-output", "PATH", DriverSettings, old_output, NULL),
    /* A capture whose programs are the old side, for the tests that it lacks. */
    CU_OPTION("base", "FILE", DriverSettings, base, NULL),
    /* A JSON list of the only tests to trace, or to run on the base's programs. */
    CU_OPTION("tests", "FILE", DriverSettings, tests, NULL),
    /* Of those tests, trace only a transaction that has a call of such a cost. */
    CU_OPTION("cost", "CU", DriverSettings, costs, NULL),
    /* What the user calls the capture. The output then keeps that file's line numbers. */
    CU_OPTION("name", "TEXT", DriverSettings, name, NULL),
    /* What the run goes on without, if replay fails. The error is then only a note. */
    CU_OPTION("without", "TEXT", DriverSettings, without, NULL),
};
static const CuOptionGroup driver_options = CU_OPTION_GROUP(NULL, DriverSettings, driver_flags);

typedef struct Replay {
    CuInvocation *invocation;
    CuContext *context;
    CuArena *arena;
    const DriverSettings *driver;
    CuText folder;
    CuCapture capture;
    CuMachine machine;
    CuTexts test_names;
    CuMap tests;
} Replay;

/* Standard input and pipes are copied, since a capture is read several times. */
static bool make_rereadable(Replay *replay, CuCapture *capture) {
    struct stat facts;
    if (!cu_is(capture->path, "-") && stat(capture->path.data, &facts) == 0 &&
        S_ISREG(facts.st_mode) && !cu_starts(capture->path, "/dev/"))
        return true;
    CuText copy = cu_join(replay->arena, replay->folder, CU_TEXT("/input.ndjson"));
    bool ok = cu_join_captures(replay->context, &(CuTexts){&capture->path, 1, 1}, copy.data);
    capture->path = copy;
    return ok;
}

static bool load_capture(Replay *replay, CuText path, CuText name, CuCapture *capture) {
    *capture = (CuCapture){.path = path,
                           .name = name,
                           .keeps_line_numbers = replay->driver->name.data != NULL,
                           .store = replay->capture.store};
    return make_rereadable(replay, capture) &&
           cu_load_capture(replay->context, replay->arena, capture);
}

static bool load_test_names(Replay *replay) {
    CuValue list;
    if (!cu_load_document(replay->context, replay->arena, replay->driver->tests.data, &list))
        return false;
    CU_EACH (CuValue, name, list.items) {
        *CU_APPEND(replay->arena, replay->test_names) = name->text;
        cu_map_put(&replay->tests, name->text, &name->text);
    }
    return true;
}

/* The gate pairs tests of one title by what they send, whatever their numbers. */
static bool choose_partners(Replay *replay, const CuBuildFinder *finder, CuRerunJob *job) {
    CuCapture base;
    CuTexts accepted = {0};
    if (!load_capture(replay, replay->driver->base, CU_TEXT("the merge base's recording"), &base))
        return false;
    cu_replace_from_capture(finder, &base, &job->old);
    if (!cu_find_accepted_tests(replay->context, replay->arena, &replay->machine, job,
                                &replay->test_names, &accepted))
        return false;
    cu_map_free(&replay->tests);
    CU_EACH (const CuText, name, accepted) {
        CuText *old_name = CU_NEW(replay->arena, CuText);
        *old_name = *name;
        for (unsigned number = 2; cu_has_test(&base, *old_name); number++)
            *old_name = cu_format(replay->arena, "%.*s (%u)", CU_SHOW(*name), number);
        cu_map_put(&replay->tests, *name, old_name);
    }
    cu_note(replay->context, CU_NOTE,
            "the merge base's programs accept %s of %s new test%s, which replay compares on them",
            cu_grouped(accepted.count).text, cu_grouped(replay->test_names.count).text,
            cu_plural(replay->test_names.count));
    job->tests = &replay->tests;
    return true;
}

static bool choose_builds(Replay *replay, CuRerunJob *job) {
    const CuReplaySettings *flags = cu_settings(replay->invocation, &cu_replay_options);
    const CuClusterSettings *cluster = cu_settings(replay->invocation, &cu_cluster_options);
    const CuPairs *labels = replay->driver->labels.count
                                ? &replay->driver->labels
                                : &cu_config(replay->invocation)->program_labels;
    CuBuildFinder finder = {replay->context, replay->arena, &replay->capture, labels};
    CuReplacements deployed = {0};
    if (replay->driver->base.data)
        return choose_partners(replay, &finder, job);
    if (!cu_replace_by_files(&finder, &flags->programs, &job->now) ||
        !cu_replace_by_files(&finder, &flags->against, &job->old) ||
        (cluster->url.data &&
         !cu_replace_from_cluster(&finder, cluster->url, &job->now, &deployed, &job->cluster)))
        return false;
    CU_EACH (const CuReplacement, build, deployed) {
        *CU_APPEND(replay->arena, job->old) = *build;
        *CU_APPEND(replay->arena, job->now) = *build;
    }
    return true;
}

static bool rerun(Replay *replay, int output) {
    const CuReplaySettings *flags = cu_settings(replay->invocation, &cu_replay_options);
    const OutputSettings *settings = cu_settings(replay->invocation, &output_options);
    const CuTexts *idls =
        settings->idls.count ? &settings->idls : &cu_config(replay->invocation)->anchor.idl;
    CuRerunJob job = {.capture = &replay->capture,
                      .allow_behavior_change = flags->allow_behavior_change,
                      .output = output};
    if (!choose_builds(replay, &job) ||
        !cu_load_layouts(replay->context, replay->arena, idls, &job.layouts))
        return false;
    if (!replay->driver->old_output.data)
        return cu_rerun(replay->context, &replay->machine, &job);
    CuNewFile old;
    if (!cu_new_file(replay->context, &old, replay->driver->old_output.data))
        return false;
    job.old_output = old.descriptor;
    return cu_close_new_file(replay->context, &old,
                             cu_rerun(replay->context, &replay->machine, &job));
}

/* What is annotated is then the capture that this has made. */
static bool rerun_to_annotate(Replay *replay) {
    CuText path = cu_join(replay->arena, replay->folder, CU_TEXT("/replayed.ndjson"));
    CuNewFile file;
    return cu_new_file(replay->context, &file, path.data) &&
           cu_close_new_file(replay->context, &file, rerun(replay, file.descriptor)) &&
           load_capture(replay, path, replay->capture.name, &replay->capture);
}

static bool has_other_builds(const CuInvocation *invocation) {
    const CuReplaySettings *flags = cu_settings(invocation, &cu_replay_options);
    const CuClusterSettings *cluster = cu_settings(invocation, &cu_cluster_options);
    return flags->programs.count || flags->against.count || cluster->url.data;
}

static bool write_capture(Replay *replay, int output) {
    const OutputSettings *settings = cu_settings(replay->invocation, &output_options);
    CuAnnotationJob job = {.capture = &replay->capture,
                           .wants_profiles = cu_wants_profile(replay->invocation),
                           .tests = replay->driver->tests.data ? &replay->tests : NULL,
                           .costs = replay->driver->costs,
                           .folder = replay->folder,
                           .output = output};
    if (!job.wants_profiles && !settings->luck)
        return rerun(replay, output);
    return (!has_other_builds(replay->invocation) || rerun_to_annotate(replay)) &&
           cu_annotate_by_replay(replay->invocation, &replay->machine, &job);
}

static bool replay_capture(Replay *replay, CuText path) {
    const OutputSettings *settings = cu_settings(replay->invocation, &output_options);
    CuText name = cu_or(replay->driver->name, cu_is(path, "-") ? CU_TEXT("standard input") : path);
    if (!load_capture(replay, path, name, &replay->capture) ||
        (replay->driver->tests.data && !load_test_names(replay)) ||
        !cu_start_machine(replay->invocation, replay->capture.store, &replay->machine))
        return false;
    if (!settings->path.length || cu_is(settings->path, "-"))
        return write_capture(replay, STDOUT_FILENO);
    CuNewFile file;
    return cu_new_file(replay->context, &file, settings->path.data) &&
           cu_close_new_file(replay->context, &file, write_capture(replay, file.descriptor));
}

static bool check_settings(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    if (invocation->operands.count > 1)
        return cu_fail(context, CU_EXIT_USAGE, "give one capture; join several with cat first");
    if (!invocation->operands.count && !cu_file_exists(CU_KEPT_CAPTURE))
        return cu_fail(context, CU_EXIT_USAGE,
                       "there is no recording: record your tests with `cu-ci test -- COMMAND`, or "
                       "name a capture, or - for standard input");
    return cu_config(invocation) != NULL;
}

static bool run(CuInvocation *invocation) {
    Replay *replay = CU_NEW(invocation->arena, Replay);
    *replay = (Replay){.invocation = invocation,
                       .context = invocation->context,
                       .arena = invocation->arena,
                       .driver = cu_settings(invocation, &driver_options)};
    if (!check_settings(invocation))
        return false;
    replay->folder = cu_make_temporary_folder(replay->context, replay->arena, "cu-replay");
    if (!replay->folder.data)
        return false;
    replay->capture.store = cu_store_open(replay->context);
    bool ok = replay->capture.store &&
              replay_capture(replay, invocation->operands.count ? invocation->operands.items[0]
                                                                : CU_TEXT(CU_KEPT_CAPTURE));
    cu_stop_machine(&replay->machine);
    cu_store_close(replay->capture.store);
    cu_map_free(&replay->tests);
    cu_remove_tree(replay->folder.data);
    if (replay->driver->without.data && replay->context->message[0]) {
        cu_note(replay->context, CU_NOTE, "%s: %s", replay->driver->without.data,
                replay->context->message);
        replay->context->message[0] = '\0';
    }
    return ok;
}

const CuCommand cu_replay_program = {
    .name = "cu-replay",
    .operands = "[CAPTURE]",
    .summary = "Run a recording's transactions again, each from its recorded state and on any "
               "build, and write a capture of what they did. The default is the last recording.",
    .groups = {&cu_replay_options, &cu_cluster_options, &output_options, &cu_profile_options,
               &cu_symbol_options, &cu_config_options, &driver_options},
    .run = run,
};
