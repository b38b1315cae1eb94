/* The litesvm and program-test backends. executor/main.js describes what passes between us. */
#include "backend.h"
#include "base/codec.h"
#include "cli/sibling.h"
#include "data/json_writer.h"
#include "data/value.h"
#include "io/input.h"
#include "io/output.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10 };

typedef struct Executor {
    CuBackend backend;
    CuContext *context;
    const CuBench *bench;
    CuChild child;
    bool reaped;
    CuBuffer line; /* the request, and then its reply */
} Executor;

typedef struct Folders {
    CuText scripts; /* installed with the programs */
    CuText
        packages; /* in the user's cache, named after the lock file, so that releases keep apart */
} Folders;

static bool read_script(const CuInvocation *invocation, const Folders *folders, const char *name,
                        CuText *text) {
    CuText path = cu_format(invocation->arena, "%s/%s", folders->scripts.data, name);
    return cu_read_text_file(invocation->context, invocation->arena, path.data,
                             CU_MAX_DOCUMENT_BYTES, text);
}

static bool find_folders(const CuInvocation *invocation, Folders *folders) {
    CuArena *arena = invocation->arena;
    CuText lock = {0};
    folders->scripts = cu_shared_path(invocation, "executor");
    if (!cu_file_exists(cu_join(arena, folders->scripts, CU_TEXT("/main.js")).data))
        return cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                       "the executor is missing from %s; install cu-tools with `make install`",
                       folders->scripts.data);
    if (!read_script(invocation, folders, "package-lock.json", &lock))
        return false;
    CuText cache = cu_or(cu_text(getenv("XDG_CACHE_HOME")),
                         cu_join(arena, cu_text(getenv("HOME")), CU_TEXT("/.cache")));
    folders->packages =
        cu_format(arena, "%s/cu-tools/executor-%.16s", cache.data, cu_sha256(lock).hex);
    return true;
}

/* npm writes this file last. */
static bool has_packages(CuArena *arena, CuText folder) {
    return cu_file_exists(cu_join(arena, folder, CU_TEXT("/node_modules/.package-lock.json")).data);
}

static bool start(const CuInvocation *invocation, CuChild *child, CuText *words, size_t count,
                  CuChildStreams streams) {
    int error = cu_spawn(child, &(CuTexts){words, count, count}, streams);
    return !error ||
           cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                   "cannot start %s: %s; the litesvm and program-test backends need Node.js 20 or "
                   "later, with npm",
                   words->data, strerror(error));
}

bool cu_set_up_executor(CuInvocation *invocation) {
    static const char *const manifests[] = {"package.json", "package-lock.json"};
    Folders folders;
    if (!find_folders(invocation, &folders))
        return false;
    CuText folder = folders.packages;
    for (size_t i = 0; i < CU_LENGTH(manifests); i++) {
        CuText text = {0};
        CuText copy = cu_format(invocation->arena, "%s/%s", folder.data, manifests[i]);
        if (!read_script(invocation, &folders, manifests[i], &text) ||
            !cu_write_file(invocation->context, copy.data, text))
            return false;
    }
    /* npm mistakes a --prefix that is a symbolic link for a linked package. */
    if (chdir(folder.data) != 0)
        return cu_fail(invocation->context, CU_EXIT_USAGE, "cannot enter %s: %s", folder.data,
                       strerror(errno));
    CuText words[] = {CU_LITERAL("npm"),        CU_LITERAL("ci"),
                      CU_LITERAL("--no-audit"), CU_LITERAL("--ignore-scripts"),
                      CU_LITERAL("--no-fund"),  CU_LITERAL("--loglevel=error")};
    CuChild child;
    if (!start(invocation, &child, words, CU_LENGTH(words),
               (CuChildStreams){STDIN_FILENO, STDERR_FILENO, STDERR_FILENO}))
        return false;
    int code = cu_reap(&child);
    return !code ||
           cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                   "`npm ci` in %s exited with %d; its output is above", folder.data, code);
}

