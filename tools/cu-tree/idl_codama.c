#include "idl_codama.h"

#include "base/codec.h"
#include "base/number.h"
#include "codama_value.h"
#include "model/solana.h"

#include <inttypes.h>

/* What all of an item's discriminator nodes ask of its data together. */
typedef struct Pattern {
    char hex[2 * CU_MAX_DISCRIMINATOR_BYTES];
    size_t length;
    CuCount size;
} Pattern;

static bool add_bytes(Pattern *pattern, CuText bytes, uint64_t offset) {
    if (cu_add(offset, bytes.length) > CU_MAX_DISCRIMINATOR_BYTES)
        return false;
    CuBuffer hex = {0};
    cu_put_hex(&hex, bytes);
    memcpy(pattern->hex + 2 * offset, cu_buffer_text(&hex).data, hex.length);
    pattern->length = cu_max(pattern->length, 2 * offset + hex.length);
    cu_buffer_free(&hex);
    return true;
}

/* False for a node that the start of the data cannot be held to. */
static bool add_node(Pattern *pattern, const CuValue *program, const CuValue *item,
                     const CuValue *node) {
    CuText kind = cu_idl_string(node, "kind");
    if (cu_is(kind, "sizeDiscriminatorNode")) {
        pattern->size = cu_count_in(node, "size");
        return pattern->size.known;
    }
    const CuValue *typed = cu_value_get(node, "constant");
    const CuValue *value = cu_value_get(typed, "value");
    if (cu_is(kind, "fieldDiscriminatorNode")) {
        const CuValue *fields = cu_value_get(item, "arguments");
        if (!fields) /* of an event */
            fields = cu_value_get(cu_value_get(item, "data"), "fields");
        typed = cu_codama_named(fields, cu_idl_string(node, "name"));
        value = cu_value_get(typed, "defaultValue");
    }
    CuBuffer bytes = {0};
    uint64_t offset = cu_count_in(node, "offset").value;
    bool ok = cu_encode_codama_value(&bytes, program, cu_value_get(typed, "type"), value) &&
              add_bytes(pattern, cu_buffer_text(&bytes), offset);
    cu_buffer_free(&bytes);
    return ok;
}

static bool read_discriminators(const CuIdlReader *reader, const CuValue *program,
                                const CuValue *entry, CuIdlItem *item) {
    const CuValue *nodes = cu_idl_list(reader, entry, "discriminators");
    if (!nodes || !nodes->items.count)
        return nodes != NULL;
    Pattern pattern = {0};
    memset(pattern.hex, CU_ANY_DIGIT, sizeof pattern.hex);
    CU_EACH (const CuValue, node, nodes->items)
        if (!add_node(&pattern, program, entry, node)) {
            cu_note(reader->context, CU_NOTE,
                    "%s:%" PRIu64 ": this discriminator is no constant within the first %d bytes, "
                    "so only a logged name can identify %.*s",
                    reader->file, node->line, CU_MAX_DISCRIMINATOR_BYTES, CU_SHOW(item->name));
            return true;
        }
    CuText hex = cu_copy(reader->arena, (CuText){pattern.hex, pattern.length});
    *CU_APPEND(reader->arena, item->discriminators) = (CuDiscriminator){hex, pattern.size};
    return true;
}

static bool read_item(const CuIdlReader *reader, const CuValue *program, const CuValue *entry,
                      CuIdlItem *item) {
    const CuValue *accounts = cu_idl_list(reader, entry, "accounts");
    if (!accounts || !cu_idl_name(reader, entry, &item->name))
        return false;
    item->name = cu_pascal_case(reader->arena, item->name);
    CU_EACH (const CuValue, account, accounts->items)
        if (!cu_idl_name(reader, account, CU_APPEND(reader->arena, item->accounts)))
            return false;
    return read_discriminators(reader, program, entry, item);
}

static bool read_items(const CuIdlReader *reader, const CuValue *program, const char *key,
                       CuIdlItems *items) {
    const CuValue *list = cu_idl_list(reader, program, key);
    if (!list)
        return false;
    CU_EACH (const CuValue, entry, list->items) {
        CuIdlItem item = {0};
        if (!read_item(reader, program, entry, &item))
            return false;
        *CU_APPEND(reader->arena, *items) = item;
    }
    return true;
}

static bool read_program(const CuIdlReader *reader, const CuValue *program, CuIdls *idls) {
    CuIdl idl = {.anchor = cu_is(cu_idl_string(program, "origin"), "anchor")};
    if (!cu_idl_name(reader, program, &idl.label) ||
        !cu_idl_address(reader, program, "publicKey", &idl) ||
        !read_items(reader, program, "instructions", &idl.instructions) ||
        !read_items(reader, program, "events", &idl.events) ||
        !cu_idl_errors(reader, program, &idl))
        return false;
    CU_EACH (CuNamedError, error, idl.errors)
        error->name = cu_pascal_case(reader->arena, error->name);
    /* Events are looked up by what follows the tag of the call that carries them. */
    CU_EACH (CuIdlItem, event, idl.events)
        CU_EACH (CuDiscriminator, discriminator, event->discriminators)
            if (cu_take(&discriminator->hex, CU_EVENT_CALL_TAG))
                idl.anchor = true;
    /* A program with one instruction, such as Memo, needs nothing to tell it from another. */
    const CuValue *first = cu_value_at(cu_value_get(program, "instructions"), 0);
    if (idl.instructions.count == 1 && !cu_value_at(cu_value_get(first, "discriminators"), 0))
        *CU_APPEND(reader->arena, idl.instructions.items->discriminators) =
            (CuDiscriminator){.hex = CU_TEXT("")};
    *CU_APPEND(reader->arena, *idls) = idl;
    return true;
}

bool cu_read_codama_idl(const CuIdlReader *reader, const CuValue *root, CuIdls *idls) {
    bool is_program = cu_is(cu_idl_string(root, "kind"), "programNode");
    const CuValue *program = is_program ? root : cu_value_get(root, "program");
    if (!program)
        return cu_refuse_idl(reader, root, "this rootNode has no `program`");
    const CuValue *further = cu_idl_list(reader, root, "additionalPrograms");
    if (!further || !read_program(reader, program, idls))
        return false;
    CU_EACH (const CuValue, entry, further->items) {
        if (!read_program(reader, entry, idls))
            return false;
        /* A team's IDL should not rename the rows of the programs that every cluster has. */
        CuIdl *idl = &idls->items[idls->count - 1];
        const CuKnownProgram *known = cu_known_program(idl->program_id);
        if (known)
            idl->label = known->label;
    }
    return true;
}
