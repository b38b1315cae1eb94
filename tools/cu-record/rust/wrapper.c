#include "wrapper.h"

#include "cargo.h"
#include "compile.h"
#include "files.h"
#include "io/child.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Holds the wrapper that the environment named before we took its place, such as sccache. */
#define USERS_WRAPPER "CU_RECORD_RUSTC_WRAPPER"

/*
 * Cargo names every artifact by a hash that covers the compiler's version. With this word added to
 * that version, a recorded build lies beside the plain one, in any profile and with the same flags.
 */
#define BUILD_MARK "cu-record-2"

enum { NOT_STARTED = 127 };

void cu_rust_prepare(const char *self_path) {
    CuArena arena = {0};
    CuText wrapper = cu_text(getenv("RUSTC_WRAPPER"));
    if (!wrapper.data)
        wrapper = cu_text(getenv("CARGO_BUILD_RUSTC_WRAPPER"));
    /* Under another cu-record, the user's wrapper is already known. */
    if (wrapper.data && !cu_is(cu_path_stem(wrapper), "cu-record")) {
        CuText here = cu_resolve_path(&arena, ".");
        setenv(USERS_WRAPPER, cu_cargo_program(&arena, here, wrapper).data, 1);
    }
    setenv("RUSTC_WRAPPER", self_path, 1);
    /* The version differs between `cargo test` and `cargo build`, so neither may remember it. */
    setenv("CARGO_CACHE_RUSTC_INFO", "0", 1);
    for (size_t i = 0; i < cu_crate_count; i++) {
        CuPair stamp = cu_patch_stamp(&arena, &cu_crates[i]);
        setenv(stamp.key.data, stamp.value.data, 1);
    }
    cu_arena_free(&arena);
}

static bool has_flag(const CuRustcCall *call, const char *flag) {
    return cu_texts_contain(&call->arguments, cu_text(flag));
}

/* What follows `prefix` in the argument after `flag`. Absent when there is no such pair. */
static CuText value_of(const CuRustcCall *call, const char *flag, const char *prefix) {
    for (size_t i = 1; i < call->arguments.count; i++) {
        CuText value = call->arguments.items[i];
        if (cu_is(call->arguments.items[i - 1], flag) && cu_take(&value, prefix))
            return value;
    }
    return (CuText){0};
}

/* Cargo puts arguments in a file, one on each line, when the system has no room for them. */
static void add_argument(CuRustcCall *call, const char *argument) {
    CuText lines = {0};
    if (argument[0] == '@')
        lines = cu_read_bytes(call->arena, cu_text(argument + 1));
    if (!lines.data)
        *CU_APPEND(call->arena, call->arguments) = (CuText){argument, strlen(argument)};
    else if (!call->first_in_file)
        call->first_in_file = call->arguments.count;
    while (lines.length) {
        CuText line = cu_take_until(&lines, '\n');
        cu_take_suffix(&line, "\r");
        *CU_APPEND(call->arena, call->arguments) = cu_copy(call->arena, line);
    }
}

static bool print_marked_version(const CuRustcCall *call, int *exit_code) {
    CuChild rustc;
    if (cu_spawn(&rustc, &call->arguments, (CuChildStreams){STDIN_FILENO, CU_PIPE, STDERR_FILENO}))
        return false;
    for (CuText lines = cu_read_to_end(call->arena, rustc.output); lines.length;) {
        CuText line = cu_take_until(&lines, '\n');
        /* Of a nightly or beta compiler, cargo hashes only the name of the channel. */
        if (cu_starts(line, "release: ") && cu_contains(line, "-")) {
            CuText number = cu_take_until(&line, '-');
            printf("%.*s-" BUILD_MARK "-", CU_SHOW(number));
        }
        printf("%.*s\n", CU_SHOW(line));
    }
    puts("wrapper: " BUILD_MARK);
    *exit_code = cu_reap(&rustc);
    return true;
}

/* What all libraries of a profile lie in: `deps`, or in cargo's new layout `build`. Else absent. */
static CuText artifacts_folder(CuText out_dir) {
    if (cu_ends(out_dir, "/out")) /* build/PACKAGE/HASH/out */
        return cu_folder_of(cu_folder_of(cu_folder_of(out_dir)));
    return cu_ends(out_dir, "/deps") ? out_dir : (CuText){0};
}

