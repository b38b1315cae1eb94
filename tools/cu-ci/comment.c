/* `cu-ci comment`: hands a report to cu-comment, which is the one that links libcurl. */
#include "cli/sibling.h"
#include "commands.h"
#include "cu-comment/options.h"
#include "gates.h"
#include "github.h"
#include "io/output.h"
#include "last_recording.h"
#include "session.h"

#include <signal.h>
#include <unistd.h>

static bool render_afresh(CuInvocation *invocation, CuText *markdown) {
    CuReport report;
    CuPage page;
    if (!cu_check_last_recording(invocation) ||
        !cu_make_report(invocation, cu_feed_captures, cu_baseline_create, &report) ||
        !cu_page_from_flags(invocation, &report, &page))
        return false;
    *markdown = cu_markdown_of(invocation->arena, &page);
    return true;
}

/* `markdown` is absent when cu-comment is to read --input itself. */
static bool post(CuInvocation *invocation, CuText markdown) {
    CuTexts command = cu_sibling_command(invocation, "cu-comment");
    cu_pass_options(invocation, &cu_comment_options, &command);
    CuChild child;
    CuChildStreams streams = {markdown.data ? CU_PIPE : STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    if (!cu_start_sibling(invocation->context, &child, &command, streams))
        return false;
    /* If it ends before it has read, its own error and exit code say why. */
    signal(SIGPIPE, SIG_IGN);
    cu_write(&(CuContext){0}, child.input, "cu-comment", markdown);
    return cu_finish_sibling(invocation->context, &child, &command);
}

static bool comment(CuInvocation *invocation) {
    const CuCommentSettings *settings = cu_settings(invocation, &cu_comment_options);
    CuText markdown = {0};
    if (settings->input.data && invocation->operands.count)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "give logs to report on, or a finished report as --input, not both");
    return (settings->input.data || render_afresh(invocation, &markdown)) &&
           post(invocation, markdown);
}

const CuCommand cu_comment_command = {
    .name = "comment",
    .operands = "[FILE...]",
    .summary = "Keep the report as one comment on a GitHub pull request. It never fails a gate.",
    .groups = {&cu_comment_options, CU_JUDGING_GROUPS, &cu_binary_options},
    .usual = "input pr repo marker dry-run config baseline against",
    .without = "follow",
    .run = comment,
};
