#include "binaries.h"

#include "cli/config_options.h"
#include "cli/sibling.h"
#include "cu-bench/options.h"
#include "file_kinds.h"
#include "io/output.h"
#include "io/trace_folder.h"
#include "record/stream.h"

#include <errno.h>
#include <unistd.h>

typedef struct BinarySettings {
    CuTexts programs;
    CuTexts traces;
} BinarySettings;

static const CuOption binary_options[] = {
    CU_OPTION("program", "FILE", BinarySettings, programs,
              "Report and gate the size and stack frames of this .so file."),
    CU_OPTION("traces", "DIR", BinarySettings, traces,
              "Read register traces that a runtime has already written here. To take them, use "
              "--profile."),
};
const CuOptionGroup cu_binary_options =
    CU_OPTION_GROUP("Programs and traces", BinarySettings, binary_options);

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

bool cu_names_programs(const CuInvocation *invocation) {
    const BinarySettings *flags = cu_settings(invocation, &cu_binary_options);
    return flags && flags->programs.count;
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

void cu_pass_profile_options(CuInvocation *invocation, CuTexts *recorder) {
    if (!cu_wants_profile(invocation))
        return;
    cu_pass_options(invocation, &cu_profile_options, recorder);
    cu_pass_options(invocation, &cu_symbol_options, recorder);
    cu_pass_options(invocation, &cu_price_options, recorder);
    CuTexts programs = cu_list_programs(invocation);
    CU_EACH (const CuText, program, programs)
        cu_add_text(invocation->arena, recorder, "--program=%s", program->data);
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
    /* The child shares our standard error and has told the user, so only its exit code is kept. */
    if (cu_failed_upstream(context))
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

/* Without programs, cu-trace takes those that the folder lists. */
static bool push_profiles(CuInvocation *invocation, const CuTexts *programs, const CuTexts *folders,
                          const CuTexts *captures, CuStage *sink) {
    CuArena *arena = invocation->arena;
    CuTexts arguments = start_arguments(invocation, "cu-trace", &cu_price_options);
    CU_EACH (const CuText, program, *programs)
        *CU_APPEND(arena, arguments) = cu_join(arena, CU_TEXT("--elf="), *program);
    CU_EACH (const CuText, capture, *captures)
        if (cu_is_plain_file(*capture) || cu_is_folder(*capture))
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
        if (!push_kept_profiles(invocation->context, cu_old_profiles_of(arena, *capture), sink))
            return false;
        CuText folder = traces_of(arena, *capture);
        if (cu_file_exists(cu_program_list_in(arena, folder)) &&
            !push_profiles(invocation, &(CuTexts){0}, &(CuTexts){&folder, 1, 1},
                           &(CuTexts){capture, 1, 1}, sink))
            return false;
    }
    return true;
}