/*
 * Once for each folder of artifacts. Cargo repeats what a compiler wrote on every later run, except
 * for the diagnostics of a downloaded crate, so this is one of those.
 */
static void explain_first_build(const CuRustcCall *call) {
    CuText folder = artifacts_folder(call->out_dir);
    if (!folder.data || !has_flag(call, "--cap-lints"))
        return;
    CuText path = cu_join(call->arena, folder, CU_TEXT("/" BUILD_MARK));
    int first = open(path.data, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (first < 0)
        return;
    close(first);
    const char *note = "cu-record is building the tests and their dependencies once more, with its "
                       "hooks, beside your plain build. Later runs reuse this build.";
    fprintf(stderr,
            "{\"$message_type\":\"diagnostic\",\"level\":\"note\",\"message\":\"%s\",\"code\":null,"
            "\"spans\":[],\"children\":[],\"rendered\":\"note: %s\\n\"}\n",
            note, note);
}

static bool is_named_after_package(const CuRustcCall *call) {
    bool same = call->crate_name.length == call->package.length;
    for (size_t i = 0; same && i < call->package.length; i++)
        same = call->crate_name.data[i] == call->package.data[i] || call->package.data[i] == '-';
    return same;
}

/* Only a program with this file beside it is seeded. hooks/origin.rs reads it. */
static void mark_test_program(const CuRustcCall *call) {
    const char *harness = has_flag(call, "--test") ? "libtest" : "main";
    CuText note = cu_format(call->arena, "%s %s", harness, call->package.data);
    if (!is_named_after_package(call))
        note = cu_format(call->arena, "%s::%s", note.data, call->crate_name.data);
    cu_write_bytes(cu_join(call->arena, call->output, CU_TEXT(".cu-test")), note);
}

/* False when rustc is still to be called, as cargo asked. */
static bool serve_test_build(CuRustcCall *call, int *exit_code) {
    if (has_flag(call, "-vV"))
        return print_marked_version(call, exit_code);
    call->package = cu_text(getenv("CARGO_PKG_NAME"));
    call->version = cu_text(getenv("CARGO_PKG_VERSION"));
    call->crate_name = value_of(call, "--crate-name", "");
    call->out_dir = value_of(call, "--out-dir", "");
    CuText target = value_of(call, "--target", "");
    bool runs_here = !target.data || cu_contains(target, "linux") || cu_contains(target, "darwin");
    if (!call->package.data || !call->version.data || !call->crate_name.data ||
        !call->out_dir.data || !runs_here)
        return false;
    CuText suffix = value_of(call, "-C", "extra-filename=");
    call->output = cu_format(call->arena, "%s/%s%.*s", call->out_dir.data, call->crate_name.data,
                             CU_SHOW(suffix));
    explain_first_build(call);
    CuText after_test = value_of(call, "--cfg", "test");
    if (has_flag(call, "--test") || (after_test.data && !after_test.length)) {
        mark_test_program(call);
        return false;
    }
    const CuCrate *crate = cu_crate_to_patch(call->package, call->version);
    return crate && is_named_after_package(call) && cu_compile_patched(call, crate, exit_code);
}

bool cu_rust_wrap(int argc, char **argv, int *exit_code) {
    if (argc < 2 || argv[1][0] == '-' || !cu_is(cu_text(getenv("RUSTC_WRAPPER")), argv[0]))
        return false;
    CuArena arena = {0};
    CuCargo cargo = cu_parent_cargo(&arena);
    /* As in cargo, a variable wins over the config even when it is empty. */
    const char *variable = getenv(USERS_WRAPPER);
    CuText users_wrapper = variable ? cu_text(variable) : cargo.wrapper;
    if (users_wrapper.length) {
        argv[0] = (char *)users_wrapper.data;
    } else {
        argv++;
        argc--;
    }

    CuRustcCall call = {.arena = &arena};
    for (int i = 0; i < argc; i++)
        add_argument(&call, argv[i]);
    if (!cargo.builds_tests || !serve_test_build(&call, exit_code)) {
        execvp(argv[0], argv);
        fprintf(stderr, "error: cannot start %s: %s\n", argv[0], strerror(errno));
        *exit_code = NOT_STARTED;
    }
    cu_arena_free(&arena);
    return true;
}
