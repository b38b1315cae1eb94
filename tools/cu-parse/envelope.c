#include "envelope.h"

#include "recorded.h"

enum { MAX_ERROR_BYTES = 200 };

void cu_envelopes_free(CuEnvelopes *envelopes) {
    cu_buffer_free(&envelopes->error);
    cu_buffer_free(&envelopes->scratch);
    cu_arena_free(&envelopes->facts.arena);
}

static CuContainer *top(CuEnvelopes *envelopes) {
    return &envelopes->stack[envelopes->depth];
}

static bool is_general(const CuContainer *container) {
    return container->role == CU_ROLE_ANY || container->role == CU_ROLE_PART;
}

/* The depth of the object that a key at `depth` says something about. */
static size_t owner_at(const CuEnvelopes *envelopes, size_t depth) {
    return envelopes->stack[depth].role == CU_ROLE_PART ? depth - 1 : depth;
}

/* Called before is_json or is_rpc is set. */
static void note_root(CuEnvelopes *envelopes, size_t depth) {
    while (depth > 1 && envelopes->stack[depth - 1].is_list)
        depth--;
    if (!envelopes->is_json && !envelopes->is_rpc)
        envelopes->root = depth;
}

/* The facts to fill; NULL for an object inside the transaction, which describes something else. */
static CuFacts *facts_here(CuEnvelopes *envelopes) {
    size_t owner = owner_at(envelopes, envelopes->depth);
    if (envelopes->open && owner > envelopes->owner)
        return NULL;
    envelopes->facts.any = true;
    envelopes->facts.depth = owner;
    return &envelopes->facts;
}

static void forget_facts(CuEnvelopes *envelopes) {
    if (envelopes->facts.named)
        cu_set_scenario(envelopes->events, (CuText){0}, CU_EXPECT_NONE, false);
    cu_clear_facts(&envelopes->facts);
    envelopes->error.length = envelopes->error_depth = 0;
}

static bool open_envelope(CuEnvelopes *envelopes, CuKey key) {
    CuFacts *facts = &envelopes->facts;
    if (facts->scenario.length)
        cu_set_scenario(envelopes->events, facts->scenario, facts->expected, facts->live);
    facts->named = facts->scenario.length > 0;
    envelopes->open = envelopes->is_rpc = true;
    envelopes->logs_key = (uint8_t)key;
    envelopes->has_runtime_line = false;
    bool tail = envelopes->tail_next && key == CU_KEY_NONE;
    if (tail)
        return cu_open_tail(envelopes->events, envelopes->tail);
    return cu_open_envelope(envelopes->events, key != CU_KEY_LOG_MESSAGES);
}

static bool close_envelope(CuEnvelopes *envelopes) {
    CuEvents *events = envelopes->events;
    CuCloseEvent *close = &envelopes->facts.close;
    cu_describe_message(&envelopes->facts.arena, &envelopes->scratch, &envelopes->facts.message,
                        close);
    if (close->test.length || events->test.length)
        cu_digest_message(&envelopes->facts.arena, &envelopes->scratch, &envelopes->facts.message,
                          close);
    if (envelopes->error.length)
        close->error = cu_keep_fact(events, cu_buffer_text(&envelopes->error));
    close->tail_only = events->facts.tail_only;
    events->facts = *close;
    envelopes->open = false;
    bool ok = cu_close_envelope(events);
    forget_facts(envelopes);
    return ok;
}

static bool is_logs_key(CuKey key) {
    return key == CU_KEY_LOG_MESSAGES || key == CU_KEY_LOGS || key == CU_KEY_TRANSACTION_LOGS ||
           key == CU_KEY_RAW_LOGS;
}

