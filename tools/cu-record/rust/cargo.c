#include "cargo.h"

#include "data/value.h"
#include "files.h"
#include "io/paths.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#include <libproc.h>
#include <sys/sysctl.h>
#endif

typedef struct Config {
    CuText wrapper;
    CuText test_commands; /* as words */
} Config;

CuText cu_cargo_program(CuArena *arena, CuText base, CuText program) {
    if (!cu_contains(program, "/") || cu_starts(program, "/"))
        return cu_copy(arena, program);
    return cu_format(arena, "%.*s/%.*s", CU_SHOW(base), CU_SHOW(program));
}

static void add_test_aliases(CuArena *arena, const CuValue *aliases, Config *config) {
    CU_EACH (const CuValue, alias, aliases->items) {
        CuText words = cu_or(cu_value_text(cu_value_at(alias, 0)), cu_value_text(alias));
        if (cu_has_word(config->test_commands, cu_take_word(&words)))
            config->test_commands =
                cu_format(arena, "%.*s %.*s", CU_SHOW(config->test_commands), CU_SHOW(alias->key));
    }
}

/* A file that cannot be read is passed over: cargo will report it better. */
static void read_config_folder(CuArena *arena, CuText folder, Config *config) {
    CuText path = cu_join(arena, folder, CU_TEXT("/config"));
    CuText text = cu_read_bytes(arena, path);
    if (!text.data)
        text = cu_read_bytes(arena, cu_join(arena, path, CU_TEXT(".toml")));
    CuContext ignored = {0};
    CuValue root = {0};
    if (!text.data || !cu_parse_toml(&ignored, arena, text, path.data, &root))
        return;
    CuText wrapper = cu_text_in(cu_value_get(&root, "build"), "rustc-wrapper");
    if (!config->wrapper.data)
        config->wrapper = cu_cargo_program(arena, cu_folder_of(folder), wrapper);
    const CuValue *aliases = cu_value_get(&root, "alias");
    if (aliases)
        add_test_aliases(arena, aliases, config);
}

/* The parent's working folder, and its arguments, each followed by a NUL. */
#ifdef __APPLE__
static CuText parent_folder(CuArena *arena) {
    struct proc_vnodepathinfo paths;
    if (proc_pidinfo(getppid(), PROC_PIDVNODEPATHINFO, 0, &paths, sizeof paths) <= 0)
        return (CuText){0};
    return cu_copy(arena, cu_text(paths.pvi_cdir.vip_path));
}

static CuText parent_arguments(CuArena *arena) {
    int query[] = {CTL_KERN, KERN_PROCARGS2, getppid()};
    size_t size = (size_t)sysconf(_SC_ARG_MAX);
    char *bytes = cu_arena_bytes(arena, size);
    if (sysctl(query, CU_LENGTH(query), bytes, &size, NULL, 0) != 0 || size < sizeof(int))
        return (CuText){0};
    /* Before them come their count, the program's path and padding. */
    CuText arguments = cu_after((CuText){bytes, size}, sizeof(int));
    cu_take_until(&arguments, '\0');
    while (arguments.length && !arguments.data[0])
        arguments = cu_after(arguments, 1);
    return arguments;
}
#else
static CuText parent_folder(CuArena *arena) {
    return cu_resolve_path(arena, cu_format(arena, "/proc/%d/cwd", (int)getppid()).data);
}

static CuText parent_arguments(CuArena *arena) {
    return cu_read_bytes(arena, cu_format(arena, "/proc/%d/cmdline", (int)getppid()));
}
#endif

/* The nearest file's wrapper wins. */
static Config read_config(CuArena *arena) {
    Config config = {.test_commands = CU_LITERAL("test t bench")};
    for (CuText folder = parent_folder(arena); folder.data; folder = cu_folder_of(folder))
        read_config_folder(arena, cu_join(arena, folder, CU_TEXT("/.cargo")), &config);
    CuText usual_home = cu_join(arena, cu_text(getenv("HOME")), CU_TEXT("/.cargo"));
    read_config_folder(arena, cu_or(cu_text(getenv("CARGO_HOME")), usual_home), &config);
    return config;
}

static CuText subcommand_of(CuText arguments) {
    while (arguments.length) {
        CuText argument = cu_take_until(&arguments, '\0');
        if (cu_has_word(CU_TEXT("--color --config -C -Z"), argument))
            cu_take_until(&arguments, '\0');
        else if (!cu_starts(argument, "-") && !cu_starts(argument, "+"))
            return argument;
    }
    return (CuText){0};
}

CuCargo cu_parent_cargo(CuArena *arena) {
    Config config = read_config(arena);
    CuText arguments = parent_arguments(arena);
    bool is_cargo = cu_ends(cu_take_until(&arguments, '\0'), "cargo");
    bool runs_tests = is_cargo && cu_has_word(config.test_commands, subcommand_of(arguments));
    /* `anchor build` gets a program's IDL by running a test of this name. */
    bool prints_idl = cu_contains(arguments, "__anchor_private_print_idl");
    return (CuCargo){config.wrapper, runs_tests && !prints_idl};
}
