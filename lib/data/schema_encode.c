#include "base/number.h"
#include "json_writer.h"
#include "schema.h"

/* `level` is how deep the items of the value at hand are indented. At 0, it is on one line. */
enum { COMPACT = 0 };

static void encode(CuBuffer *out, const CuSchema *schema, const void *value, size_t level);

static size_t inside(size_t level) {
    return level == COMPACT ? COMPACT : level + 1;
}

static inline void begin_item(CuBuffer *out, size_t level) {
    cu_putc(out, ',');
    if (level != COMPACT)
        cu_put_json_line_break(out, level);
}

/* Each item was written after a comma: the first comma becomes the opening bracket. */
static void enclose(CuBuffer *out, size_t start, const char brackets[2], size_t level) {
    if (out->length == start) {
        cu_putc(out, brackets[0]);
    } else {
        out->data[start] = brackets[0];
        if (level != COMPACT)
            cu_put_json_line_break(out, level - 1);
    }
    cu_putc(out, brackets[1]);
}

static void put_json(CuBuffer *out, CuText json, size_t level, size_t depth) {
    if (level == COMPACT)
        cu_put(out, json);
    else
        cu_put_json_indented(out, json, depth);
}

static void encode_items(CuBuffer *out, const CuField *field, const void *member, size_t level) {
    CuAnyList list;
    memcpy(&list, member, sizeof list);
    size_t start = out->length;
    if (field->schema == &cu_uint_schema)
        level = COMPACT;
    for (size_t i = 0; i < list.count; i++) {
        const void *item = list.items + i * field->schema->size;
        begin_item(out, level);
        if (field->kind == CU_KIND_MAP) {
            cu_put_json_string(out, *(const CuText *)item);
            cu_put(out, level == COMPACT ? CU_TEXT(":") : CU_TEXT(": "));
        }
        encode(out, field->schema, item, inside(level));
    }
    enclose(out, start, field->kind == CU_KIND_MAP ? "{}" : "[]", level);
}

/* CuCount, CuReal and CuSwitch begin with their value, so each shares its plain kind's case. */
static void encode_value(CuBuffer *out, const CuField *field, const void *member, size_t level) {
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
        put_json(out, ((const CuJson *)member)->text, level, level - 1);
        break;
    case CU_KIND_ENUM:
        cu_put_json_string(out, cu_text(cu_enum_name(field->names, *(const unsigned *)member)));
        break;
    case CU_KIND_POINTER:
        memcpy(&pointer, member, sizeof pointer);
        encode(out, field->schema, pointer, level);
        break;
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        encode_items(out, field, member, level);
        break;
    default:
        encode(out, field->schema, member, level);
    }
}

static void put_key(CuBuffer *out, CuText key, size_t level) {
    char *at = cu_buffer_room(out, key.length + 4);
    at[0] = at[key.length + 1] = '"';
    at[key.length + 2] = ':';
    at[key.length + 3] = ' ';
    memcpy(at + 1, key.data, key.length);
    out->length += key.length + (level == COMPACT ? 3 : 4);
}

/* These kinds have no form for "absent", and are left out whatever their presence. */
static bool can_be_absent(CuKind kind) {
    return (kind >= CU_KIND_COUNT && kind <= CU_KIND_ENUM) || kind == CU_KIND_POINTER;
}

static void encode_members(CuBuffer *out, const CuSchema *schema, const void *value, size_t level) {
    for (const CuField *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        const char *member = (const char *)value + field->offset;
        if (field->kind == CU_KIND_EMBED) {
            encode_members(out, field->schema, member, level);
            continue;
        }
        if ((field->presence < CU_ALWAYS || can_be_absent(field->kind)) &&
            cu_is_unset(field, member))
            continue;
        begin_item(out, level);
        put_key(out, field->key, level);
        encode_value(out, field, member, field->presence == CU_BULK ? COMPACT : inside(level));
    }
    if (schema->extra_offset)
        put_json(out, *(const CuText *)((const char *)value + schema->extra_offset), level, level);
}

static void encode(CuBuffer *out, const CuSchema *schema, const void *value, size_t level) {
    size_t start = out->length;
    switch (schema->layout) {
    case CU_AS_OBJECT:
        encode_members(out, schema, value, level);
        enclose(out, start, "{}", level);
        break;
    case CU_AS_TUPLE:
        for (size_t i = 0; i < schema->field_count; i++) {
            cu_putc(out, ',');
            encode_value(out, &schema->fields[i], (const char *)value + schema->fields[i].offset,
                         COMPACT);
        }
        enclose(out, start, "[]", COMPACT);
        break;
    case CU_AS_VALUE:
        encode_value(out, schema->fields, (const char *)value + schema->fields->offset, level);
    }
}

void cu_encode(CuBuffer *out, const CuSchema *schema, const void *value) {
    encode(out, schema, value, COMPACT);
}

void cu_encode_members(CuBuffer *out, const CuSchema *schema, const void *value) {
    encode_members(out, schema, value, COMPACT);
}

void cu_encode_indented(CuBuffer *out, const CuSchema *schema, const void *value, size_t depth) {
    encode(out, schema, value, depth + 1);
}

void cu_encode_document(CuBuffer *out, const CuSchema *schema, const void *value) {
    cu_encode_indented(out, schema, value, 0);
    cu_putc(out, '\n');
}
