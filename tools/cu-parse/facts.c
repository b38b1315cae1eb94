#include "facts.h"

#include "base/codec.h"
#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "model/solana.h"
#include "record/records.h"

enum { LONGEST_ADDRESS = 44, MAX_FACT_BYTES = 16 * 1024, MAX_FACTS_BYTES = 4 << 20 };

void cu_clear_facts(CuFacts *facts) {
    if (facts->arena.size > MAX_FACTS_BYTES / 2)
        cu_arena_free(&facts->arena);
    cu_arena_reset(&facts->arena);
    *facts = (CuFacts){.arena = facts->arena};
}

CuText cu_keep_text(CuFacts *facts, CuText text) {
    bool fits = text.length <= MAX_FACT_BYTES && facts->arena.size <= MAX_FACTS_BYTES;
    return fits && cu_utf8_valid_length(text) == text.length ? cu_copy(&facts->arena, text)
                                                             : (CuText){0};
}

/* For a text that must not go missing: it is cut to the limit, and its bad bytes are replaced. */
static CuText keep_repaired(CuFacts *facts, CuText text) {
    if (text.length <= MAX_FACT_BYTES && cu_utf8_valid_length(text) == text.length)
        return cu_keep_text(facts, text);
    CuBuffer repaired = {0};
    cu_put_repaired(&repaired, (CuText){text.data, cu_min(text.length, MAX_FACT_BYTES / 3)});
    CuText kept = cu_keep_text(facts, cu_buffer_text(&repaired));
    cu_buffer_free(&repaired);
    return kept;
}

/* Node prints a bigint as 123n, pandas writes 123.0, and Go 1.4e+06. */
static CuCount count_in(CuText text) {
    CuText rest = text;
    uint64_t count = 0;
    double real = 0;
    if (!cu_take_count(&rest, &count))
        return (CuCount){0};
    if (!rest.length || cu_is(rest, "n"))
        return cu_count(count);
    bool is_whole = (cu_starts(rest, ".") || cu_starts(rest, "e+")) && cu_parse_real(text, &real) &&
                    real <= UINT32_MAX && real == (double)(uint64_t)real;
    return is_whole ? cu_count((uint64_t)real) : (CuCount){0};
}

static void set_count(CuCount *count, CuText text) {
    CuCount found = count_in(text);
    if (found.known)
        *count = found;
}

static bool is_word_of(CuText text, size_t shortest, size_t longest) {
    return text.length >= shortest && text.length <= longest &&
           cu_scan_word(text.data, cu_end(text)) == cu_end(text);
}

static void set_signature(CuFacts *facts, CuText text) {
    if (is_word_of(text, CU_SIGNATURE_BYTES, CU_LONGEST_SIGNATURE))
        facts->close.signature = cu_keep_text(facts, text);
}

static bool is_word(CuScalar value, const char *word) {
    return !value.quoted && cu_is(value.text, word);
}

static bool is_nothing(CuScalar value) {
    return is_word(value, "null") || is_word(value, "None") || is_word(value, "undefined") ||
           is_word(value, "<nil>");
}

bool cu_is_fact(CuScalar value) {
    switch (value.key) {
    case CU_KEY_ERR:
    case CU_KEY_META:
        return is_nothing(value);
    case CU_KEY_RESULT:
        return is_word(value, "Ok") || is_word(value, "Err");
    case CU_KEY_LOADED_BYTES:
    case CU_KEY_ABSENT_ACCOUNTS:
    case CU_KEY_RUNTIME_HEAP:
    case CU_KEY_UNITS: /* Go puts the name of a type before the number. */
        return count_in(value.text).known;
    case CU_KEY_TRANSACTION: /* And Rust before the object. */
    case CU_KEY_SCENARIO:
    case CU_KEY_TEST:
    case CU_KEY_LOST:
    case CU_KEY_UNVERIFIED:
        return value.quoted;
    case CU_KEY_SIGNATURE:
    case CU_KEY_EXPECTED:
    case CU_KEY_LIVE:
        return true;
    default:
        return false;
    }
}

