/* --against GIT-REF: records the merge base, and makes sure that it ran its own programs. */
#include "base/path.h"
#include "base_cache.h"
#include "base_checkout.h"
#include "base_paths.h"
#include "cli/config_options.h"
#include "git.h"
#include "io/child.h"
#include "io/output.h"
#include "io/paths.h"
#include "project.h"
#include "replay_sources.h"
#include "test.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Only a whole recording goes on from here to a name under which it is found again. */
#define UNCACHED_CAPTURE CU_TEST_CACHE "/base.ndjson"

enum { SHORT_COMMIT = 12, MAX_SHOWN_PATHS = 3, NOT_FOUND_BY_SHELL = 127 };

/* A git hook sets these, and git in the worktree would then write to the user's own index. */
static const char *const git_variables[] = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"};

typedef struct BaseRun {
    CuInvocation *invocation;
    const CuTexts *command;
    const CuOutline *branch;
    CuText name;    /* of the commit, for messages */
    CuText project; /* the real path of the user's folder */
    CuTexts recorder;
    CuText usual_prepare;
    CuRedirection paths;
    CuOutline outline;
} BaseRun;

bool cu_find_merge_base(CuInvocation *invocation, CuText ref, CuMergeBase *base) {
    CuArena *arena = invocation->arena;
    base->ref = ref;
    base->prefix = CU_GIT(arena, "rev-parse", "--show-prefix");
    if (!base->prefix.data)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--against %s names no file, and git finds no repository here", ref.data);
    CuText commit = CU_GIT(arena, "rev-parse", "--verify", "--quiet", "--end-of-options",
                           cu_format(arena, "%s^{commit}", ref.data).data);
    if (!commit.length)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--against %s names neither a file nor a commit; in CI, fetch the branch "
                       "first (`fetch-depth: 0` in actions/checkout) and give it as origin/NAME",
                       ref.data);
    base->commit = CU_GIT(arena, "merge-base", "HEAD", commit.data);
    return base->commit.length ||
           cu_fail(invocation->context, CU_EXIT_BASELINE,
                   "HEAD and %s share no commit; in a shallow clone, run `git fetch --unshallow`",
                   ref.data);
}

static CuText quote_step(CuArena *arena, CuText steps, CuText folder, const char *line) {
    CuText step = folder.length ? cu_format(arena, "\"cd %s && %s\"", folder.data, line)
                                : cu_format(arena, "\"%s\"", line);
    return cu_listed(arena, steps, step);
}

/* The value of `test.prepare` that the project's files suggest; absent when they suggest none. */
static CuText usual_prepare(CuArena *arena) {
    CuText steps = {0};
    CuPackageManager manager = cu_find_package_manager(arena);
    CuText anchor = cu_find_above(arena, "Anchor.toml");
    CuText cargo = cu_find_cargo_workspace(arena);
    if (manager.folder.data)
        steps = quote_step(arena, steps, manager.folder, manager.install);
    if (anchor.data)
        steps = quote_step(arena, steps, anchor, "anchor build");
    else if (cargo.data)
        steps = quote_step(arena, steps, cargo, "cargo build-sbf");
    return steps;
}

/* Absolute paths are the likeliest cause after a missing step, so the message lists them too. */
static bool fail_at_base(const BaseRun *run, CuText what) {
    CuArena *arena = run->invocation->arena;
    CuText advice = CU_TEXT("check that `test.prepare` installs and builds all that they need");
    if (!cu_config(run->invocation)->test.prepare.count)
        advice = cu_format(arena,
                           "the config has no `test.prepare`. List there the commands that install "
                           "and build%s%.*s%s",
                           run->usual_prepare.length ? ", such as [" : "",
                           CU_SHOW(run->usual_prepare), run->usual_prepare.length ? "]" : "");
    CuText moved = {0};
    for (size_t i = 0; i < run->paths.moved.count && i < MAX_SHOWN_PATHS; i++)
        moved = cu_listed(arena, moved, run->paths.moved.items[i]);
    return cu_fail(run->invocation->context, CU_EXIT_UNMEASURED,
                   "%s at %s, so there is nothing to compare with. Its tests have only the "
                   "committed files: %s%s%.*s",
                   what.data, run->name.data, advice.data,
                   moved.length ? ". These paths were changed to lead to those files: " : "",
                   CU_SHOW(moved));
}

static bool prepare(BaseRun *run) {
    CuContext *context = run->invocation->context;
    CuArena *arena = run->invocation->arena;
    CU_EACH (const CuText, line, cu_config(run->invocation)->test.prepare) {
        int exit_code = 0;
        cu_redirect_variables(&run->paths);
        int error = cu_run_line(arena, cu_redirect(&run->paths, *line), &exit_code);
        if (cu_relayed_signal())
            return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
        if (error)
            return cu_fail(context, CU_EXIT_UNMEASURED, "cannot start sh: %s", strerror(error));
        if (exit_code)
            return fail_at_base(run, cu_format(arena, "`%.*s`, of `test.prepare`, exited %d",
                                               CU_SHOW(*line), exit_code));
    }
    return true;
}

