#include "text_reader.h"

#include "colour.h"
#include "headers.h"
#include "model/solana.h"
#include "remnants.h"

#include <inttypes.h>
#include <stdlib.h>

/* A dump in a Debug string in a JSON logger's message in a Docker log. */
enum { MAX_NESTING = 4 };

enum { MAX_EXAMPLES = 12 };

static bool read_line(CuTextReader *reader, CuText text);

static void open_inner(CuTextReader *reader) {
    if (reader->inner)
        return;
    reader->inner = cu_text_reader_new(reader->events);
    reader->inner->nesting = reader->nesting + 1;
}

static bool read_nested(void *outer, CuText text) {
    CuTextReader *reader = outer;
    if (reader->nesting == MAX_NESTING)
        return true;
    open_inner(reader);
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
    cu_side_line_free(&reader->side_line);
    cu_harness_free(&reader->harness);
    cu_buffer_free(&reader->uncoloured);
    cu_buffer_free(&reader->respaced);
    free(reader);
}

static bool in_record(const CuTextReader *reader) {
    return reader->header.part == CU_IN_BODY;
}

static inline uint64_t depth_after(uint64_t depth, const CuLogLine *line) {
    switch (line->type) {
    case CU_RECORD_INVOKE:
        return line->event.depth ? line->event.depth : depth + 1;
    case CU_RECORD_SUCCESS:
    case CU_RECORD_FAILED:
        return depth ? depth - 1 : 0;
    case CU_RECORD_TRUNCATED:
        return 0;
    default:
        return depth;
    }
}

static bool after_message(const CuTextReader *reader) {
    return reader->last_type == CU_RECORD_LOG;
}

/* LiteSVM's pretty_logs() colours each line and cuts `Program log: `; Jest colours its own. */
static bool is_stripped_message(const CuTextReader *reader, CuText text) {
    return !reader->saw_message && !reader->prefix.logger && !reader->in_builtin &&
           ((reader->painted && reader->runtime_painted) || cu_starts(text, "Instruction: ") ||
            cu_starts(text, "CU_PROFILER_"));
}

static CuRecordType type_of_free_text(const CuTextReader *reader, CuText text, bool continues) {
    /* cu-profiler ends a frame with this line, which has neither an address nor a cause. */
    if (cu_is(text, "Program failed to complete") && !continues)
        return CU_RECORD_FAILED;
    return is_stripped_message(reader, text) ? CU_RECORD_LOG : CU_RECORD_TEXT;
}

/* Sets `taken` when the line belongs to the open frame. */
static bool read_free_text(CuTextReader *reader, CuText line, bool *taken) {
    bool continues = after_message(reader);
    CuText text = reader->depth ? cu_free_text(&reader->prefix, line, in_record(reader), &continues)
                                : (CuText){0};
    *taken = text.data != NULL;
    reader->last_type = *taken && continues ? CU_RECORD_LOG : CU_RECORD_OTHER;
    if (!*taken || !cu_trim(text).length)
        return true;
    CuRecordType type = type_of_free_text(reader, text, continues);
    /* The runtime indents nothing, and test runners most of what they add. */
    if (type == CU_RECORD_TEXT && !continues && cu_is_space(text.data[0]))
        return true;
    if (type == CU_RECORD_FAILED)
        reader->depth--;
    return cu_emit_line(reader->events, (CuLogLine){type, {.text = text, .continues = continues}});
}

/* A further line of a message may hold anything. */
static bool mark_if_unread(CuTextReader *reader, CuText text) {
    return (reader->depth && after_message(reader)) || !cu_holds_unread_line(text) ||
           cu_emit_unread(reader->events);
}

/* Whether a line behind this new prefix only looks like one of the runtime's. */
static bool is_lookalike(const CuTextReader *reader, const CuPrefix *prefix, CuRecordType type) {
    if (reader->depth)
        return after_message(reader) && cu_is_imitation(&reader->prefix, prefix, in_record(reader));
    /* Error messages quote the last line of a log. */
    return type == CU_RECORD_FAILED && !prefix->logger && !prefix->blank && reader->has_prefix;
}

/* Sets `genuine` unless the line turns out to be no line of the runtime's. */
static bool change_prefix(CuTextReader *reader, CuText prefix_text, CuRecordType type,
                          bool *genuine) {
    bool after_harness = cu_read_harness_line(&reader->harness, reader->events, prefix_text);
    CuPrefix prefix = cu_learn_prefix(prefix_text);
    *genuine = after_harness || !is_lookalike(reader, &prefix, type);
    if (!mark_if_unread(reader, prefix_text)) /* Several lines were printed as one. */
        return false;
    if (!*genuine)
        return true;
    reader->saw_logger |= prefix.logger;
    reader->prefix = prefix;
    reader->has_prefix = true;
    return !prefix.logger || cu_leave_record(&reader->header, reader->events);
}

