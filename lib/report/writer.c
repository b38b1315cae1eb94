#include "writer.h"

void cu_leave_blank_line(CuDocument *document) {
    CuText written = cu_buffer_text(document->out);
    if (written.length && !cu_ends(written, "\n\n"))
        cu_putc(document->out, '\n');
}

static bool is_plain_command(CuText text) {
    for (size_t i = 0; i < text.length; i++)
        if (!cu_is_alnum(text.data[i]) && !(text.data[i] && strchr(" -_:./=", text.data[i])))
            return false;
    return text.length > 0;
}

bool cu_take_code_span(CuText *prose, CuText *before, CuText *code) {
    CuText rest = *prose;
    *before = cu_take_until(&rest, '`');
    *code = cu_take_until(&rest, '`');
    bool closed = cu_end(*code) != cu_end(*prose);
    if (!is_plain_command(*code) || !closed || cu_starts(rest, "`"))
        return false;
    *prose = rest;
    return true;
}
