#include "idl_anchor.h"

#include "base/codec.h"
#include "base/sha256.h"

enum { HASHED_BYTES = 8 };

/* The ways in which one camelCase name may have been written in Rust. */
enum { DIGITS_APART = 1, CAPITALS_APART = 2, SPELLINGS = 4 };

static bool starts_word(CuText name, size_t at, unsigned spelling) {
    char c = name.data[at];
    char before = name.data[at - 1];
    if (cu_is_digit(c))
        return (spelling & DIGITS_APART) && cu_is_lower(before);
    if (!cu_is_upper(c) || before == '_')
        return false;
    return !cu_is_upper(before) || (spelling & CAPITALS_APART) ||
           (at + 1 < name.length && cu_is_lower(name.data[at + 1]));
}

static CuText snake_case(CuArena *arena, CuText name, unsigned spelling) {
    char *spelled = cu_arena_array(arena, name.length, 2);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (i > 0 && starts_word(name, i, spelling))
            spelled[length++] = '_';
        spelled[length++] = cu_lower(name.data[i]);
    }
    return (CuText){spelled, length};
}

static void add_discriminator(CuArena *arena, CuIdlItem *item, const uint8_t *bytes, size_t count) {
    CuBuffer hex = {0};
    cu_put_hex(&hex, (CuText){(const char *)bytes, count});
    CuDiscriminator discriminator = {.hex = cu_copy(arena, cu_buffer_text(&hex))};
    *CU_APPEND(arena, item->discriminators) = discriminator;
    cu_buffer_free(&hex);
}

static void add_hash(CuArena *arena, CuIdlItem *item, const char *namespace, CuText name) {
    CuText hashed = cu_join(arena, cu_text(namespace), name);
    add_discriminator(arena, item, cu_sha256(hashed).bytes, HASHED_BYTES);
}

static bool read_discriminator(const CuIdlReader *reader, const CuValue *list, CuIdlItem *item) {
    static const char cause[] = "a `discriminator` is a list of at most 32 numbers from 0 to 255";
    uint8_t bytes[CU_MAX_DISCRIMINATOR_BYTES];
    if (list->kind != CU_VALUE_LIST || list->items.count > sizeof bytes)
        return cu_refuse_idl(reader, list, cause);
    for (size_t i = 0; i < list->items.count; i++) {
        CuCount byte = cu_value_count(cu_value_at(list, i));
        if (!byte.known || byte.value > UINT8_MAX)
            return cu_refuse_idl(reader, list, cause);
        bytes[i] = (uint8_t)byte.value;
    }
    if (list->items.count)
        add_discriminator(reader->arena, item, bytes, list->items.count);
    return true;
}

/* Shank writes Anchor's old layout, with one byte in place of the hash. */
static bool read_discriminant(const CuIdlReader *reader, const CuValue *tag, CuIdlItem *item) {
    CuCount value = cu_count_in(tag, "value");
    if (!value.known || value.value > UINT8_MAX)
        return cu_refuse_idl(reader, tag, "a `discriminant` has a `value` from 0 to 255");
    add_discriminator(reader->arena, item, &(uint8_t){(uint8_t)value.value}, 1);
    return true;
}

/* A group's accounts stand in its place, as `group.account`. */
static bool read_accounts(const CuIdlReader *reader, const CuValue *owner, CuText prefix,
                          CuTexts *accounts) {
    const CuValue *list = cu_idl_list(reader, owner, "accounts");
    if (!list)
        return false;
    CU_EACH (const CuValue, entry, list->items) {
        CuText name = {0};
        if (!cu_idl_name(reader, entry, &name))
            return false;
        if (prefix.length + name.length > CU_MAX_NAME_BYTES)
            return cu_refuse_idl(reader, entry, "with its groups, this name is past 256 bytes");
        name = cu_join(reader->arena, prefix, name);
        if (!cu_value_get(entry, "accounts"))
            *CU_APPEND(reader->arena, *accounts) = name;
        else if (!read_accounts(reader, entry, cu_join(reader->arena, name, CU_TEXT(".")),
                                accounts))
            return false;
    }
    return true;
}

static bool read_instruction(const CuIdlReader *reader, const CuValue *entry, CuIdlItem *item) {
    CuText name = {0};
    if (!cu_idl_name(reader, entry, &name) ||
        !read_accounts(reader, entry, CU_TEXT(""), &item->accounts))
        return false;
    item->name = cu_pascal_case(reader->arena, name);
    const CuValue *given = cu_value_get(entry, "discriminator");
    if (given)
        return read_discriminator(reader, given, item);
    const CuValue *tag = cu_value_get(entry, "discriminant");
    if (tag)
        return read_discriminant(reader, tag, item);
    for (unsigned spelling = 0; spelling < SPELLINGS; spelling++)
        add_hash(reader->arena, item, "global:", snake_case(reader->arena, name, spelling));
    return true;
}

static bool read_event(const CuIdlReader *reader, const CuValue *entry, CuIdlItem *item) {
    if (!cu_idl_name(reader, entry, &item->name))
        return false;
    const CuValue *given = cu_value_get(entry, "discriminator");
    if (given)
        return read_discriminator(reader, given, item);
    add_hash(reader->arena, item, "event:", item->name);
    return true;
}

static bool read_items(const CuIdlReader *reader, const CuValue *root, const char *key,
                       bool (*read)(const CuIdlReader *, const CuValue *, CuIdlItem *),
                       CuIdlItems *items) {
    const CuValue *list = cu_idl_list(reader, root, key);
    if (!list)
        return false;
    CU_EACH (const CuValue, entry, list->items) {
        CuIdlItem item = {0};
        if (!read(reader, entry, &item))
            return false;
        *CU_APPEND(reader->arena, *items) = item;
    }
    return true;
}

static bool has_hashed_discriminator(const CuIdlItems *instructions) {
    CU_EACH (const CuIdlItem, instruction, *instructions)
        CU_EACH (const CuDiscriminator, discriminator, instruction->discriminators)
            if (discriminator->hex.length == (size_t)2 * HASHED_BYTES)
                return true;
    return false;
}

/*
 * Other frameworks write Anchor's layout, and use its error numbers for other errors. Shank and
 * Steel give an `origin`, Quasar a `spec` at the top, and the rest have short discriminators.
 */
static bool is_anchors_own(const CuValue *root, const CuIdl *idl) {
    CuText origin = cu_idl_string(cu_value_get(root, "metadata"), "origin");
    if (origin.length)
        return cu_is(origin, "anchor");
    return !cu_value_get(root, "spec") &&
           (!idl->instructions.count || has_hashed_discriminator(&idl->instructions));
}

bool cu_read_anchor_idl(const CuIdlReader *reader, const CuValue *root, CuIdl *idl) {
    const CuValue *metadata = cu_value_get(root, "metadata");
    CuText name = cu_or(cu_idl_string(metadata, "name"), cu_idl_string(root, "name"));
    idl->label = cu_or(name, cu_copy(reader->arena, cu_path_stem(cu_text(reader->file))));
    const CuValue *addressed = cu_idl_string(root, "address").length ? root : metadata;
    bool ok = cu_idl_address(reader, addressed, "address", idl) &&
              read_items(reader, root, "instructions", read_instruction, &idl->instructions) &&
              read_items(reader, root, "events", read_event, &idl->events) &&
              cu_idl_errors(reader, root, idl);
    idl->anchor = is_anchors_own(root, idl);
    return ok;
}