void cu_read_fact(CuFacts *facts, CuScalar value) {
    CuText text = value.text;
    switch (value.key) {
    case CU_KEY_ERR:
    case CU_KEY_RESULT:
        facts->close.status = cu_is(text, "Err") ? CU_OUTCOME_FAILED : CU_OUTCOME_SUCCESS;
        break;
    case CU_KEY_META:
        facts->has_null_meta = true;
        break;
    case CU_KEY_UNITS:
        facts->close.units_consumed = count_in(text);
        break;
    case CU_KEY_LOADED_BYTES:
        facts->close.footprint.loaded_bytes = count_in(text);
        break;
    case CU_KEY_ABSENT_ACCOUNTS:
        facts->close.footprint.absent_accounts = count_in(text).value;
        break;
    case CU_KEY_RUNTIME_HEAP:
        facts->close.footprint.heap_bytes = count_in(text);
        break;
    case CU_KEY_TRANSACTION:
        facts->message.wire = cu_keep_text(facts, text);
        break;
    case CU_KEY_SCENARIO:
        facts->scenario = cu_keep_text(facts, text);
        break;
    case CU_KEY_TEST:
        facts->close.test = keep_repaired(facts, text);
        break;
    case CU_KEY_LOST:
        facts->close.lost = keep_repaired(facts, cu_or(text, CU_TEXT("no cause is given")));
        break;
    case CU_KEY_UNVERIFIED:
        facts->close.unverified = keep_repaired(facts, cu_or(text, CU_TEXT("no cause is given")));
        break;
    case CU_KEY_SIGNATURE:
        set_signature(facts, text);
        break;
    case CU_KEY_EXPECTED:
        facts->expected = cu_enum_value(cu_expected_names, text);
        break;
    case CU_KEY_LIVE:
        facts->live = cu_is(text, "true");
        break;
    default:
        break;
    }
}

bool cu_enter_message_part(CuFacts *facts, CuRole role, bool in_group) {
    CuMessage *message = &facts->message;
    if (role == CU_ROLE_CALL) {
        CuListedCalls *calls = in_group ? &message->inner_calls : &message->calls;
        if (calls->count == CU_MAX_LISTED)
            return false;
        facts->call = CU_APPEND(&facts->arena, *calls);
        *facts->call = (CuListedCall){.parent = UINT64_MAX};
    } else if (role == CU_ROLE_GROUP) {
        facts->group_start = message->inner_calls.count;
        facts->group_index = UINT64_MAX;
    } else if (role == CU_ROLE_CONFIG) {
        facts->close.footprint.version_1 = true;
    } else if (role == CU_ROLE_BYTES && facts->call) {
        facts->call->form = CU_DATA_IN_NUMBERS;
    }
    return true;
}

/* A group may give its index after its calls. */
void cu_leave_message_part(CuFacts *facts, CuRole role) {
    CuListedCalls *calls = &facts->message.inner_calls;
    for (size_t i = facts->group_start; role == CU_ROLE_GROUP && i < calls->count; i++)
        calls->items[i].parent = facts->group_index;
}

/* Node ends a long list with `... 23 more bytes`, which leaves its size unknown. */
static void add_byte(CuListedCall *call, CuText word, CuCount byte) {
    call->is_cut |= cu_is(word, "...");
    if (!byte.known || call->is_cut)
        return;
    if (call->byte_count < sizeof call->bytes)
        call->bytes[call->byte_count] = (char)byte.value;
    call->byte_count++;
}

/* One of the words of Node's `<Buffer 0c 05>`. */
static void read_buffer_word(CuListedCall *call, CuText word) {
    cu_take_suffix(&word, ">");
    if (cu_is(word, "<Buffer"))
        call->form = CU_DATA_IN_NUMBERS;
    int high = word.length == 2 ? cu_hex_digit(word.data[0]) : -1;
    int low = word.length == 2 ? cu_hex_digit(word.data[1]) : -1;
    if (call->form == CU_DATA_IN_NUMBERS)
        add_byte(call, word, (CuCount){(uint64_t)(16 * high + low), high >= 0 && low >= 0});
}

