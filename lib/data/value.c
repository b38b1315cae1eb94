#include "value.h"

#include "base/number.h"
#include "json_reader.h"
#include "json_writer.h"

#include <inttypes.h>

typedef struct Parser {
    CuJsonReader json;
    const char *counted; /* lines have been counted up to here */
    uint64_t line;
} Parser;

static bool parse_value(Parser *parser, CuValue *value) {
    CuJsonReader *json = &parser->json;
    char first = cu_json_peek(json);
    parser->line += cu_count_line_ends(cu_span(parser->counted, json->at));
    parser->counted = json->at;
    value->line = parser->line;
    if (first == '"') {
        value->kind = CU_VALUE_STRING;
        return cu_json_string(json, &value->text);
    }
    if (first != '{' && first != '[') {
        value->kind = first == 'n'         ? CU_VALUE_NULL
                      : cu_is_lower(first) ? CU_VALUE_BOOL
                                           : CU_VALUE_NUMBER;
        return cu_json_skip(json, &value->text);
    }
    value->kind = first == '{' ? CU_VALUE_MAP : CU_VALUE_LIST;
    CuText key = {0};
    bool open = cu_json_open(json, first);
    while (open && cu_json_next_in(json, first, &key)) {
        CuValue item = {.key = key};
        open = parse_value(parser, &item);
        *CU_APPEND(json->arena, value->items) = item;
    }
    return !json->error;
}

bool cu_parse_json(CuContext *context, CuArena *arena, CuText text, const char *file, CuExit code,
                   CuValue *root) {
    Parser parser = {cu_json_reader(text, arena), text.data, 1};
    *root = (CuValue){0};
    return (parse_value(&parser, root) && cu_json_end(&parser.json)) ||
           cu_fail(context, code, "%s:%" PRIu64 ": malformed JSON: %s", file,
                   cu_json_line(&parser.json), parser.json.error);
}

static const CuValue *unless_null(const CuValue *value) {
    return value->kind == CU_VALUE_NULL ? NULL : value;
}

const CuValue *cu_value_get(const CuValue *map, const char *key) {
    if (map && map->kind == CU_VALUE_MAP)
        CU_EACH (const CuValue, item, map->items)
            if (cu_is(item->key, key))
                return unless_null(item);
    return NULL;
}

const CuValue *cu_value_at(const CuValue *list, size_t index) {
    bool there = list && list->kind == CU_VALUE_LIST && index < list->items.count;
    return there ? unless_null(&list->items.items[index]) : NULL;
}

CuText cu_value_text(const CuValue *scalar) {
    return scalar && scalar->kind != CU_VALUE_NULL ? scalar->text : (CuText){0};
}

CuCount cu_value_count(const CuValue *scalar) {
    uint64_t count = 0;
    return cu_parse_count(cu_value_text(scalar), &count) ? cu_count(count) : (CuCount){0};
}

CuText cu_text_in(const CuValue *map, const char *key) {
    return cu_value_text(cu_value_get(map, key));
}

CuCount cu_count_in(const CuValue *map, const char *key) {
    return cu_value_count(cu_value_get(map, key));
}

/* YAML and TOML spell numbers that JSON cannot, such as 0564 and inf. Those become strings. */
static bool is_json_number(CuText text) {
    CuJsonReader json = cu_json_reader(text, NULL);
    return cu_json_number(&json, &text) && cu_json_end(&json);
}

void cu_put_json_value(CuBuffer *out, const CuValue *value) {
    bool map = value->kind == CU_VALUE_MAP;
    if (map || value->kind == CU_VALUE_LIST) {
        cu_putc(out, map ? '{' : '[');
        CU_EACH (const CuValue, item, value->items) {
            if (item != value->items.items)
                cu_putc(out, ',');
            if (map) {
                cu_put_json_string(out, item->key);
                cu_putc(out, ':');
            }
            cu_put_json_value(out, item);
        }
        cu_putc(out, map ? '}' : ']');
    } else if (value->kind == CU_VALUE_NULL) {
        cu_puts(out, "null");
    } else if (value->kind == CU_VALUE_BOOL) {
        cu_puts(out, cu_equal_ignoring_case(value->text, CU_TEXT("true")) ? "true" : "false");
    } else if (value->kind == CU_VALUE_NUMBER && is_json_number(value->text)) {
        cu_put(out, value->text);
    } else {
        cu_put_json_string(out, value->text);
    }
}
