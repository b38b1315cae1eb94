#include "events.h"

#include "base/map.h"
#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>

enum {
    WEB3_TAIL_LINES = 10,
    MAX_TAIL_LINES = 1024,
    LINES_FROM_ERROR_TO_TAIL = 3,
    QUOTED_BYTES = 300
};

void cu_events_free(CuEvents *events) {
    cu_buffer_free(&events->problem);
    cu_buffer_free(&events->rpc_error);
    cu_buffer_free(&events->last_error);
    cu_buffer_free(&events->test);
    cu_buffer_free(&events->test_binary);
    cu_buffer_free(&events->scenario);
    cu_buffer_free(&events->repaired);
    cu_arena_free(&events->arena);
    cu_arena_free(&events->tail.arena);
    cu_arena_free(&events->held.arena);
}

static bool emit(CuEvents *events, CuRecordType type, void *body) {
    return cu_push(events->sink, type, body);
}

/* Valid until the next call. */
static CuText repair(CuEvents *events, CuText text) {
    if (cu_utf8_valid_length(text) == text.length)
        return text;
    events->repaired.length = 0;
    cu_put_repaired(&events->repaired, text);
    return cu_buffer_text(&events->repaired);
}

CuText cu_keep_fact(CuEvents *events, CuText text) {
    return cu_copy(&events->arena, repair(events, text));
}

static CuText unless_empty(const CuBuffer *buffer) {
    return buffer->length ? cu_buffer_text(buffer) : (CuText){0};
}

static bool emit_source(CuEvents *events) {
    events->source_changed = false;
    CuSourceEvent source = {.file = repair(events, events->file),
                            .test = unless_empty(&events->test),
                            .scenario = unless_empty(&events->scenario),
                            .expected = events->expected,
                            .live = events->live};
    if (source.test.length)
        source.test_binary = unless_empty(&events->test_binary);
    return emit(events, CU_RECORD_SOURCE, &source);
}

static bool is_remembered(const CuEvents *events, uint64_t ending) {
    for (size_t i = 0; i < CU_REMEMBERED_ENDINGS && i < events->ending_count; i++)
        if (events->endings[i] == ending)
            return true;
    return false;
}

static bool replay_tail(CuEvents *events, const CuTail *tail) {
    bool ok = emit(events, CU_RECORD_OPEN, &(CuLineEvent){.line = tail->lines.items->event.line});
    CU_EACH (CuLogLine, line, tail->lines)
        ok = ok && emit(events, line->type, &line->event);
    return ok;
}

static void forget_tail(CuTail *tail) {
    cu_arena_reset(&tail->arena);
    *tail = (CuTail){.arena = tail->arena};
}

static bool release_tail(CuEvents *events) {
    CuTail *tail = &events->held;
    CuCloseEvent close = {
        .status = tail->error.length ? CU_OUTCOME_FAILED : CU_OUTCOME_NONE,
        .error = tail->error,
        .tail_only = tail->kind == CU_TAIL_CUT ||
                     (tail->kind == CU_TAIL_OF_TEN && tail->lines.count == WEB3_TAIL_LINES)};
    bool ok = !tail->lines.count || is_remembered(events, tail->ending) ||
              (replay_tail(events, tail) && emit(events, CU_RECORD_CLOSE, &close));
    forget_tail(tail);
    return ok;
}

/* Of two printings of one error's lines, the restatement is never the shorter. */
static bool hold_tail(CuEvents *events, uint64_t ending) {
    CuTail tail = events->tail;
    tail.ending = ending;
    bool repeats = events->held.lines.count && events->held.kind == CU_TAIL_WHOLE &&
                   events->held.ending == ending;
    bool ok = repeats || release_tail(events);
    if (!repeats) {
        events->tail = events->held;
        events->held = tail;
    }
    forget_tail(&events->tail);
    return ok;
}

/* The held tail belongs to the source before, so it goes first. */
static bool announce_source(CuEvents *events) {
    return !events->source_changed || (release_tail(events) && emit_source(events));
}

