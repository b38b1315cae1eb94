#include "base_paths.h"

#include "base/buffer.h"
#include "base/path.h"
#include "io/paths.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

enum { MAX_OPEN_FOLDERS = 32 };

/* Some CI systems keep these in the checkout. They hold tools and caches, and no build of ours. */
static const char kept_variables[] =
    "HOME PWD TMPDIR CARGO_HOME RUSTUP_HOME SCCACHE_DIR "
    "XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME npm_config_cache";
/* Outside the checkout, these still lead to the branch's build. */
static const char build_variables[] =
    "CARGO_TARGET_DIR CARGO_BUILD_TARGET_DIR CARGO_BUILD_BUILD_DIR "
    "SBF_OUT_DIR SBF_OUT_PATH BPF_OUT_DIR";

CuPairs cu_list_variables(CuArena *arena) {
    CuPairs variables = {0};
    for (char **entry = environ; *entry; entry++) {
        CuText value = cu_copy(arena, cu_text(*entry));
        CuText name = cu_copy(arena, cu_take_until(&value, '='));
        *CU_APPEND(arena, variables) = (CuPair){name, cu_or(value, CU_TEXT(""))};
    }
    CU_SORT(variables, cu_order_by_name);
    return variables;
}

static bool is_delimiter(char c) {
    return cu_is_space(c) || strchr("\"'`:;,=|&()<>{}[]", c);
}

static bool is_at_or_inside(CuText path, CuText folder) {
    return cu_equal(path, folder) || cu_is_inside(path, folder);
}

/*
 * The length of the shortest start of `text` that leads into the repository, by any links, and
 * where it leads; or 0. The repository's own path may hold spaces.
 */
static size_t find_entrance(const CuRedirection *redirection, CuText text, CuText *inside) {
    CuArena *arena = redirection->arena;
    for (size_t end = 2; end <= text.length && end < PATH_MAX; end++) {
        bool ends_folder = end < text.length && text.data[end] == '/';
        if (end < text.length && !ends_folder && !is_delimiter(text.data[end]))
            continue;
        CuText real = cu_resolve_path(arena, cu_copy(arena, (CuText){text.data, end}).data);
        if (real.data && is_at_or_inside(real, redirection->repository)) {
            *inside = cu_after(real, redirection->repository.length);
            return end;
        }
        if (!real.data && ends_folder)
            break;
    }
    return 0;
}

static int is_program(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return cu_ends(cu_text(path), ".so");
}

static bool should_move(const CuRedirection *redirection, CuText inside, bool holds_tools) {
    CuArena *arena = redirection->arena;
    struct stat facts;
    if (stat(cu_join(arena, redirection->worktree, inside).data, &facts) == 0 ||
        cu_ends(inside, ".so"))
        return true;
    inside = cu_join(arena, inside, CU_TEXT("/"));
    if (holds_tools || cu_contains(inside, "/node_modules/"))
        return false;
    CuText ours = cu_join(arena, redirection->repository, inside);
    if (cu_contains(inside, "/target/"))
        return true;
    /* What is not there yet may be what the command builds. */
    if (stat(ours.data, &facts) != 0)
        return errno != ENOTDIR;
    return nftw(ours.data, is_program, MAX_OPEN_FOLDERS, FTW_PHYS) != 0;
}

/* Also after a flag of one letter, as in -L/path. */
static bool begins_word(CuText text, size_t at) {
    return !at || is_delimiter(text.data[at - 1]) || (at >= 2 && text.data[at - 2] == '-');
}

/*
 * Replaces a leading `~`, `$NAME` or `${NAME}` that stands for a folder above the repository. A
 * variable that leads into it is redirected by itself.
 */
static CuText expand_folder(const CuRedirection *redirection, CuText text) {
    CuText rest = text;
    CuText name = CU_TEXT("HOME");
    if (cu_take(&rest, "$")) {
        bool has_braces = cu_take(&rest, "{");
        name = (CuText){rest.data, 0};
        for (; rest.length && (cu_is_alnum(*rest.data) || *rest.data == '_'); name.length++)
            rest = cu_after(rest, 1);
        if (has_braces && !cu_take(&rest, "}"))
            return text;
    } else if (!cu_take(&rest, "~")) {
        return text;
    }
    CuText folder = cu_pairs_get(&redirection->variables, name);
    bool is_above = cu_starts(folder, "/") && cu_starts(rest, "/") &&
                    !find_entrance(redirection, folder, &(CuText){0});
    return is_above ? cu_join(redirection->arena, folder, rest) : text;
}

static CuText redirect(CuRedirection *redirection, CuText text, bool holds_tools) {
    CuArena *arena = redirection->arena;
    CuBuffer out = {0};
    for (size_t at = 0; at < text.length;) {
        CuText written = cu_after(text, at);
        CuText rest = begins_word(text, at) ? expand_folder(redirection, written) : (CuText){0};
        CuText inside = {0};
        size_t entrance = cu_starts(rest, "/") ? find_entrance(redirection, rest, &inside) : 0;
        if (!entrance) {
            cu_putc(&out, text.data[at++]);
            continue;
        }
        size_t end = entrance;
        while (end < rest.length && !is_delimiter(rest.data[end]))
            end++;
        CuText path = {rest.data, end};
        written.length -= rest.length - end;
        inside = cu_join(arena, inside, cu_after(path, entrance));
        if (should_move(redirection, inside, holds_tools)) {
            if (inside.length && !holds_tools && !cu_texts_contain(&redirection->moved, path))
                *CU_APPEND(arena, redirection->moved) = path;
            /* The slashes of file:///path stay. */
            for (; cu_starts(path, "//"); path = cu_after(path, 1))
                cu_putc(&out, '/');
            cu_put(&out, cu_join(arena, redirection->worktree, inside));
        } else {
            cu_put(&out, written);
        }
        at += written.length;
    }
    CuText redirected = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return redirected;
}

CuText cu_redirect(CuRedirection *redirection, CuText text) {
    return redirect(redirection, text, false);
}

void cu_redirect_variables(CuRedirection *redirection) {
    CU_EACH (const CuPair, variable, redirection->variables) {
        const char *name = variable->key.data;
        if (cu_has_word(cu_text(kept_variables), variable->key))
            continue;
        CuText value = redirect(redirection, variable->value, cu_is(variable->key, "PATH"));
        if (cu_has_word(cu_text(build_variables), variable->key) && cu_starts(value, "/") &&
            !cu_is_inside(value, redirection->worktree))
            unsetenv(name);
        else
            setenv(name, value.data, true);
    }
}

void cu_restore_variables(const CuRedirection *redirection) {
    CuPairs now = cu_list_variables(redirection->arena);
    CU_EACH (const CuPair, variable, now)
        unsetenv(variable->key.data);
    CU_EACH (const CuPair, variable, redirection->variables)
        setenv(variable->key.data, variable->value.data, true);
}
