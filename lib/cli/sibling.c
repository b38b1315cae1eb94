#include "sibling.h"

#include "base/path.h"
#include "io/input.h"
#include "io/paths.h"

#include <unistd.h>

static CuText own_path(const CuInvocation *invocation) {
    if (access("/proc/self/exe", X_OK) == 0)
        return CU_TEXT("/proc/self/exe");
    if (strchr(invocation->argv0, '/'))
        return cu_text(invocation->argv0);
    return cu_find_on_path(invocation->arena, invocation->argv0);
}

CuText cu_own_folder(const CuInvocation *invocation) {
    CuArena *arena = invocation->arena;
    CuText path = own_path(invocation);
    if (!path.data || access(path.data, X_OK) != 0)
        return (CuText){0};
    return cu_copy(arena, cu_parent_path(cu_resolve_path(arena, path.data)));
}

CuText cu_shared_path(const CuInvocation *invocation, const char *name) {
    CuText prefix = cu_parent_path(cu_own_folder(invocation));
    return cu_format(invocation->arena, "%.*s/share/cu-tools/%s", CU_SHOW(prefix), name);
}

CuTexts cu_sibling_command(const CuInvocation *invocation, const char *name) {
    static const char *const verbosity_flags[] = {"--quiet", NULL, "-v", "-vv", "-vvv"};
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