/* The list at the top of the stack has turned out to hold log lines. */
static bool begin_logs(CuEnvelopes *envelopes) {
    CuContainer *list = top(envelopes);
    bool keyed = list->key != CU_KEY_NONE && envelopes->depth > 1 && !list[-1].is_list;
    size_t owner = keyed ? owner_at(envelopes, envelopes->depth - 1) : envelopes->depth;
    /* An error object can hold the same lines under two names. */
    bool repeat = envelopes->open && owner == envelopes->owner &&
                  list->key != envelopes->logs_key && is_logs_key(list->key) &&
                  is_logs_key(envelopes->logs_key);
    /* An indexer may keep only the programs' messages under the first. */
    list->role = repeat && envelopes->has_runtime_line ? CU_ROLE_SKIPPED : CU_ROLE_LOGS;
    if (repeat)
        return true;
    if (envelopes->open && !close_envelope(envelopes))
        return false;
    envelopes->owner = owner;
    note_root(envelopes, owner);
    return open_envelope(envelopes, list->key);
}

void cu_on_open(CuEnvelopes *envelopes, char bracket, bool is_list) {
    CuContainer *parent = top(envelopes);
    /* In a list, what looks like a key is a line's prefix. */
    CuKey key = parent->is_list ? CU_KEY_NONE : envelopes->key;
    CuRole role = cu_role_of(parent->role, key, is_list);
    if (is_general(parent) && role != CU_ROLE_ANY && role != CU_ROLE_SKIPPED &&
        !facts_here(envelopes))
        role = CU_ROLE_SKIPPED;
    bool in_group = envelopes->depth && parent[-1].role == CU_ROLE_GROUP;
    if (role >= CU_ROLE_PROGRAMS ? !cu_enter_annotation(&envelopes->facts, role)
                                 : !cu_enter_message_part(&envelopes->facts, role, in_group))
        role = CU_ROLE_SKIPPED;
    envelopes->key = CU_KEY_NONE;
    envelopes->stack[++envelopes->depth] = (CuContainer){.role = (uint8_t)role,
                                                         .key = (uint8_t)key,
                                                         .closer = bracket == '[' ? ']' : '}',
                                                         .is_list = is_list};
}

static bool leave_container(CuEnvelopes *envelopes) {
    CuFacts *facts = &envelopes->facts;
    cu_leave_message_part(facts, top(envelopes)->role);
    size_t depth = envelopes->depth--;
    if (envelopes->error_depth > depth)
        envelopes->error_depth = 0;
    if (envelopes->open)
        return depth > envelopes->owner || close_envelope(envelopes);
    if (!facts->any || depth > facts->depth)
        return true;
    if (facts->has_meta || facts->close.lost.data ||
        (facts->has_null_meta && (facts->message.wire.data || facts->message.keys.count)) ||
        (facts->has_log_key && (facts->close.status || facts->close.units_consumed.known)))
        return open_envelope(envelopes, CU_KEY_LOG_MESSAGES) && close_envelope(envelopes);
    forget_facts(envelopes);
    return true;
}

bool cu_on_close(CuEnvelopes *envelopes, char bracket) {
    envelopes->key = CU_KEY_NONE;
    if (envelopes->depth == 0 || top(envelopes)->closer != bracket)
        return true;
    bool ok = leave_container(envelopes);
    if (envelopes->depth == 0 || envelopes->depth < envelopes->root)
        envelopes->is_json = envelopes->is_rpc = false;
    return ok;
}

static void add_to_error(CuEnvelopes *envelopes, CuText word) {
    CuBuffer *error = &envelopes->error;
    if (!envelopes->error_depth || error->length + word.length > MAX_ERROR_BYTES)
        return;
    cu_puts(error, error->length ? " " : "");
    cu_put(error, word);
}

static void begin_error(CuEnvelopes *envelopes, CuFacts *facts) {
    facts->close.status = CU_OUTCOME_FAILED;
    envelopes->error.length = envelopes->parentheses = 0;
    envelopes->error_depth = envelopes->depth + 1;
}

