#include "programs.h"

#include "base/codec.h"
#include "capture/programs.h"
#include "io/child.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { ELF_FLAGS_OFFSET = 48, MAX_LOADED_BYTES = 256 << 20 };

/* cargo looks for its configuration from the working directory up, so it has to start there. */
static int spawn_in(const char *folder, CuChild *child, const CuTexts *arguments) {
    int here = open(".", O_RDONLY | O_CLOEXEC);
    int error = here < 0 || chdir(folder) != 0 ? errno : 0;
    if (!error)
        error = cu_spawn(child, arguments,
                         (CuChildStreams){STDIN_FILENO, STDERR_FILENO, STDERR_FILENO});
    if (here >= 0 && fchdir(here) != 0)
        error = errno;
    if (here >= 0)
        close(here);
    return error;
}

bool cu_build_programs(CuInvocation *invocation, const CuBenchSettings *settings) {
    const char *folder = cu_or(settings->manifest_path, CU_TEXT(".")).data;
    if (!cu_file_exists(cu_format(invocation->arena, "%s/.", folder).data))
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "%s is no folder; give --manifest-path the one that holds Cargo.toml",
                       folder);
    CuText words[] = {CU_LITERAL("cargo"), CU_LITERAL("build-sbf")};
    CuChild child;
    int error = spawn_in(folder, &child, &(CuTexts){words, CU_LENGTH(words), CU_LENGTH(words)});
    if (error)
        return cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                       "cannot start cargo: %s; install Solana's toolchain, or leave out --build",
                       strerror(error));
    int code = cu_reap(&child);
    return !code ||
           cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                   "`cargo build-sbf` in %s exited with %d; its output is above", folder, code);
}

static CuBenchProgram *find_by_id(const CuBenchPrograms *programs, const CuAddress *id) {
    for (size_t i = 0; i < programs->count; i++)
        if (cu_same_address(&programs->items[i].id, id))
            return &programs->items[i];
    return NULL;
}

static bool add_program(CuWorld *world, CuBenchPrograms *programs, CuText name, uint64_t line,
                        CuText path) {
    CuBenchProgram program = {.name = name, .path = path};
    if (!cu_resolve(world, name, line, &program.id))
        return false;
    CuBenchProgram *listed = find_by_id(programs, &program.id);
    if (listed && listed->path.data && path.data)
        return cu_world_fail(world, line, "`%.*s` and `%.*s` have one id and two files; keep one",
                             CU_SHOW(listed->name), CU_SHOW(name));
    if (listed && path.data)
        *listed = program;
    if (!listed && (path.data || !cu_known_program(cu_address_text(world->arena, &program.id))))
        *CU_APPEND(world->arena, *programs) = program;
    return programs->count <= CU_MAX_PLAN_NAMES ||
           cu_world_fail(world, line, "more than %d programs; split the plan", CU_MAX_PLAN_NAMES);
}

static bool add_called(CuWorld *world, CuBenchPrograms *programs, const CuPlanStep *step) {
    for (size_t i = 0; i <= step->then.count; i++) {
        const CuPlanCall *call = cu_call_at(step, i);
        if (!add_program(world, programs, call->program_id, call->line, (CuText){0}))
            return false;
    }
    return true;
}

static bool list_programs(CuWorld *world, CuBenchPrograms *programs) {
    const CuPlan *plan = world->plan;
    CU_EACH (const CuPlanProgram, named, plan->programs) {
        CuText path =
            named->file.length ? cu_plan_path(world->arena, plan, named->file) : (CuText){0};
        if (!add_program(world, programs, named->name, named->line, path))
            return false;
    }
    CU_EACH (const CuPlanScenario, scenario, plan->instruction)
        for (size_t i = cu_step_count(plan, scenario); i--;)
            if (!add_called(world, programs, cu_step_at(plan, scenario, i)))
                return false;
    return true;
}

static bool give_file(CuWorld *world, CuBenchProgram *program, CuText path) {
    if (program->from_flag)
        return cu_fail(world->context, CU_EXIT_USAGE,
                       "both %.*s and %s would be loaded as `%.*s`; write --program NAME=FILE",
                       CU_SHOW(program->path), path.data, CU_SHOW(program->name));
    program->path = path;
    program->from_flag = true;
    return true;
}

static bool place_at(CuWorld *world, CuBenchPrograms *programs, CuText name, CuText path) {
    CuAddress id;
    if (!cu_resolve(world, name, 0, &id))
        return false;
    CuBenchProgram *program = find_by_id(programs, &id);
    if (!program) {
        program = CU_APPEND(world->arena, *programs);
        *program = (CuBenchProgram){.name = name, .id = id};
    }
    return give_file(world, program, path);
}

