#include "text_reader.h"

#include "colour.h"
#include "headers.h"
#include "model/solana.h"

#include <inttypes.h>
#include <stdlib.h>

/* A dump in a Debug string in a JSON logger's message in a Docker log. */
enum { MAX_NESTING = 4 };

static bool read_line(CuTextReader *reader, CuText text);

static bool read_nested(void *outer, CuText text) {
    CuTextReader *reader = outer;
    if (reader->nesting == MAX_NESTING)
        return true;
    if (!reader->inner) {
        reader->inner = cu_text_reader_new(reader->events);
        reader->inner->nesting = reader->nesting + 1;
    }
    /* A string that begins as a message is one message, whatever its further lines look like. */
    CuLogLine line;
    cu_take_suffix(&text, "\n");
    if (!reader->events->collecting && cu_parse_log_line(text, &line) && line.type == CU_RECORD_LOG)
        return read_line(reader->inner, text);
    bool ok = true;
    bool several = cu_contains(text, "\n");
    while (ok && text.length)
        ok = read_line(reader->inner, cu_take_until(&text, '\n'));
    return ok && (!several || !reader->events->collecting ||
                  cu_leave_record(&reader->inner->header, reader->events));
}

CuTextReader *cu_text_reader_new(CuEvents *events) {
    CuTextReader *reader = cu_allocate(1, sizeof *reader);
    reader->events = reader->dump.envelopes.events = events;
    reader->dump.envelopes.read_text = read_nested;
    reader->dump.envelopes.reader = reader;
    return reader;
}

void cu_text_reader_free(CuTextReader *reader) {
    if (reader->inner)
        cu_text_reader_free(reader->inner);
    cu_dump_free(&reader->dump);
    cu_harness_free(&reader->harness);
    cu_buffer_free(&reader->uncoloured);
    free(reader);
}

static bool in_record(const CuTextReader *reader) {
    return reader->header.part == CU_IN_BODY;
}

static inline void follow_frames(CuTextReader *reader, const CuLogLine *line) {
    CuRecordType type = line->type;
    if (type == CU_RECORD_INVOKE)
        reader->depth = line->event.depth ? line->event.depth : reader->depth + 1;
    else if (type == CU_RECORD_SUCCESS || type == CU_RECORD_FAILED)
        reader->depth -= reader->depth > 0;
    else if (type == CU_RECORD_TRUNCATED)
        reader->depth = 0;
    reader->after_message = type == CU_RECORD_LOG;
    reader->saw_message |= reader->after_message;
}

/* LiteSVM's pretty_logs() colours each line and cuts `Program log: `; Jest colours its own. */
static bool is_stripped_message(const CuTextReader *reader, CuText text) {
    return !reader->saw_message && !reader->prefix.logger && !reader->in_builtin &&
           ((reader->painted && reader->runtime_painted) || cu_starts(text, "Instruction: ") ||
            cu_starts(text, "CU_PROFILER_"));
}

/* Sets `taken` when the line belongs to the open frame. */
static bool read_free_text(CuTextReader *reader, CuText line, bool *taken) {
    bool continues = reader->after_message;
    CuText text = reader->depth ? cu_free_text(&reader->prefix, line, in_record(reader), &continues)
                                : (CuText){0};
    *taken = text.data != NULL;
    reader->after_message = *taken && continues;
    if (!*taken || !cu_trim(text).length)
        return true;
    /* cu-profiler ends a frame with this line, which has neither an address nor a cause. */
    CuRecordType type = cu_is(text, "Program failed to complete") && !continues ? CU_RECORD_FAILED
                        : is_stripped_message(reader, text)                     ? CU_RECORD_LOG
                                                                                : CU_RECORD_TEXT;
    /* The runtime indents nothing, and test runners most of what they add. */
    if (type == CU_RECORD_TEXT && !continues && cu_is_space(text.data[0]))
        return true;
    reader->depth -= type == CU_RECORD_FAILED;
    return cu_emit_line(reader->events, (CuLogLine){type, {.text = text, .continues = continues}});
}

/* Whether `at` lies in a string of JSON or of a dump. */
static bool is_quoted(CuText line, const char *at) {
    bool inside = false;
    for (const char *c = line.data; c < at; c++)
        if (*c == '\\' && inside)
            c++;
        else if (*c == '"')
            inside = !inside;
    /* A prefix can have a lone quote too, as in the name of a CI step. */
    return (inside && (at[-1] == '"' || cu_contains(cu_span(at, cu_end(line)), "\""))) ||
           (at > line.data && (at[-1] == '\'' || at[-1] == '`'));
}

/* What is left of an `invoke` or a `consumed` line after wrapping, or with more text behind it. */
static void note_if_mangled(CuTextReader *reader, CuText text) {
    if (reader->mangled_line || reader->after_message)
        return;
    const char *at = cu_find(text, CU_TEXT("invoke ["));
    if (!at && cu_contains(text, "Program "))
        at = cu_find(text, CU_TEXT(" consumed "));
    if (at && !is_quoted(text, at))
        reader->mangled_line = reader->events->line;
}

