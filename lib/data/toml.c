/* The structure of TOML 1.1: tables, arrays, and the rules on what may be extended. */
#include "base/map.h"
#include "toml_scan.h"

#include <inttypes.h>

typedef enum Origin {
    ORIGIN_NEW,      /* only just looked up */
    ORIGIN_IMPLIED,  /* `a` of [a.b], which may yet get a header of its own */
    ORIGIN_HEADER,   /* [a], or an item of [[a]] */
    ORIGIN_DOTTED,   /* `a` of a.b = 1 */
    ORIGIN_REPEATED, /* the list of [[a]] */
    ORIGIN_VALUE,    /* written after `=`, and so complete */
} Origin;

/* Tables are reopened, so they need addresses that stay put until the end. */
typedef struct Node Node;

struct Node {
    CuValue value; /* less its items */
    Origin origin;
    unsigned depth;
    CU_LIST(Node *) children;
};

typedef struct Reader {
    CuTomlScanner scanner;
    CuMap members; /* from a table's address and a key, to a Node */
} Reader;

static bool read_value(Reader *reader, Node *node);

static Node *add_child(Reader *reader, Node *parent, CuText key) {
    Node *child = CU_NEW(reader->scanner.arena, Node);
    child->value = (CuValue){.key = key, .kind = CU_VALUE_MAP, .line = reader->scanner.line};
    child->depth = parent->depth + 1;
    *CU_APPEND(reader->scanner.arena, parent->children) = child;
    return child;
}

static bool check_depth(Reader *reader, const Node *container) {
    return container->depth < CU_MAX_DOCUMENT_DEPTH ||
           cu_toml_fail(&reader->scanner,
                        "nested deeper than the limit of %d levels; flatten the document",
                        CU_MAX_DOCUMENT_DEPTH);
}

/* Reads one part of a key, and finds or adds that member. NULL after an error. */
static Node *read_member(Reader *reader, Node *table) {
    CuText key = {0};
    cu_toml_skip_spaces(&reader->scanner);
    if (!check_depth(reader, table) || !cu_toml_key(&reader->scanner, &key))
        return NULL;
    cu_toml_skip_spaces(&reader->scanner);
    CuText name = cu_join(reader->scanner.arena, (CuText){(const char *)&table, sizeof table}, key);
    Node *member = cu_map_get(&reader->members, name);
    if (!member) {
        member = add_child(reader, table, key);
        cu_map_put(&reader->members, name, member);
    }
    return member;
}

static bool refuse_duplicate(Reader *reader, const Node *node) {
    return cu_toml_fail(&reader->scanner,
                        "duplicate key `%.*s`, first set on line %" PRIu64
                        "; remove one, or join the two",
                        CU_SHOW(node->value.key), node->value.line);
}

static bool read_assignment(Reader *reader, Node *table) {
    CuTomlScanner *scanner = &reader->scanner;
    Node *node = read_member(reader, table);
    for (; node && cu_take(&scanner->rest, "."); node = read_member(reader, node)) {
        if (node->origin == ORIGIN_NEW || node->origin == ORIGIN_IMPLIED)
            node->origin = ORIGIN_DOTTED;
        if (node->origin != ORIGIN_DOTTED)
            return refuse_duplicate(reader, node);
    }
    if (!node)
        return false;
    if (!cu_take(&scanner->rest, "="))
        return cu_toml_fail(scanner, "expected `=` after `%.*s`; write key = value",
                            CU_SHOW(node->value.key));
    if (node->origin != ORIGIN_NEW)
        return refuse_duplicate(reader, node);
    cu_toml_skip_spaces(scanner);
    return read_value(reader, node);
}

static void skip_blank_lines(CuTomlScanner *scanner) {
    while (scanner->rest.length && cu_toml_take_line_end(scanner))
        continue;
}

static bool read_array(Reader *reader, Node *array) {
    CuTomlScanner *scanner = &reader->scanner;
    uint64_t first_line = scanner->line;
    array->value.kind = CU_VALUE_LIST;
    do {
        skip_blank_lines(scanner);
        if (!scanner->rest.length || cu_starts(scanner->rest, "]"))
            break;
        if (!read_value(reader, add_child(reader, array, (CuText){0})))
            return false;
        skip_blank_lines(scanner);
    } while (cu_take(&scanner->rest, ","));
    return cu_take(&scanner->rest, "]") ||
           cu_toml_fail(scanner, "the array begun on line %" PRIu64 " needs a `,` or a `]` here",
                        first_line);
}

