/* `cu-ci comment`: hands a report to cu-comment, which is the one that links libcurl. */
#include "child.h"
#include "commands.h"
#include "cu-comment/options.h"
#include "github.h"
#include "output.h"
#include "session.h"

#include <signal.h>
#include <unistd.h>

static bool render_afresh(CuInvocation *invocation, CuText *markdown) {
    CuReport report;
    CuPage page;
    if (!cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report) ||
        !cu_open_page(invocation, &report, &page))
        return false;
    *markdown = cu_markdown_of(invocation->arena, &page);
    return true;
}

/* `markdown` is absent when cu-comment is to read --input itself. */
static bool post(CuInvocation *invocation, const CuCommentSettings *settings, CuText markdown) {
    CuTexts arguments = {0};
    CuText program = cu_sibling(invocation, "cu-comment");
    *CU_APPEND(invocation->arena, arguments) = program;
    cu_restate_options(invocation->arena, &cu_comment_options, settings, &arguments);
    cu_restate_verbosity(invocation, &arguments);
    CuChild child;
    int error = cu_spawn(
        &child, &arguments,
        (CuChildStreams){markdown.data ? CU_PIPE : STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
    if (error)
        return cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                       "cannot start cu-comment: %s; install it beside cu-ci", strerror(error));
    /* If it ends before it has read, its own error and exit code say why. */
    signal(SIGPIPE, SIG_IGN);
    cu_write(&(CuContext){0}, child.input, "cu-comment", markdown);
    return cu_adopt_exit(invocation->context, "cu-comment", cu_reap(&child));
}

static bool comment(CuInvocation *invocation) {
    const CuCommentSettings *settings = cu_settings(invocation, &cu_comment_options);
    CuText markdown = {0};
    if (settings->input.data && invocation->operands.count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "give logs to report on, or a finished report as --input, not both");
    return (settings->input.data || render_afresh(invocation, &markdown)) &&
           post(invocation, settings, markdown);
}

const CuCommand cu_comment_command = {
    .name = "comment",
    .operands = "[FILE...]",
    .summary = "Keep the report as one comment on a GitHub pull request. It never fails a gate.",
    .groups = {&cu_comment_options, CU_JUDGING_GROUPS, &cu_binary_options},
    .run = comment,
};