/* Sets `taken` unless the line turns out to be no line of the runtime's. */
static bool change_prefix(CuTextReader *reader, CuText prefix_text, const CuLogLine *line,
                          bool *taken) {
    bool glued = cu_read_harness_line(&reader->harness, reader->events, prefix_text);
    CuPrefix prefix = cu_learn_prefix(prefix_text);
    bool imitation = reader->depth && reader->after_message &&
                     cu_is_imitation(&reader->prefix, &prefix, in_record(reader));
    /* Error messages quote the last line of a log. */
    bool quotation = !reader->depth && line->type == CU_RECORD_FAILED && !prefix.logger &&
                     !prefix.blank && reader->has_prefix;
    if (!(*taken = glued || !(imitation || quotation)))
        return true;
    note_if_mangled(reader, prefix_text); /* A list of lines was printed as one. */
    reader->saw_logger |= prefix.logger;
    reader->prefix = prefix;
    reader->has_prefix = true;
    return !prefix.logger || cu_leave_record(&reader->header, reader->events);
}

static bool read_runtime_line(CuTextReader *reader, CuText text, const char *start, CuLogLine *line,
                              bool plain) {
    CuText prefix = cu_span(text.data, start);
    bool taken = true;
    if ((prefix.length != reader->prefix.length || !reader->has_prefix) &&
        !change_prefix(reader, prefix, line, &taken))
        return false;
    if (!taken)
        return read_free_text(reader, text, &taken);
    if (reader->saw_logger && (reader->prefix.surfpool || reader->header.part == CU_IN_COPY))
        return true;
    if (cu_dump_is_open(&reader->dump) && !cu_abandon_dump(&reader->dump.envelopes))
        return false;
    if (reader->header.part && reader->header.part != CU_IN_BODY &&
        !cu_begin_body(&reader->header, reader->events))
        return false;
    if (line->type == CU_RECORD_INVOKE && !reader->saw_message) {
        const CuKnownProgram *known = cu_known_program(line->event.program_id);
        reader->in_builtin = known && known->metering != CU_METERED;
    } else if (line->type == CU_RECORD_SUCCESS) {
        reader->in_builtin = false;
    }
    follow_frames(reader, line);
    reader->runtime_painted = reader->painted;
    reader->unsettled = true;
    return plain ? cu_emit_plain_line(reader->events, line) : cu_emit_line(reader->events, *line);
}

static bool may_hold_dump(CuText text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '{' || text.data[i] == '"' || text.data[i] == '\'')
            return true;
    return cu_ends(cu_trim(text), "[");
}

static bool has_quoted_runtime_text(CuText text) {
    return cu_contains(text, "\"Program ") || cu_contains(text, "'Program ");
}

static bool read_dump_line(CuTextReader *reader, CuText text, bool ends_line) {
    CuEnvelopes *envelopes = &reader->dump.envelopes;
    envelopes->tail_next = reader->header.part == CU_BEFORE_TAIL ||
                           (envelopes->tail_next && cu_dump_is_open(&reader->dump));
    envelopes->tail = reader->header.tail;
    if (reader->header.part == CU_BEFORE_TAIL)
        reader->header.part = CU_OUTSIDE;
    return cu_read_dump(&reader->dump, text, ends_line);
}

/* libtest does not end its `test NAME ... ` line, so a dump may begin there. */
static bool read_harness_line(CuTextReader *reader, CuText text, bool quoted) {
    if (quoted) {
        const char *dots = cu_find(text, CU_TEXT(" ... "));
        if (!dots || is_quoted(text, dots))
            return false;
        text = cu_span(text.data, dots + strlen(" ... "));
    }
    return cu_read_harness_line(&reader->harness, reader->events, text);
}

static bool read_if_dump(CuTextReader *reader, CuText text) {
    return !(cu_dump_is_open(&reader->dump) || may_hold_dump(text)) ||
           read_dump_line(reader, text, true);
}

/* A line that is not the runtime's own. */
static bool read_other_line(CuTextReader *reader, CuText text, bool quoted) {
    bool taken = false;
    if (!reader->dump.envelopes.is_rpc && read_harness_line(reader, text, quoted))
        return !may_hold_dump(text) || read_dump_line(reader, text, true);
    if (quoted)
        return read_if_dump(reader, text);
    if (!reader->dump.envelopes.is_rpc) {
        if (!cu_read_header(&reader->header, reader->events, text, reader->depth > 0,
                            reader->saw_logger, &taken))
            return false;
        if (taken) {
            reader->depth = 0;
            return !cu_dump_is_open(&reader->dump) || cu_abandon_dump(&reader->dump.envelopes);
        }
    }
    if (!read_free_text(reader, text, &taken))
        return false;
    note_if_mangled(reader, text);
    return taken || read_if_dump(reader, text);
}

static bool read_line(CuTextReader *reader, CuText text) {
    while (cu_take_suffix(&text, "\r"))
        continue;
    text = cu_remove_colour(&reader->uncoloured, text, &reader->painted);
    cu_take(&text, "\xef\xbb\xbf"); /* where saved files were joined */
    bool taken = false;
    if (!reader->depth && !cu_read_explorer_line(&reader->explorer, reader->events, text, &taken))
        return false;
    CuLogLine line;
    const char *start = taken ? NULL : cu_find_log_line(text, &line);
    bool quoted = start ? is_quoted(text, start) : has_quoted_runtime_text(text);
    if (start && !quoted)
        return read_runtime_line(reader, text, start, &line, false);
    return taken || read_other_line(reader, text, quoted);
}

