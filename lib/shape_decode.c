#include "json_reader.h"
#include "number.h"
#include "shape.h"

#include <inttypes.h>

typedef struct Decoder {
    CuJsonReader json;
    CuText key; /* of the innermost field that a fault lies in */
} Decoder;

static bool decode_struct(Decoder *decoder, const CuShape *shape, char *value);

/* jq writes a large count as a float, so a whole float is taken too. */
static bool decode_count(CuJsonReader *json, uint64_t *count, bool *negative) {
    CuText digits = {0};
    double real = 0;
    if (!cu_json_number(json, &digits))
        return false;
    if (negative)
        *negative = cu_take(&digits, "-");
    CuText rest = digits;
    if (cu_take_count(&rest, count) && rest.length == 0)
        return true;
    bool valid = cu_parse_real(digits, &real) && real >= 0;
    *count = cu_round(real);
    return (valid && (real >= 0x1p53 || (double)*count == real)) ||
           cu_json_fail(json, "expected a whole number from 0 up");
}

static bool decode_integer(CuJsonReader *json, int64_t *integer) {
    uint64_t size = 0;
    bool negative = false;
    if (!decode_count(json, &size, &negative))
        return false;
    *integer = negative ? cu_change(size, 0) : cu_change(0, size);
    return true;
}

static bool decode_real(CuJsonReader *json, double *real) {
    CuText digits = {0};
    return cu_json_number(json, &digits) &&
           (cu_parse_real(digits, real) || cu_json_fail(json, "the number is too large"));
}

static bool decode_bool(CuJsonReader *json, bool *value) {
    *value = cu_json_word(json, "true");
    return *value || cu_json_word(json, "false") || cu_json_fail(json, "expected true or false");
}

static bool decode_enum(CuJsonReader *json, const char *const *names, unsigned *value) {
    CuText name = {0};
    if (!cu_json_string(json, &name))
        return false;
    for (*value = 1; names[*value - 1]; ++*value)
        if (cu_is(name, names[*value - 1]))
            return true;
    *value = 0;
    return cu_json_fail(
        json, cu_format(json->arena, "expected %s", cu_enum_choices(json->arena, names).data).data);
}

static bool decode_items(Decoder *decoder, const CuField *field, void *member) {
    CuJsonReader *json = &decoder->json;
    bool map = field->kind == CU_KIND_MAP;
    size_t size = field->shape->size;
    CuAnyList list = {0};
    CuText key = {0};
    if (!cu_json_open(json, map ? '{' : '['))
        return false;
    while (map ? cu_json_next_key(json, &key) : cu_json_next(json, ']')) {
        if (list.count == list.capacity)
            list.items = cu_list_grow(json->arena, list.items, list.count, &list.capacity, size);
        char *item = memset(list.items + size * list.count++, 0, size);
        if (map)
            memcpy(item, &key, sizeof key);
        if (!decode_struct(decoder, field->shape, item))
            return false;
    }
    memcpy(member, &list, sizeof list);
    return !json->error;
}

static bool decode_value(Decoder *decoder, const CuField *field, void *member) {
    CuJsonReader *json = &decoder->json;
    void *pointer = NULL;
    switch (field->kind) {
    case CU_KIND_TEXT:
        return cu_json_string(json, member);
    case CU_KIND_UINT:
        return decode_count(json, member, NULL);
    case CU_KIND_INT:
        return decode_integer(json, member);
    case CU_KIND_DOUBLE:
        return decode_real(json, member);
    case CU_KIND_BOOL:
        return decode_bool(json, member);
    case CU_KIND_COUNT:
        return ((CuCount *)member)->known = decode_count(json, member, NULL);
    case CU_KIND_REAL:
        return ((CuReal *)member)->known = decode_real(json, member);
    case CU_KIND_SWITCH:
        return ((CuSwitch *)member)->known = decode_bool(json, member);
    case CU_KIND_JSON:
        return cu_json_skip(json, member);
    case CU_KIND_ENUM:
        return decode_enum(json, field->names, member);
    case CU_KIND_POINTER:
        pointer = cu_arena_array(json->arena, 1, field->shape->size);
        memcpy(member, &pointer, sizeof pointer);
        return decode_struct(decoder, field->shape, pointer);
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        return decode_items(decoder, field, member);
    default:
        return decode_struct(decoder, field->shape, member);
    }
}

