#include "idl.h"

#include "anchor_error.h"
#include "base/codec.h"
#include "base/number.h"
#include "model/solana.h"

/* The data of the call that emit_cpi! makes: SHA-256 of `anchor:event`, eight bytes, reversed. */
#define EVENT_CALL_TAG "e445a52e51cb9a1d"

/* Whole groups of base64 that hold the longest discriminator. */
enum { EVENT_HEAD_DIGITS = (CU_MAX_DISCRIMINATOR_BYTES + 2) / 3 * 4 };

static void skip_separators(CuText *name) {
    while (cu_take(name, "_") || cu_take(name, "-"))
        continue;
}

bool cu_same_idl_name(CuText a, CuText b) {
    for (;; a = cu_after(a, 1), b = cu_after(b, 1)) {
        skip_separators(&a);
        skip_separators(&b);
        if (!a.length || !b.length)
            return a.length == b.length;
        if (cu_lower(a.data[0]) != cu_lower(b.data[0]))
            return false;
    }
}

/* The longest discriminator wins, as a program may choose their lengths. */
static CuIdlItem *find_by_data(const CuIdlItems *items, CuText hex) {
    CuIdlItem *found = NULL;
    size_t longest = 0;
    CU_EACH (CuIdlItem, item, *items)
        CU_EACH (const CuText, discriminator, item->discriminators)
            if (discriminator->length > longest && cu_has_prefix(hex, *discriminator)) {
                found = item;
                longest = discriminator->length;
            }
    return found;
}

static CuIdlItem *find_by_name(const CuIdlItems *items, CuText name) {
    CuIdlItem *alike = NULL;
    CU_EACH (CuIdlItem, item, *items) {
        if (cu_equal(item->name, name))
            return item;
        if (!alike && cu_same_idl_name(item->name, name))
            alike = item;
    }
    return alike;
}

static void add_event(CuArena *arena, const CuIdl *idl, CuFrame *frame, CuText hex) {
    const CuIdlItem *event = find_by_data(&idl->events, hex);
    if (event)
        *CU_APPEND(arena, frame->events) = event->name;
}

static void name_logged_events(CuArena *arena, const CuIdl *idl, CuFrame *frame) {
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
        add_event(arena, idl, frame, cu_buffer_text(&hex));
    }
    cu_buffer_free(&bytes);
    cu_buffer_free(&hex);
}

static void name_instruction(CuArena *arena, CuIdl *idl, CuFrame *frame) {
    CuText data = frame->data;
    if (idl->anchor && cu_take(&data, EVENT_CALL_TAG)) {
        frame->instruction = cu_or(frame->instruction, CU_TEXT("EmitCpi"));
        add_event(arena, idl, frame, data);
        return;
    }
    CuIdlItem *instruction = find_by_data(&idl->instructions, data);
    if (!instruction && frame->instruction.length)
        instruction = find_by_name(&idl->instructions, frame->instruction);
    if (!instruction)
        return;
    instruction->covered = true;
    frame->instruction = cu_or(frame->instruction, instruction->name);
    frame->accounts = instruction->accounts;
    frame->accounts.capacity = 0; /* The list is shared, so whoever appends must copy it. */
}

/* A callee's failure is repeated by each of its callers, and the code is still the callee's. */
static bool failed_in_callee(const CuFrame *frame) {
    size_t count = frame->children.count;
    return count && frame->children.items[count - 1].status != CU_OUTCOME_SUCCESS;
}

static void name_error(CuArena *arena, const CuIdl *idl, CuFrame *frame) {
    CuNamedError named = {.code = cu_custom_error_code(frame->error)};
    if (frame->named_error || !named.code.known || failed_in_callee(frame))
        return;
    CU_EACH (const CuNamedError, error, idl->errors)
        if (!named.name.length && error->code.value == named.code.value)
            named = *error;
    if (!named.name.length && idl->anchor)
        named = cu_anchor_framework_error(named.code.value);
    if (!named.name.length)
        return;
    frame->named_error = CU_NEW(arena, CuNamedError);
    *frame->named_error = named;
}

void cu_apply_idl(CuArena *arena, CuIdl *idl, CuFrame *frame) {
    name_instruction(arena, idl, frame);
    if (idl->events.count)
        name_logged_events(arena, idl, frame);
    name_error(arena, idl, frame);
}

CuCoverage cu_idl_coverage(CuArena *arena, const CuIdl *idl) {
    CuCoverage coverage = {.label = idl->label,
                           .program_id = idl->program_id,
                           .instructions = idl->instructions.count,
                           .idl = idl->flag};
    CU_EACH (const CuIdlItem, instruction, idl->instructions)
        if (!instruction->covered)
            *CU_APPEND(arena, coverage.uncovered) = instruction->name;
    return coverage;
}
