#include "options.h"

static const CuOption options[] = {
    CU_OPTION("input", "FILE", CuCommentSettings, input,
              "The Markdown to post; - is standard input."),
    CU_OPTION("pr", "N", CuCommentSettings, pull_request,
              "The pull request; by default the one that the workflow runs for."),
    CU_OPTION("repo", "OWNER/REPO", CuCommentSettings, repository,
              "Its repository; by default $GITHUB_REPOSITORY."),
    CU_OPTION("marker", "TEXT", CuCommentSettings, marker,
              "Tells this comment from others; " CU_DEFAULT_MARKER " by default."),
    CU_OPTION("dry-run", NULL, CuCommentSettings, dry_run, "Print the comment, and send nothing."),
    CU_OPTION("timeout", "SECONDS", CuCommentSettings, timeout,
              "Give up on one attempt after this long; 60 by default."),
    CU_OPTION("retries", "N", CuCommentSettings, retries,
              "Repeat a request this often after a temporary fault; 4 by default."),
};
const CuOptionGroup cu_comment_options = CU_OPTION_GROUP("The comment", CuCommentSettings, options);
