#include "path.h"

CuText cu_last_part(CuText path) {
    size_t start = path.length;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return cu_after(path, start);
}

CuText cu_parent_path(CuText path) {
    path.length -= cu_last_part(path).length;
    cu_take_suffix(&path, "/");
    return path;
}

bool cu_is_inside(CuText path, CuText folder) {
    return cu_has_prefix(path, folder) && cu_starts(cu_after(path, folder.length), "/");
}
