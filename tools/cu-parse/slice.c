/* Reads a part of a file by itself, for as long as that gives what reading the whole would. */
#include "parse.h"
#include "text_reader.h"

enum { SAW_MESSAGE = 1, SAW_LOGGER = 2, IN_DUMP = 4, HEADER_PART = 8 };

static bool on_lines(void *reader, CuToken *tokens, size_t count) {
    return cu_read_tokens(reader, tokens, count);
}

/* A line longer than a block is JSON. */
static bool on_fragment(void *reader, CuText text, bool ends_line) {
    (void)reader;
    (void)text;
    (void)ends_line;
    return false;
}

static bool on_unterminated(void *reader, CuText text) {
    return cu_read_unterminated(reader, text);
}

static bool is_plain(const CuTextReader *reader) {
    const CuEvents *events = reader->events;
    return !events->has_memory && !events->is_recording && !events->unread_line &&
           !events->scenario.length && !reader->inner && !reader->explorer.used;
}

static bool on_pause(void *reader, uint64_t bytes) {
    (void)bytes;
    return is_plain(reader);
}

static bool read_range(CuTextReader *reader, uint64_t start, uint64_t end) {
    CuEvents *events = reader->events;
    CuLineHandler handler = {on_lines, on_fragment, on_unterminated, on_pause, reader};
    CuInput *input = cu_input_open_range(events->context, events->file.data, start, end);
    bool ok = input && cu_read_lines(events->context, input, 1, &handler);
    cu_input_close(input);
    return ok;
}

static bool read_to_edge(CuTextReader *reader, uint64_t start, CuSliceEdge *edge) {
    if (!read_range(reader, start, edge->offset))
        return false;
    edge->line = reader->events->line;
    edge->style = reader->header.part * HEADER_PART;
    edge->style |= reader->saw_message ? SAW_MESSAGE : 0;
    edge->style |= reader->saw_logger ? SAW_LOGGER : 0;
    edge->style |= cu_dump_is_open(&reader->dump) ? IN_DUMP : 0;
    return true;
}

bool cu_parse_slice(CuContext *context, CuText path, CuSlice *slice, CuStage *sink) {
    CuEvents events = {.context = context, .sink = sink};
    CuTextReader *reader = cu_text_reader_new(&events);
    slice->start.line = slice->end.line = UINT64_MAX;
    bool ok = cu_begin_file(&events, path);
    events.line = slice->first_line;
    ok = ok && read_to_edge(reader, slice->from, &slice->start) &&
         read_to_edge(reader, slice->start.offset, &slice->end) &&
         read_range(reader, slice->end.offset, slice->to) && cu_read_end(reader) &&
         cu_end_file(&events) && is_plain(reader);
    cu_text_reader_free(reader);
    cu_events_free(&events);
    return ok;
}