void cu_on_key(CuEnvelopes *envelopes, CuText name, bool quoted) {
    CuContainer *container = top(envelopes);
    add_to_error(envelopes, name);
    CuKey key = cu_key_of(name);
    envelopes->key = (uint8_t)key;
    if (!envelopes->is_json)
        note_root(envelopes, owner_at(envelopes, envelopes->depth));
    envelopes->is_json |= quoted && envelopes->depth > 0;
    envelopes->is_rpc |= key == CU_KEY_JSONRPC && envelopes->depth > 0;
    if (container->role == CU_ROLE_PROVENANCE || container->role == CU_ROLE_PROGRAMS)
        envelopes->facts.map_key = cu_keep_text(&envelopes->facts, name);
    if (container->role == CU_ROLE_COMMAND && key == CU_KEY_ARGV)
        cu_begin_recording(envelopes->events);
    container->is_scenario |= key == CU_KEY_MEASUREMENT;
    if (key == CU_KEY_RAW_LOGS && container->is_scenario) {
        envelopes->key = CU_KEY_IGNORED;
        return;
    }
    if (key == CU_KEY_OTHER || !is_general(container) || container->is_list ||
        envelopes->depth == 0)
        return;
    bool of_meta = container->key == CU_KEY_META && (key == CU_KEY_FEE || key == CU_KEY_UNITS);
    bool tells = of_meta || is_logs_key(key) || (key == CU_KEY_ERR && !envelopes->error_depth);
    CuFacts *facts = tells ? facts_here(envelopes) : NULL;
    if (!facts)
        return;
    facts->has_log_key |= is_logs_key(key);
    facts->has_meta |= key == CU_KEY_LOG_MESSAGES || of_meta;
    envelopes->is_rpc |= facts->has_meta;
    if (key == CU_KEY_ERR)
        begin_error(envelopes, facts);
}

void cu_on_mark(CuEnvelopes *envelopes, char mark) {
    if (mark == '(')
        envelopes->parentheses++;
    else if (mark == ')' && envelopes->parentheses)
        envelopes->parentheses--;
    else if (mark == ',')
        envelopes->key = CU_KEY_NONE;
    if (mark == ',' && !envelopes->parentheses && envelopes->error_depth == envelopes->depth + 1)
        envelopes->error_depth = 0;
}

/* A value of the transaction's own object. False when it is none that says something. */
static bool read_fact(CuEnvelopes *envelopes, CuScalar value) {
    bool in_object = envelopes->depth && !top(envelopes)->is_list;
    CuFacts *facts = in_object && cu_is_fact(value) ? facts_here(envelopes) : NULL;
    if (!facts)
        return false;
    cu_read_fact(facts, value);
    bool is_outcome = value.key == CU_KEY_ERR || value.key == CU_KEY_RESULT;
    if (is_outcome && facts->close.status == CU_OUTCOME_FAILED)
        begin_error(envelopes, facts);
    else if (is_outcome)
        envelopes->error.length = envelopes->error_depth = 0;
    return true;
}

/* An element is one line whatever it holds, so no message can imitate the runtime here. */
static bool emit_element(CuEnvelopes *envelopes, CuText text) {
    CuLogLine line;
    if (cu_parse_log_line(text, &line))
        envelopes->has_runtime_line = true;
    else
        line = (CuLogLine){CU_RECORD_TEXT, {.text = text}};
    return cu_emit_line(envelopes->events, line);
}

/* Protobuf's text form has no lists: it repeats `log_messages: "..."` for each line. */
static bool is_repeated_field(const CuEnvelopes *envelopes, CuText text) {
    CuLogLine line;
    if (envelopes->key != CU_KEY_LOG_MESSAGES || envelopes->is_json || !envelopes->depth)
        return false;
    return envelopes->open || (cu_parse_log_line(text, &line) && line.type == CU_RECORD_INVOKE);
}

