/* Builds a CuValue from libyaml's events. */
#include "base/map.h"
#include "base/number.h"
#include "value.h"

#include <inttypes.h>
#include <yaml.h>

/* An alias shares its anchor's tree, but whoever walks the document pays for every copy. */
enum { MAX_ALIASED_BYTES = 64 << 20, BYTES_PER_VALUE = 64 };

typedef struct Node {
    CuValue value;
    uint64_t weight; /* in bytes, with its aliases expanded */
    unsigned height; /* 0 for a scalar */
    bool merges;     /* it is the plain scalar `<<` */
} Node;

typedef struct Loader {
    CuContext *context;
    CuArena *arena;
    CuText text;
    const char *file;
    yaml_parser_t parser;
    yaml_event_t event;
    CuMap anchors; /* to Node */
    uint64_t aliased_bytes;
} Loader;

static bool load_node(Loader *loader, unsigned depth, Node *node);

__attribute__((format(printf, 3, 4))) static bool refuse(const Loader *loader, uint64_t line,
                                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CuText message = cu_vformat(loader->arena, format, arguments);
    va_end(arguments);
    return cu_fail(loader->context, CU_EXIT_USAGE, "%s:%" PRIu64 ": %s", loader->file, line,
                   message.data);
}

static bool is_indented_with_tab(CuText text, uint64_t line) {
    for (; line > 1 && text.length; line--)
        cu_take_until(&text, '\n');
    while (cu_take(&text, " "))
        continue;
    return cu_starts(text, "\t");
}

static bool refuse_syntax(const Loader *loader) {
    const yaml_parser_t *parser = &loader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        cu_out_of_memory();
    uint64_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        CuText before = {loader->text.data, cu_min(parser->problem_offset, loader->text.length)};
        line += cu_count_line_ends(before);
        return refuse(loader, line, "malformed YAML: %s; save the file as UTF-8 text",
                      parser->problem);
    }
    if (is_indented_with_tab(loader->text, line))
        return refuse(loader, line, "malformed YAML: a tab indents this line; use spaces");
    if (!parser->context)
        return refuse(loader, line,
                      "malformed YAML: %s; check the indentation, and quote text that holds `: `",
                      parser->problem);
    return refuse(loader, line,
                  "malformed YAML: %s %s begun on line %zu; check the indentation, brackets and "
                  "quotes",
                  parser->problem, parser->context, parser->context_mark.line + 1);
}

static bool advance(Loader *loader) {
    yaml_event_delete(&loader->event);
    return yaml_parser_parse(&loader->parser, &loader->event) || refuse_syntax(loader);
}

static uint64_t current_line(const Loader *loader) {
    return loader->event.start_mark.line + 1;
}

/* Removes a run of the bytes in `set`, and says whether there was one. */
static bool take_run(CuText *text, const char *set) {
    size_t length = 0;
    while (length < text->length && text->data[length] && strchr(set, text->data[length]))
        length++;
    *text = cu_after(*text, length);
    return length > 0;
}

static void skip_sign(CuText *text) {
    if (!cu_take(text, "-"))
        cu_take(text, "+");
}

/* YAML 1.2, section 10.3.2. */
static bool is_core_number(CuText text) {
    static const char digits[] = "0123456789";
    if (cu_take(&text, "0x"))
        return take_run(&text, "0123456789abcdefABCDEF") && !text.length;
    if (cu_take(&text, "0o"))
        return take_run(&text, "01234567") && !text.length;
    if (cu_has_word(CU_TEXT(".nan .NaN .NAN"), text))
        return true;
    skip_sign(&text);
    if (cu_has_word(CU_TEXT(".inf .Inf .INF"), text))
        return true;
    bool whole = take_run(&text, digits);
    bool fraction = cu_take(&text, ".") && take_run(&text, digits);
    if (cu_take(&text, "e") || cu_take(&text, "E")) {
        skip_sign(&text);
        if (!take_run(&text, digits))
            return false;
    }
    return (whole || fraction) && !text.length;
}

