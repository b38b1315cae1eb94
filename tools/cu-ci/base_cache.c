/* A recording is named KEY.DIGEST.ndjson, where the digest is of its bytes. */
#include "base_cache.h"

#include "base/map.h"
#include "base_paths.h"
#include "binaries.h"
#include "cli/config_options.h"
#include "cli/sibling.h"
#include "cu-record/options.h"
#include "io/paths.h"
#include "test.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_CACHED = 8, BLOCK_BYTES = 1 << 16 };

/* These only tell one shell or CI job from the next. Any other variable may pick the tests. */
static const char *const passing_variables[] = {
    "_",
    "OLDPWD",
    "SHLVL",
    "COLUMNS",
    "LINES",
    "WINDOWID",
    "GPG_TTY",
    "STY",
    "SECURITYSESSIONID",
    "TERM_*",
    "SSH_*",
    "TMUX*",
    "ITERM_*",
    "KITTY_*",
    "WEZTERM_*",
    "WT_*",
    "GNOME_*",
    "VSCODE_*",
    "DBUS_*",
    "XDG_SESSION_*",
    "STARSHIP_*",
    "INVOCATION_ID",
    "JOURNAL_STREAM",
    "SYSTEMD_EXEC_PID",
    "GITHUB_*",
    "RUNNER_*",
    "ACTIONS_*",
    "EVENT_*",
    "npm_lifecycle_script",
};

static bool is_passing(CuText name) {
    for (size_t i = 0; i < CU_LENGTH(passing_variables); i++)
        if (fnmatch(passing_variables[i], name.data, 0) == 0)
            return true;
    return false;
}

CuText cu_base_key(CuInvocation *invocation, CuText commit, const CuTexts *command) {
    CuArena *arena = invocation->arena;
    CuTexts settings = {0};
    cu_pass_options(invocation, &cu_seed_options, &settings);
    cu_pass_profile_options(invocation, &settings);
    CuPairs variables = cu_list_variables(arena);
    CU_EACH (const CuPair, variable, variables)
        if (!is_passing(variable->key))
            cu_add_text(arena, &settings, "%s=%s", variable->key.data, variable->value.data);
    const CuTexts *lists[] = {command, &cu_config(invocation)->test.prepare, &settings};
    uint64_t hash = cu_hash(CU_TEXT(CU_VERSION), 0);
    for (size_t i = 0; i < CU_LENGTH(lists); i++)
        CU_EACH (const CuText, word, *lists[i])
            hash = cu_hash(*word, hash + i);
    return cu_format(arena, "%s-%s", commit.data, cu_hash_text(arena, hash).data);
}

/* The name that a file with these bytes must have. */
static CuText name_for(CuArena *arena, CuText key, const char *path) {
    char *block = cu_arena_bytes(arena, BLOCK_BYTES);
    uint64_t digest = 0;
    FILE *file = fopen(path, "rb");
    for (size_t got = BLOCK_BYTES; file && got == BLOCK_BYTES;) {
        got = fread(block, 1, BLOCK_BYTES, file);
        digest = cu_hash((CuText){block, got}, digest);
    }
    if (file)
        fclose(file);
    return cu_format(arena, CU_TEST_CACHE "/%s.%s.ndjson", key.data,
                     cu_hash_text(arena, digest).data);
}

CuText cu_find_cached_base(CuContext *context, CuArena *arena, CuText key) {
    CuTexts paths =
        cu_matching_paths(arena, cu_format(arena, CU_TEST_CACHE "/%s.*.ndjson", key.data).data);
    CU_EACH (const CuText, path, paths) {
        if (cu_equal(*path, name_for(arena, key, path->data)))
            return *path;
        cu_note(context, CU_NOTE, "%s is damaged, and is dropped", path->data);
        unlink(path->data);
    }
    return (CuText){0};
}

typedef struct Entry {
    time_t written;
    CuText path;
} Entry;

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Entry *)a)->written;
    time_t second = ((const Entry *)b)->written;
    return first > second ? -1 : first < second;
}

static void make_room(CuArena *arena, CuText spared) {
    CU_LIST(Entry) entries = {0};
    CuTexts paths = cu_matching_paths(arena, CU_TEST_CACHE "/*.ndjson*");
    CU_EACH (const CuText, path, paths) {
        struct stat facts;
        if (!cu_equal(*path, spared) && stat(path->data, &facts) == 0)
            *CU_APPEND(arena, entries) = (Entry){facts.st_mtime, *path};
    }
    CU_SORT(entries, newest_first);
    for (size_t i = MAX_CACHED - 1; i < entries.count; i++)
        unlink(entries.items[i].path.data);
}

bool cu_cache_base(CuContext *context, CuArena *arena, CuText key, CuText *capture) {
    CuText path = name_for(arena, key, capture->data);
    if (rename(capture->data, path.data) != 0)
        return cu_fail(context, CU_EXIT_DATA, "cannot write %s: %s", path.data, strerror(errno));
    *capture = path;
    make_room(arena, path);
    return true;
}
