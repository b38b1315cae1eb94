#include "idl.h"

#include "base/codec.h"
#include "base/number.h"
#include "base/sha256.h"
#include "data/value.h"
#include "io/input.h"
#include "model/solana.h"

#include <inttypes.h>

enum { HASHED_BYTES = 8, MAX_NAME_BYTES = 256 };

typedef struct Reader {
    CuContext *context;
    CuArena *arena;
    const char *file;
} Reader;

static bool refuse(const Reader *reader, const CuValue *where, const char *cause) {
    return cu_fail(reader->context, CU_EXIT_USAGE,
                   "%s:%" PRIu64 ": %s; give the file that `anchor build` writes to target/idl",
                   reader->file, where->line, cause);
}

static CuText string_at(const CuValue *map, const char *key) {
    const CuValue *value = cu_value_get(map, key);
    return value && value->kind == CU_VALUE_STRING ? value->text : (CuText){0};
}

static bool read_name(const Reader *reader, const CuValue *entry, CuText *name) {
    *name = string_at(entry, "name");
    if (name->length > MAX_NAME_BYTES)
        return refuse(reader, entry, "this name is longer than the limit of 256 bytes");
    return name->length || refuse(reader, entry, "this entry has no `name`");
}

/* An absent list reads as an empty one. NULL after an error. */
static const CuValue *list_at(const Reader *reader, const CuValue *map, const char *key) {
    static const CuValue empty = {.kind = CU_VALUE_LIST};
    const CuValue *list = cu_value_get(map, key);
    if (!list || list->kind == CU_VALUE_LIST)
        return list ? list : &empty;
    refuse(reader, list, cu_format(reader->arena, "`%s` is not a list", key).data);
    return NULL;
}

/* The spelling of `Instruction: Name`, so a scenario has one name with or without that line. */
static CuText pascal_case(CuArena *arena, CuText name) {
    char *spelled = cu_arena_array(arena, name.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        bool starts_word = i == 0 || name.data[i - 1] == '_';
        if (c != '_')
            spelled[length++] = (char)(starts_word && cu_is_lower(c) ? c - ('a' - 'A') : c);
    }
    return cu_or((CuText){spelled, length}, name);
}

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
    if (!cu_texts_contain(&item->discriminators, cu_buffer_text(&hex)))
        *CU_APPEND(arena, item->discriminators) = cu_copy(arena, cu_buffer_text(&hex));
    cu_buffer_free(&hex);
}

static void add_hash(CuArena *arena, CuIdlItem *item, const char *namespace, CuText name) {
    CuText hashed = cu_join(arena, cu_text(namespace), name);
    add_discriminator(arena, item, cu_sha256(hashed).bytes, HASHED_BYTES);
}

static bool read_discriminator(const Reader *reader, const CuValue *list, CuIdlItem *item) {
    static const char cause[] = "a `discriminator` is a list of at most 32 numbers from 0 to 255";
    uint8_t bytes[CU_MAX_DISCRIMINATOR_BYTES];
    if (list->kind != CU_VALUE_LIST || list->items.count > sizeof bytes)
        return refuse(reader, list, cause);
    for (size_t i = 0; i < list->items.count; i++) {
        CuCount byte = cu_value_count(cu_value_at(list, i));
        if (!byte.known || byte.value > UINT8_MAX)
            return refuse(reader, list, cause);
        bytes[i] = (uint8_t)byte.value;
    }
    if (list->items.count)
        add_discriminator(reader->arena, item, bytes, list->items.count);
    return true;
}

/* Shank writes Anchor's old layout, with one byte in place of the hash. */
static bool read_discriminant(const Reader *reader, const CuValue *tag, CuIdlItem *item) {
    CuCount value = cu_value_count(cu_value_get(tag, "value"));
    if (!value.known || value.value > UINT8_MAX)
        return refuse(reader, tag, "a `discriminant` has a `value` from 0 to 255");
    add_discriminator(reader->arena, item, &(uint8_t){(uint8_t)value.value}, 1);
    return true;
}

