#include "schema.h"

static void *copy_bytes(CuArena *arena, const void *bytes, size_t size) {
    return memcpy(cu_arena_bytes(arena, size), bytes, size);
}

/* Most members are absent, and are left unwritten. */
static inline void own_text(CuArena *arena, void *member) {
    CuText *text = member;
    if (text->data)
        *text = cu_copy(arena, *text);
}

static void own_items(CuArena *arena, const CuField *field, void *member) {
    CuAnyList list;
    memcpy(&list, member, sizeof list);
    if (!list.items)
        return;
    size_t size = field->schema->size;
    list.items = list.count ? copy_bytes(arena, list.items, list.count * size) : NULL;
    list.capacity = list.count;
    memcpy(member, &list, sizeof list);
    for (size_t i = 0; i < list.count; i++) {
        if (field->kind == CU_KIND_MAP || field->schema == &cu_text_schema)
            own_text(arena, list.items + i * size);
        if (field->schema != &cu_text_schema)
            cu_own(arena, field->schema, list.items + i * size);
    }
}

static void own_pointee(CuArena *arena, const CuSchema *schema, void *member) {
    void *pointer = NULL;
    memcpy(&pointer, member, sizeof pointer);
    if (pointer)
        pointer = cu_clone(arena, schema, pointer);
    memcpy(member, &pointer, sizeof pointer);
}

void cu_own(CuArena *arena, const CuSchema *schema, void *value) {
    const CuField *end = schema->fields + schema->field_count;
    for (const CuField *field = schema->fields; field < end; field++) {
        void *member = (char *)value + field->offset;
        if (field->kind == CU_KIND_TEXT || field->kind == CU_KIND_JSON)
            own_text(arena, member);
        else if (!field->schema)
            continue;
        else if (field->kind == CU_KIND_LIST || field->kind == CU_KIND_MAP)
            own_items(arena, field, member);
        else if (field->kind == CU_KIND_POINTER)
            own_pointee(arena, field->schema, member);
        else
            cu_own(arena, field->schema, member);
    }
    if (schema->extra_offset)
        own_text(arena, (char *)value + schema->extra_offset);
}

void *cu_clone(CuArena *arena, const CuSchema *schema, const void *value) {
    void *copy = copy_bytes(arena, value, schema->size);
    cu_own(arena, schema, copy);
    return copy;
}

void cu_overlay(const CuSchema *schema, void *value, const void *over) {
    static const size_t sizes[CU_KIND_EMBED + 1] = {
        [CU_KIND_TEXT] = sizeof(CuText),   [CU_KIND_COUNT] = sizeof(CuCount),
        [CU_KIND_REAL] = sizeof(CuReal),   [CU_KIND_SWITCH] = sizeof(CuSwitch),
        [CU_KIND_ENUM] = sizeof(unsigned),
    };
    for (const CuField *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        const char *member = (const char *)over + field->offset;
        if (!cu_is_unset(field, member))
            memcpy((char *)value + field->offset, member, sizes[field->kind]);
    }
}