static bool read_reply(Executor *executor) {
    CuBuffer *line = &executor->line;
    for (line->length = 0; !cu_ends(cu_buffer_text(line), "\n");) {
        ssize_t got = read(executor->child.output, cu_buffer_room(line, READ_BYTES), READ_BYTES);
        if (got > 0)
            line->length += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* Ends the request that is in `line`, sends it, and waits for the reply. */
static bool exchange(Executor *executor, CuArena *arena, const CuValue **reply) {
    CuContext unsent = {0};
    cu_puts(&executor->line, "}\n");
    if (!cu_write(&unsent, executor->child.input, "", cu_buffer_text(&executor->line)) ||
        !read_reply(executor)) {
        executor->reaped = true;
        int code = cu_reap(&executor->child);
        return cu_fail(executor->context, CU_EXIT_UNMEASURED,
                       "the executor stopped with status %d; any cause that it gave is above",
                       code);
    }
    CuText json = cu_copy(arena, cu_buffer_text(&executor->line));
    CuValue *root = CU_NEW(arena, CuValue);
    executor->line.length = 0;
    *reply = root;
    if (!cu_parse_json(executor->context, arena, json, "the executor", CU_EXIT_UNMEASURED, root))
        return false;
    CuText error = cu_value_text(cu_value_get(root, "error"));
    return !error.data || cu_fail(executor->context, CU_EXIT_UNMEASURED, "%.*s", CU_SHOW(error));
}

static void put_bytes(CuBuffer *out, const char *before, CuText bytes) {
    cu_printf(out, "%s\"", before);
    cu_put_base64(out, bytes);
    cu_putc(out, '"');
}

static void put_accounts(CuBuffer *out, const char *key, const CuAccounts *accounts) {
    cu_printf(out, ",\"%s\":[", key);
    CU_EACH (const CuAccount, account, *accounts) {
        cu_puts(out, account == accounts->items ? "" : ",");
        put_bytes(out, "{\"address\":", cu_address_bytes(&account->address));
        put_bytes(out, ",\"owner\":", cu_address_bytes(&account->owner));
        put_bytes(out, ",\"data\":", account->data);
        cu_printf(out, ",\"lamports\":\"%" PRIu64 "\"}", account->lamports);
    }
    cu_putc(out, ']');
}

static bool reset(CuBackend *self, CuArena *arena, const CuTrial *trial) {
    Executor *executor = (Executor *)self;
    const CuValue *reply = NULL;
    cu_puts(&executor->line, "{\"type\":\"reset\"");
    put_accounts(&executor->line, "accounts", &trial->accounts);
    put_accounts(&executor->line, "payers", &trial->payers);
    return exchange(executor, arena, &reply);
}

static bool run(CuBackend *self, CuArena *arena, CuText transaction, const CuPlanScenario *measured,
                const CuValue **result) {
    Executor *executor = (Executor *)self;
    CuBuffer *line = &executor->line;
    cu_printf(line, "{\"type\":\"%s\"", measured ? "measure" : "commit");
    put_bytes(line, ",\"transaction\":", transaction);
    if (measured) {
        cu_printf(line, ",\"number\":%td,\"scenario\":",
                  measured - executor->bench->plan.instruction.items + 1);
        cu_put_json_string(line, measured->scenario);
    }
    return exchange(executor, arena, result);
}

static void close_executor(CuBackend *self) {
    Executor *executor = (Executor *)self;
    if (!executor->reaped)
        cu_reap(&executor->child);
    cu_buffer_free(&executor->line);
}

static bool load_runtime(Executor *executor) {
    const CuBench *bench = executor->bench;
    CuBuffer *line = &executor->line;
    cu_printf(line, "{\"type\":\"start\",\"backend\":\"%s\",\"unixTimestamp\":\"%" PRId64 "\"",
              cu_enum_name(cu_backend_names, bench->settings.backend), bench->plan.unix_timestamp);
    if (bench->settings.trace_dir.data) {
        cu_puts(line, ",\"traceDir\":");
        cu_put_json_string(line, bench->settings.trace_dir);
    }
    put_accounts(line, "accounts", &bench->snapshots);
    cu_puts(line, ",\"programs\":[");
    CU_EACH (const CuBenchProgram, program, bench->programs) {
        cu_puts(line, program == bench->programs.items ? "{\"path\":" : ",{\"path\":");
        cu_put_json_string(line, program->path);
        put_bytes(line, ",\"address\":", cu_address_bytes(&program->id));
        put_bytes(line, ",\"elf\":", program->elf);
        cu_putc(line, '}');
    }
    cu_putc(line, ']');
    const CuValue *reply = NULL;
    if (!exchange(executor, bench->invocation->arena, &reply))
        return false;
    executor->backend.runtime = cu_value_text(cu_value_get(reply, "runtime"));
    return true;
}

CuBackend *cu_open_executor(const CuBench *bench) {
    const CuInvocation *invocation = bench->invocation;
    CuArena *arena = invocation->arena;
    Folders folders;
    if (!find_folders(invocation, &folders))
        return NULL;
    /* A checkout has the packages beside the scripts. */
    CuText folder = has_packages(arena, folders.scripts) ? folders.scripts : folders.packages;
    if (!has_packages(arena, folder)) {
        cu_set_error(invocation->context, CU_EXIT_UNMEASURED,
                     "the runtimes are not installed in %s; run `cu-bench --setup` once",
                     folder.data);
        return NULL;
    }
    Executor *executor = CU_NEW(arena, Executor);
    *executor = (Executor){.backend = {.reset = reset, .run = run, .close = close_executor},
                           .context = invocation->context,
                           .bench = bench};
    CuText words[] = {CU_LITERAL("node"), cu_join(arena, folders.scripts, CU_TEXT("/main.js")),
                      folder};
    if (!start(invocation, &executor->child, words, CU_LENGTH(words),
               (CuChildStreams){CU_PIPE, CU_PIPE, STDERR_FILENO}))
        return NULL;
    /* An executor that dies must be reported, and not end us too. */
    signal(SIGPIPE, SIG_IGN);
    if (load_runtime(executor))
        return &executor->backend;
    close_executor(&executor->backend);
    return NULL;
}
