#include "fit.h"

#include "base/number.h"
#include "base/utf8.h"

#define END_OF_DETAILS "\n</details>\n"

enum { SHORTEST_FENCE = 3 };

/* What is open after some lines. */
typedef struct Blocks {
    CuText fence;
    size_t details;
} Blocks;

static size_t size_of(CuText text, CuSizeUnit unit) {
    if (unit == CU_IN_BYTES)
        return text.length;
    size_t size = 0;
    while (text.length)
        size += cu_take_character(&text) > 0xffff ? 2 : 1;
    return size;
}

static CuText fence_of(CuText line) {
    size_t length = 0;
    if (cu_starts(line, "`") || cu_starts(line, "~"))
        while (length < line.length && line.data[length] == line.data[0])
            length++;
    return (CuText){line.data, length < SHORTEST_FENCE ? 0 : length};
}

static Blocks after_line(Blocks open, CuText line) {
    line = cu_trim(line);
    CuText fence = fence_of(line);
    if (open.fence.length) {
        if (fence.length == line.length && cu_has_prefix(fence, open.fence))
            open.fence.length = 0;
        return open;
    }
    open.fence = fence;
    if (cu_starts(line, "<details"))
        open.details++;
    if (open.details && cu_ends(line, "</details>"))
        open.details--;
    return open;
}

/* With a line end before and after the fence, and a blank line before the notice. */
static size_t closing_size(Blocks open) {
    return open.fence.length + 3 + open.details * strlen(END_OF_DETAILS);
}

/* The whole characters of `line` that fit. */
static CuText start_of(CuText line, size_t room, CuSizeUnit unit) {
    CuText kept = {line.data, 0};
    for (CuText rest = line; rest.length; kept = cu_span(line.data, rest.data)) {
        cu_take_character(&rest);
        size_t size = size_of(cu_span(cu_end(kept), rest.data), unit);
        if (size > room)
            break;
        room -= size;
    }
    return kept;
}

void cu_put_fitted_markdown(CuBuffer *out, CuText markdown, size_t limit, CuSizeUnit unit,
                            CuText notice) {
    if (size_of(markdown, unit) <= limit) {
        cu_put(out, markdown);
        return;
    }
    size_t room = limit - size_of(notice, unit);
    Blocks open = {0};
    while (markdown.length) {
        CuText line = cu_take_until(&markdown, '\n');
        Blocks next = after_line(open, line);
        size_t size = size_of(line, unit) + 1;
        if (size + closing_size(next) > room) {
            /* Dropping a line that is longer than all before it would waste most of the room. */
            if (room > limit / 2 && !fence_of(cu_trim(line)).length)
                cu_put(out, start_of(line, cu_subtract(room, closing_size(open)), unit));
            break;
        }
        cu_put(out, line);
        cu_putc(out, '\n');
        room -= size;
        open = next;
    }
    if (out->length && out->data[out->length - 1] != '\n')
        cu_putc(out, '\n');
    if (open.fence.length)
        cu_printf(out, "%.*s\n", CU_SHOW(open.fence));
    for (; open.details; open.details--)
        cu_puts(out, END_OF_DETAILS);
    cu_putc(out, '\n');
    cu_put(out, notice);
}