static bool read_repeated_field(CuEnvelopes *envelopes, CuText text) {
    if (!envelopes->open) {
        envelopes->owner = owner_at(envelopes, envelopes->depth);
        if (!open_envelope(envelopes, CU_KEY_LOG_MESSAGES))
            return false;
    }
    return emit_element(envelopes, text);
}

static bool read_general_string(CuEnvelopes *envelopes, CuScalar value) {
    CuContainer *container = top(envelopes);
    CuText text = value.text;
    CuLogLine line;
    if (container->is_list && !container->has_items &&
        (container->key == CU_KEY_LOG_MESSAGES || cu_parse_log_line(text, &line)))
        return begin_logs(envelopes) &&
               (container->role != CU_ROLE_LOGS || emit_element(envelopes, text));
    if (is_repeated_field(envelopes, text))
        return read_repeated_field(envelopes, text);
    if (read_fact(envelopes, value))
        return true;
    if (container->key == CU_KEY_ERROR && value.key == CU_KEY_MESSAGE)
        cu_note_rpc_error(envelopes->events, text);
    bool is_text = value.key == CU_KEY_MESSAGE || value.key == CU_KEY_TEXT ||
                   cu_contains(text, "Program ") || cu_starts(text, "Log truncated");
    return envelopes->open || !is_text || envelopes->read_text(envelopes->reader, text);
}

bool cu_on_string(CuEnvelopes *envelopes, CuText text) {
    CuContainer *container = top(envelopes);
    CuScalar value = {envelopes->key, text, true};
    bool ok = true;
    if (container->role == CU_ROLE_LOGS) {
        ok = emit_element(envelopes, text);
    } else if (is_general(container)) {
        add_to_error(envelopes, text);
        ok = read_general_string(envelopes, value);
    } else if (container->role == CU_ROLE_PROVENANCE) {
        ok = !envelopes->facts.map_key.length ||
             cu_emit_provenance(envelopes->events, envelopes->facts.map_key, text);
        envelopes->facts.map_key = (CuText){0};
    } else if (container->role >= CU_ROLE_PROGRAMS) {
        cu_read_annotation_value(&envelopes->facts, container->role, value);
    } else {
        cu_read_message_value(&envelopes->facts, container, value);
    }
    container->has_items = true;
    envelopes->key = CU_KEY_NONE;
    return ok;
}

bool cu_on_word(CuEnvelopes *envelopes, CuText word) {
    CuContainer *container = top(envelopes);
    CuScalar value = {envelopes->key, word, false};
    /* Node ends a long list with `... 23 more items`. */
    if (container->role == CU_ROLE_LOGS)
        return !cu_is(word, "more") || cu_emit_mark(envelopes->events, CU_RECORD_CUT);
    if (container->role == CU_ROLE_COMMAND && value.key == CU_KEY_EXIT)
        cu_end_recording(envelopes->events, word);
    else if (container->role >= CU_ROLE_PROGRAMS)
        cu_read_annotation_value(&envelopes->facts, container->role, value);
    else if (!is_general(container))
        cu_read_message_value(&envelopes->facts, container, value);
    else if (read_fact(envelopes, value))
        envelopes->key = CU_KEY_NONE;
    else if (!cu_is(word, "Some"))
        add_to_error(envelopes, word);
    return true;
}

bool cu_abandon_dump(CuEnvelopes *envelopes) {
    bool cut = envelopes->is_json && envelopes->is_rpc;
    for (size_t depth = 1; depth <= envelopes->depth; depth++)
        cut |= envelopes->stack[depth].role == CU_ROLE_LOGS;
    bool ok = (!cut || envelopes->open || open_envelope(envelopes, CU_KEY_LOG_MESSAGES)) &&
              (!cut || cu_emit_mark(envelopes->events, CU_RECORD_CUT)) &&
              (!envelopes->open || close_envelope(envelopes));
    forget_facts(envelopes);
    envelopes->depth = envelopes->key = 0;
    envelopes->is_json = envelopes->is_rpc = false;
    return ok;
}
