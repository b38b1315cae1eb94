#include "base/number.h"
#include "json_reader.h"
#include "schema.h"

#include <inttypes.h>

typedef struct Decoder {
    CuJsonReader json;
    CuText key; /* of the innermost field that a fault lies in */
} Decoder;

static bool decode_struct(Decoder *decoder, const CuSchema *schema, char *value);

/* jq writes a large count as a float, so a whole float is taken too. */
static bool decode_count(CuJsonReader *json, uint64_t *count, bool *negative) {
    CuText digits = cu_span(json->at, json->end);
    bool usual = cu_take_count(&digits, count) && digits.length &&
                 (*digits.data == ',' || *digits.data == '}');
    if (usual && (*json->at != '0' || digits.data == json->at + 1)) {
        json->at = digits.data;
        return true;
    }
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
    *integer = cu_change(0, size);
    if (negative)
        *integer = -*integer;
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
    size_t size = field->schema->size;
    CuAnyList list = {0};
    CuText key = {0};
    char bracket = map ? '{' : '[';
    if (!cu_json_open(json, bracket))
        return false;
    while (cu_json_next_in(json, bracket, &key)) {
        if (list.count == list.capacity)
            list.items = cu_list_grow(json->arena, list.items, list.count, &list.capacity, size);
        char *item = memset(list.items + size * list.count++, 0, size);
        if (map)
            memcpy(item, &key, sizeof key);
        if (!decode_struct(decoder, field->schema, item))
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
        pointer = cu_arena_array(json->arena, 1, field->schema->size);
        memcpy(member, &pointer, sizeof pointer);
        return decode_struct(decoder, field->schema, pointer);
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        return decode_items(decoder, field, member);
    default:
        return decode_struct(decoder, field->schema, member);
    }
}

/* `from` is where the previous member ended, before this one's comma. */
static void keep_unknown(CuJsonReader *json, const char *from, CuTexts *kept) {
    CuText value = {0};
    if (!cu_json_skip(json, &value) || !kept)
        return;
    CuText member = cu_trim(cu_span(from, json->at));
    cu_take(&member, ",");
    *CU_APPEND(json->arena, *kept) = member;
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

static bool has_required(Decoder *decoder, const CuSchema *schema, uint64_t seen) {
    for (size_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].presence == CU_REQUIRED && !(seen >> i & 1)) {
            decoder->key = schema->fields[i].key;
            decoder->json.error = "the key is missing";
            return false;
        }
    return true;
}

/*
 * Our own records have their keys in order, with no space, so the next key can be tried in place.
 * Returns the field's index, and is past its colon; else the count of fields, and has not moved.
 */
static size_t take_expected_key(CuJsonReader *json, const CuSchema *schema, size_t index) {
    const char *quote = json->first ? json->at : json->at + 1;
    if (quote >= json->end || *quote != '"' || (!json->first && *json->at != ','))
        return schema->field_count;
    CuText rest = cu_span(quote + 1, json->end);
    for (; index < schema->field_count; index++) {
        CuText key = schema->fields[index].key;
        if (key.length + 2 <= rest.length && rest.data[key.length] == '"' &&
            rest.data[0] == key.data[0] && cu_has_prefix(rest, key) &&
            rest.data[key.length + 1] == ':' && schema->fields[index].kind != CU_KIND_EMBED) {
            json->at = rest.data + key.length + 2;
            json->first = false;
            break;
        }
    }
    return index;
}

static void decode_member(Decoder *decoder, const CuField *field, void *member) {
    bool null = cu_json_peek(&decoder->json) == 'n' && cu_json_word(&decoder->json, "null");
    if (!null && !decode_value(decoder, field, member))
        decoder->key = cu_or(decoder->key, field->key);
}

static bool decode_object(Decoder *decoder, const CuSchema *schema, char *value) {
    CuJsonReader *json = &decoder->json;
    if (!cu_json_open(json, '{'))
        return false;
    uint64_t seen = 0;
    CuTexts unknown = {0};
    for (size_t expected = 0; !json->error;) {
        const char *from = json->at;
        size_t index = take_expected_key(json, schema, expected);
        const CuField *field = index < schema->field_count ? &schema->fields[index] : NULL;
        size_t offset = field ? field->offset : 0;
        CuText key = {0};
        if (!field && !cu_json_next_key(json, &key))
            break;
        bool is_type = json->depth == 1 && cu_is(key, "type");
        if (!field && (is_type || !(field = cu_find_field(schema, key, &offset)))) {
            keep_unknown(json, from, schema->extra_offset && !is_type ? &unknown : NULL);
            continue;
        }
        index = ((uintptr_t)field - (uintptr_t)schema->fields) / sizeof *field;
        if (index < schema->field_count) {
            seen |= (uint64_t)(cu_json_peek(json) != 'n') << index;
            expected = index + 1;
        }
        decode_member(decoder, field, value + offset);
    }
    if (unknown.count)
        *(CuText *)(value + schema->extra_offset) = join_unknown(json->arena, &unknown);
    return !json->error && has_required(decoder, schema, seen);
}

static bool decode_tuple(Decoder *decoder, const CuSchema *schema, char *value) {
    CuJsonReader *json = &decoder->json;
    size_t count = 0;
    if (!cu_json_open(json, '['))
        return false;
    for (; cu_json_next(json, ']'); count++)
        if (count == schema->field_count ||
            !decode_value(decoder, &schema->fields[count], value + schema->fields[count].offset))
            return cu_json_fail(json, "the list is too long");
    return !json->error &&
           (count == schema->field_count || cu_json_fail(json, "the list is too short"));
}

static bool decode_struct(Decoder *decoder, const CuSchema *schema, char *value) {
    if (schema->layout == CU_AS_VALUE)
        return decode_value(decoder, schema->fields, value + schema->fields->offset);
    if (schema->layout == CU_AS_TUPLE)
        return decode_tuple(decoder, schema, value);
    return decode_object(decoder, schema, value);
}

bool cu_decode(CuContext *context, CuArena *arena, const CuSchema *schema, void *value, CuText json,
               const char *file, uint64_t first_line) {
    Decoder decoder = {.json = cu_json_reader(json, arena)};
    if (decode_struct(&decoder, schema, value) && cu_json_end(&decoder.json))
        return true;
    return cu_fail(context, CU_EXIT_DATA, "%s:%" PRIu64 ": malformed %s: %.*s%s%s", file,
                   first_line + cu_json_line(&decoder.json) - 1, schema->name, CU_SHOW(decoder.key),
                   decoder.key.length ? ": " : "", decoder.json.error);
}
