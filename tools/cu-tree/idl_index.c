#include "idl_index.h"

#include "anchor_error.h"
#include "base/codec.h"
#include "base/number.h"
#include "frames.h"

/* Whole groups of base64 that hold the longest discriminator. */
enum { EVENT_HEAD_DIGITS = (CU_MAX_DISCRIMINATOR_BYTES + 2) / 3 * 4 };

/* One of the discriminators that begin alike. */
typedef struct Candidate {
    const CuDiscriminator *discriminator;
    CuIdlItem *item;
    size_t weight; /* how much it asks of the data */
    struct Candidate *next;
} Candidate;

CuText cu_plain_name(CuArena *arena, CuText name) {
    char *plain = cu_arena_bytes(arena, name.length);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] != '_' && name.data[i] != '-')
            plain[length++] = cu_lower(name.data[i]);
    return (CuText){plain, length};
}

static size_t weight_of(const CuDiscriminator *discriminator) {
    size_t weight = discriminator->size.known ? 1 : 0;
    for (size_t i = 0; i < discriminator->hex.length; i++)
        if (discriminator->hex.data[i] != CU_ANY_DIGIT)
            weight++;
    return weight;
}

static void index_data(CuArena *arena, CuDataIndex *index, CuIdlItem *item) {
    CU_EACH (const CuDiscriminator, discriminator, item->discriminators) {
        CuText hex = discriminator->hex;
        CuText start = cu_take_until(&hex, CU_ANY_DIGIT);
        Candidate *candidate = CU_NEW(arena, Candidate);
        *candidate = (Candidate){discriminator, item, weight_of(discriminator),
                                 cu_map_get(&index->by_start, start)};
        cu_map_put(&index->by_start, start, candidate);
        index->start_lengths |= UINT64_C(1) << start.length / 2;
    }
}

static CuText bytes_of(const uint64_t *code) {
    return (CuText){(const char *)code, sizeof *code};
}

/* Each list is read backwards, so that the first of two equal entries wins. */
CuIdlIndex *cu_index_idl(CuArena *arena, CuIdl *idl) {
    CuIdlIndex *index = CU_NEW(arena, CuIdlIndex);
    index->idl = idl;
    for (size_t i = idl->instructions.count; i-- > 0;) {
        CuIdlItem *instruction = &idl->instructions.items[i];
        index_data(arena, &index->instructions, instruction);
        cu_map_put(&index->by_name, instruction->name, instruction);
        cu_map_put(&index->by_plain_name, cu_plain_name(arena, instruction->name), instruction);
    }
    for (size_t i = idl->events.count; i-- > 0;)
        index_data(arena, &index->events, &idl->events.items[i]);
    for (size_t i = idl->errors.count; i-- > 0;)
        cu_map_put(&index->errors, bytes_of(&idl->errors.items[i].code.value),
                   &idl->errors.items[i]);
    return index;
}

void cu_idl_index_free(CuIdlIndex *index) {
    cu_map_free(&index->instructions.by_start);
    cu_map_free(&index->events.by_start);
    cu_map_free(&index->by_name);
    cu_map_free(&index->by_plain_name);
    cu_map_free(&index->errors);
}

static bool fits(const CuDiscriminator *discriminator, CuText hex, CuCount size) {
    if (discriminator->hex.length > hex.length ||
        (discriminator->size.known && (!size.known || size.value != discriminator->size.value)))
        return false;
    for (size_t i = 0; i < discriminator->hex.length; i++)
        if (discriminator->hex.data[i] != CU_ANY_DIGIT && discriminator->hex.data[i] != hex.data[i])
            return false;
    return true;
}

/* The discriminator that asks the most wins, as a program may choose their lengths. */
static CuIdlItem *find_by_data(const CuDataIndex *index, CuText hex, CuCount size) {
    const Candidate *best = NULL;
    for (size_t bytes = 0; bytes <= cu_min(hex.length / 2, CU_MAX_DISCRIMINATOR_BYTES); bytes++) {
        if (!(index->start_lengths >> bytes & 1))
            continue;
        const Candidate *candidate = cu_map_get(&index->by_start, (CuText){hex.data, 2 * bytes});
        for (; candidate; candidate = candidate->next)
            if ((!best || candidate->weight > best->weight) &&
                fits(candidate->discriminator, hex, size))
                best = candidate;
    }
    return best ? best->item : NULL;
}