bool cu_begin_file(CuEvents *events, CuText file) {
    events->file = file;
    events->line = events->evidence = events->ending_count = 0;
    events->test.length = events->test_binary.length = events->scenario.length = 0;
    events->problem.length = events->rpc_error.length = events->last_error.length = 0;
    events->unread_line = 0;
    events->expected = CU_EXPECT_NONE;
    events->live = events->is_recording = events->command_is_running = false;
    return emit_source(events);
}

void cu_report_problem(CuEvents *events, const char *problem) {
    if (!events->problem.length)
        cu_puts(&events->problem, problem);
}

static void check_recording_has_ended(CuEvents *events) {
    if (events->command_is_running)
        cu_report_problem(events, "the recording stops before its test command ended, so tests may "
                                  "be missing; record the tests again");
}

void cu_begin_recording(CuEvents *events) {
    check_recording_has_ended(events);
    events->is_recording = events->command_is_running = true;
}

void cu_end_recording(CuEvents *events, CuText exit_code) {
    events->is_recording = true;
    events->command_is_running = false;
    uint64_t code = 0;
    if (!cu_parse_count(exit_code, &code))
        cu_report_problem(events, "the recorded test command has no exit code, so tests may be "
                                  "missing; record the tests again");
    else if (code && !events->problem.length)
        cu_printf(&events->problem,
                  "the recorded test command failed with exit %" PRIu64
                  ", so tests may be missing; fix the tests and record them again",
                  code);
}

bool cu_end_file(CuEvents *events) {
    if (!cu_close_envelope(events) || !release_tail(events))
        return false;
    check_recording_has_ended(events);
    CuSourceEvent source = {.file = repair(events, events->file),
                            .problem = unless_empty(&events->problem)};
    return !source.problem.length || emit(events, CU_RECORD_SOURCE, &source);
}

bool cu_emit_empty_input(CuEvents *events, CuText path, bool named) {
    CuSourceEvent source = {.file = repair(events, path), .empty = true, .named = named};
    return emit(events, CU_RECORD_SOURCE, &source);
}

static void rename_to(CuEvents *events, CuBuffer *name, CuText to) {
    if (cu_equal(cu_buffer_text(name), to))
        return;
    events->source_changed = true;
    name->length = 0;
    cu_put_repaired(name, to);
}

void cu_set_test(CuEvents *events, CuText name) {
    rename_to(events, &events->test, name);
}

void cu_set_test_binary(CuEvents *events, CuText name) {
    rename_to(events, &events->test_binary, name);
}

void cu_set_scenario(CuEvents *events, CuText name, CuExpected expected, bool live) {
    rename_to(events, &events->scenario, name);
    events->source_changed = true;
    events->expected = expected;
    events->live = live;
}

static void note_ending(CuEvents *events, const CuLogLine *line) {
    const CuLineEvent *event = &line->event;
    CuText text = event->text;
    cu_take_suffix(&text, "."); /* An error message ends its last line as a sentence. */
    events->last_hashes[0] = events->last_hashes[1];
    events->last_hashes[1] = events->last_hashes[2];
    events->last_hashes[2] = cu_hash(
        text, cu_hash(event->program_id, event->units ^ event->remaining << 24 ^ line->type));
}

static bool hold(CuEvents *events, CuLogLine line) {
    CuTail *tail = &events->tail;
    line.event.program_id = cu_copy(&tail->arena, line.event.program_id);
    line.event.text = cu_copy(&tail->arena, line.event.text);
    *CU_APPEND(&tail->arena, tail->lines) = line;
    if (tail->lines.count <= (tail->kind == CU_TAIL_OF_TEN ? WEB3_TAIL_LINES : MAX_TAIL_LINES))
        return true;
    /* Too long for a tail: it carries on as any other envelope. */
    events->facts.tail_only = tail->kind == CU_TAIL_CUT;
    events->collecting = false;
    bool ok = replay_tail(events, tail);
    forget_tail(tail);
    return ok;
}

bool cu_emit_plain_line(CuEvents *events, CuLogLine *line) {
    line->event.line = events->line;
    events->evidence += line->type == CU_RECORD_INVOKE || line->type == CU_RECORD_CONSUMED ||
                        line->type == CU_RECORD_SUCCESS || line->type == CU_RECORD_FAILED ||
                        line->type == CU_RECORD_TRUNCATED;
    if (events->noting_ending)
        note_ending(events, line);
    if (events->collecting)
        return hold(events, *line);
    return (events->in_envelope || announce_source(events)) &&
           emit(events, line->type, &line->event);
}

