#include "shape.h"

/* With no arena, a walk only measures. */
typedef struct Copier {
    CuArena *arena;
    size_t size;
} Copier;

static void copy_struct(Copier *copier, const CuShape *shape, char *value);

static void *copy_bytes(Copier *copier, void *bytes, size_t size) {
    copier->size += (size + 7) & ~(size_t)7;
    return copier->arena ? memcpy(cu_arena_bytes(copier->arena, size), bytes, size) : bytes;
}

static void copy_text(Copier *copier, CuText *text) {
    if (!text->data)
        return;
    copier->size += (text->length + 8) & ~(size_t)7;
    if (copier->arena)
        *text = cu_copy(copier->arena, *text);
}

static void copy_items(Copier *copier, const CuField *field, void *member) {
    CuAnyList list;
    memcpy(&list, member, sizeof list);
    size_t size = field->shape->size;
    list.items = list.count ? copy_bytes(copier, list.items, list.count * size) : NULL;
    list.capacity = list.count;
    for (size_t i = 0; i < list.count; i++) {
        if (field->kind == CU_KIND_MAP)
            copy_text(copier, (CuText *)(list.items + i * size));
        copy_struct(copier, field->shape, list.items + i * size);
    }
    if (copier->arena)
        memcpy(member, &list, sizeof list);
}

static void copy_pointee(Copier *copier, const CuShape *shape, void *member) {
    void *pointer = NULL;
    memcpy(&pointer, member, sizeof pointer);
    if (!pointer)
        return;
    pointer = copy_bytes(copier, pointer, shape->size);
    copy_struct(copier, shape, pointer);
    if (copier->arena)
        memcpy(member, &pointer, sizeof pointer);
}

static void copy_struct(Copier *copier, const CuShape *shape, char *value) {
    for (const CuField *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        void *member = value + field->offset;
        if (field->kind == CU_KIND_TEXT || field->kind == CU_KIND_JSON)
            copy_text(copier, member);
        else if (field->kind == CU_KIND_LIST || field->kind == CU_KIND_MAP)
            copy_items(copier, field, member);
        else if (field->kind == CU_KIND_POINTER)
            copy_pointee(copier, field->shape, member);
        else if (field->shape)
            copy_struct(copier, field->shape, member);
    }
    if (shape->extra_offset)
        copy_text(copier, (CuText *)(value + shape->extra_offset));
}

void cu_own(CuArena *arena, const CuShape *shape, void *value) {
    copy_struct(&(Copier){.arena = arena}, shape, value);
}

void *cu_clone(CuArena *arena, const CuShape *shape, const void *value) {
    void *copy = memcpy(cu_arena_bytes(arena, shape->size), value, shape->size);
    cu_own(arena, shape, copy);
    return copy;
}

size_t cu_owned_size(const CuShape *shape, const void *value) {
    Copier measurer = {0};
    copy_struct(&measurer, shape, (char *)value);
    return measurer.size;
}