static CuValueKind core_kind(CuText text) {
    if (!text.length || cu_has_word(CU_TEXT("~ null Null NULL"), text))
        return CU_VALUE_NULL;
    if (cu_has_word(CU_TEXT("true True TRUE false False FALSE"), text))
        return CU_VALUE_BOOL;
    return is_core_number(text) ? CU_VALUE_NUMBER : CU_VALUE_STRING;
}

/* Ignoring a tag such as !include would silently change what the file says. */
static bool check_tag(const Loader *loader, const yaml_char_t *tag, const char *known) {
    CuText name = cu_text((const char *)tag);
    return !tag || cu_is(name, "!") ||
           (cu_take(&name, "tag:yaml.org,2002:") && cu_has_word(cu_text(known), name)) ||
           refuse(loader, current_line(loader),
                  "the tag `%s` is not supported; remove it, or quote text that starts with `!`",
                  (const char *)tag);
}

static bool load_scalar(Loader *loader, Node *node) {
    const yaml_event_t *event = &loader->event;
    CuText text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    CuText tag = cu_text((const char *)event->data.scalar.tag);
    bool resolves = tag.data ? !cu_is(tag, "!") && !cu_is(tag, YAML_STR_TAG)
                             : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->value.text = cu_copy(loader->arena, text);
    node->value.kind = resolves ? core_kind(text) : CU_VALUE_STRING;
    node->weight += text.length;
    node->merges = resolves && cu_is(text, "<<");
    return check_tag(loader, event->data.scalar.tag, "str int float bool null merge");
}

static bool load_alias(Loader *loader, Node *node) {
    const char *name = (const char *)loader->event.data.alias.anchor;
    const Node *anchored = cu_map_get(&loader->anchors, cu_text(name));
    uint64_t line = current_line(loader);
    if (!anchored)
        return refuse(loader, line,
                      "`*%s` names no anchor that ends above it; define `&%s` first, or quote text "
                      "that starts with `*`",
                      name, name);
    *node = *anchored;
    node->value.line = line;
    loader->aliased_bytes += node->weight;
    return loader->aliased_bytes <= MAX_ALIASED_BYTES ||
           refuse(loader, line, "aliases expand past the limit of %d MiB; nest fewer of them",
                  MAX_ALIASED_BYTES >> 20);
}

static bool load_child(Loader *loader, unsigned depth, Node *parent, Node *child) {
    if (!load_node(loader, depth + 1, child))
        return false;
    parent->weight += child->weight;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    return true;
}

static bool load_list(Loader *loader, unsigned depth, Node *list) {
    list->value.kind = CU_VALUE_LIST;
    list->height = 1;
    if (!check_tag(loader, loader->event.data.sequence_start.tag, "seq"))
        return false;
    while (advance(loader)) {
        Node item;
        if (loader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!load_child(loader, depth, list, &item))
            return false;
        *CU_APPEND(loader->arena, list->value.items) = item.value;
    }
    return false;
}

/* `lines` gives the line of each key that the map has so far. */
static void add_entry(Loader *loader, CuValue *map, CuMap *lines, const CuValue *entry) {
    uint64_t *line = CU_NEW(loader->arena, uint64_t);
    *line = entry->line;
    cu_map_put(lines, entry->key, line);
    *CU_APPEND(loader->arena, map->items) = *entry;
}

/* The map's own keys win, and then those of earlier sources. */
static bool merge(Loader *loader, CuValue *map, CuMap *lines, const CuValue *sources) {
    bool several = sources->kind == CU_VALUE_LIST;
    for (size_t i = 0; i < (several ? sources->items.count : 1); i++) {
        const CuValue *source = several ? &sources->items.items[i] : sources;
        if (source->kind != CU_VALUE_MAP)
            return refuse(loader, source->line,
                          "`<<` merges only maps; write `<<: *name` or `<<: [*one, *two]`");
        CU_EACH (const CuValue, entry, source->items)
            if (!cu_map_get(lines, entry->key))
                add_entry(loader, map, lines, entry);
    }
    return true;
}