/* A plan of cu-profiler's names no programs, and has its one file loaded at every address. */
static bool place_unnamed(CuWorld *world, CuBenchPrograms *programs, CuText path) {
    if (cu_plan_program(world->plan, cu_path_stem(path)))
        return place_at(world, programs, cu_path_stem(path), path);
    if (programs->count == 1)
        return give_file(world, programs->items, path);
    size_t lacking = 0;
    CU_EACH (const CuBenchProgram, program, *programs)
        if (!program->path.data)
            lacking++;
    if (!lacking || (lacking > 1 && world->plan->programs.count))
        return cu_fail(world->context, CU_EXIT_USAGE,
                       "cannot tell which program of %s is %s; write --program NAME=FILE or "
                       "ADDRESS=FILE",
                       world->plan->path, path.data);
    CU_EACH (CuBenchProgram, program, *programs)
        if (!program->path.data)
            give_file(world, program, path);
    if (lacking > 1)
        cu_note(world->context, CU_NOTE, "%s is loaded at all %zu addresses that the plan calls",
                path.data, lacking);
    return true;
}

static bool place_by_stem(CuWorld *world, CuBenchPrograms *programs,
                          const CuBenchSettings *settings) {
    const char *stem = settings->program_name.data;
    const char *project = cu_or(settings->manifest_path, CU_TEXT(".")).data;
    const char *folders[] = {getenv("SBF_OUT_DIR"),
                             getenv("BPF_OUT_DIR"),
                             cu_format(world->arena, "%s/target/deploy", project).data,
                             "target/deploy",
                             "tests/fixtures",
                             "."};
    for (size_t i = 0; i < CU_LENGTH(folders); i++) {
        CuText path =
            folders[i] ? cu_format(world->arena, "%s/%s.so", folders[i], stem) : (CuText){0};
        if (path.data && cu_file_exists(path.data))
            return place_unnamed(world, programs, path);
    }
    return cu_fail(world->context, CU_EXIT_USAGE,
                   "%s.so is in neither $SBF_OUT_DIR nor %s/target/deploy; add --build, or give "
                   "its path with --program",
                   stem, project);
}

static bool names_its_place(CuText flag) {
    return cu_contains(flag, "=") && !cu_file_exists(flag.data);
}

static bool place_flags(CuWorld *world, CuBenchPrograms *programs,
                        const CuBenchSettings *settings) {
    CU_EACH (const CuText, flag, settings->programs) {
        CuText path = *flag;
        CuText name = cu_take_until(&path, '=');
        if (names_its_place(*flag) && !place_at(world, programs, name, cu_copy(world->arena, path)))
            return false;
    }
    CU_EACH (const CuText, flag, settings->programs)
        if (!names_its_place(*flag) && !place_unnamed(world, programs, *flag))
            return false;
    return !settings->program_name.data || place_by_stem(world, programs, settings);
}

static bool load(CuWorld *world, CuBenchProgram *program, CuBackendKind backend) {
    if (!program->path.data)
        return backend == CU_RPC_BACKEND ||
               cu_world_fail(world, 0,
                             "the program `%.*s` has no file; pass --program %.*s=FILE, or give it "
                             "a `file` under `programs`",
                             CU_SHOW(program->name), CU_SHOW(program->name));
    if (!cu_read_program_file(world->context, world->arena, program->path.data, &program->elf))
        return false;
    uint64_t version = cu_little_endian(program->elf.data + ELF_FLAGS_OFFSET, sizeof(uint32_t));
    return !version || backend != CU_PROGRAM_TEST ||
           cu_fail(world->context, CU_EXIT_USAGE,
                   "%s is sBPF v%" PRIu64 ", and program-test runs only v0; use --backend litesvm",
                   program->path.data, version);
}

bool cu_find_programs(CuWorld *world, const CuBenchSettings *settings, CuBenchPrograms *programs) {
    if (!list_programs(world, programs) || !place_flags(world, programs, settings))
        return false;
    size_t total = 0;
    CU_EACH (CuBenchProgram, program, *programs) {
        if (!load(world, program, settings->backend))
            return false;
        total += program->elf.length;
        if (total > MAX_LOADED_BYTES)
            return cu_world_fail(world, 0, "its programs exceed %d MiB; split it",
                                 MAX_LOADED_BYTES >> 20);
        if (program->from_flag && !programs->items->from_flag) {
            CuBenchProgram under_test = *program;
            *program = *programs->items;
            *programs->items = under_test;
        }
    }
    return true;
}
