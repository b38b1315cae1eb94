/* `cu-ci import`: keeps a capture, or a cluster's transaction, as a scenario's log. */
#include "cli/rpc_options.h"
#include "cli/sibling.h"
#include "commands.h"
#include "cu-parse/parse.h"
#include "io/input.h"
#include "io/output.h"
#include "record/config.h"

#include <unistd.h>

enum { SIGNATURE_LETTERS_IN_NAME = 8 };

typedef struct Settings {
    CuText signature;
    CuText name;
    CuText logs_dir;
} Settings;

static const CuOption options[] = {
    CU_OPTION("signature", "SIG", Settings, signature, "Fetch this transaction, in place of FILE."),
    CU_OPTION("name", "NAME", Settings, name,
              "The scenario; by default FILE's stem, or tx_ and the start of the signature."),
    CU_OPTION("logs-dir", "DIR", Settings, logs_dir, "Where NAME.log goes; .cu/logs by default."),
};
static const CuOptionGroup import_options = CU_OPTION_GROUP("Import", Settings, options);

static bool choose_name(CuInvocation *invocation, const Settings *settings, CuText *name) {
    if (settings->name.data)
        *name = settings->name;
    else if (settings->signature.data)
        *name = cu_format(invocation->arena, "tx_%.*s", SIGNATURE_LETTERS_IN_NAME,
                          settings->signature.data);
    else if (cu_is(invocation->operands.items[0], "-"))
        return cu_fail(invocation->context, CU_EXIT_USAGE, "standard input needs --name NAME");
    else
        *name = cu_path_stem(invocation->operands.items[0]);
    return cu_is_safe_name(*name) ||
           cu_fail(invocation->context, CU_EXIT_USAGE,
                   "`%.*s` cannot name a scenario: give --name a relative path with no `.`, `..` "
                   "or backslash",
                   CU_SHOW(*name));
}

static bool fetch_capture(CuInvocation *invocation, CuText signature, const CuNewFile *file) {
    CuArena *arena = invocation->arena;
    CuTexts command = cu_sibling_command(invocation, "cu-fetch");
    *CU_APPEND(arena, command) = cu_join(arena, CU_TEXT("--signature="), signature);
    cu_pass_options(invocation, &cu_rpc_options, &command);
    return cu_run_sibling(invocation->context, &command, file->descriptor);
}

static bool discard(__attribute__((unused)) CuStage *self,
                    __attribute__((unused)) CuRecord *record) {
    return true;
}

/* Reads the new file as a run would, so that what is kept can be measured. */
static bool check_capture(CuContext *context, const CuNewFile *file, const char *origin) {
    CuContext reading = {0};
    CuStage sink = {.push = discard, .context = &reading};
    CuText path = {file->temporary.data, file->temporary.length};
    if (cu_parse_files(&reading, &(CuParseSettings){0}, &(CuTexts){&path, 1, 1}, &sink,
                       (CuParseHooks){0}))
        return true;
    CuText message = cu_text(reading.message);
    const char *mention = cu_find(message, path);
    if (!mention)
        return cu_fail(context, reading.exit, "%s: %s", origin, reading.message);
    return cu_fail(context, reading.exit, "%.*s%s%s", CU_SHOW(cu_span(message.data, mention)),
                   origin, mention + path.length);
}

static bool fill(CuInvocation *invocation, const Settings *settings, const CuNewFile *file) {
    CuContext *context = invocation->context;
    if (!file->temporary.length)
        return cu_fail(context, CU_EXIT_USAGE, "%s is in the way, and is not a file",
                       file->path.data);
    bool fetching = settings->signature.data != NULL;
    const char *origin = fetching ? "the node's reply" : invocation->operands.items[0].data;
    /* The envelope is kept, since it has the runtime's total and the status, which lines lack. */
    bool ok = fetching ? fetch_capture(invocation, settings->signature, file)
                       : cu_copy_input(context, cu_input_open_capture(context, origin),
                                       file->descriptor, file->path.data);
    ok = ok && !cu_interrupted() && check_capture(context, file, origin);
    if (cu_interrupted())
        return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
    return ok;
}

static bool run_import(CuInvocation *invocation) {
    CuContext *context = invocation->context;
    const Settings *settings = cu_settings(invocation, &import_options);
    size_t wanted_files = settings->signature.data ? 0 : 1;
    if (invocation->operands.count != wanted_files)
        return cu_fail(context, CU_EXIT_USAGE, "import needs one FILE or --signature, not both");
    CuText name = {0};
    if (!choose_name(invocation, settings, &name))
        return false;
    CuText folder = cu_or(settings->logs_dir, CU_TEXT(CU_DEFAULT_LOGS_DIR));
    cu_take_suffix(&folder, "/");
    CuText path = cu_format(invocation->arena, "%.*s/%.*s.log", CU_SHOW(folder), CU_SHOW(name));
    CuNewFile file;
    cu_catch_interrupt();
    if (!cu_new_file(context, &file, path.data) ||
        !cu_close_new_file(context, &file, fill(invocation, settings, &file)))
        return false;
    cu_note(context, CU_NOTE,
            "wrote %s; once the config has a scenario `%.*s`, `cu-ci run` reads it with no FILE",
            path.data, CU_SHOW(name));
    return true;
}

const CuCommand cu_import_command = {
    .name = "import",
    .operands = "[FILE]",
    .summary = "Keep a capture, or a transaction of a cluster, as the log of a scenario.",
    .groups = {&import_options, &cu_rpc_options},
    .run = run_import,
};
