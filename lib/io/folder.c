#include "folder.h"

#include "base/buffer.h"
#include "base/map.h"
#include "paths.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct Lister {
    CuContext *context;
    CuArena *arena;
    CuListedFiles *files;
    CuMap seen; /* by real path, to a Seen */
} Lister;

typedef struct Seen {
    size_t index; /* in the files, unless it is a folder */
    bool by_link; /* it is listed under the name of a link in a folder */
} Seen;

static bool is_link(CuText path) {
    struct stat facts;
    return lstat(path.data, &facts) == 0 && S_ISLNK(facts.st_mode);
}

/* The earlier visit to what `path` leads to, or NULL after remembering this one. */
static Seen *visit(Lister *lister, CuText path, bool named) {
    CuText real = cu_resolve_path(lister->arena, path.data);
    Seen *earlier = real.data ? cu_map_get(&lister->seen, real) : NULL;
    if (earlier || !real.data)
        return earlier;
    Seen *seen = CU_NEW(lister->arena, Seen);
    *seen = (Seen){lister->files->count, !named && is_link(path)};
    cu_map_put(&lister->seen, real, seen);
    return NULL;
}

static bool skip(const Lister *lister, CuText path, const char *cause) {
    cu_note(lister->context, CU_NOTE, "%s is skipped: %s", path.data, cause);
    return true;
}

static void add_file(Lister *lister, CuText path, bool named) {
    Seen *earlier = visit(lister, path, named);
    if (!earlier) {
        *CU_APPEND(lister->arena, *lister->files) = (CuListedFile){path, named};
        return;
    }
    CuListedFile *file = &lister->files->items[earlier->index];
    file->named |= named;
    CuText repeat = path;
    /* validator.log is a link to a file beside it, whose own name is the one to report. */
    if (earlier->by_link && !is_link(path)) {
        repeat = file->path;
        file->path = path;
        earlier->by_link = false;
    }
    if (cu_equal(repeat, file->path))
        cu_note(lister->context, CU_NOTE, "%s is given twice, and is read once", path.data);
    else
        skip(lister, repeat,
             cu_format(lister->arena, "it is the same file as %s", file->path.data).data);
}

static bool add_folder(Lister *lister, CuText path);

static bool add_entry(Lister *lister, CuText path, bool hidden) {
    struct stat facts;
    if (stat(path.data, &facts) != 0)
        return hidden || cu_fail(lister->context, CU_EXIT_USAGE, "cannot read %s: %s", path.data,
                                 strerror(errno));
    if (hidden) {
        bool is_placeholder = S_ISREG(facts.st_mode) && facts.st_size == 0;
        return is_placeholder || skip(lister, path, "it is hidden; name it to have it read");
    }
    if (S_ISDIR(facts.st_mode))
        return add_folder(lister, path);
    if (!S_ISREG(facts.st_mode))
        return skip(lister, path, "it is not a regular file; name it to have it read");
    add_file(lister, path, false);
    return true;
}

static bool add_folder(Lister *lister, CuText path) {
    if (visit(lister, path, true))
        return skip(lister, path, "this folder is being read already");
    CuTexts names;
    if (!cu_list_folder(lister->arena, path.data, &names))
        return cu_fail(lister->context, CU_EXIT_USAGE, "cannot read the folder %s: %s", path.data,
                       strerror(errno));
    while (cu_take_suffix(&path, "/"))
        continue;
    CU_EACH (const CuText, name, names)
        if (!add_entry(lister, cu_format(lister->arena, "%.*s/%s", CU_SHOW(path), name->data),
                       cu_starts(*name, ".")))
            return false;
    return true;
}

static bool add_given(Lister *lister, CuText path) {
    struct stat facts = {0};
    if (!cu_is(path, "-") && stat(path.data, &facts) != 0)
        return cu_fail(lister->context, CU_EXIT_USAGE, "cannot read %s: %s", path.data,
                       strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return add_folder(lister, path);
    if (S_ISREG(facts.st_mode))
        add_file(lister, path, true);
    else
        *CU_APPEND(lister->arena, *lister->files) = (CuListedFile){path, true};
    return true;
}

bool cu_list_files(CuContext *context, CuArena *arena, const CuTexts *paths, CuListedFiles *files) {
    Lister lister = {.context = context, .arena = arena, .files = files};
    bool ok = true;
    CU_EACH (const CuText, path, *paths)
        ok = ok && add_given(&lister, *path);
    cu_map_free(&lister.seen);
    return ok;
}

static CuText as_pattern(CuArena *arena, CuText path) {
    CuBuffer escaped = {0};
    for (size_t i = 0; i < path.length; i++) {
        if (strchr("*?[\\", path.data[i]))
            cu_putc(&escaped, '\\');
        cu_putc(&escaped, path.data[i]);
    }
    CuText pattern = cu_copy(arena, cu_buffer_text(&escaped));
    cu_buffer_free(&escaped);
    return pattern;
}

/* As in bash, `**` enters no hidden folder and follows no link. */
static void expand(CuArena *arena, CuText pattern, CuTexts *paths) {
    const char *stars = cu_find(pattern, CU_TEXT("/**/"));
    if (cu_starts(pattern, "**/")) {
        stars = pattern.data;
    } else if (stars) {
        stars++;
    } else {
        CuTexts matches = cu_matching_paths(arena, pattern.data);
        CU_EACH (const CuText, match, matches)
            *CU_APPEND(arena, *paths) = *match;
        return;
    }
    CuText above = cu_span(pattern.data, stars);
    CuText from_stars = cu_span(stars, cu_end(pattern));
    expand(arena, cu_join(arena, above, cu_after(from_stars, strlen("**/"))), paths);
    CuTexts entries = cu_matching_paths(arena, cu_join(arena, above, CU_TEXT("*")).data);
    CU_EACH (const CuText, entry, entries) {
        struct stat facts;
        if (lstat(entry->data, &facts) == 0 && S_ISDIR(facts.st_mode))
            expand(arena,
                   cu_format(arena, "%s/%s", as_pattern(arena, *entry).data, from_stars.data),
                   paths);
    }
}

CuTexts cu_expand_pattern(CuArena *arena, CuText pattern) {
    CuTexts paths = {0};
    struct stat facts;
    if (stat(pattern.data, &facts) == 0)
        *CU_APPEND(arena, paths) = pattern;
    else
        expand(arena, pattern, &paths);
    CU_SORT(paths, cu_order_by_name);
    return paths;
}
