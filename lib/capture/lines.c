#include "lines.h"

#include "data/json_reader.h"
#include "io/output.h"

#include <inttypes.h>

enum { READ_BYTES = 256 * 1024 };

#define OPENING(key) CU_LITERAL("{\"" key "\":")

static const CuText openings[] = {
    [CU_LINE_TEST] = OPENING("cuTest"),
    [CU_LINE_ACCOUNT] = OPENING("cuAccount"),
    [CU_LINE_DATA] = OPENING("cuData"),
    [CU_LINE_PROFILE] = OPENING("cuProfile"),
    [CU_LINE_BEHAVIOR] = OPENING("cuBehavior"),
    [CU_LINE_PROGRAM] = OPENING("cuProgram"),
    [CU_LINE_PROVENANCE] = OPENING("cuProvenance"),
    [CU_LINE_STATES] = OPENING("cuStates"),
    [CU_LINE_COMMAND] = OPENING("cuCommand"),
    [CU_LINE_NUMBER] = OPENING("cuLine"),
};

CuLineKind cu_line_kind(CuText line) {
    if (cu_starts(line, "{\"cu"))
        for (CuLineKind kind = CU_LINE_TEST; kind < CU_LENGTH(openings); kind++)
            if (cu_has_prefix(line, openings[kind]))
                return kind;
    return CU_LINE_OTHER;
}

uint64_t cu_renumber(CuText line, uint64_t own) {
    uint64_t number = 0;
    line = cu_after(line, openings[CU_LINE_NUMBER].length);
    return cu_take_count(&line, &number) && number ? number - 1 : own;
}

void cu_put_line(CuBuffer *out, CuLineKind kind, const CuSchema *schema, const void *value) {
    cu_put(out, openings[kind]);
    cu_encode(out, schema, value);
    cu_puts(out, "}\n");
}

void cu_copy_line(CuBuffer *out, CuText line) {
    cu_put(out, line);
    cu_putc(out, '\n');
}

bool cu_decode_line(CuContext *context, CuArena *arena, const CuSchema *schema, void *value,
                    CuText line, const char *file, uint64_t number) {
    CuText member = cu_trim(cu_after(line, openings[cu_line_kind(line)].length));
    if (!cu_take_suffix(&member, "}"))
        return cu_fail(context, CU_EXIT_DATA,
                       "%s:%" PRIu64 ": the line is cut short; copy the capture again, or record "
                       "the tests again",
                       file, number);
    return cu_decode(context, arena, schema, value, member, file, number);
}

CuText cu_find_member(CuArena *arena, CuText object, const char *name) {
    if (!cu_contains(object, name))
        return (CuText){0};
    CuJsonReader json = cu_json_reader(object, arena);
    CuText key;
    CuText value;
    cu_json_open(&json, '{');
    while (cu_json_next_key(&json, &key) && cu_json_skip(&json, &value))
        if (cu_is(key, name))
            return value;
    return (CuText){0};
}

CuText cu_find_string(CuArena *arena, CuText object, const char *name) {
    CuText value = cu_or(cu_find_member(arena, object, name), CU_TEXT(""));
    cu_take(&value, "[");
    CuJsonReader json = cu_json_reader(value, arena);
    CuText string;
    return cu_json_string(&json, &string) ? string : (CuText){0};
}

bool cu_open_capture(CuContext *context, const char *path, CuCaptureReader *reader) {
    *reader = (CuCaptureReader){.context = context,
                                .name = strcmp(path, "-") ? path : "standard input",
                                .input = cu_input_open_capture(context, path)};
    reader->failed = !reader->input;
    return !reader->failed;
}

static bool read_more(CuCaptureReader *reader) {
    CuBuffer *buffer = &reader->buffer;
    buffer->length -= reader->taken;
    if (reader->taken)
        memmove(buffer->data, buffer->data + reader->taken, buffer->length);
    reader->taken = 0;
    if (buffer->length > CU_MAX_CAPTURE_LINE_BYTES)
        return cu_fail(reader->context, CU_EXIT_DATA,
                       "%s:%" PRIu64 ": the line is longer than the limit of %d MiB, so this is no "
                       "capture; give a file that cu-record wrote",
                       reader->name, reader->number + 1, CU_MAX_CAPTURE_LINE_BYTES >> 20);
    size_t got = 0;
    if (!cu_input_read(reader->context, reader->input, cu_buffer_room(buffer, READ_BYTES),
                       READ_BYTES, &got))
        return false;
    buffer->length += got;
    reader->ended = !got;
    return true;
}

bool cu_next_line(CuCaptureReader *reader) {
    for (size_t searched = 0; !reader->failed;) {
        CuText rest = cu_after(cu_buffer_text(&reader->buffer), reader->taken);
        const char *end = memchr(rest.data + searched, '\n', rest.length - searched);
        if (!end && !reader->ended) {
            searched = rest.length;
            reader->failed = !read_more(reader);
            continue;
        }
        if (!rest.length)
            break;
        searched = 0;
        reader->line = end ? cu_span(rest.data, end) : rest;
        reader->taken += reader->line.length + (end ? 1 : 0);
        reader->number++;
        reader->line = cu_trim(reader->line);
        reader->kind = cu_line_kind(reader->line);
        if (reader->kind == CU_LINE_NUMBER)
            reader->number = cu_renumber(reader->line, reader->number);
        else if (reader->line.length)
            return true;
    }
    return false;
}

bool cu_close_capture(CuCaptureReader *reader) {
    cu_input_close(reader->input);
    cu_buffer_free(&reader->buffer);
    return !reader->failed;
}

bool cu_decode_next(CuCaptureReader *reader, CuArena *arena, const CuSchema *schema, void *value) {
    reader->failed = !cu_decode_line(reader->context, arena, schema, value, reader->line,
                                     reader->name, reader->number);
    return !reader->failed;
}

bool cu_join_captures(CuContext *context, const CuTexts *paths, const char *joined) {
    CuNewFile file;
    if (!cu_new_file(context, &file, joined))
        return false;
    bool ok = true;
    CU_EACH (const CuText, path, *paths)
        ok = ok &&
             cu_copy_input(context, cu_input_open_capture(context, path->data), file.descriptor,
                           joined) &&
             cu_write(context, file.descriptor, joined, CU_TEXT("\n"));
    return cu_close_new_file(context, &file, ok);
}
