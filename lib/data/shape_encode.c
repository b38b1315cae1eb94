#include "base/number.h"
#include "json_writer.h"
#include "shape.h"

static bool all_unset(const CuShape *shape, const char *value) {
    for (size_t i = 0; i < shape->field_count; i++)
        if (!cu_is_unset(&shape->fields[i], value + shape->fields[i].offset))
            return false;
    return true;
}

static inline bool is_unset(const CuField *field, const void *member) {
    CuAnyList list;
    void *pointer = NULL;
    switch (field->kind) {
    case CU_KIND_TEXT:
    case CU_KIND_JSON:
        return !((const CuText *)member)->data;
    case CU_KIND_UINT:
    case CU_KIND_INT:
        return *(const uint64_t *)member == 0;
    case CU_KIND_DOUBLE:
        return *(const double *)member == 0;
    case CU_KIND_BOOL:
        return !*(const bool *)member;
    case CU_KIND_COUNT:
        return !((const CuCount *)member)->known;
    case CU_KIND_REAL:
        return !((const CuReal *)member)->known;
    case CU_KIND_SWITCH:
        return !((const CuSwitch *)member)->known;
    case CU_KIND_ENUM:
        return *(const unsigned *)member == 0;
    case CU_KIND_POINTER:
        memcpy(&pointer, member, sizeof pointer);
        return !pointer;
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        memcpy(&list, member, sizeof list);
        return list.count == 0;
    default:
        return all_unset(field->shape, member);
    }
}

bool cu_is_unset(const CuField *field, const void *member) {
    return is_unset(field, member);
}

/* Each item was written after a comma: the first comma becomes the opening bracket. */
static void enclose(CuBuffer *out, size_t start, const char brackets[2]) {
    if (out->length == start)
        cu_putc(out, brackets[0]);
    else
        out->data[start] = brackets[0];
    cu_putc(out, brackets[1]);
}

static void encode_items(CuBuffer *out, const CuField *field, const void *member) {
    CuAnyList list;
    memcpy(&list, member, sizeof list);
    size_t start = out->length;
    for (size_t i = 0; i < list.count; i++) {
        const void *item = list.items + i * field->shape->size;
        cu_putc(out, ',');
        if (field->kind == CU_KIND_MAP) {
            cu_put_json_string(out, *(const CuText *)item);
            cu_putc(out, ':');
        }
        cu_encode(out, field->shape, item);
    }
    enclose(out, start, field->kind == CU_KIND_MAP ? "{}" : "[]");
}

/* CuCount, CuReal and CuSwitch begin with their value, so each shares its plain kind's case. */
static void encode_value(CuBuffer *out, const CuField *field, const void *member) {
    const void *pointer = NULL;
    switch (field->kind) {
    case CU_KIND_TEXT:
        cu_put_json_string(out, *(const CuText *)member);
        break;
    case CU_KIND_UINT:
    case CU_KIND_COUNT:
        cu_put_count(out, *(const uint64_t *)member);
        break;
    case CU_KIND_INT:
        if (*(const int64_t *)member < 0)
            cu_putc(out, '-');
        cu_put_count(out, cu_magnitude(*(const int64_t *)member));
        break;
    case CU_KIND_DOUBLE:
    case CU_KIND_REAL:
        cu_put_json_real(out, *(const double *)member);
        break;
    case CU_KIND_BOOL:
    case CU_KIND_SWITCH:
        cu_puts(out, *(const bool *)member ? "true" : "false");
        break;
    case CU_KIND_JSON:
        cu_put(out, ((const CuJson *)member)->text);
        break;
    case CU_KIND_ENUM:
        cu_put_json_string(out, cu_text(cu_enum_name(field->names, *(const unsigned *)member)));
        break;
    case CU_KIND_POINTER:
        memcpy(&pointer, member, sizeof pointer);
        cu_encode(out, field->shape, pointer);
        break;
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        encode_items(out, field, member);
        break;
    default:
        cu_encode(out, field->shape, member);
    }
}

static void put_key(CuBuffer *out, CuText key) {
    char *at = cu_buffer_room(out, key.length + 4);
    at[0] = ',';
    at[1] = at[key.length + 2] = '"';
    at[key.length + 3] = ':';
    memcpy(at + 2, key.data, key.length);
    out->length += key.length + 4;
}

/* These kinds have no form for "absent", and are left out whatever their presence. */
static bool can_be_absent(CuKind kind) {
    return (kind >= CU_KIND_COUNT && kind <= CU_KIND_ENUM) || kind == CU_KIND_POINTER;
}

void cu_encode_members(CuBuffer *out, const CuShape *shape, const void *value) {
    for (const CuField *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        const char *member = (const char *)value + field->offset;
        if (field->kind == CU_KIND_EMBED) {
            cu_encode_members(out, field->shape, member);
            continue;
        }
        if ((field->presence == CU_OPTIONAL || can_be_absent(field->kind)) &&
            is_unset(field, member))
            continue;
        put_key(out, field->key);
        encode_value(out, field, member);
    }
    if (shape->extra_offset)
        cu_put(out, *(const CuText *)((const char *)value + shape->extra_offset));
}

void cu_encode(CuBuffer *out, const CuShape *shape, const void *value) {
    size_t start = out->length;
    if (shape->layout == CU_AS_OBJECT) {
        cu_encode_members(out, shape, value);
        enclose(out, start, "{}");
        return;
    }
    for (size_t i = 0; i < shape->field_count; i++) {
        if (shape->layout == CU_AS_TUPLE)
            cu_putc(out, ',');
        encode_value(out, &shape->fields[i], (const char *)value + shape->fields[i].offset);
    }
    if (shape->layout == CU_AS_TUPLE)
        enclose(out, start, "[]");
}

void cu_encode_document(CuBuffer *out, const CuShape *shape, const void *value) {
    CuBuffer compact = {0};
    cu_encode(&compact, shape, value);
    cu_put_json_indented(out, cu_buffer_text(&compact), 0);
    cu_putc(out, '\n');
    cu_buffer_free(&compact);
}
