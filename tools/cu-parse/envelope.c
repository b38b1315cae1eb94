#include "envelope.h"

#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "record/records.h"

enum {
    MAX_ERROR_BYTES = 200,
    SHORTEST_SIGNATURE = 64,
    LONGEST_SIGNATURE = 88,
    MAX_FACT_BYTES = 16 * 1024,
    MAX_FACTS_BYTES = 4 << 20
};

void cu_envelopes_free(CuEnvelopes *envelopes) {
    cu_buffer_free(&envelopes->error);
    cu_buffer_free(&envelopes->scratch);
    cu_arena_free(&envelopes->arena);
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

/* Absent for a text that no real transaction could hold. */
static CuText keep(CuEnvelopes *envelopes, CuText text) {
    bool fits = text.length <= MAX_FACT_BYTES && envelopes->arena.size <= MAX_FACTS_BYTES;
    return fits && cu_utf8_valid_length(text) == text.length ? cu_copy(&envelopes->arena, text)
                                                             : (CuText){0};
}

/* For a text that must not go missing: it is cut to the limit, and its bad bytes replaced. */
static CuText keep_repaired(CuEnvelopes *envelopes, CuText text) {
    envelopes->scratch.length = 0;
    cu_put_repaired(&envelopes->scratch, (CuText){text.data, cu_min(text.length, MAX_FACT_BYTES)});
    if (envelopes->arena.size > MAX_FACTS_BYTES)
        return (CuText){0};
    return cu_copy(&envelopes->arena, cu_buffer_text(&envelopes->scratch));
}

static void forget_facts(CuEnvelopes *envelopes) {
    if (envelopes->facts.named)
        cu_set_scenario(envelopes->events, (CuText){0}, CU_EXPECT_NONE, false);
    envelopes->facts = (CuFacts){0};
    envelopes->error.length = envelopes->error_depth = 0;
    if (envelopes->arena.size > MAX_FACTS_BYTES / 2)
        cu_arena_free(&envelopes->arena);
    cu_arena_reset(&envelopes->arena);
}

static bool open_envelope(CuEnvelopes *envelopes, CuKey key) {
    CuFacts *facts = &envelopes->facts;
    if (facts->scenario.length)
        cu_set_scenario(envelopes->events, facts->scenario, facts->expected, facts->live);
    facts->named = facts->scenario.length > 0;
    envelopes->open = envelopes->is_rpc = true;
    envelopes->logs_key = (uint8_t)key;
    bool tail = envelopes->tail_next && key == CU_KEY_NONE;
    return tail ? cu_open_tail(envelopes->events, envelopes->tail)
                : cu_open_envelope(envelopes->events, key != CU_KEY_LOG_MESSAGES);
}

static bool close_envelope(CuEnvelopes *envelopes) {
    CuEvents *events = envelopes->events;
    CuCloseEvent *close = &envelopes->facts.close;
    cu_describe_message(&envelopes->arena, &envelopes->scratch, &envelopes->facts.message, close);
    if (close->test.length || events->test.length)
        close->accounts_digest =
            cu_digest_accounts(&envelopes->arena, &envelopes->scratch, &envelopes->facts.message);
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
    return key == CU_KEY_LOG_MESSAGES || key == CU_KEY_LOGS || key == CU_KEY_TRANSACTION_LOGS;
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
    list->role = repeat ? CU_ROLE_SKIPPED : CU_ROLE_LOGS;
    if (repeat)
        return true;
    if (envelopes->open && !close_envelope(envelopes))
        return false;
    envelopes->owner = owner;
    note_root(envelopes, owner);
    return open_envelope(envelopes, list->key);
}

static CuListedCalls *calls_at(CuEnvelopes *envelopes, size_t call_depth) {
    bool inner = envelopes->stack[call_depth - 2].role == CU_ROLE_GROUP;
    return inner ? &envelopes->facts.message.inner_calls : &envelopes->facts.message.calls;
}

bool cu_on_open(CuEnvelopes *envelopes, char bracket) {
    CuContainer *parent = top(envelopes);
    /* In a list, what looks like a key is a line's prefix. */
    CuKey key = parent->is_list ? CU_KEY_NONE : envelopes->key;
    CuRole role = cu_role_of(parent->role, key, bracket == '[');
    CuFacts *facts = &envelopes->facts;
    if (is_general(parent) && role != CU_ROLE_ANY && role != CU_ROLE_SKIPPED &&
        !facts_here(envelopes))
        role = CU_ROLE_SKIPPED;
    envelopes->key = CU_KEY_NONE;
    envelopes->stack[++envelopes->depth] =
        (CuContainer){(uint8_t)role, (uint8_t)key, bracket == '[', false};
    if (role == CU_ROLE_CALL) {
        CuListedCalls *calls = calls_at(envelopes, envelopes->depth);
        if (calls->count < CU_MAX_LISTED)
            *CU_APPEND(&envelopes->arena, *calls) = (CuListedCall){.parent = UINT64_MAX};
        else
            top(envelopes)->role = CU_ROLE_SKIPPED;
    } else if (role == CU_ROLE_GROUP) {
        facts->group_start = facts->message.inner_calls.count;
        facts->group_index = UINT64_MAX;
    } else if (role == CU_ROLE_CONFIG) {
        facts->message.has_config = true;
    }
    return true;
}

static bool leave_container(CuEnvelopes *envelopes) {
    CuFacts *facts = &envelopes->facts;
    if (top(envelopes)->role == CU_ROLE_GROUP)
        for (size_t i = facts->group_start; i < facts->message.inner_calls.count; i++)
            facts->message.inner_calls.items[i].parent = facts->group_index;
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
    if (envelopes->depth == 0 || top(envelopes)->is_list != (bracket == ']'))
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
    if (container->role == CU_ROLE_PROVENANCE)
        envelopes->facts.provenance_key = keep(envelopes, name);
    if (container->role == CU_ROLE_COMMAND && key == CU_KEY_ARGV)
        cu_begin_recording(envelopes->events);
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
    else if (mark == ')')
        envelopes->parentheses -= envelopes->parentheses > 0;
    else
        envelopes->key = CU_KEY_NONE;
    if (mark == ',' && !envelopes->parentheses && envelopes->error_depth == envelopes->depth + 1)
        envelopes->error_depth = 0;
}

/* Node prints a bigint as 123n, protobuf's JSON puts a u64 in quotes, and pandas writes 123.0. */
static void set_count(CuCount *count, CuText text) {
    uint64_t value = 0;
    if (cu_take_count(&text, &value) && (!text.length || cu_is(text, "n") || cu_is(text, ".0")))
        *count = cu_count(value);
}

static void set_signature(CuEnvelopes *envelopes, CuFacts *facts, CuText text) {
    if (facts && text.length >= SHORTEST_SIGNATURE && text.length <= LONGEST_SIGNATURE &&
        cu_scan_word(text.data, cu_end(text)) == cu_end(text))
        facts->close.signature = keep(envelopes, text);
}

static void add_key(CuEnvelopes *envelopes, CuTexts *keys, CuText key) {
    if (keys->count < CU_MAX_LISTED)
        *CU_APPEND(&envelopes->arena, *keys) = keep(envelopes, key);
}

static void read_call_value(CuEnvelopes *envelopes, CuText text, bool quoted) {
    bool parsed = top(envelopes)->role == CU_ROLE_PARSED;
    CuListedCalls *calls = calls_at(envelopes, envelopes->depth - parsed);
    if (!calls->count)
        return;
    CuListedCall *call = &calls->items[calls->count - 1];
    if (envelopes->key == CU_KEY_PROGRAM_INDEX)
        set_count(&call->program_index, text);
    else if (quoted && envelopes->key == CU_KEY_PROGRAM_ID)
        call->program_id = keep(envelopes, text);
    else if (quoted && envelopes->key == (parsed ? CU_KEY_TYPE : CU_KEY_DATA))
        *(parsed ? &call->parsed_type : &call->data) = keep(envelopes, text);
}

/* A value inside the message, or inside the lists that go with it. */
static void read_message_value(CuEnvelopes *envelopes, CuText text, bool quoted) {
    CuContainer *container = top(envelopes);
    CuFacts *facts = &envelopes->facts;
    CuMessage *message = &facts->message;
    CuKey key = envelopes->key;
    CuCount index = {0};
    switch (container->role) {
    case CU_ROLE_WIRE:
        if (quoted && !container->has_items)
            message->wire = keep(envelopes, text);
        message->wire_is_base64 |= cu_is(text, "base64");
        break;
    case CU_ROLE_SIGNATURES:
        if (!container->has_items)
            set_signature(envelopes, facts, text);
        break;
    case CU_ROLE_HEADER:
        if (key >= CU_KEY_SIGNER_COUNT && key <= CU_KEY_READONLY_UNSIGNED)
            set_count(key == CU_KEY_SIGNER_COUNT      ? &message->signatures
                      : key == CU_KEY_READONLY_SIGNED ? &message->readonly_signed
                                                      : &message->readonly_unsigned,
                      text);
        break;
    case CU_ROLE_CONFIG:
        if (key == CU_KEY_LIMIT || key == CU_KEY_HEAP)
            set_count(key == CU_KEY_LIMIT ? &facts->close.requested_limit
                                          : &facts->close.heap_bytes,
                      text);
        break;
    case CU_ROLE_KEYS:
    case CU_ROLE_KEY:
        if (quoted && (container->is_list || key == CU_KEY_PUBKEY))
            add_key(envelopes, &message->keys, text);
        if (key == CU_KEY_WRITABLE)
            message->marked_writable =
                cu_count(message->marked_writable.value + cu_is(text, "true"));
        break;
    case CU_ROLE_LOADED_KEYS:
        if (quoted)
            add_key(envelopes,
                    container->key == CU_KEY_WRITABLE ? &message->loaded_writable
                                                      : &message->loaded_readonly,
                    text);
        break;
    case CU_ROLE_GROUP:
        set_count(&index, text);
        if (key == CU_KEY_INDEX && index.known)
            facts->group_index = index.value;
        break;
    case CU_ROLE_COMMAND:
        if (key == CU_KEY_EXIT)
            cu_end_recording(envelopes->events, text);
        break;
    case CU_ROLE_CALL:
    case CU_ROLE_PARSED:
        read_call_value(envelopes, text, quoted);
        break;
    default:
        break;
    }
}

static bool is_nothing(CuText word) {
    return cu_is(word, "null") || cu_is(word, "None") || cu_is(word, "undefined");
}

/* A value of the transaction's own object. False when its key is none of those. */
static bool read_fact(CuEnvelopes *envelopes, CuText text, bool quoted) {
    CuKey key = envelopes->key;
    bool outcome = !quoted && (key == CU_KEY_ERR ? is_nothing(text)
                                                 : key == CU_KEY_RESULT &&
                                                       (cu_is(text, "Ok") || cu_is(text, "Err")));
    bool null_meta = key == CU_KEY_META && !quoted && is_nothing(text);
    bool known = outcome || null_meta || key == CU_KEY_UNITS || key == CU_KEY_SIGNATURE ||
                 key == CU_KEY_TRANSACTION || (key >= CU_KEY_SCENARIO && key <= CU_KEY_LOST);
    CuFacts *facts = known && envelopes->depth ? facts_here(envelopes) : NULL;
    if (!facts)
        return false;
    if (outcome && cu_is(text, "Err")) {
        begin_error(envelopes, facts);
    } else if (outcome) {
        facts->close.status = CU_OUTCOME_SUCCESS;
        envelopes->error.length = envelopes->error_depth = 0;
    } else if (null_meta) {
        facts->has_null_meta = true;
    } else if (key == CU_KEY_UNITS) {
        set_count(&facts->close.units_consumed, text);
    } else if (key == CU_KEY_SIGNATURE) {
        set_signature(envelopes, facts, text);
    } else if (key == CU_KEY_TRANSACTION && quoted) {
        facts->message.wire = keep(envelopes, text);
    } else if (key == CU_KEY_SCENARIO && quoted) {
        facts->scenario = keep(envelopes, text);
    } else if (key == CU_KEY_EXPECTED) {
        facts->expected = cu_enum_value(cu_expected_names, text);
    } else if (key == CU_KEY_LIVE) {
        facts->live = cu_is(text, "true");
    } else if (key == CU_KEY_TEST && quoted) {
        facts->close.test = keep_repaired(envelopes, text);
    } else if (key == CU_KEY_LOST && quoted) {
        facts->close.lost = keep_repaired(envelopes, cu_or(text, CU_TEXT("no cause is given")));
    }
    return true;
}

/* An element is one line whatever it holds, so no message can imitate the runtime here. */
static bool emit_element(CuEnvelopes *envelopes, CuText text) {
    CuLogLine line;
    if (!cu_parse_log_line(text, &line))
        line = (CuLogLine){CU_RECORD_TEXT, {.text = text}};
    return cu_emit_line(envelopes->events, line);
}

static bool read_general_string(CuEnvelopes *envelopes, CuText text) {
    CuContainer *container = top(envelopes);
    CuLogLine line;
    if (container->is_list && !container->has_items &&
        (container->key == CU_KEY_LOG_MESSAGES || cu_parse_log_line(text, &line)))
        return begin_logs(envelopes) &&
               (container->role != CU_ROLE_LOGS || emit_element(envelopes, text));
    if (!container->is_list && read_fact(envelopes, text, true))
        return true;
    bool is_text = envelopes->key == CU_KEY_MESSAGE || envelopes->key == CU_KEY_TEXT ||
                   cu_contains(text, "Program ") || cu_starts(text, "Log truncated");
    return envelopes->open || !is_text || envelopes->read_text(envelopes->reader, text);
}

bool cu_on_string(CuEnvelopes *envelopes, CuText text) {
    CuContainer *container = top(envelopes);
    bool ok = true;
    if (container->role == CU_ROLE_LOGS) {
        ok = emit_element(envelopes, text);
    } else if (is_general(container)) {
        add_to_error(envelopes, text);
        ok = read_general_string(envelopes, text);
    } else if (container->role == CU_ROLE_PROVENANCE) {
        ok = !envelopes->facts.provenance_key.length ||
             cu_emit_provenance(envelopes->events, envelopes->facts.provenance_key, text);
        envelopes->facts.provenance_key = (CuText){0};
    } else {
        read_message_value(envelopes, text, true);
    }
    container->has_items = true;
    envelopes->key = CU_KEY_NONE;
    return ok;
}

bool cu_on_word(CuEnvelopes *envelopes, CuText word) {
    CuContainer *container = top(envelopes);
    /* Node ends a long list with `... 23 more items`. */
    if (container->role == CU_ROLE_LOGS)
        return !cu_is(word, "more") || cu_emit_mark(envelopes->events, CU_RECORD_CUT);
    if (!is_general(container))
        read_message_value(envelopes, word, false);
    else if (cu_is(word, "Some"))
        return true;
    else if (container->is_list || !read_fact(envelopes, word, false))
        add_to_error(envelopes, word);
    else if (envelopes->key != CU_KEY_TRANSACTION) /* Rust puts the type's name before it. */
        envelopes->key = CU_KEY_NONE;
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