static bool load_entries(Loader *loader, unsigned depth, Node *map, CuMap *lines) {
    CuValue sources = {0};
    while (advance(loader)) {
        Node key;
        Node item;
        if (loader->event.type == YAML_MAPPING_END_EVENT)
            return !sources.line || merge(loader, &map->value, lines, &sources);
        if (!load_child(loader, depth, map, &key))
            return false;
        if (key.height)
            return refuse(loader, key.value.line,
                          "a key must be text; quote a value that starts with `{` or `[`");
        const uint64_t *first = key.merges ? &sources.line : cu_map_get(lines, key.value.text);
        if (first && *first)
            return refuse(loader, key.value.line,
                          "duplicate key `%.*s`, first set on line %" PRIu64 "; remove one of them",
                          CU_SHOW(key.value.text), *first);
        if (!advance(loader) || !load_child(loader, depth, map, &item))
            return false;
        item.value.key = key.value.text;
        item.value.line = key.value.line;
        if (key.merges)
            sources = item.value;
        else
            add_entry(loader, &map->value, lines, &item.value);
    }
    return false;
}

static bool load_map(Loader *loader, unsigned depth, Node *map) {
    CuMap lines = {0};
    map->value.kind = CU_VALUE_MAP;
    map->height = 1;
    bool loaded = check_tag(loader, loader->event.data.mapping_start.tag, "map") &&
                  load_entries(loader, depth, map, &lines);
    cu_map_free(&lines);
    return loaded;
}

static bool check_depth(const Loader *loader, unsigned depth) {
    return depth <= CU_MAX_DOCUMENT_DEPTH ||
           refuse(loader, current_line(loader),
                  "nested deeper than the limit of %d levels; flatten the document",
                  CU_MAX_DOCUMENT_DEPTH);
}

/* Loads the node that begins with the current event, inside `depth` lists and maps. */
static bool load_node(Loader *loader, unsigned depth, Node *node) {
    const yaml_event_t *event = &loader->event;
    *node = (Node){.value.line = current_line(loader), .weight = BYTES_PER_VALUE};
    if (event->type == YAML_ALIAS_EVENT)
        return load_alias(loader, node) && check_depth(loader, depth + node->height);
    bool scalar = event->type == YAML_SCALAR_EVENT;
    bool list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *name = scalar ? event->data.scalar.anchor
                              : list ? event->data.sequence_start.anchor
                                     : event->data.mapping_start.anchor;
    CuText anchor = cu_copy(loader->arena, cu_text((const char *)name));
    bool loaded = false;
    if (scalar)
        loaded = load_scalar(loader, node);
    else if (list)
        loaded = check_depth(loader, depth + 1) && load_list(loader, depth, node);
    else
        loaded = check_depth(loader, depth + 1) && load_map(loader, depth, node);
    if (loaded && anchor.data) {
        Node *kept = CU_NEW(loader->arena, Node);
        *kept = *node;
        cu_map_put(&loader->anchors, anchor, kept);
    }
    return loaded;
}

static bool load_stream(Loader *loader, CuValue *root) {
    bool seen = false;
    while (advance(loader)) {
        Node node;
        if (loader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (loader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (seen)
            return refuse(loader, current_line(loader),
                          "a second document starts here, and a file holds one; remove the `---`");
        if (!advance(loader) || !load_node(loader, 0, &node))
            return false;
        *root = node.value;
        seen = true;
    }
    return false;
}

bool cu_parse_yaml(CuContext *context, CuArena *arena, CuText text, const char *file,
                   CuValue *root) {
    Loader loader = {.context = context, .arena = arena, .text = text, .file = file};
    *root = (CuValue){.line = 1};
    if (!text.length)
        return true;
    if (!yaml_parser_initialize(&loader.parser))
        cu_out_of_memory();
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text.data, text.length);
    bool loaded = load_stream(&loader, root);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    cu_map_free(&loader.anchors);
    return loaded;
}
