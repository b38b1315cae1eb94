#include "value_writer.h"

#include "base/utf8.h"
#include "json_writer.h"

typedef struct Printer {
    CuBuffer *out;
    bool toml;
} Printer;

/* The keys that lead to a table, from the innermost out. */
typedef struct Path {
    CuText key;
    const struct Path *parent;
} Path;

static void drop_line_numbers(CuValue *value) {
    size_t kept = 0;
    CU_EACH (CuValue, item, value->items) {
        drop_line_numbers(item);
        if (!cu_is(item->key, "@line") || item->kind != CU_VALUE_NUMBER)
            value->items.items[kept++] = *item;
    }
    value->items.count = kept;
}

/* TOML and YAML read JSON's escapes, but refuse or fold some characters that JSON leaves bare. */
static void put_string(CuBuffer *out, CuText text) {
    CuBuffer json = {0};
    cu_put_json_string(&json, text);
    for (CuText rest = cu_buffer_text(&json); rest.length;) {
        uint32_t c = cu_take_character(&rest);
        if ((c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029 || c == 0xfffe || c == 0xffff)
            cu_printf(out, "\\u%04x", (unsigned)c);
        else
            cu_put_character(out, c);
    }
    cu_buffer_free(&json);
}

static void put_key(const Printer *printer, CuText key) {
    bool bare = key.length && cu_is_lower(key.data[0]);
    for (size_t i = 0; i < key.length; i++)
        bare = bare && (cu_is_alnum(key.data[i]) || key.data[i] == '_');
    if (bare)
        cu_put(printer->out, key);
    else
        put_string(printer->out, key);
}

static void put_inline(const Printer *printer, const CuValue *value) {
    bool map = value->kind == CU_VALUE_MAP;
    if (value->kind == CU_VALUE_STRING) {
        put_string(printer->out, value->text);
        return;
    }
    if (!map && value->kind != CU_VALUE_LIST) {
        cu_put_json_value(printer->out, value);
        return;
    }
    cu_putc(printer->out, map ? '{' : '[');
    CU_EACH (const CuValue, item, value->items) {
        cu_puts(printer->out, item == value->items.items ? "" : ", ");
        if (map) {
            put_key(printer, item->key);
            cu_puts(printer->out, printer->toml ? " = " : ": ");
        }
        put_inline(printer, item);
    }
    cu_putc(printer->out, map ? '}' : ']');
}

/* Whether its members get a line each: so do those of a top-level table, and any with a comment. */
static bool is_block(const CuValue *value, const Path *parent) {
    if (!value->items.count)
        return false;
    if (value->kind == CU_VALUE_LIST)
        return !parent && value->items.items->kind == CU_VALUE_MAP;
    CU_EACH (const CuValue, member, value->items)
        if (member->comment.length)
            return true;
    return !parent;
}

/* Parts a top-level member from the one before, and puts its comment above it. */
static void put_heading(CuBuffer *out, CuText comment) {
    if (out->length)
        cu_putc(out, '\n');
    while (comment.length) {
        CuText line = cu_take_until(&comment, '\n');
        cu_printf(out, "# %.*s\n", CU_SHOW(line));
    }
}

/* A key on one line, but with a line for each item of a list. */
static void put_entry(const Printer *printer, const CuValue *entry, int indent, CuText comment) {
    CuBuffer *out = printer->out;
    put_key(printer, entry->key);
    if (entry->kind == CU_VALUE_LIST && entry->items.count) {
        cu_puts(out, printer->toml ? " = [" : ":");
        CU_EACH (const CuValue, item, entry->items) {
            cu_printf(out, "\n%*s  %s", indent, "", printer->toml ? "" : "- ");
            put_inline(printer, item);
            cu_puts(out, printer->toml ? "," : "");
        }
        cu_puts(out, printer->toml ? "\n]" : "");
    } else {
        cu_puts(out, printer->toml ? " = " : ": ");
        put_inline(printer, entry);
    }
    if (comment.length)
        cu_printf(out, " # %.*s", CU_SHOW(comment));
    cu_putc(out, '\n');
}

static void put_path(const Printer *printer, const Path *path) {
    if (path->parent) {
        put_path(printer, path->parent);
        cu_putc(printer->out, '.');
    }
    put_key(printer, path->key);
}

static void put_block(const Printer *printer, const CuValue *block, const Path *parent, int indent);

/* Plain keys come before tables, as TOML requires. The caller has indented the first line. */
static void put_members(const Printer *printer, const CuValue *table, const Path *path,
                        int indent) {
    CuBuffer *out = printer->out;
    size_t margin = 0;
    CU_EACH (const CuValue, member, table->items) {
        if (is_block(member, path))
            continue;
        if (!path && member->comment.length)
            put_heading(out, member->comment);
        cu_put_repeated(out, ' ', margin);
        put_entry(printer, member, indent, path ? member->comment : (CuText){0});
        margin = (size_t)indent;
    }
    CU_EACH (const CuValue, member, table->items) {
        if (!is_block(member, path))
            continue;
        if (!path || printer->toml)
            put_heading(out, member->comment);
        cu_put_repeated(out, ' ', margin);
        put_block(printer, member, path, indent);
        margin = (size_t)indent;
    }
}

static void put_toml_table(const Printer *printer, const CuValue *table, const Path *path,
                           bool repeated) {
    bool needs_header = repeated; /* a table of tables is implied by theirs */
    CU_EACH (const CuValue, member, table->items)
        needs_header = needs_header || !is_block(member, path);
    if (needs_header) {
        cu_puts(printer->out, repeated ? "[[" : "[");
        put_path(printer, path);
        cu_puts(printer->out, repeated ? "]]\n" : "]\n");
    }
    put_members(printer, table, path, 0);
}

static void put_block(const Printer *printer, const CuValue *block, const Path *parent,
                      int indent) {
    CuBuffer *out = printer->out;
    Path path = {block->key, parent};
    if (printer->toml && block->kind == CU_VALUE_MAP) {
        put_toml_table(printer, block, &path, false);
    } else if (printer->toml) {
        CU_EACH (const CuValue, item, block->items) {
            cu_puts(out, item == block->items.items ? "" : "\n");
            put_toml_table(printer, item, &path, true);
        }
    } else if (block->kind == CU_VALUE_MAP) {
        put_key(printer, block->key);
        cu_printf(out, ":\n%*s", indent + 2, "");
        put_members(printer, block, &path, indent + 2);
    } else {
        put_key(printer, block->key);
        cu_puts(out, ":\n");
        CU_EACH (const CuValue, item, block->items) {
            cu_puts(out, item->items.count ? "  - " : "  - {}\n");
            put_members(printer, item, &path, 4);
        }
    }
}

CuValue cu_value_of(CuArena *arena, const CuSchema *schema, const void *value) {
    CuBuffer json = {0};
    CuValue root = {0};
    cu_encode(&json, schema, value);
    cu_parse_json(&(CuContext){0}, arena, cu_copy(arena, cu_buffer_text(&json)), "", CU_EXIT_DATA,
                  &root);
    cu_buffer_free(&json);
    drop_line_numbers(&root);
    return root;
}

CuValue *cu_value_member(CuValue *map, CuText key) {
    for (size_t i = 0; map && i < map->items.count; i++)
        if (cu_equal(map->items.items[i].key, key))
            return &map->items.items[i];
    return NULL;
}

void cu_put_document(CuBuffer *out, const CuValue *root, const char *path) {
    CuSyntax syntax = cu_syntax_of(path);
    if (syntax == CU_SYNTAX_JSON) {
        cu_put_json_value(out, root);
        cu_putc(out, '\n');
        return;
    }
    if (root->comment.length)
        put_heading(out, root->comment);
    put_members(&(Printer){out, syntax == CU_SYNTAX_TOML}, root, NULL, 0);
}