/* Whether a plain runtime line behind the usual prefix would change nothing but the frames. */
static bool is_steady(const CuTextReader *reader) {
    const CuEvents *events = reader->events;
    return reader->saw_message && reader->unsettled && !reader->prefix.surfpool &&
           !reader->explorer.used && !reader->explorer.heading.length &&
           (reader->header.part == CU_OUTSIDE || reader->header.part == CU_IN_BODY) &&
           !cu_dump_is_open(&reader->dump) && events->evidence && !events->noting_ending &&
           !events->source_changed;
}

/* The short way through read_runtime_line, for a run of such lines. NULL after an error. */
static CuToken *read_steady_run(CuTextReader *reader, CuToken *token, const CuToken *end) {
    CuEvents *events = reader->events;
    for (;
         token < end && token->line.type && token->hint == token->text.data + reader->prefix.length;
         token++) {
        follow_frames(reader, &token->line);
        token->line.event.line = ++events->line;
        if (!cu_push(events->sink, token->line.type, &token->line.event))
            return NULL;
    }
    return token;
}

static bool read_token(CuTextReader *reader, CuToken *token) {
    bool taken = false;
    reader->events->line++;
    reader->painted = false;
    if (!reader->events->evidence && !reader->saw_validator)
        reader->saw_validator =
            cu_contains(token->text, " solana_") || cu_contains(token->text, " agave_");
    if (token->line.type && !reader->explorer.depth && !reader->explorer.heading.length)
        return read_runtime_line(reader, token->text, token->hint, &token->line, true);
    if (token->hint || reader->header.part || cu_dump_is_open(&reader->dump) ||
        reader->explorer.used || cu_may_begin_tests(token->text) ||
        (reader->harness.nextest && cu_contains(token->text, "invoke [")))
        return read_line(reader, token->text);
    if (!reader->events->evidence)
        note_if_mangled(reader, token->text);
    return !reader->depth || read_free_text(reader, token->text, &taken);
}

bool cu_read_tokens(CuTextReader *reader, CuToken *tokens, size_t count) {
    for (CuToken *token = tokens, *end = tokens + count; token < end; token++) {
        if (token->line.type && is_steady(reader) && !(token = read_steady_run(reader, token, end)))
            return false;
        if (token == end)
            break;
        if (!read_token(reader, token))
            return false;
    }
    return true;
}

bool cu_read_fragment(CuTextReader *reader, CuText text, bool ends_line) {
    CuEvents *events = reader->events;
    if (reader->long_line_bytes == 0) {
        events->line++;
        CuLogLine line;
        const char *start = cu_find_log_line(text, &line);
        /* A message that long is kept to its first fragment. */
        reader->skipping_long_line = start && !is_quoted(text, start);
        if (reader->skipping_long_line && !read_runtime_line(reader, text, start, &line, false))
            return false;
    }
    reader->long_line_bytes += text.length;
    if (!reader->skipping_long_line && !read_dump_line(reader, text, ends_line))
        return false;
    if (reader->dump.envelopes.is_json || reader->dump.envelopes.is_rpc)
        reader->long_line_bytes = 1;
    if (reader->long_line_bytes > CU_MAX_LINE_BYTES)
        return cu_fail(events->context, CU_EXIT_DATA,
                       "%.*s:%" PRIu64
                       ": the line is longer than the limit of %d MiB and is not JSON, so this is "
                       "no Solana log; pass the test output as it was written",
                       CU_SHOW(events->file), events->line, CU_MAX_LINE_BYTES >> 20);
    reader->long_line_bytes *= !ends_line;
    return true;
}

bool cu_read_unterminated(CuTextReader *reader, CuText text) {
    CuEvents *events = reader->events;
    CuLogLine line;
    events->line++;
    CuText plain = cu_remove_colour(&reader->uncoloured, text, &reader->painted);
    if (reader->has_prefix && !cu_find_log_line(plain, &line) &&
        !cu_contains(plain, "failed to complete") && cu_is_cut_line(&reader->prefix, plain))
        return cu_emit_mark(events, CU_RECORD_CUT);
    return read_line(reader, text);
}

bool cu_read_silence(CuTextReader *reader) {
    if (reader->inner && !cu_read_silence(reader->inner))
        return false;
    if (!reader->unsettled || reader->depth || reader->header.part == CU_IN_HEAD)
        return true;
    reader->unsettled = false;
    reader->header.part = CU_OUTSIDE;
    return cu_emit_boundary(reader->events);
}

bool cu_read_end(CuTextReader *reader) {
    return (!reader->inner || cu_read_end(reader->inner)) &&
           cu_abandon_dump(&reader->dump.envelopes) &&
           (reader->header.part != CU_IN_HEAD || cu_emit_mark(reader->events, CU_RECORD_CUT));
}
