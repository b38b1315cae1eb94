#include "sibling.h"

#include "base/path.h"
#include "io/input.h"
#include "io/paths.h"

#include <stdlib.h>
#include <unistd.h>

static CuText folder_of(CuArena *arena, const char *path) {
    if (access(path, X_OK) != 0)
        return (CuText){0};
    return cu_copy(arena, cu_parent_path(cu_resolve_path(arena, path)));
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

CuText cu_shared_path(const CuInvocation *invocation, const char *name) {
    CuText prefix = cu_parent_path(cu_own_folder(invocation));
    return cu_format(invocation->arena, "%.*s/share/cu-tools/%s", CU_SHOW(prefix), name);
}

CuTexts cu_sibling_command(const CuInvocation *invocation, const char *name) {
    static const char *const verbosity_flags[] = {"--quiet", NULL, "-v", "-vv", "--trace"};
    CuArena *arena = invocation->arena;
    CuText folder = cu_own_folder(invocation);
    CuText beside = cu_format(arena, "%.*s/%s", CU_SHOW(folder), name);
    CuTexts command = {0};
    /* A bare name is looked for on PATH. */
    *CU_APPEND(arena, command) =
        folder.data && access(beside.data, X_OK) == 0 ? beside : cu_text(name);
    const char *flag = verbosity_flags[invocation->context->verbosity - CU_QUIET];
    if (flag)
        *CU_APPEND(arena, command) = cu_text(flag);
    return command;
}

void cu_pass_options(const CuInvocation *invocation, const CuOptionGroup *group, CuTexts *command) {
    cu_restate_options(invocation->arena, group, cu_settings(invocation, group), command);
}

bool cu_start_sibling(CuContext *context, CuChild *child, const CuTexts *command,
                      CuChildStreams streams) {
    int error = cu_spawn(child, command, streams);
    return !error ||
           cu_fail(context, CU_EXIT_UNMEASURED, "cannot start %.*s: %s; install it beside cu-ci",
                   CU_SHOW(cu_path_stem(command->items[0])), strerror(error));
}

bool cu_finish_sibling(CuContext *context, CuChild *child, const CuTexts *command) {
    int code = cu_reap(child);
    if (cu_interrupted())
        return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
    if (code > CU_EXIT_CONFIDENCE && code != CU_EXIT_INTERRUPTED && code != CU_EXIT_CLOSED_PIPE)
        return cu_fail(context, CU_EXIT_UNMEASURED, "%.*s ended with code %d",
                       CU_SHOW(cu_path_stem(command->items[0])), code);
    return !code || cu_fail(context, (CuExit)code, "%s", "");
}

bool cu_run_sibling(CuContext *context, const CuTexts *command, int output) {
    CuChild child;
    CuChildStreams streams = {STDIN_FILENO, output, STDERR_FILENO};
    return cu_start_sibling(context, &child, command, streams) &&
           cu_finish_sibling(context, &child, command);
}