/* At debug level, Surfpool logs each line twice. */
static bool is_copy(const CuTextReader *reader) {
    return reader->saw_logger && (reader->prefix.surfpool || reader->header.part == CU_IN_COPY);
}

/* A runtime line ends any dump before it, and the head of its record. */
static bool end_other_forms(CuTextReader *reader) {
    if (cu_dump_is_open(&reader->dump) && !cu_abandon_dump(&reader->dump.envelopes))
        return false;
    return reader->header.part == CU_OUTSIDE || reader->header.part == CU_IN_BODY ||
           cu_begin_body(&reader->header, reader->events);
}

/* Keeps what is_stripped_message needs. */
static void follow_style(CuTextReader *reader, const CuLogLine *line) {
    if (line->type == CU_RECORD_INVOKE && !reader->saw_message) {
        const CuKnownProgram *known = cu_known_program(line->event.program_id);
        reader->in_builtin = known && known->metering != CU_METERED;
    } else if (line->type == CU_RECORD_SUCCESS) {
        reader->in_builtin = false;
    }
    reader->runtime_painted = reader->painted;
}

/* `line` begins at `start` in `text`. `is_ascii` says that it needs no repair. */
static bool read_runtime_line(CuTextReader *reader, CuText text, const char *start, CuLogLine *line,
                              bool is_ascii) {
    CuText prefix = cu_span(text.data, start);
    bool is_new_prefix = !reader->has_prefix || prefix.length != reader->prefix.length;
    bool genuine = true;
    if (is_new_prefix && !change_prefix(reader, prefix, line->type, &genuine))
        return false;
    if (!genuine)
        return read_free_text(reader, text, &(bool){false});
    if (is_copy(reader))
        return true;
    if (!end_other_forms(reader))
        return false;
    /* The Explorer rewords these two, so behind its arrow they are another explorer's. */
    if (!reader->depth && cu_ends(prefix, "> ") &&
        (line->type == CU_RECORD_LOG || line->type == CU_RECORD_CONSUMED))
        reader->explorer.foreign_line = reader->events->line;
    follow_style(reader, line);
    reader->depth = depth_after(reader->depth, line);
    reader->last_type = line->type;
    reader->saw_message |= line->type == CU_RECORD_LOG;
    reader->lines_since_silence = true;
    if (is_ascii)
        return cu_emit_plain_line(reader->events, line);
    return cu_emit_line(reader->events, *line);
}

static bool may_hold_dump(CuText text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '{' || text.data[i] == '"' || text.data[i] == '\'')
            return true;
    return cu_ends(cu_trim(text), "[");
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

/* A line on its way through the forms. */
typedef struct Line {
    CuText text;
    const char *start; /* of its leftmost runtime line; NULL when it has none */
    CuLogLine runtime;
    const char *joined; /* the start of a whole log on this one line, or NULL */
    bool quoted;        /* what it has of the runtime's is in a string */
    bool taken;         /* a form has read it, so no later one may */
} Line;

static bool read_explorer(CuTextReader *reader, Line *line) {
    return reader->depth ||
           cu_read_explorer_line(&reader->explorer, reader->events, line->text, &line->taken);
}

static bool read_joined_log(CuTextReader *reader, Line *line) {
    if (!line->joined || line->quoted || reader->nesting == MAX_NESTING)
        return true;
    line->taken = true;
    open_inner(reader);
    cu_read_harness_line(&reader->harness, reader->events, cu_span(line->text.data, line->joined));
    bool ok = true;
    for (CuText log = cu_span(line->joined, cu_end(line->text)); ok && log.length;)
        ok = read_line(reader->inner, cu_take_joined_line(&log));
    return ok;
}

static bool read_runtime(CuTextReader *reader, Line *line) {
    line->taken = line->start && !line->quoted;
    return !line->taken ||
           read_runtime_line(reader, line->text, line->start, &line->runtime, false);
}

/* libtest does not end its `test NAME ... ` line, so a dump may begin there. */
static bool read_harness(CuTextReader *reader, Line *line) {
    CuText text = line->text;
    if (reader->dump.envelopes.is_rpc)
        return true;
    if (line->quoted) {
        const char *dots = cu_find(text, CU_TEXT(" ... "));
        if (!dots || cu_is_quoted(text, dots))
            return true;
        text = cu_span(text.data, dots + strlen(" ... "));
    }
    line->taken = cu_read_harness_line(&reader->harness, reader->events, text);
    return !line->taken ||
           (mark_if_unread(reader, line->text) &&
            (!may_hold_dump(line->text) || read_dump_line(reader, line->text, true)));
}