/* A group's accounts stand in its place, as `group.account`. */
static bool read_accounts(const Reader *reader, const CuValue *owner, CuText prefix,
                          CuTexts *accounts) {
    const CuValue *list = list_at(reader, owner, "accounts");
    if (!list)
        return false;
    CU_EACH (const CuValue, entry, list->items) {
        CuText name = {0};
        if (!read_name(reader, entry, &name))
            return false;
        if (prefix.length + name.length > MAX_NAME_BYTES)
            return refuse(reader, entry, "with its groups, this name is past 256 bytes");
        name = cu_join(reader->arena, prefix, name);
        if (!cu_value_get(entry, "accounts"))
            *CU_APPEND(reader->arena, *accounts) = name;
        else if (!read_accounts(reader, entry, cu_join(reader->arena, name, CU_TEXT(".")),
                                accounts))
            return false;
    }
    return true;
}

static bool read_instruction(const Reader *reader, const CuValue *entry, CuIdlItem *item) {
    CuText name = {0};
    if (!read_name(reader, entry, &name) ||
        !read_accounts(reader, entry, CU_TEXT(""), &item->accounts))
        return false;
    item->name = pascal_case(reader->arena, name);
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

static bool read_event(const Reader *reader, const CuValue *entry, CuIdlItem *item) {
    if (!read_name(reader, entry, &item->name))
        return false;
    const CuValue *given = cu_value_get(entry, "discriminator");
    if (given)
        return read_discriminator(reader, given, item);
    add_hash(reader->arena, item, "event:", item->name);
    return true;
}

static bool read_items(const Reader *reader, const CuValue *root, const char *key,
                       bool (*read)(const Reader *, const CuValue *, CuIdlItem *),
                       CuIdlItems *items) {
    const CuValue *list = list_at(reader, root, key);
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

static bool read_errors(const Reader *reader, const CuValue *root, CuIdl *idl) {
    const CuValue *list = list_at(reader, root, "errors");
    if (!list)
        return false;
    CU_EACH (const CuValue, entry, list->items) {
        CuNamedError error = {.code = cu_value_count(cu_value_get(entry, "code")),
                              .message = string_at(entry, "msg")};
        if (!read_name(reader, entry, &error.name))
            return false;
        if (!error.code.known)
            return refuse(reader, entry, "this error has no whole number as its `code`");
        *CU_APPEND(reader->arena, idl->errors) = error;
    }
    return true;
}

static bool read_identity(const Reader *reader, const CuValue *root, CuIdl *idl) {
    const CuValue *metadata = cu_value_get(root, "metadata");
    CuText name = cu_or(string_at(metadata, "name"), string_at(root, "name"));
    idl->label = cu_or(name, cu_copy(reader->arena, cu_path_stem(cu_text(reader->file))));
    idl->anchor = !cu_is(string_at(metadata, "origin"), "shank");
    const CuValue *owner = string_at(root, "address").length ? root : metadata;
    CuText address = cu_trim(string_at(owner, "address"));
    if (!address.length)
        return true;
    CuBuffer bytes = {0};
    bool valid = cu_decode_base58(&bytes, address) && bytes.length == CU_ADDRESS_BYTES;
    cu_buffer_free(&bytes);
    idl->program_id = address;
    return valid ||
           refuse(reader, cu_value_get(owner, "address"), "`address` is not 32 bytes in base58");
}

bool cu_parse_idl(CuContext *context, CuArena *arena, CuText json, const char *file, CuIdl *idl) {
    Reader reader = {context, arena, file};
    CuValue root;
    CuContext attempt = {0};
    *idl = (CuIdl){0};
    if (!cu_parse_json(&attempt, arena, json, file, CU_EXIT_USAGE, &root))
        return cu_fail(context, CU_EXIT_USAGE,
                       "%s; an IDL is the JSON file that `anchor build` writes to target/idl",
                       attempt.message);
    if (!cu_value_get(&root, "instructions"))
        return refuse(&reader, &root, "this is no Anchor IDL, as it has no `instructions`");
    return read_identity(&reader, &root, idl) &&
           read_items(&reader, &root, "instructions", read_instruction, &idl->instructions) &&
           read_items(&reader, &root, "events", read_event, &idl->events) &&
           read_errors(&reader, &root, idl);
}

bool cu_load_idl(CuContext *context, CuArena *arena, const char *path, CuIdl *idl) {
    CuText json = {0};
    return cu_read_text_file(context, arena, path, CU_MAX_DOCUMENT_BYTES, &json) &&
           cu_parse_idl(context, arena, json, path, idl);
}
