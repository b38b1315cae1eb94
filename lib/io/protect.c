#include "protect.h"

#include "base/memory.h"

#include <string.h>
#include <sys/stat.h>

static void protect(CuContext *context, const struct stat *file) {
    CuCounts *list = context->protected_files;
    if (!list || !S_ISREG(file->st_mode))
        return;
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = cu_resize(list->items, list->capacity, sizeof *list->items);
    }
    list->items[list->count++] = (uint64_t)file->st_dev;
    list->items[list->count++] = file->st_ino;
}

void cu_protect_descriptor(CuContext *context, int descriptor) {
    struct stat file;
    if (fstat(descriptor, &file) == 0)
        protect(context, &file);
}

void cu_protect_path(CuContext *context, const char *path) {
    struct stat file;
    if (path && stat(path, &file) == 0)
        protect(context, &file);
}

bool cu_check_not_an_input(CuContext *context, const char *path) {
    const CuCounts *list = context->protected_files;
    struct stat file;
    if (!list || !path || strcmp(path, "-") == 0 || stat(path, &file) != 0)
        return true;
    for (size_t i = 0; i < list->count; i += 2)
        if (list->items[i] == (uint64_t)file.st_dev && list->items[i + 1] == file.st_ino)
            return cu_fail(context, CU_EXIT_USAGE,
                           "%s is an input of this run, and the output would replace it; give the "
                           "output another path",
                           path);
    return true;
}