static bool read_header(CuTextReader *reader, Line *line) {
    if (line->quoted || reader->dump.envelopes.is_rpc)
        return true;
    if (!cu_read_header(&reader->header, reader->events, line->text, reader->depth > 0,
                        reader->saw_logger, &line->taken))
        return false;
    if (!line->taken)
        return true;
    reader->depth = 0;
    return !cu_dump_is_open(&reader->dump) || cu_abandon_dump(&reader->dump.envelopes);
}

/* This form has no hint, and needs none: the line after a success is always read. */
static bool read_late_failure(CuTextReader *reader, Line *line) {
    bool may_follow = reader->last_type == CU_RECORD_SUCCESS && !line->quoted;
    const char *at = may_follow ? cu_find(line->text, CU_TEXT(CU_LATE_FAILURE)) : NULL;
    if (!at)
        return true;
    line->taken = true;
    reader->last_type = CU_RECORD_OTHER;
    return cu_emit_line(reader->events,
                        (CuLogLine){CU_RECORD_TEXT, {.text = cu_span(at, cu_end(line->text))}});
}

static bool read_remnant(CuTextReader *reader, Line *line) {
    return line->quoted ||
           (read_free_text(reader, line->text, &line->taken) && mark_if_unread(reader, line->text));
}

static bool read_dump(CuTextReader *reader, Line *line) {
    return !(cu_dump_is_open(&reader->dump) || may_hold_dump(line->text)) ||
           read_dump_line(reader, line->text, true);
}

/*
 * The forms of line, in the order that they are tried. Each has examples of the lines that it must
 * see when no other form has begun, and a test holds those to hints.h.
 */
static const struct Form {
    bool (*read)(CuTextReader *reader, Line *line);
    const char *examples[MAX_EXAMPLES];
} forms[] = {
    {read_explorer, {"Program returned success", "> Invoking Vault", "Invoking Vault"}},
    {read_joined_log, {"Program 1 invoke [1],Program 1 success"}},
    {read_runtime, {"Program 1 success", "BPF program 1 success", "Log truncated"}},
    {read_harness,
     {"test a ... ", "---- a stdout ----", "running 1 test", "running 2 tests",
      "test result: ok. 1 passed", "Running a (a-0123456789abcdef)", "CU_SCENARIO a", "START  b a",
      "PASS [ 1s] b a", "FAIL [ 1s] b a", "STDERR: b a"}},
    {read_header,
     {"Transaction executed in slot 1:", "Transaction processed 1", "Log Messages:", "Logs:",
      "Transaction simulation failed: Error processing Instruction 0: 3 log messages:"}},
    {read_late_failure, {NULL}},
    {read_remnant, {"111 invoke [1]", "Program 1 invoke [1] and more"}},
    {read_dump, {"{", "logs: [", "'a'", "\"a\""}},
};

const char *const *cu_form_examples(size_t index) {
    return index < CU_LENGTH(forms) ? forms[index].examples : NULL;
}

static Line survey(const CuTextReader *reader, CuText text) {
    Line line = {.text = text};
    /* A recording's long lines need no search. */
    line.quoted = cu_line_kind(text) == CU_LINE_TEST;
    if (line.quoted)
        return line;
    line.start = cu_find_log_line(text, &line.runtime);
    line.quoted = line.start ? cu_is_quoted(text, line.start)
                             : cu_contains(text, "\"Program ") || cu_contains(text, "'Program ");
    /* What looks like a log inside a program's message is none. */
    if (line.quoted || (reader->depth && after_message(reader)) ||
        (line.start && !cu_contains(cu_span(text.data, line.start), "invoke [")))
        return line;
    const char *joined = cu_find_joined_log(text);
    if (joined && (!line.start || joined < line.start)) {
        line.joined = joined;
        line.quoted = cu_is_quoted(text, joined);
    }
    return line;
}

static bool read_line(CuTextReader *reader, CuText text) {
    while (cu_take_suffix(&text, "\r"))
        continue;
    text = cu_remove_colour(&reader->uncoloured, text, &reader->painted);
    cu_take(&text, "\xef\xbb\xbf"); /* where saved files were joined */
    if (!reader->nesting && !reader->depth && cu_begin_side_line(&reader->side_line, text))
        return cu_read_side_line(&reader->side_line, reader->events, text, true);
    Line line = survey(reader, text);
    if (!line.start && cu_has_hard_spaces(text))
        line = survey(reader, cu_soften_spaces(&reader->respaced, text));
    for (size_t i = 0; i < CU_LENGTH(forms) && !line.taken; i++)
        if (!forms[i].read(reader, &line))
            return false;
    return true;
}

