#include "executor.h"

#include "base/codec.h"
#include "base/sha256.h"
#include "io/input.h"
#include "io/output.h"
#include "sibling.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10 };

typedef struct Folders {
    CuText scripts;  /* installed with the programs */
    CuText packages; /* in the user's cache, and named after the lock file */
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

static bool start(const CuInvocation *invocation, CuChild *child, CuText *words, size_t count,
                  CuChildStreams streams) {
    int error = cu_spawn(child, &(CuTexts){words, count, count}, streams);
    return !error || cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                             "cannot start %s: %s; replay, and the litesvm and program-test "
                             "backends, need Node.js 18 or later, with npm",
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
    /* npm 9 wants optional peers in the lock file, which later ones leave out. */
    CuText words[] = {CU_LITERAL("npm"),
                      CU_LITERAL("ci"),
                      CU_LITERAL("--legacy-peer-deps"),
                      CU_LITERAL("--no-audit"),
                      CU_LITERAL("--ignore-scripts"),
                      CU_LITERAL("--no-fund"),
                      CU_LITERAL("--loglevel=error")};
    CuChild child;
    if (!start(invocation, &child, words, CU_LENGTH(words),
               (CuChildStreams){STDIN_FILENO, STDERR_FILENO, STDERR_FILENO}))
        return false;
    int code = cu_reap(&child);
    return !code ||
           cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                   "`npm ci` in %s exited with %d; its output is above", folder.data, code);
}

bool cu_start_executor(const CuInvocation *invocation, CuExecutor *executor) {
    *executor = (CuExecutor){.context = invocation->context};
    Folders folders;
    if (!find_folders(invocation, &folders))
        return false;
    /* The project's preloads, and the recorder's, are for its tests. */
    unsetenv("NODE_OPTIONS");
    /* An executor that dies must be reported, and not end us too. */
    signal(SIGPIPE, SIG_IGN);
    /* Left alone, V8 grows its young heap by 30 MB in a long run, for no gain in speed. */
    CuText words[] = {CU_LITERAL("node"), CU_LITERAL("--max-semi-space-size=2"),
                      cu_join(invocation->arena, folders.scripts, CU_TEXT("/main.js")),
                      folders.packages};
    executor->is_running = start(invocation, &executor->child, words, CU_LENGTH(words),
                                 (CuChildStreams){CU_PIPE, CU_PIPE, STDERR_FILENO});
    return executor->is_running;
}

void cu_stop_executor(CuExecutor *executor) {
    if (executor->is_running)
        cu_reap(&executor->child);
    executor->is_running = false;
    cu_buffer_free(&executor->request);
}

void cu_request_bytes(CuExecutor *executor, const char *before, CuText bytes) {
    cu_printf(&executor->request, "%s\"", before);
    cu_put_base64(&executor->request, bytes);
    cu_putc(&executor->request, '"');
}

static bool read_reply(const CuExecutor *executor, CuBuffer *line) {
    for (line->length = 0; !cu_ends(cu_buffer_text(line), "\n");) {
        ssize_t got = read(executor->child.output, cu_buffer_room(line, READ_BYTES), READ_BYTES);
        if (got > 0)
            line->length += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool cu_ask_executor(CuExecutor *executor, CuArena *arena, const CuValue **reply) {
    CuBuffer *line = &executor->request;
    cu_puts(line, "}\n");
    if (!cu_write(&(CuContext){0}, executor->child.input, "", cu_buffer_text(line)) ||
        !read_reply(executor, line)) {
        executor->is_running = false;
        return cu_fail(executor->context, CU_EXIT_UNMEASURED,
                       "the executor stopped with status %d; any cause that it gave is above",
                       cu_reap(&executor->child));
    }
    CuText json = cu_copy(arena, cu_buffer_text(line));
    CuValue *root = CU_NEW(arena, CuValue);
    line->length = 0;
    *reply = root;
    if (!cu_parse_json(executor->context, arena, json, "the executor", CU_EXIT_UNMEASURED, root))
        return false;
    CuText error = cu_text_in(root, "error");
    return !error.data || cu_fail(executor->context, CU_EXIT_UNMEASURED, "%.*s", CU_SHOW(error));
}