/* `from` is where the previous member ended, before this one's comma. */
static bool keep_unknown(CuJsonReader *json, CuText key, const char *from, CuTexts *kept) {
    CuText value = {0};
    if (!cu_json_skip(json, &value))
        return false;
    if (!kept || (json->depth == 1 && cu_is(key, "type")))
        return true;
    CuText member = cu_trim(cu_span(from, json->at));
    cu_take(&member, ",");
    *CU_APPEND(json->arena, *kept) = member;
    return true;
}

/* On one line, wherever it came from: a valid JSON string holds no raw line end. */
static CuText join_unknown(CuArena *arena, const CuTexts *kept) {
    size_t length = 0;
    CU_EACH (const CuText, member, *kept)
        length += member->length + 1;
    char *joined = cu_arena_bytes(arena, length);
    char *to = joined;
    CU_EACH (const CuText, member, *kept) {
        *to++ = ',';
        for (size_t i = 0; i < member->length; i++)
            *to++ = (char)(cu_is_space(member->data[i]) ? ' ' : member->data[i]);
    }
    return (CuText){joined, length};
}

static bool has_required(Decoder *decoder, const CuShape *shape, uint64_t seen) {
    for (size_t i = 0; i < shape->field_count; i++)
        if (shape->fields[i].presence == CU_REQUIRED && !(seen >> i & 1)) {
            decoder->key = shape->fields[i].key;
            decoder->json.error = "the key is missing";
            return false;
        }
    return true;
}

static bool decode_object(Decoder *decoder, const CuShape *shape, char *value) {
    CuJsonReader *json = &decoder->json;
    if (!cu_json_open(json, '{'))
        return false;
    uint64_t seen = 0;
    CuTexts unknown = {0};
    CuText key = {0};
    size_t expected = 0; /* Keys mostly come in our own order, so the search starts there. */
    for (const char *from = json->at; cu_json_next_key(json, &key); from = json->at) {
        size_t index = expected;
        while (index < shape->field_count && !cu_equal(shape->fields[index].key, key))
            index++;
        bool in_order = index < shape->field_count && shape->fields[index].kind != CU_KIND_EMBED;
        size_t offset = in_order ? shape->fields[index].offset : 0;
        const CuField *field =
            in_order ? &shape->fields[index] : cu_find_field(shape, key, &offset);
        if (!field) {
            if (!keep_unknown(json, key, from, shape->extra_offset ? &unknown : NULL))
                return false;
            continue;
        }
        if (cu_json_peek(json) == 'n' && cu_json_word(json, "null"))
            continue;
        if (!decode_value(decoder, field, value + offset)) {
            decoder->key = cu_or(decoder->key, key);
            return false;
        }
        index = ((uintptr_t)field - (uintptr_t)shape->fields) / sizeof *field;
        if (index < shape->field_count) {
            seen |= (uint64_t)1 << index;
            expected = index + 1;
        }
    }
    if (unknown.count)
        *(CuText *)(value + shape->extra_offset) = join_unknown(json->arena, &unknown);
    return !json->error && has_required(decoder, shape, seen);
}

static bool decode_tuple(Decoder *decoder, const CuShape *shape, char *value) {
    CuJsonReader *json = &decoder->json;
    size_t count = 0;
    if (!cu_json_open(json, '['))
        return false;
    for (; cu_json_next(json, ']'); count++)
        if (count == shape->field_count ||
            !decode_value(decoder, &shape->fields[count], value + shape->fields[count].offset))
            return cu_json_fail(json, "the list is too long");
    return !json->error &&
           (count == shape->field_count || cu_json_fail(json, "the list is too short"));
}

static bool decode_struct(Decoder *decoder, const CuShape *shape, char *value) {
    if (shape->layout == CU_AS_VALUE)
        return decode_value(decoder, shape->fields, value + shape->fields->offset);
    return (shape->layout == CU_AS_TUPLE ? decode_tuple : decode_object)(decoder, shape, value);
}

bool cu_decode(CuContext *context, CuArena *arena, const CuShape *shape, void *value, CuText json,
               const char *file, uint64_t first_line) {
    Decoder decoder = {.json = cu_json_reader(json, arena)};
    if (decode_struct(&decoder, shape, value) && cu_json_end(&decoder.json))
        return true;
    return cu_fail(context, CU_EXIT_DATA, "%s:%" PRIu64 ": malformed %s: %.*s%s%s", file,
                   first_line + cu_json_line(&decoder.json) - 1, shape->name, CU_SHOW(decoder.key),
                   decoder.key.length ? ": " : "", decoder.json.error);
}