static CuIdlItem *find_by_name(CuArena *arena, const CuIdlIndex *index, CuText name) {
    CuIdlItem *exact = cu_map_get(&index->by_name, name);
    return exact ? exact : cu_map_get(&index->by_plain_name, cu_plain_name(arena, name));
}

static void add_event(CuArena *arena, const CuIdlIndex *index, CuFrame *frame, CuText hex) {
    const CuIdlItem *event = find_by_data(&index->events, hex, (CuCount){0});
    if (event)
        *CU_APPEND(arena, frame->events) = event->name;
}

static void name_logged_events(CuArena *arena, const CuIdlIndex *index, CuFrame *frame) {
    CuBuffer bytes = {0};
    CuBuffer hex = {0};
    CU_EACH (const CuText, line, frame->logs) {
        CuText fields = *line;
        if (!cu_take(&fields, CU_DATA_PREFIX))
            continue;
        fields.length = cu_min(fields.length, EVENT_HEAD_DIGITS);
        bytes.length = hex.length = 0;
        if (!cu_decode_base64(&bytes, cu_take_word(&fields)))
            continue;
        cu_put_hex(&hex, cu_buffer_text(&bytes));
        add_event(arena, index, frame, cu_buffer_text(&hex));
    }
    cu_buffer_free(&bytes);
    cu_buffer_free(&hex);
}

static void name_instruction(CuArena *arena, const CuIdlIndex *index, CuFrame *frame,
                             CuCount data_bytes, CuText fallback) {
    CuText data = frame->data;
    if (cu_take(&data, CU_EVENT_CALL_TAG)) {
        frame->instruction = cu_or(frame->instruction, CU_TEXT("EmitCpi"));
        add_event(arena, index, frame, data);
        return;
    }
    CuIdlItem *instruction = find_by_data(&index->instructions, data, data_bytes);
    frame->instruction = cu_or(frame->instruction, instruction ? instruction->name : fallback);
    if (!instruction && frame->instruction.length)
        instruction = find_by_name(arena, index, frame->instruction);
    if (!instruction)
        return;
    instruction->covered = true;
    frame->accounts = instruction->accounts;
    frame->accounts.capacity = 0; /* The list is shared, so whoever appends must copy it. */
}

static void name_error(CuArena *arena, const CuIdlIndex *index, CuFrame *frame) {
    CuCount code = cu_custom_error_code(frame->error);
    if (frame->named_error || !code.known || cu_failed_in_callee(frame))
        return;
    const CuNamedError *listed = cu_map_get(&index->errors, bytes_of(&code.value));
    CuNamedError named = {0};
    if (listed)
        named = *listed;
    else if (index->idl->anchor)
        named = cu_anchor_framework_error(code.value);
    if (!named.name.length)
        return;
    frame->named_error = CU_NEW(arena, CuNamedError);
    *frame->named_error = named;
}

void cu_apply_idl(CuArena *arena, const CuIdlIndex *index, CuFrame *frame, CuCount data_bytes,
                  CuText fallback) {
    name_instruction(arena, index, frame, data_bytes, fallback);
    if (index->idl->events.count)
        name_logged_events(arena, index, frame);
    name_error(arena, index, frame);
}

/* Only Anchor's discriminators are long enough not to fit by chance. */
bool cu_resembles_idl(CuArena *arena, const CuIdlIndex *index, const CuFrame *frame) {
    if (frame->instruction.length)
        return find_by_name(arena, index, frame->instruction) != NULL;
    return index->idl->anchor && find_by_data(&index->instructions, frame->data, (CuCount){0});
}

CuCoverage cu_idl_coverage(CuArena *arena, const CuIdl *idl) {
    CuCoverage coverage = {.label = idl->label,
                           .program_id = idl->program_id,
                           .ran_as = idl->ran_as,
                           .instructions = idl->instructions.count,
                           .idl = idl->flag};
    CU_EACH (const CuIdlItem, instruction, idl->instructions)
        if (!instruction->covered)
            *CU_APPEND(arena, coverage.uncovered) = instruction->name;
    if (coverage.uncovered.count < coverage.instructions)
        coverage.ran_as = (CuText){0};
    return coverage;
}