/* Whether the next runtime line belongs to an explorer's page, a dump or a record's heading. */
static bool is_in_other_form(const CuTextReader *reader) {
    bool in_explorer = reader->explorer.used || reader->explorer.heading.length;
    bool in_heading = reader->header.part != CU_OUTSIDE && !in_record(reader);
    return in_explorer || in_heading || cu_dump_is_open(&reader->dump);
}

/* Whether cu_emit_plain_line would do more than hand a line to the sink. */
static bool has_bookkeeping(const CuEvents *events) {
    bool is_first_transaction = !events->evidence;
    return is_first_transaction || events->source_changed || events->noting_ending;
}

/*
 * Most of a log is runtime lines in a row, behind one prefix. The reader is steady when all that
 * read_runtime_line would do with such a line is to follow the depth and hand the line on.
 */
static bool is_steady(const CuTextReader *reader) {
    bool knows_style = reader->saw_message; /* until then, follow_style must see each line */
    bool may_be_copy = reader->prefix.surfpool;
    return knows_style && !may_be_copy && reader->lines_since_silence &&
           !is_in_other_form(reader) && !has_bookkeeping(reader->events);
}

/* An `invoke` line states its depth, so the lines before the last one make no difference. */
static uint64_t depth_after_run(uint64_t depth, const CuToken *first, const CuToken *end) {
    const CuToken *token = end;
    while (token > first && !(--token)->line.event.depth)
        continue;
    for (; token < end; token++)
        depth = depth_after(depth, &token->line);
    return depth;
}

/* Reads the runtime lines from `first` on. Returns the token after them, or NULL on an error. */
CU_OUT_OF_LINE static CuToken *read_steady_run(CuTextReader *reader, CuToken *first,
                                               const CuToken *end) {
    /* In locals, since the compiler must assume that the sink changes the reader. */
    CuStage *sink = reader->events->sink;
    size_t prefix_length = reader->prefix.length;
    uint64_t line = reader->events->line;
    CuToken *token = first;
    for (; token < end && token->line.type && token->prefix_length == prefix_length; token++) {
        token->line.event.line = ++line;
        if (!cu_push(sink, token->line.type, &token->line.event))
            return NULL;
    }
    reader->events->line = line;
    reader->depth = depth_after_run(reader->depth, first, token);
    if (token > first)
        reader->last_type = token[-1].line.type;
    return token;
}

static bool read_token(CuTextReader *reader, CuToken *token) {
    reader->events->line++;
    reader->painted = false;
    if (!reader->events->evidence && !reader->saw_validator)
        reader->saw_validator =
            cu_contains(token->text, " solana_") || cu_contains(token->text, " agave_");
    bool is_plain = token->line.type && !cu_has_coloured_prefix(token);
    if (is_plain && !reader->explorer.depth && !reader->explorer.heading.length)
        return read_runtime_line(reader, token->text, token->hint, &token->line, true);
    if (token->hint || reader->header.part || cu_dump_is_open(&reader->dump) ||
        reader->explorer.used)
        return read_line(reader, token->text);
    if (!reader->depth && reader->last_type == CU_RECORD_OTHER)
        return true;
    Line line = {.text = token->text};
    return read_late_failure(reader, &line) &&
           (line.taken || read_free_text(reader, line.text, &line.taken));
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
    if (!reader->long_line_bytes && !reader->side_line.kind) {
        events->line++;
        cu_begin_side_line(&reader->side_line, text);
    }
    if (reader->side_line.kind)
        return cu_read_side_line(&reader->side_line, events, text, ends_line);
    if (reader->long_line_bytes == 0) {
        CuLogLine line;
        const char *start = cu_find_log_line(text, &line);
        /* A message that long is kept to its first fragment. */
        reader->skipping_long_line = start && !cu_is_quoted(text, start);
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
    if (ends_line)
        reader->long_line_bytes = 0;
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
    if (!reader->lines_since_silence || reader->depth || reader->header.part == CU_IN_HEAD)
        return true;
    reader->lines_since_silence = false;
    reader->header.part = CU_OUTSIDE;
    return cu_emit_boundary(reader->events);
}

bool cu_read_end(CuTextReader *reader) {
    return (!reader->inner || cu_read_end(reader->inner)) &&
           cu_abandon_dump(&reader->dump.envelopes) &&
           (reader->header.part != CU_IN_HEAD || cu_emit_mark(reader->events, CU_RECORD_CUT));
}
