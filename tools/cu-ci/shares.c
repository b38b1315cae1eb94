#include "shares.h"

#include "base/number.h"
#include "file_kinds.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OVERLAP_BYTES = 512 << 10, /* that a slice is read beyond each of its edges */
    SMALLEST_SHARE_BYTES = 4 << 20,
    WINDOW_BYTES = 32 << 10,
    MAX_SHARES = 16,
};

/* The start of the line after `offset`; 0 when the bytes there are no text log with short lines. */
static uint64_t find_line(int descriptor, uint64_t offset, bool needs_invoke) {
    char bytes[WINDOW_BYTES];
    ssize_t length = pread(descriptor, bytes, sizeof bytes, (off_t)offset);
    CuText window = {bytes, length > 0 ? (size_t)length : 0};
    const char *line_end = cu_find(window, CU_TEXT("\n"));
    bool has_invoke =
        cu_contains(window, " invoke [1]\n") || cu_contains(window, " invoke [1]\r\n");
    return line_end && (has_invoke || !needs_invoke) ? offset + (uint64_t)(line_end - bytes) + 1
                                                     : 0;
}

/* Ends `piece` near `offset`, and makes `rest` the remainder. False where it cannot be cut. */
static bool cut(CuPiece *piece, uint64_t offset, CuPiece *rest) {
    CuSlice *slice = &piece->slice;
    uint64_t margin = 2 * (uint64_t)OVERLAP_BYTES;
    if (offset < slice->start.offset + margin || offset + margin > slice->end.offset)
        return false;
    int descriptor = open(piece->file.path.data, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    uint64_t before = find_line(descriptor, offset - OVERLAP_BYTES, false);
    uint64_t edge = find_line(descriptor, offset, true);
    uint64_t after = find_line(descriptor, offset + OVERLAP_BYTES, false);
    close(descriptor);
    if (!before || !edge || !after)
        return false;
    *rest = (CuPiece){.file = piece->file, .continues = true, .slice = *slice};
    rest->slice.from = before;
    rest->slice.start.offset = slice->end.offset = edge;
    slice->to = after;
    piece->stops = true;
    return true;
}

static CuShare *add_share(CuArena *arena, CuShares *shares) {
    CuShare *share = CU_APPEND(arena, *shares);
    *share = (CuShare){0};
    return share;
}

CuShares cu_divide_files(CuArena *arena, const CuListedFiles *files, size_t jobs) {
    CuShares shares = {0};
    uint64_t *sizes = cu_arena_array(arena, files->count, sizeof *sizes);
    uint64_t total = 0;
    for (size_t i = 0; i < files->count; i++) {
        struct stat facts;
        CuText path = files->items[i].path;
        /* What is read here may have to be read again. */
        if (!cu_is_plain_file(path) || stat(path.data, &facts) != 0)
            return shares;
        total += sizes[i] = (uint64_t)facts.st_size;
    }
    uint64_t wanted = cu_min(cu_min(jobs, MAX_SHARES), total / SMALLEST_SHARE_BYTES);
    uint64_t share_bytes = total / cu_max(wanted, 1);
    uint64_t passed = 0; /* the bytes of the files before this one */
    CuShare *share = add_share(arena, &shares);
    for (size_t i = 0; i < files->count; passed += sizes[i++]) {
        CuPiece piece = {.file = files->items[i],
                         .slice = {.end.offset = sizes[i], .to = sizes[i]}};
        CuPiece rest;
        while (shares.count < wanted &&
               cut(&piece, cu_subtract(shares.count * share_bytes, passed), &rest)) {
            *CU_APPEND(arena, *share) = piece;
            share = add_share(arena, &shares);
            piece = rest;
        }
        bool is_mostly_beyond = passed + sizes[i] / 2 > shares.count * share_bytes;
        if (share->count && shares.count < wanted && is_mostly_beyond)
            share = add_share(arena, &shares);
        *CU_APPEND(arena, *share) = piece;
    }
    return shares;
}