static bool record(BaseRun *run) {
    CuContext *context = run->invocation->context;
    CuArena *arena = run->invocation->arena;
    CuTexts command = {0};
    CU_EACH (const CuText, word, *run->command)
        *CU_APPEND(arena, command) = cu_redirect(&run->paths, *word);
    for (size_t i = 1; i < run->recorder.count; i++)
        run->recorder.items[i] = cu_redirect(&run->paths, run->recorder.items[i]);
    cu_redirect_variables(&run->paths);
    cu_point_mollusk_at_builds(arena);
    /* By this the hooks tell that a node which is left running holds the branch's accounts. */
    setenv("CU_RECORD_PROJECT", run->project.data, true);
    CuText capture = cu_join(arena, run->project, CU_TEXT("/" UNCACHED_CAPTURE));
    if (!cu_record_suite(run->invocation, &run->recorder, &command, capture.data, &run->outline)) {
        if (context->exit != CU_EXIT_USAGE)
            return false;
        context->exit = CU_EXIT_OK;
        return fail_at_base(run, CU_TEXT("the test command cannot start"));
    }
    if (run->outline.exit.value == NOT_FOUND_BY_SHELL)
        return fail_at_base(run, CU_TEXT("the test command cannot start"));
    if (run->outline.exit.value)
        return fail_at_base(run, CU_TEXT("the tests failed"));
    return run->outline.samples || fail_at_base(run, CU_TEXT("the tests recorded nothing"));
}

static bool is_in_worktree(const BaseRun *run, CuText file) {
    CuArena *arena = run->invocation->arena;
    return file.length &&
           cu_is_inside(cu_resolve_path(arena, cu_copy(arena, file).data), run->paths.worktree);
}

/* A path in a test, a link or a running node can still lead to the branch's build. */
static bool check_programs(const BaseRun *run) {
    CU_EACH (const CuRecordedProgram, ours, run->branch->programs)
        CU_EACH (const CuRecordedProgram, theirs, run->outline.programs)
            if (ours->file.length && cu_equal(ours->hash, theirs->hash) &&
                !is_in_worktree(run, theirs->file))
                return cu_fail(run->invocation->context, CU_EXIT_UNMEASURED,
                               "the tests at %s, ran this branch's %.*s and no build of their own, "
                               "so no change could show. Have them load it by a relative path, on "
                               "a fresh node if they use one, and build it in `test.prepare`",
                               run->name.data, CU_SHOW(ours->file));
    return true;
}

static bool enter(CuContext *context, CuText folder) {
    return (chdir(folder.data) == 0 && setenv("PWD", folder.data, true) == 0) ||
           cu_fail(context, CU_EXIT_UNMEASURED, "cannot enter %s: %s", folder.data,
                   strerror(errno));
}

static bool record_in_worktree(BaseRun *run, const CuMergeBase *base) {
    CuContext *context = run->invocation->context;
    CuArena *arena = run->invocation->arena;
    if (!cu_open_checkout(context, arena, base->commit, &run->paths.worktree))
        return false;
    CuText prefix = base->prefix;
    cu_take_suffix(&prefix, "/");
    CuText folder = cu_join(arena, run->paths.worktree, cu_text(prefix.length ? "/" : ""), prefix);
    if (!cu_file_exists(folder.data))
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "%s, has no folder %s, so there is nothing to compare with", run->name.data,
                       base->prefix.data);
    bool ok = enter(context, folder) && prepare(run) && record(run) && check_programs(run);
    if (ok && run->outline.with_state)
        cu_keep_sources(arena, run->project, &run->outline);
    return enter(context, run->project) && ok;
}

static bool record_base(BaseRun *run, const CuMergeBase *base) {
    CuArena *arena = run->invocation->arena;
    CuText temporary = cu_resolve_path(arena, cu_or(cu_text(getenv("TMPDIR")), CU_TEXT("")).data);
    if (temporary.data)
        setenv("TMPDIR", temporary.data, true);
    run->paths.repository = CU_GIT(arena, "rev-parse", "--show-toplevel");
    for (size_t i = 0; i < CU_LENGTH(git_variables); i++)
        unsetenv(git_variables[i]);
    run->paths.variables = cu_list_variables(arena);
    bool ok = record_in_worktree(run, base);
    cu_restore_variables(&run->paths);
    cu_close_checkout(arena);
    return ok;
}

bool cu_record_merge_base(CuInvocation *invocation, const CuTexts *command, const CuMergeBase *base,
                          const CuOutline *branch, CuText *capture) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    CuText key = cu_base_key(invocation, base->commit, command);
    CuText name = cu_format(arena, "%.*s, the merge base with %s", SHORT_COMMIT, base->commit.data,
                            base->ref.data);
    *capture = cu_find_cached_base(context, arena, key);
    cu_note(context, CU_NOTE, "%s %s",
            capture->data ? "using the cached recording of" : "recording", name.data);
    if (capture->data)
        return true;
    BaseRun run = {.invocation = invocation,
                   .command = command,
                   .branch = branch,
                   .name = name,
                   .project = cu_resolve_path(arena, "."),
                   .recorder = cu_recorder_command(invocation),
                   .usual_prepare = usual_prepare(arena),
                   .paths = {.arena = arena}};
    *capture = CU_TEXT(UNCACHED_CAPTURE);
    if (!record_base(&run, base)) {
        unlink(UNCACHED_CAPTURE);
        return false;
    }
    /* The gate reports the samples that were lost, and the next run may not lose them. */
    return run.outline.lost || cu_cache_base(context, arena, key, capture);
}
