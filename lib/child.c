#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

enum { STREAMS = 3, SIGNAL_EXIT_BASE = 128 };

static CuText folder_of(CuArena *arena, const char *path) {
    char *real = access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
    CuText folder = real ? cu_copy(arena, cu_span(real, strrchr(real, '/'))) : (CuText){0};
    free(real);
    return folder;
}

CuText cu_own_folder(const CuInvocation *invocation) {
    CuArena *arena = invocation->arena;
    CuText folder = folder_of(arena, "/proc/self/exe");
    if (!folder.data && strchr(invocation->argv0, '/'))
        return folder_of(arena, invocation->argv0);
    for (CuText path = cu_text(getenv("PATH")); !folder.data && path.length;) {
        CuText entry = cu_or(cu_take_until(&path, ':'), CU_TEXT("."));
        folder =
            folder_of(arena, cu_format(arena, "%.*s/%s", CU_SHOW(entry), invocation->argv0).data);
    }
    return folder;
}

CuText cu_sibling(const CuInvocation *invocation, const char *name) {
    CuText folder = cu_own_folder(invocation);
    CuText beside = cu_format(invocation->arena, "%.*s/%s", CU_SHOW(folder), name);
    return folder.data && access(beside.data, X_OK) == 0 ? beside : cu_text(name);
}

void cu_restate_verbosity(const CuInvocation *invocation, CuTexts *arguments) {
    static const char *const flags[] = {"--quiet", NULL, "-v", "-vv", "--trace"};
    const char *flag = flags[invocation->context->verbosity - CU_QUIET];
    if (flag)
        *CU_APPEND(invocation->arena, *arguments) = cu_text(flag);
}

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static int start(pid_t *id, const CuTexts *arguments, const int given[STREAMS]) {
    char **argv = cu_allocate(arguments->count + 1, sizeof *argv);
    for (size_t i = 0; i < arguments->count; i++)
        argv[i] = (char *)arguments->items[i].data;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        cu_out_of_memory();
    for (int stream = 0; !error && stream < STREAMS; stream++)
        if (given[stream] != stream)
            error = posix_spawn_file_actions_adddup2(&actions, given[stream], stream);
    if (!error)
        error = argv[0] ? posix_spawnp(id, argv[0], &actions, NULL, argv, environ) : EINVAL;
    posix_spawn_file_actions_destroy(&actions);
    free((void *)argv);
    return error;
}

int cu_spawn(CuChild *child, const CuTexts *arguments, CuChildStreams streams) {
    *child = (CuChild){-1, -1, -1, -1};
    int given[STREAMS] = {streams.input, streams.output, streams.errors};
    int *ours[STREAMS] = {&child->input, &child->output, &child->errors};
    int error = 0;
    for (int stream = 0; !error && stream < STREAMS; stream++) {
        int ends[2] = {-1, -1};
        if (given[stream] != CU_PIPE)
            continue;
        error = pipe(ends) == 0 ? 0 : errno;
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        given[stream] = ends[stream != STDIN_FILENO];
        *ours[stream] = ends[stream == STDIN_FILENO];
    }
    if (!error)
        error = start(&child->id, arguments, given);
    for (int stream = 0; stream < STREAMS; stream++)
        if (*ours[stream] >= 0) {
            close(given[stream]);
            if (error)
                close_once(ours[stream]);
        }
    return error;
}

int cu_reap(CuChild *child) {
    close_once(&child->input);
    close_once(&child->output);
    close_once(&child->errors);
    int status = 0;
    while (waitpid(child->id, &status, 0) < 0)
        if (errno != EINTR)
            return SIGNAL_EXIT_BASE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_EXIT_BASE + WTERMSIG(status);
}

bool cu_adopt_exit(CuContext *context, const char *name, int code) {
    if (code > CU_EXIT_CONFIDENCE && code != CU_EXIT_INTERRUPTED && code != CU_EXIT_CLOSED_PIPE)
        return cu_fail(context, CU_EXIT_UNMEASURED, "%s ended with code %d", name, code);
    return !code || cu_fail(context, (CuExit)code, "%s", "");
}
