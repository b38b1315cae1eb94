/*
 * Each field that is set is written as its number from 1, then its value. A 0 ends the struct, and
 * counts take seven bits to a byte.
 */
#include "base/number.h"
#include "schema.h"

enum { LONGEST_COUNT_BYTES = 10, MORE = 0x80 };

static inline char *put_count(char *at, uint64_t count) {
    for (; count >= MORE; count >>= 7)
        *at++ = (char)(count | MORE);
    *at = (char)count;
    return at + 1;
}

static inline void end_at(CuBuffer *out, const char *at) {
    out->length = (size_t)(at - out->data);
}

static inline uint64_t unpack_count(const char **at) {
    uint64_t count = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t) * (*at)++;
        count |= (uint64_t)(byte % MORE) << shift;
        if (byte < MORE)
            return count;
    }
}

/* The count is 0 for an absent text. A NUL follows, as it does in an arena's copy. */
static void pack_text(CuBuffer *out, CuText text) {
    char *at = cu_buffer_room(out, LONGEST_COUNT_BYTES + text.length + 1);
    at = put_count(at, text.data ? text.length + 1 : 0);
    end_at(out, at + (text.data ? text.length + 1 : 0));
    if (!text.data)
        return;
    at[text.length] = '\0';
    memcpy(at, text.data, text.length);
}

static CuText unpack_text(const char **at) {
    size_t size = unpack_count(at);
    *at += size;
    return size ? (CuText){*at - size, size - 1} : (CuText){0};
}

static void pack_items(CuBuffer *out, const CuField *field, const void *member) {
    CuAnyList list;
    memcpy(&list, member, sizeof list);
    end_at(out, put_count(cu_buffer_room(out, LONGEST_COUNT_BYTES), list.count));
    for (size_t i = 0; i < list.count; i++) {
        const void *item = list.items + i * field->schema->size;
        if (field->kind == CU_KIND_MAP || field->schema == &cu_text_schema)
            pack_text(out, *(const CuText *)item);
        if (field->schema != &cu_text_schema)
            cu_pack(out, field->schema, item);
    }
}

static void unpack_items(CuArena *arena, const CuField *field, void *member, const char **at) {
    size_t count = unpack_count(at);
    CuAnyList list = {cu_arena_array(arena, count, field->schema->size), count, count};
    memcpy(member, &list, sizeof list);
    for (size_t i = 0; i < count; i++) {
        void *item = list.items + i * field->schema->size;
        if (field->kind == CU_KIND_MAP || field->schema == &cu_text_schema)
            *(CuText *)item = unpack_text(at);
        if (field->schema != &cu_text_schema)
            *at = cu_unpack(arena, field->schema, item, *at);
    }
}

static bool is_scalar(CuKind kind) {
    return kind != CU_KIND_TEXT && kind != CU_KIND_JSON && kind <= CU_KIND_ENUM;
}

/* CuCount, CuReal and CuSwitch begin with their value, so each shares its plain kind's case. */
static inline uint64_t bits_of(CuKind kind, const void *member) {
    uint64_t bits = 0;
    if (kind == CU_KIND_BOOL || kind == CU_KIND_SWITCH)
        return *(const bool *)member;
    if (kind == CU_KIND_ENUM)
        return *(const unsigned *)member;
    memcpy(&bits, member, sizeof bits);
    return bits;
}

static void pack_nested(CuBuffer *out, const CuField *field, const void *member) {
    if (field->kind == CU_KIND_POINTER)
        memcpy(&member, member, sizeof member);
    if (field->kind == CU_KIND_LIST || field->kind == CU_KIND_MAP)
        pack_items(out, field, member);
    else
        cu_pack(out, field->schema, member);
}

static void unpack_value(CuArena *arena, const CuField *field, void *member, const char **at) {
    uint64_t bits = 0;
    void *pointer = NULL;
    switch (field->kind) {
    case CU_KIND_TEXT:
    case CU_KIND_JSON:
        *(CuText *)member = unpack_text(at);
        break;
    case CU_KIND_BOOL:
        *(bool *)member = unpack_count(at);
        break;
    case CU_KIND_SWITCH:
        *(CuSwitch *)member = (CuSwitch){unpack_count(at), true};
        break;
    case CU_KIND_ENUM:
        *(unsigned *)member = (unsigned)unpack_count(at);
        break;
    case CU_KIND_POINTER:
        pointer = cu_arena_array(arena, 1, field->schema->size);
        memcpy(member, &pointer, sizeof pointer);
        *at = cu_unpack(arena, field->schema, pointer, *at);
        break;
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        unpack_items(arena, field, member, at);
        break;
    case CU_KIND_OBJECT:
    case CU_KIND_EMBED:
        *at = cu_unpack(arena, field->schema, member, *at);
        break;
    case CU_KIND_COUNT:
        *(CuCount *)member = cu_count(unpack_count(at));
        break;
    case CU_KIND_REAL:
        ((CuReal *)member)->known = true;
        __attribute__((fallthrough));
    default:
        bits = unpack_count(at);
        memcpy(member, &bits, sizeof bits);
    }
}

void cu_pack(CuBuffer *out, const CuSchema *schema, const void *value) {
    /* Room for every field as a scalar, so that only the other kinds need go through the buffer. */
    size_t room = schema->field_count * (1 + LONGEST_COUNT_BYTES) + 1;
    char *at = cu_buffer_room(out, room);
    const CuField *field = schema->fields;
    for (size_t number = 1, count = schema->field_count; number <= count; number++, field++) {
        const char *member = (const char *)value + field->offset;
        CuKind kind = field->kind;
        if (cu_is_unset(field, member))
            continue;
        *at++ = (char)number;
        if (is_scalar(kind)) {
            at = put_count(at, bits_of(kind, member));
            continue;
        }
        end_at(out, at);
        if (field->schema)
            pack_nested(out, field, member);
        else
            pack_text(out, *(const CuText *)member);
        at = cu_buffer_room(out, room);
    }
    *at = 0;
    end_at(out, at + 1);
    if (schema->extra_offset)
        pack_text(out, *(const CuText *)((const char *)value + schema->extra_offset));
}

const char *cu_unpack(CuArena *arena, const CuSchema *schema, void *value, const char *packed) {
    for (size_t number; (number = unpack_count(&packed));) {
        const CuField *field = &schema->fields[number - 1];
        unpack_value(arena, field, (char *)value + field->offset, &packed);
    }
    if (schema->extra_offset)
        *(CuText *)((char *)value + schema->extra_offset) = unpack_text(&packed);
    return packed;
}