static bool read_inline_table(Reader *reader, Node *table) {
    CuTomlScanner *scanner = &reader->scanner;
    uint64_t first_line = scanner->line;
    do {
        skip_blank_lines(scanner);
        if (!scanner->rest.length || cu_starts(scanner->rest, "}"))
            break;
        if (!read_assignment(reader, table))
            return false;
        skip_blank_lines(scanner);
    } while (cu_take(&scanner->rest, ","));
    return cu_take(&scanner->rest, "}") ||
           cu_toml_fail(scanner, "the table begun on line %" PRIu64 " needs a `,` or a `}` here",
                        first_line);
}

static bool read_value(Reader *reader, Node *node) {
    node->origin = ORIGIN_VALUE;
    if (cu_take(&reader->scanner.rest, "["))
        return check_depth(reader, node) && read_array(reader, node);
    if (cu_take(&reader->scanner.rest, "{"))
        return check_depth(reader, node) && read_inline_table(reader, node);
    return cu_toml_scalar(&reader->scanner, &node->value);
}

/* Reads what follows the first `[` of a header, and sets the table that it opens. */
static bool read_header(Reader *reader, Node *root, Node **table) {
    CuTomlScanner *scanner = &reader->scanner;
    bool repeated = cu_take(&scanner->rest, "[");
    Node *node = read_member(reader, root);
    for (; node && cu_take(&scanner->rest, "."); node = read_member(reader, node)) {
        if (node->origin == ORIGIN_VALUE)
            return refuse_duplicate(reader, node);
        if (node->origin == ORIGIN_NEW)
            node->origin = ORIGIN_IMPLIED;
        if (node->origin == ORIGIN_REPEATED)
            node = node->children.items[node->children.count - 1];
    }
    if (!node)
        return false;
    const char *closing = repeated ? "]]" : "]";
    if (!cu_take(&scanner->rest, closing))
        return cu_toml_fail(scanner, "a header is not closed; add `%s`", closing);
    if (node->origin != ORIGIN_NEW && node->origin != (repeated ? ORIGIN_REPEATED : ORIGIN_IMPLIED))
        return refuse_duplicate(reader, node);
    if (repeated) {
        node->origin = ORIGIN_REPEATED;
        node->value.kind = CU_VALUE_LIST;
        node = add_child(reader, node, (CuText){0});
    }
    node->origin = ORIGIN_HEADER;
    *table = node;
    return check_depth(reader, node);
}

static bool read_document(Reader *reader, Node *root) {
    CuTomlScanner *scanner = &reader->scanner;
    Node *table = root;
    for (skip_blank_lines(scanner); scanner->rest.length; skip_blank_lines(scanner)) {
        if (cu_take(&scanner->rest, "[") ? !read_header(reader, root, &table)
                                         : !read_assignment(reader, table))
            return false;
        if (!cu_toml_take_line_end(scanner))
            return cu_toml_fail(scanner, "expected the end of the line; give each key a line of "
                                         "its own, and put text in quotes");
    }
    return true;
}

static CuValue to_value(CuArena *arena, const Node *node) {
    CuValue value = node->value;
    value.items.count = value.items.capacity = node->children.count;
    if (value.items.count)
        value.items.items = cu_arena_array(arena, value.items.count, sizeof value);
    for (size_t i = 0; i < value.items.count; i++)
        value.items.items[i] = to_value(arena, node->children.items[i]);
    return value;
}

bool cu_parse_toml(CuContext *context, CuArena *arena, CuText text, const char *file,
                   CuValue *root) {
    Reader reader = {
        .scanner = {.context = context, .arena = arena, .file = file, .rest = text, .line = 1}};
    Node top = {.value = {.kind = CU_VALUE_MAP, .line = 1}};
    bool read = cu_toml_check_characters(&reader.scanner) && read_document(&reader, &top);
    *root = read ? to_value(arena, &top) : (CuValue){0};
    cu_buffer_free(&reader.scanner.scratch);
    cu_map_free(&reader.members);
    return read;
}