bool cu_emit_line(CuEvents *events, CuLogLine line) {
    if (!events->in_envelope && !announce_source(events))
        return false;
    line.event.text = repair(events, line.event.text);
    return cu_emit_plain_line(events, &line);
}

bool cu_emit_mark(CuEvents *events, CuRecordType type) {
    return cu_emit_plain_line(events, &(CuLogLine){.type = type});
}

bool cu_emit_unread(CuEvents *events) {
    if (!events->unread_line)
        events->unread_line = events->line;
    return cu_emit_plain_line(events,
                              &(CuLogLine){CU_RECORD_CUT, {.text = CU_TEXT(CU_UNREAD_LINE)}});
}

static void put_start_of(CuBuffer *buffer, CuText text) {
    cu_put_repaired(buffer, (CuText){text.data, cu_min(text.length, QUOTED_BYTES)});
}

void cu_note_rpc_error(CuEvents *events, CuText message) {
    if (!events->rpc_error.length)
        put_start_of(&events->rpc_error, message);
}

void cu_note_error(CuEvents *events, CuText error) {
    events->last_error.length = 0;
    events->last_error_line = events->line;
    put_start_of(&events->last_error, error);
}

bool cu_emit_provenance(CuEvents *events, CuText key, CuText value) {
    events->has_memory = true;
    if (cu_pairs_get(&events->given_provenance, key).data)
        return true;
    if (!events->in_envelope)
        cu_arena_reset(&events->arena);
    CuPair pair = {cu_keep_fact(events, key), {0}};
    pair.value = repair(events, value);
    return emit(events, CU_RECORD_PROVENANCE, &pair);
}

static bool begin_envelope(CuEvents *events, bool printed) {
    if (!cu_close_envelope(events) || !announce_source(events))
        return false;
    cu_arena_reset(&events->arena);
    memset(events->last_hashes, 0, sizeof events->last_hashes);
    events->facts = (CuCloseEvent){0};
    events->in_envelope = true;
    events->has_memory |= printed;
    events->noting_ending = printed;
    return true;
}

bool cu_open_envelope(CuEvents *events, bool printed) {
    events->evidence++;
    return begin_envelope(events, printed) &&
           emit(events, CU_RECORD_OPEN, &(CuLineEvent){.line = events->line});
}

bool cu_open_tail(CuEvents *events, CuTailKind kind) {
    if (!begin_envelope(events, true))
        return false;
    events->collecting = true;
    events->tail.kind = kind;
    if (events->line - events->last_error_line <= LINES_FROM_ERROR_TO_TAIL)
        events->tail.error = cu_copy(&events->tail.arena, unless_empty(&events->last_error));
    return true;
}

bool cu_close_envelope(CuEvents *events) {
    if (!events->in_envelope)
        return true;
    bool noted = events->noting_ending;
    uint64_t ending =
        noted ? cu_hash((CuText){(const char *)events->last_hashes, sizeof events->last_hashes}, 0)
              : 0;
    events->in_envelope = events->noting_ending = false;
    if (events->collecting) {
        events->collecting = false;
        return hold_tail(events, ending);
    }
    if (noted)
        events->endings[events->ending_count++ % CU_REMEMBERED_ENDINGS] = ending;
    return emit(events, CU_RECORD_CLOSE, &events->facts);
}

bool cu_emit_boundary(CuEvents *events) {
    if (!events->in_envelope && !emit(events, CU_RECORD_CLOSE, &(CuCloseEvent){0}))
        return false;
    return cu_close_envelope(events) && release_tail(events);
}

bool cu_fail_envelope(CuEvents *events, CuText error) {
    if (!events->in_envelope)
        return emit(events, CU_RECORD_CLOSE,
                    &(CuCloseEvent){.status = CU_OUTCOME_FAILED, .error = repair(events, error)});
    events->facts.status = CU_OUTCOME_FAILED;
    events->facts.error = cu_keep_fact(events, error);
    return cu_close_envelope(events);
}
