#include "binaries.h"

#include "cli/config_options.h"
#include "cli/sibling.h"
#include "cu-bench/options.h"
#include "io/output.h"
#include "io/paths.h"
#include "io/trace_folder.h"
#include "record/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct BinarySettings {
    CuTexts programs;
    CuTexts traces;
} BinarySettings;

static const CuOption binary_options[] = {
    CU_OPTION("program", "FILE", BinarySettings, programs,
              "Report and gate the size and stack frames of this .so file."),
    CU_OPTION("traces", "DIR", BinarySettings, traces,
              "Cost each function of the programs, from the register traces here."),
};
const CuOptionGroup cu_binary_options =
    CU_OPTION_GROUP("Programs and traces", BinarySettings, binary_options);

typedef struct ProfileSettings {
    bool profile;
} ProfileSettings;

static const CuOption profile_options[] = {
    CU_OPTION("profile", NULL, ProfileSettings, profile,
              "Trace the run, to report and keep the cost of each function and source line."),
};
const CuOptionGroup cu_profile_options =
    CU_OPTION_GROUP("Function costs", ProfileSettings, profile_options);

/* The bench's --program may also say where to load the file: NAME=FILE. */
static CuTexts benched_files(CuArena *arena, const CuBenchSettings *bench) {
    CuTexts files = {0};
    CU_EACH (const CuText, flag, bench->programs) {
        CuText path = *flag;
        if (cu_contains(path, "=") && !cu_file_exists(path.data))
            cu_take_until(&path, '=');
        *CU_APPEND(arena, files) = path;
    }
    return files;
}

CuTexts cu_list_programs(CuInvocation *invocation) {
    const BinarySettings *flags = cu_settings(invocation, &cu_binary_options);
    const CuBenchSettings *bench = cu_settings(invocation, &cu_bench_options);
    CuTexts given = flags   ? flags->programs
                    : bench ? benched_files(invocation->arena, bench)
                            : (CuTexts){0};
    given = given.count ? given : cu_config(invocation)->programs;
    CuTexts distinct = {0};
    CU_EACH (const CuText, path, given)
        if (!cu_texts_contain(&distinct, *path))
            *CU_APPEND(invocation->arena, distinct) = cu_copy(invocation->arena, *path);
    return distinct;
}

static CuText traces_of(CuArena *arena, CuText capture) {
    cu_take_suffix(&capture, ".log");
    return cu_join(arena, capture, CU_TEXT(".traces"));
}

bool cu_wants_profile(const CuInvocation *invocation) {
    return ((const ProfileSettings *)cu_settings(invocation, &cu_profile_options))->profile;
}

static bool remove_file(CuContext *context, const char *path) {
    return unlink(path) == 0 || errno == ENOENT ||
           cu_fail(context, CU_EXIT_DATA, "cannot remove %s: %s", path, strerror(errno));
}

bool cu_prepare_profile(CuInvocation *invocation, CuText capture) {
    CuBenchSettings *bench = cu_settings(invocation, &cu_bench_options);
    CuText folder = traces_of(invocation->arena, capture);
    const char *list = cu_program_list_in(invocation->arena, folder);
    if (cu_wants_profile(invocation) && bench->trace_dir.data)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--profile keeps its traces in %s; leave out --trace-dir", folder.data);
    if (cu_wants_profile(invocation) && bench->backend > CU_LITESVM)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--profile needs the litesvm backend, as no other writes traces");
    if (cu_wants_profile(invocation))
        bench->trace_dir = folder;
    return remove_file(invocation->context, list);
}

static CuTexts start_arguments(CuInvocation *invocation, const char *name,
                               const CuOptionGroup *own_flags) {
    CuTexts arguments = cu_sibling_command(invocation, name);
    cu_pass_options(invocation, own_flags, &arguments);
    cu_pass_options(invocation, &cu_symbol_options, &arguments);
    return arguments;
}

CuText cu_profiles_path(CuArena *arena, CuText capture) {
    return cu_join(arena, capture, CU_TEXT(".profiles"));
}

static bool make_queue(CuContext *context, CuArena *arena, CuText *queue) {
    *queue = cu_make_temporary_folder(context, arena, "cu-traces");
    if (!queue->data)
        return false;
    if (mkdir(cu_join(arena, *queue, CU_TEXT(CU_RUNNING_TRACES)).data, S_IRWXU) == 0 &&
        mkdir(cu_join(arena, *queue, CU_TEXT(CU_READY_TRACES)).data, S_IRWXU) == 0 &&
        setenv(CU_TRACE_QUEUE, queue->data, true) == 0)
        return true;
    return cu_fail(context, CU_EXIT_DATA,
                   "cannot prepare %s for the traces: %s; set TMPDIR to another folder",
                   queue->data, strerror(errno));
}

bool cu_begin_profiling(CuInvocation *invocation, CuText capture, CuText project,
                        CuProfiling *profiling) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    CuText path = cu_profiles_path(arena, capture);
    *profiling = (CuProfiling){0};
    if (!remove_file(context, path.data))
        return false;
    if (!cu_wants_profile(invocation))
        return true;
    if (!make_queue(context, arena, &profiling->queue) ||
        !cu_new_file(context, &profiling->file, path.data))
        return false;
    CuTexts command = start_arguments(invocation, "cu-trace", &cu_price_options);
    cu_add_remark(arena, &command, "--queue=%s", profiling->queue.data);
    cu_add_remark(arena, &command, "--log=%.*s", CU_SHOW(capture));
    cu_add_remark(arena, &command, "--project=%.*s", CU_SHOW(project));
    CuTexts programs = cu_list_programs(invocation);
    CU_EACH (const CuText, program, programs)
        cu_add_remark(arena, &command, "--elf=%s", program->data);
    CuChildStreams streams = {CU_PIPE, profiling->file.descriptor, STDERR_FILENO};
    profiling->command = command;
    profiling->started = cu_start_sibling(context, &profiling->child, &command, streams);
    if (!profiling->started)
        cu_abandon_file(&profiling->file);
    return profiling->started;
}

