/* --against GIT-REF: records the merge base in a worktree of its own, once for each commit. */
#include "base/map.h"
#include "binaries.h"
#include "cli/config_options.h"
#include "cli/sibling.h"
#include "cu-record/options.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "test.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_GIT_LINE = 4096, SHORT_COMMIT = 12 };

/* Variables that lead to builds. With the user's own, the base would run or replace the branch's.
 */
static const char *const build_variables[] = {"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR",
                                              "SBF_OUT_DIR", "BPF_OUT_DIR"};
/* A git hook sets these, and git in the worktree would then write to the user's own index. */
static const char *const git_variables[] = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"};

/* `words` ends in NULL. Gives the first line of git's output, or an absent text if it failed. */
static CuText git(CuArena *arena, const char *const *words) {
    CuTexts command = {0};
    *CU_APPEND(arena, command) = CU_TEXT("git");
    for (; *words; words++)
        *CU_APPEND(arena, command) = cu_text(*words);
    CuChild child;
    if (cu_spawn(&child, &command, (CuChildStreams){STDIN_FILENO, CU_PIPE, STDERR_FILENO}) != 0)
        return (CuText){0};
    char output[MAX_GIT_LINE];
    size_t length = 0;
    for (ssize_t got = 0; (got = read(child.output, output + length, sizeof output - length)) > 0;)
        length += (size_t)got;
    CuText lines = {output, length};
    return cu_reap(&child) == 0 ? cu_copy(arena, cu_take_until(&lines, '\n')) : (CuText){0};
}

#define GIT(arena, ...) git(arena, (const char *const[]){__VA_ARGS__, NULL})

bool cu_find_merge_base(CuInvocation *invocation, CuText ref, CuMergeBase *base) {
    CuArena *arena = invocation->arena;
    base->ref = ref;
    base->prefix = GIT(arena, "rev-parse", "--show-prefix");
    if (!base->prefix.data)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--against %s names no file, and git finds no repository here", ref.data);
    CuText commit = GIT(arena, "rev-parse", "--verify", "--quiet", "--end-of-options",
                        cu_format(arena, "%s^{commit}", ref.data).data);
    if (!commit.length)
        return cu_fail(invocation->context, CU_EXIT_USAGE,
                       "--against %s names neither a file nor a commit; in CI, fetch the branch "
                       "first (`fetch-depth: 0` in actions/checkout) and give it as origin/NAME",
                       ref.data);
    base->commit = GIT(arena, "merge-base", "HEAD", commit.data);
    return base->commit.length ||
           cu_fail(invocation->context, CU_EXIT_BASELINE,
                   "HEAD and %s share no commit; in a shallow clone, run `git fetch --unshallow`",
                   ref.data);
}

/* Named by the commit, and by all else that decides what is recorded. */
static CuText cache_path(CuInvocation *invocation, const CuTexts *command,
                         const CuMergeBase *base) {
    CuArena *arena = invocation->arena;
    CuTexts flags = {0};
    cu_pass_options(invocation, &cu_seed_options, &flags);
    cu_pass_options(invocation, &cu_profile_options, &flags);
    const CuTexts *lists[] = {command, &cu_config(invocation)->test.prepare, &flags};
    uint64_t hash = cu_hash(CU_TEXT(CU_VERSION), 0);
    for (size_t i = 0; i < CU_LENGTH(lists); i++)
        CU_EACH (const CuText, word, *lists[i])
            hash = cu_hash(*word, hash + i);
    return cu_format(arena, CU_TEST_CACHE "/%s-%s.ndjson", base->commit.data,
                     cu_hash_text(arena, hash).data);
}

/* A relative path already means the worktree's own folder. */
static void redirect_builds(CuArena *arena, CuText repository, CuText worktree) {
    for (size_t i = 0; i < CU_LENGTH(build_variables); i++) {
        const char *name = build_variables[i];
        CuText path = cu_text(getenv(name));
        if (!cu_starts(path, "/"))
            continue;
        if (cu_has_prefix(path, cu_join(arena, repository, CU_TEXT("/"))))
            setenv(name, cu_join(arena, worktree, cu_after(path, repository.length)).data, 1);
        else
            unsetenv(name);
    }
}