static void read_call_value(CuFacts *facts, CuRole role, CuScalar value) {
    CuListedCall *call = facts->call;
    if (role == CU_ROLE_BYTES) {
        add_byte(call, value.text, count_in(value.text));
    } else if (role == CU_ROLE_PARSED) {
        if (value.key == CU_KEY_TYPE && value.quoted)
            call->parsed_type = cu_keep_text(facts, value.text);
    } else if (value.key == CU_KEY_PROGRAM_INDEX) {
        set_count(&call->program_index, value.text);
    } else if (value.key == CU_KEY_PROGRAM_ID && value.quoted) {
        call->program_id = cu_keep_text(facts, value.text);
    } else if (value.key == CU_KEY_DATA && value.quoted) {
        call->data = cu_keep_text(facts, value.text);
    } else if (value.key == CU_KEY_DATA) {
        read_buffer_word(call, value.text);
    }
}

/* Rust and Node print an address without quotes. */
static void add_address(CuFacts *facts, CuTexts *addresses, CuScalar value) {
    bool is_address = value.quoted || is_word_of(value.text, CU_ADDRESS_BYTES, LONGEST_ADDRESS);
    if (is_address && addresses->count < CU_MAX_LISTED)
        *CU_APPEND(&facts->arena, *addresses) = cu_keep_text(facts, value.text);
}

/* An address in the list of keys, or a member of the object that jsonParsed writes for one. */
static void read_key_value(CuFacts *facts, bool in_list, CuScalar value) {
    CuMessage *message = &facts->message;
    if (in_list || value.key == CU_KEY_PUBKEY) {
        add_address(facts, &message->keys, value);
    } else if (value.key == CU_KEY_WRITABLE) {
        message->marked_writable.known = true;
        if (cu_is(value.text, "true"))
            message->marked_writable.value++;
    }
}

static void read_header_value(CuMessage *message, CuScalar value) {
    if (value.key == CU_KEY_SIGNER_COUNT)
        set_count(&message->signatures, value.text);
    else if (value.key == CU_KEY_READONLY_SIGNED)
        set_count(&message->readonly_signed, value.text);
    else if (value.key == CU_KEY_READONLY_UNSIGNED)
        set_count(&message->readonly_unsigned, value.text);
}

void cu_read_message_value(CuFacts *facts, const CuContainer *container, CuScalar value) {
    CuMessage *message = &facts->message;
    bool is_first = !container->has_items;
    switch (container->role) {
    case CU_ROLE_WIRE:
        if (is_first && value.quoted)
            message->wire = cu_keep_text(facts, value.text);
        message->wire_is_base64 |= cu_is(value.text, "base64");
        break;
    case CU_ROLE_SIGNATURES:
        if (is_first)
            set_signature(facts, value.text);
        break;
    case CU_ROLE_HEADER:
        read_header_value(message, value);
        break;
    case CU_ROLE_CONFIG:
        if (value.key == CU_KEY_LIMIT)
            set_count(&facts->close.requested_limit, value.text);
        else if (value.key == CU_KEY_HEAP)
            set_count(&facts->close.footprint.heap_bytes, value.text);
        else if (value.key == CU_KEY_DATA_LIMIT)
            set_count(&facts->close.footprint.data_limit, value.text);
        break;
    case CU_ROLE_KEYS:
    case CU_ROLE_KEY:
        read_key_value(facts, container->is_list, value);
        break;
    case CU_ROLE_LOADED_KEYS:
        add_address(facts,
                    container->key == CU_KEY_WRITABLE ? &message->loaded_writable
                                                      : &message->loaded_readonly,
                    value);
        break;
    case CU_ROLE_GROUP:
        if (value.key == CU_KEY_INDEX && count_in(value.text).known)
            facts->group_index = count_in(value.text).value;
        break;
    case CU_ROLE_CALL:
    case CU_ROLE_PARSED:
    case CU_ROLE_BYTES:
        if (facts->call)
            read_call_value(facts, container->role, value);
        break;
    default:
        break;
    }
}
