#include "files.h"

#include "base/buffer.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

CuText cu_read_to_end(CuArena *arena, int descriptor) {
    enum { STEP = 1 << 16 };
    CuBuffer buffer = {0};
    ssize_t got = 0;
    while ((got = read(descriptor, cu_buffer_room(&buffer, STEP), STEP)) > 0)
        buffer.length += (size_t)got;
    CuText bytes = got == 0 ? cu_copy(arena, cu_buffer_text(&buffer)) : (CuText){0};
    cu_buffer_free(&buffer);
    return bytes;
}

CuText cu_read_bytes(CuArena *arena, CuText path) {
    int descriptor = open(path.data, O_RDONLY);
    if (descriptor < 0)
        return (CuText){0};
    CuText bytes = cu_read_to_end(arena, descriptor);
    close(descriptor);
    return bytes;
}

CuText cu_folder_of(CuText path) {
    while (path.length)
        if (path.data[--path.length] == '/')
            return path;
    return (CuText){0};
}

bool cu_write_bytes(CuText path, CuText bytes) {
    unlink(path.data);
    FILE *file = fopen(path.data, "wx");
    if (!file)
        return false;
    bool written = fwrite(bytes.data, 1, bytes.length, file) == bytes.length;
    return fclose(file) == 0 && written;
}

/* Makes `part` of the overlay a real folder, of links. */
static bool open_up(CuArena *arena, const CuOverlay *overlay, CuText part) {
    CuText from = cu_join(arena, overlay->original, part);
    CuText to = cu_join(arena, overlay->folder, part);
    struct stat status;
    if (lstat(to.data, &status) == 0 && S_ISLNK(status.st_mode))
        unlink(to.data);
    CuTexts names;
    if ((mkdir(to.data, 0777) != 0 && errno != EEXIST) || !cu_list_folder(arena, from.data, &names))
        return false;
    CU_EACH (const CuText, name, names) {
        CuText target = cu_format(arena, "%s/%s", from.data, name->data);
        CuText link = cu_format(arena, "%s/%s", to.data, name->data);
        if (symlink(target.data, link.data) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

CuText cu_overlay_write(CuArena *arena, const CuOverlay *overlay, CuText path, CuText bytes) {
    if (!cu_has_prefix(path, cu_join(arena, overlay->original, CU_TEXT("/"))))
        return (CuText){0};
    CuText inside = cu_after(path, overlay->original.length);
    for (size_t i = 0; i < inside.length; i++)
        if (inside.data[i] == '/' && !open_up(arena, overlay, (CuText){inside.data, i}))
            return (CuText){0};
    CuText copy = cu_join(arena, overlay->folder, inside);
    return cu_write_bytes(copy, bytes) ? copy : (CuText){0};
}
