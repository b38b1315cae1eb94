#include "schema.h"

#include "base/number.h"

static const CuField text_field[] = {{.kind = CU_KIND_TEXT, .presence = CU_ALWAYS}};
static const CuField uint_field[] = {{.kind = CU_KIND_UINT, .presence = CU_ALWAYS}};
static const CuField pair_field[] = {CU_FIELD(CuPair, value, CU_ALWAYS, NULL)};

const CuSchema cu_text_schema = CU_SCHEMA_AS(CU_AS_VALUE, CuText, text_field);
const CuSchema cu_uint_schema = CU_SCHEMA_AS(CU_AS_VALUE, uint64_t, uint_field);
const CuSchema cu_pair_schema = CU_SCHEMA_AS(CU_AS_VALUE, CuPair, pair_field);

const CuField *cu_find_field(const CuSchema *schema, CuText key, size_t *offset) {
    for (const CuField *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        *offset = 0;
        const CuField *found = NULL;
        if (field->kind == CU_KIND_EMBED)
            found = cu_find_field(field->schema, key, offset);
        else if (cu_equal(field->key, key))
            found = field;
        if (found) {
            *offset += field->offset;
            return found;
        }
    }
    return NULL;
}

bool cu_all_unset(const CuSchema *schema, const void *value) {
    for (size_t i = 0; i < schema->field_count; i++)
        if (!cu_is_unset(&schema->fields[i], (const char *)value + schema->fields[i].offset))
            return false;
    return true;
}

unsigned cu_enum_value(const char *const *names, CuText name) {
    for (unsigned i = 0; names[i]; i++)
        if (cu_equal_ignoring_case(cu_text(names[i]), name))
            return i + 1;
    return 0;
}

const char *cu_enum_name(const char *const *names, unsigned value) {
    return value ? names[value - 1] : "";
}

CuText cu_enum_choices(CuArena *arena, const char *const *names) {
    CuText choices = cu_text(names[0]);
    for (size_t i = 1; names[i]; i++)
        choices = cu_format(arena, "%s%s%s", choices.data, names[i + 1] ? ", " : " or ", names[i]);
    return choices;
}

static const char *assign_count(CuKind kind, void *member, CuText typed) {
    bool negative = kind == CU_KIND_INT && cu_take(&typed, "-");
    uint64_t count = 0;
    if (!cu_parse_count(typed, &count) || (kind == CU_KIND_INT && count > INT64_MAX))
        return kind == CU_KIND_INT ? "a whole number" : "a whole number from 0 up, such as 12000";
    if (kind == CU_KIND_COUNT)
        *(CuCount *)member = cu_count(count);
    else
        *(uint64_t *)member = negative ? 0 - count : count;
    return NULL;
}

static const char *assign_real(CuKind kind, void *member, CuText typed) {
    double real = 0;
    cu_take_suffix(&typed, "%");
    if (!cu_parse_real(cu_trim(typed), &real) || real < 0)
        return "a number from 0 up, such as 2.5";
    if (kind == CU_KIND_REAL)
        *(CuReal *)member = cu_real(real);
    else
        *(double *)member = real;
    return NULL;
}

static const char *assign_bool(CuKind kind, void *member, CuText typed) {
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", NULL};
    unsigned word = cu_enum_value(words, typed);
    if (!word)
        return "true or false";
    if (kind == CU_KIND_SWITCH)
        *(CuSwitch *)member = (CuSwitch){word % 2 == 1, true};
    else
        *(bool *)member = word % 2 == 1;
    return NULL;
}

const char *cu_assign(CuArena *arena, CuKind kind, const char *const *names, void *member,
                      CuText typed) {
    switch (kind) {
    case CU_KIND_TEXT:
        *(CuText *)member = cu_copy(arena, typed);
        return NULL;
    case CU_KIND_UINT:
    case CU_KIND_INT:
    case CU_KIND_COUNT:
        return assign_count(kind, member, cu_trim(typed));
    case CU_KIND_DOUBLE:
    case CU_KIND_REAL:
        return assign_real(kind, member, cu_trim(typed));
    case CU_KIND_BOOL:
    case CU_KIND_SWITCH:
        return assign_bool(kind, member, cu_trim(typed));
    case CU_KIND_ENUM:
        *(unsigned *)member = cu_enum_value(names, cu_trim(typed));
        return *(unsigned *)member ? NULL : cu_enum_choices(arena, names).data;
    default:
        return kind == CU_KIND_LIST ? "a list" : "a table of keys and values";
    }
}