static bool keep_profiles(CuInvocation *invocation, CuProfiling *profiling) {
    /* The end of its input tells cu-trace that the capture is whole. */
    if (cu_finish_sibling(invocation->context, &profiling->child, &profiling->command))
        return cu_commit_file(invocation->context, &profiling->file);
    cu_abandon_file(&profiling->file);
    return false;
}

bool cu_end_profiling(CuInvocation *invocation, CuProfiling *profiling) {
    bool ok = !profiling->started || keep_profiles(invocation, profiling);
    if (profiling->queue.data) {
        unsetenv(CU_TRACE_QUEUE);
        cu_remove_tree(profiling->queue.data);
    }
    return ok;
}

static bool push_output(CuInvocation *invocation, CuTexts arguments, const CuTexts *operands,
                        CuStage *sink) {
    CuContext *context = invocation->context;
    const char *name = arguments.items[0].data;
    *CU_APPEND(invocation->arena, arguments) = CU_TEXT("--");
    CU_EACH (const CuText, operand, *operands)
        *CU_APPEND(invocation->arena, arguments) = *operand;
    CuChild child;
    CuChildStreams streams = {STDIN_FILENO, CU_PIPE, STDERR_FILENO};
    if (!cu_start_sibling(context, &child, &arguments, streams))
        return false;
    CuInput *input = cu_input_borrow(child.output, name);
    /* The first stage alone would ask for no bodies, and those after it need them. */
    CuStage decoder = {.push = cu_forward, .context = context, .sink = sink};
    bool ok = cu_read_records(context, input, name, &decoder, NULL);
    cu_input_close(input);
    cu_reap(&child);
    /* It has printed its own error. */
    if (cu_starts(cu_text(context->message), CU_UPSTREAM_FAILED))
        context->message[0] = '\0';
    return ok;
}

static bool check_names(CuContext *context, const CuTexts *programs) {
    CU_EACH (const CuText, path, *programs)
        for (const CuText *earlier = programs->items; earlier < path; earlier++)
            if (cu_equal(cu_path_stem(*earlier), cu_path_stem(*path)))
                return cu_fail(context, CU_EXIT_USAGE,
                               "%s and %s would have one name in the baseline; rename one",
                               earlier->data, path->data);
    return true;
}

/* A pipe would be emptied, and the pipeline has yet to read it. */
static bool can_be_read_twice(CuText path) {
    struct stat status;
    return !cu_is(path, "-") && !cu_starts(path, "/dev/") && stat(path.data, &status) == 0 &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* Without programs, cu-trace takes those that the folder lists. */
static bool push_profiles(CuInvocation *invocation, const CuTexts *programs, const CuTexts *folders,
                          const CuTexts *captures, CuStage *sink) {
    CuArena *arena = invocation->arena;
    CuTexts arguments = start_arguments(invocation, "cu-trace", &cu_price_options);
    CU_EACH (const CuText, program, *programs)
        *CU_APPEND(arena, arguments) = cu_join(arena, CU_TEXT("--elf="), *program);
    CU_EACH (const CuText, capture, *captures)
        if (can_be_read_twice(*capture))
            *CU_APPEND(arena, arguments) = cu_join(arena, CU_TEXT("--log="), *capture);
    return push_output(invocation, arguments, folders, sink);
}

static bool push_kept_profiles(CuContext *context, CuText path, CuStage *sink) {
    CuStage decoder = {.push = cu_forward, .context = context, .sink = sink};
    return !cu_file_exists(path.data) ||
           cu_read_record_files(context, &(CuTexts){&path, 1, 1}, &decoder, NULL);
}

bool cu_push_binaries(CuInvocation *invocation, const CuTexts *captures, CuStage *sink) {
    CuArena *arena = invocation->arena;
    const BinarySettings *flags = cu_settings(invocation, &cu_binary_options);
    CuSizeSettings *sizes = cu_settings(invocation, &cu_size_options);
    if (!sizes->lamports_per_byte.known)
        sizes->lamports_per_byte = cu_config(invocation)->lamports_per_byte;
    CuTexts programs = cu_list_programs(invocation);
    if (!check_names(invocation->context, &programs) ||
        (programs.count &&
         !push_output(invocation, start_arguments(invocation, "cu-elf", &cu_size_options),
                      &programs, sink)))
        return false;
    if (flags && flags->traces.count) {
        if (!programs.count && !cu_file_exists(cu_program_list_in(arena, flags->traces.items[0])))
            return cu_fail(invocation->context, CU_EXIT_USAGE,
                           "--traces needs the program that was traced; add --program FILE.so");
        return push_profiles(invocation, &programs, &flags->traces, captures, sink);
    }
    CU_EACH (CuText, capture, *captures) {
        if (!push_kept_profiles(invocation->context, cu_profiles_path(arena, *capture), sink))
            return false;
        CuText folder = traces_of(arena, *capture);
        if (cu_file_exists(cu_program_list_in(arena, folder)) &&
            !push_profiles(invocation, &(CuTexts){0}, &(CuTexts){&folder, 1, 1},
                           &(CuTexts){capture, 1, 1}, sink))
            return false;
    }
    return true;
}
