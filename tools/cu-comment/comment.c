/* What to post and where, from the flags and from what GitHub Actions sets. */
#include "comment.h"

#include "base/utf8.h"
#include "data/value.h"
#include "io/input.h"
#include "io/output.h"
#include "report/fit.h"

#include <stdlib.h>

enum {
    MAX_COMMENT_CHARACTERS = 65536,
    MAX_MARKER_BYTES = 200,
    MAX_INPUT_BYTES = 256 << 20,
    MAX_EVENT_BYTES = 32 << 20, /* GitHub caps a payload at 25 MB */
};

#define CUT_NOTICE "_This report was cut short at GitHub's limit of 65,536 characters._\n"

static bool make_tag(CuInvocation *invocation, CuText marker, CuComment *comment) {
    if (!marker.data)
        marker = CU_TEXT(CU_DEFAULT_MARKER);
    if (!marker.length || marker.length > MAX_MARKER_BYTES || cu_contains(marker, "-->") ||
        strpbrk(marker.data, "\r\n") || cu_utf8_valid_length(marker) != marker.length)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--marker goes inside an HTML comment: give one line of 1 to %d bytes, "
                       "with no `-->`",
                       MAX_MARKER_BYTES);
    comment->tag = cu_format(invocation->arena, "<!-- %s -->", marker.data);
    return true;
}

static bool make_body(CuInvocation *invocation, CuText input, CuComment *comment) {
    const CuTexts *operands = &invocation->operands;
    if (operands->count > 1 || (operands->count && input.data))
        return cu_fail(invocation->context, CU_EXIT_USAGE, "give one file of Markdown");
    if (operands->count)
        input = operands->items[0];
    const char *path = input.data ? input.data : "-";
    CuText markdown = {0};
    if (!cu_read_text_file(invocation->context, invocation->arena, path, MAX_INPUT_BYTES,
                           &markdown))
        return false;
    if (!cu_trim(markdown).length)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "%s is empty: did the command that writes the report fail?",
                       strcmp(path, "-") == 0 ? "standard input" : path);
    CuBuffer whole = {0};
    CuBuffer fitted = {0};
    cu_printf(&whole, "%s\n", comment->tag.data);
    cu_put_repaired(&whole, markdown);
    cu_put_fitted_markdown(&fitted, cu_buffer_text(&whole), MAX_COMMENT_CHARACTERS,
                           CU_IN_CHARACTERS, CU_TEXT(CUT_NOTICE));
    comment->body = cu_copy(invocation->arena, cu_buffer_text(&fitted));
    cu_buffer_free(&whole);
    cu_buffer_free(&fitted);
    return true;
}

static bool read_event_number(CuInvocation *invocation, const char *path, CuCount *number) {
    CuText text = {0};
    CuValue event = {0};
    if (!cu_read_text_file(invocation->context, invocation->arena, path, MAX_EVENT_BYTES, &text) ||
        !cu_parse_json(invocation->context, invocation->arena, text, path, CU_EXIT_USAGE, &event))
        return false;
    const CuValue *holders[] = {cu_value_get(&event, "pull_request"), &event,
                                cu_value_get(&event, "issue")};
    for (size_t i = 0; i < CU_LENGTH(holders) && !number->known; i++)
        *number = cu_count_in(holders[i], "number");
    return true;
}

static bool find_pull_request(CuInvocation *invocation, CuCount *number) {
    if (number->known)
        return number->value ||
               cu_fail(invocation->context, CU_EXIT_USAGE, "--pr must be at least 1");
    CuText event = cu_text(getenv("GITHUB_EVENT_PATH"));
    if (event.length && cu_file_exists(event.data) &&
        !read_event_number(invocation, event.data, number))
        return false;
    CuText reference = cu_text(getenv("GITHUB_REF"));
    if (!number->known && cu_take(&reference, "refs/pull/"))
        number->known = cu_take_count(&reference, &number->value);
    return true;
}

static bool is_github_name(CuText name) {
    for (size_t i = 0; i < name.length; i++)
        if (!cu_is_alnum(name.data[i]) && !strchr("-_.", name.data[i]))
            return false;
    return name.length && !cu_is(name, ".") && !cu_is(name, "..");
}

static bool find_repository(CuContext *context, CuText given, CuComment *comment) {
    comment->repository = given.data ? given : cu_text(getenv("GITHUB_REPOSITORY"));
    if (!comment->repository.length)
        return cu_fail(context, CU_EXIT_USAGE,
                       "no repository: give --repo OWNER/REPO, or set GITHUB_REPOSITORY");
    CuText name = comment->repository;
    CuText owner = cu_take_until(&name, '/');
    return (is_github_name(owner) && is_github_name(name)) ||
           cu_fail(context, CU_EXIT_USAGE, "%s must have the form OWNER/REPO",
                   given.data ? "--repo" : "GITHUB_REPOSITORY");
}

static bool run(CuInvocation *invocation) {
    const CuCommentSettings *settings = cu_settings(invocation, &cu_comment_options);
    CuComment comment = {0};
    if (!make_tag(invocation, settings->marker, &comment) ||
        !make_body(invocation, settings->input, &comment))
        return false;
    if (settings->dry_run)
        return cu_write_stdout(invocation->context, comment.body);
    CuCount number = settings->pull_request;
    if (!find_pull_request(invocation, &number))
        return false;
    if (!number.known) {
        cu_note(invocation->context, CU_NOTE,
                "no comment was posted, as this run is not for a pull request; --pr names one");
        return true;
    }
    comment.pull_request = number.value;
    return find_repository(invocation->context, settings->repository, &comment) &&
           cu_post_comment(invocation->context, settings, &comment);
}

const CuCommand cu_comment_program = {
    .name = "cu-comment",
    .operands = "[FILE]",
    .summary = "Keep a Markdown report as one comment on a GitHub pull request.",
    .groups = {&cu_comment_options},
    .run = run,
};
