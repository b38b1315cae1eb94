#include "stream.h"

#include "base/utf8.h"
#include "io/output.h"

#include <inttypes.h>
#include <unistd.h>

enum { READ_BYTES = 256 * 1024, FLUSH_BYTES = 128 * 1024 };

bool cu_writer_flush(CuWriter *writer) {
    CuText pending = cu_buffer_text(&writer->pending);
    writer->pending.length = 0;
    return cu_write_stdout(writer->stage.context, pending);
}

static bool write_record(CuStage *stage, CuRecord *record) {
    CuWriter *writer = (CuWriter *)stage;
    cu_encode_record(&writer->pending, record);
    return writer->pending.length < FLUSH_BYTES || cu_writer_flush(writer);
}

bool cu_writer_open(CuWriter *writer, CuContext *context) {
    *writer = (CuWriter){.stage = {.push = write_record, .context = context}};
    cu_widen_pipe(STDOUT_FILENO);
    CuRecord begin = {.type = CU_RECORD_BEGIN, .begin = &(CuBegin){CU_SCHEMA_VERSION}};
    return write_record(&writer->stage, &begin) && cu_writer_flush(writer);
}

bool cu_writer_close(CuWriter *writer) {
    CuContext *context = writer->stage.context;
    CuBuffer message = {0};
    cu_put_repaired(&message, cu_text(context->message));
    CuEnd end = {context->exit, {message.data, message.length}};
    cu_encode_record(&writer->pending, &(CuRecord){.type = CU_RECORD_END, .end = &end});
    cu_writer_flush(writer);
    cu_buffer_free(&writer->pending);
    cu_buffer_free(&message);
    return context->exit == CU_EXIT_OK;
}

typedef struct Reader {
    CuContext *context;
    const char *name;
    CuStage *stage;
    CuArena arena;
    uint64_t line;
    uint64_t records;
    uint64_t open_streams;
} Reader;

#define UPSTREAM_FAILED "an earlier stage failed: "

bool cu_failed_upstream(const CuContext *context) {
    return cu_starts(cu_text(context->message), UPSTREAM_FAILED);
}

static bool read_end(Reader *reader, const CuEnd *end) {
    reader->open_streams -= reader->open_streams > 0;
    if (end->exit == CU_EXIT_OK)
        return true;
    CuText cause = end->message;
    cu_take(&cause, UPSTREAM_FAILED);
    return cu_fail(reader->context, end->exit <= UINT8_MAX ? (CuExit)end->exit : CU_EXIT_DATA,
                   UPSTREAM_FAILED "%.*s", CU_SHOW(cause));
}

static bool read_line(Reader *reader, CuText line) {
    reader->line++;
    CuRecord record = {.bytes = cu_trim(line)};
    if (!record.bytes.length)
        return true;
    reader->records++;
    cu_arena_reset(&reader->arena);
    if (!cu_peek_record_type(&reader->arena, record.bytes, &record.type) ||
        !cu_ends(record.bytes, "}"))
        return cu_fail(reader->context, CU_EXIT_DATA,
                       "%s:%" PRIu64
                       ": not a whole record (a JSON object with a `type`, on one line); "
                       "pass logs through cu-parse first, and give jq the flag -c",
                       reader->name, reader->line);
    const CuSchema *schema = cu_record_schema(record.type);
    CuStage *stage = reader->stage;
    if (schema && (record.type >= CU_RECORD_BEGIN || !stage->needs ||
                   stage->needs(stage, record.type, record.bytes))) {
        record.body = cu_arena_array(&reader->arena, 1, schema->size);
        if (!cu_decode(reader->context, &reader->arena, schema, record.body, record.bytes,
                       reader->name, reader->line))
            return false;
    }
    if (!record.body || record.type < CU_RECORD_BEGIN)
        return stage->push(stage, &record);
    if (record.type == CU_RECORD_END)
        return read_end(reader, record.end);
    reader->open_streams++;
    return record.begin->schema_version <= CU_SCHEMA_VERSION ||
           cu_fail(reader->context, CU_EXIT_DATA,
                   "%s:%" PRIu64 ": these records are of schema version %" PRIu64
                   "; upgrade cu-tools",
                   reader->name, reader->line, record.begin->schema_version);
}

/* Reads the whole lines in `buffer`, and leaves the rest there. None ends before `scanned`. */
static bool read_lines(Reader *reader, CuBuffer *buffer, size_t scanned) {
    const char *line = buffer->data;
    const char *end = line + buffer->length;
    for (const char *at = line + scanned; (at = memchr(at, '\n', (size_t)(end - at))); line = ++at)
        if (!read_line(reader, cu_span(line, at)))
            return false;
    buffer->length = (size_t)(end - line);
    if (line != buffer->data)
        memmove(buffer->data, line, buffer->length);
    return buffer->length <= CU_MAX_RECORD_BYTES ||
           cu_fail(
               reader->context, CU_EXIT_DATA,
               "%s:%" PRIu64
               ": the record is longer than the limit of %d MiB; pass logs through cu-parse first",
               reader->name, reader->line + 1, CU_MAX_RECORD_BYTES >> 20);
}

bool cu_read_records(CuContext *context, CuInput *input, const char *name, CuStage *stage,
                     CuWriter *writer) {
    Reader reader = {.context = context, .name = name, .stage = stage};
    CuBuffer buffer = {0};
    bool ok = true;
    for (size_t got = 1; ok && got;) {
        size_t scanned = buffer.length;
        ok = (!writer || cu_input_wait(input, 0) || cu_writer_flush(writer)) &&
             cu_input_read(context, input, cu_buffer_room(&buffer, READ_BYTES), READ_BYTES, &got);
        buffer.length += ok ? got : 0;
        ok = ok && read_lines(&reader, &buffer, scanned);
    }
    ok = ok && read_line(&reader, cu_buffer_text(&buffer));
    cu_buffer_free(&buffer);
    cu_arena_free(&reader.arena);
    if (ok && reader.records == 0)
        return cu_fail(
            context, CU_EXIT_DATA,
            "%s holds no record: the stage before this one did not run, or wrote nothing", name);
    if (ok && reader.open_streams)
        return cu_fail(context, CU_EXIT_DATA,
                       "%s:%" PRIu64 ": the records stop before their `end`: an earlier stage was "
                       "killed, or the file is cut short; run it again",
                       name, reader.line);
    return ok;
}

bool cu_read_record_files(CuContext *context, const CuTexts *paths, CuStage *stage,
                          CuWriter *writer) {
    for (size_t i = 0; i == 0 || i < paths->count; i++) {
        const char *path = paths->count ? paths->items[i].data : "-";
        CuInput *input = cu_input_open(context, path);
        bool ok =
            input && cu_read_records(context, input, strcmp(path, "-") ? path : "standard input",
                                     stage, writer);
        cu_input_close(input);
        if (!ok)
            return false;
    }
    return true;
}
