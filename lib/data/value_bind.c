#include "value.h"

#include <inttypes.h>

typedef struct Binder {
    CuContext *context;
    CuArena *arena;
    const char *file;
} Binder;

static bool bind_struct(const Binder *binder, const CuSchema *schema, char *target,
                        const CuValue *value, CuText key);

static bool refuse(const Binder *binder, const CuValue *value, CuText key, const char *expected) {
    CuText found = value->kind == CU_VALUE_LIST  ? CU_TEXT("a list")
                   : value->kind == CU_VALUE_MAP ? CU_TEXT("a table")
                   : value->kind == CU_VALUE_NULL
                       ? CU_TEXT("empty")
                       : cu_format(binder->arena, "`%.*s`", CU_SHOW(value->text));
    return cu_fail(binder->context, CU_EXIT_USAGE, "%s:%" PRIu64 ": `%.*s` must be %s, not %s",
                   binder->file, value->line, CU_SHOW(key), expected, found.data);
}

static void offer_keys(const CuSchema *schema, CuNearest *nearest) {
    for (const CuField *field = schema->fields; field < schema->fields + schema->field_count;
         field++)
        if (field->kind == CU_KIND_EMBED)
            offer_keys(field->schema, nearest);
        else if (!cu_starts(field->key, "@"))
            cu_offer_name(nearest, field->key);
}

static CuText nearest_key(const CuSchema *schema, CuText key) {
    CuNearest nearest = {.wanted = key};
    offer_keys(schema, &nearest);
    return nearest.name;
}

static bool bind_items(const Binder *binder, const CuField *field, void *member,
                       const CuValue *value, CuText key) {
    bool map = field->kind == CU_KIND_MAP;
    if (map && value->kind != CU_VALUE_MAP)
        return refuse(binder, value, key, "a table of keys and values");
    bool single = !map && value->kind != CU_VALUE_LIST;
    size_t count = single ? 1 : value->items.count;
    CuAnyList list = {cu_arena_array(binder->arena, count, field->schema->size), count, count};
    memcpy(member, &list, sizeof list);
    for (size_t i = 0; i < count; i++) {
        const CuValue *item = single ? value : &value->items.items[i];
        char *target = list.items + i * field->schema->size;
        if (map)
            *(CuText *)target = cu_copy(binder->arena, item->key);
        if (!bind_struct(binder, field->schema, target, item, map ? item->key : key))
            return false;
    }
    return true;
}

static bool bind_field(const Binder *binder, const CuField *field, void *member,
                       const CuValue *value, CuText key) {
    bool scalar = value->kind >= CU_VALUE_BOOL && value->kind <= CU_VALUE_STRING;
    if (field->kind == CU_KIND_JSON) {
        CuBuffer json = {0};
        cu_put_json_value(&json, value);
        ((CuJson *)member)->text = cu_copy(binder->arena, cu_buffer_text(&json));
        cu_buffer_free(&json);
        return true;
    }
    /* An empty section is harmless. An empty limit is refused, or it would turn a gate off. */
    if (field->kind == CU_KIND_LIST || field->kind == CU_KIND_MAP)
        return value->kind == CU_VALUE_NULL || bind_items(binder, field, member, value, key);
    if (field->kind == CU_KIND_POINTER) {
        void *pointer = cu_arena_array(binder->arena, 1, field->schema->size);
        memcpy(member, &pointer, sizeof pointer);
        member = pointer;
    }
    if (field->schema)
        return bind_struct(binder, field->schema, member, value, key);
    const char *expected = cu_assign(binder->arena, field->kind, field->names, member,
                                     scalar ? value->text : (CuText){0});
    return (scalar && !expected) || refuse(binder, value, key, expected ? expected : "text");
}

static bool bind_struct(const Binder *binder, const CuSchema *schema, char *target,
                        const CuValue *value, CuText key) {
    if (schema->layout == CU_AS_VALUE)
        return bind_field(binder, schema->fields, target + schema->fields->offset, value, key);
    if (value->kind != CU_VALUE_MAP && value->kind != CU_VALUE_NULL)
        return refuse(binder, value, key, "a table of keys and values");
    size_t offset = 0;
    CU_EACH (const CuValue, item, value->items) {
        const CuField *field =
            cu_starts(item->key, "@") ? NULL : cu_find_field(schema, item->key, &offset);
        if (!field) {
            CuText nearest = nearest_key(schema, item->key);
            return cu_fail(
                binder->context, CU_EXIT_USAGE,
                "%s:%" PRIu64 ": unknown key `%.*s` in `%.*s`; the nearest valid key is `%.*s`",
                binder->file, item->line, CU_SHOW(item->key), CU_SHOW(key), CU_SHOW(nearest));
        }
        if (!bind_field(binder, field, target + offset, item, item->key))
            return false;
    }
    for (const CuField *field = schema->fields; field < schema->fields + schema->field_count;
         field++)
        if (field->presence == CU_REQUIRED && !cu_value_get(value, field->key.data))
            return cu_fail(binder->context, CU_EXIT_USAGE,
                           "%s:%" PRIu64 ": `%.*s` needs the key `%s`", binder->file, value->line,
                           CU_SHOW(key), field->key.data);
    if (cu_find_field(schema, CU_TEXT("@line"), &offset))
        *(uint64_t *)(target + offset) = value->line;
    return true;
}

bool cu_bind(CuContext *context, CuArena *arena, const CuSchema *schema, void *target,
             const CuValue *value, const char *file) {
    return bind_struct(&(Binder){context, arena, file}, schema, target, value,
                       cu_text(schema->name));
}