static bool prepare(CuInvocation *invocation, const CuMergeBase *base) {
    CuContext *context = invocation->context;
    CU_EACH (const CuText, line, cu_config(invocation)->test.prepare) {
        CuTexts command = cu_shell_command(invocation->arena, *line);
        int exit_code = 0;
        int error = cu_run_unattended(&command, STDERR_FILENO, &exit_code);
        if (cu_relayed_signal())
            return cu_fail(context, CU_EXIT_INTERRUPTED, "interrupted");
        if (error)
            return cu_fail(context, CU_EXIT_UNMEASURED, "cannot start sh: %s", strerror(error));
        if (exit_code)
            return cu_fail(context, CU_EXIT_UNMEASURED,
                           "`%.*s`, of `test.prepare`, exited %d at %.*s, the merge base with %s",
                           CU_SHOW(*line), exit_code, SHORT_COMMIT, base->commit.data,
                           base->ref.data);
    }
    return true;
}

/* In the worktree. */
static bool prepare_and_record(CuInvocation *invocation, const CuTexts *command,
                               const CuMergeBase *base, const char *capture) {
    int exit_code = 0;
    if (!prepare(invocation, base) || !cu_record_suite(invocation, command, capture, &exit_code))
        return false;
    if (!exit_code && cu_check_recorded(&(CuContext){0}, capture, exit_code))
        return true;
    return cu_fail(invocation->context, CU_EXIT_UNMEASURED,
                   "the tests %s at %.*s, the merge base with %s, so there is nothing to compare "
                   "with. That checkout has only committed files: list the commands that install "
                   "and build under `test.prepare` in the config",
                   exit_code ? "failed" : "recorded nothing", SHORT_COMMIT, base->commit.data,
                   base->ref.data);
}

static bool enter(CuContext *context, CuText folder) {
    return (chdir(folder.data) == 0 && setenv("PWD", folder.data, 1) == 0) ||
           cu_fail(context, CU_EXIT_UNMEASURED, "cannot enter %s: %s", folder.data,
                   strerror(errno));
}

static bool record_in_worktree(CuInvocation *invocation, const CuTexts *command,
                               const CuMergeBase *base, CuText worktree, CuText capture) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    CuText here = cu_resolve_path(arena, ".");
    for (size_t i = 0; i < CU_LENGTH(git_variables); i++)
        unsetenv(git_variables[i]);
    redirect_builds(arena, GIT(arena, "rev-parse", "--show-toplevel"), worktree);
    CuText added = GIT(arena, "-c", "core.hooksPath=/dev/null", "worktree", "add", "--quiet",
                       "--detach", worktree.data, base->commit.data);
    if (!added.data)
        return cu_fail(context, CU_EXIT_UNMEASURED, "git could not check out %s",
                       base->commit.data);
    CuText project = cu_format(arena, "%s/%s", worktree.data, base->prefix.data);
    cu_take_suffix(&project, "/");
    bool ok = enter(context, cu_copy(arena, project)) &&
              prepare_and_record(invocation, command, base,
                                 cu_format(arena, "%s/%s", here.data, capture.data).data);
    ok = enter(context, here) && ok;
    /* With the files gone, git has only to forget them, which submodules do not prevent. */
    cu_remove_tree(worktree.data);
    GIT(arena, "worktree", "remove", "--force", worktree.data);
    return ok;
}

static bool move(CuContext *context, CuText from, CuText to) {
    return rename(from.data, to.data) == 0 ||
           cu_fail(context, CU_EXIT_DATA, "cannot write %s: %s", to.data, strerror(errno));
}

bool cu_record_merge_base(CuInvocation *invocation, const CuTexts *command, const CuMergeBase *base,
                          CuText *capture) {
    CuContext *context = invocation->context;
    CuArena *arena = invocation->arena;
    *capture = cache_path(invocation, command, base);
    bool is_cached = cu_file_exists(capture->data);
    cu_note(context, CU_NOTE, "%s %.*s, the merge base with %s",
            is_cached ? "using the cached recording of" : "recording", SHORT_COMMIT,
            base->commit.data, base->ref.data);
    if (is_cached)
        return true;
    CuText folder = cu_make_temporary_folder(context, arena, "cu-base");
    if (!folder.data)
        return false;
    /* Only a recording that passed gets the name under which it is found. */
    CuText unchecked = cu_join(arena, *capture, CU_TEXT(".new"));
    CuText worktree = cu_join(arena, folder, CU_TEXT("/worktree"));
    bool ok = record_in_worktree(invocation, command, base, worktree, unchecked);
    cu_remove_tree(folder.data);
    CuText profiles = cu_profiles_path(arena, unchecked);
    if (ok && cu_file_exists(profiles.data))
        ok = move(context, profiles, cu_profiles_path(arena, *capture));
    ok = ok && move(context, unchecked, *capture);
    unlink(profiles.data);
    unlink(unchecked.data);
    return ok;
}
