/* Writes a plan back out. */
#include "base/utf8.h"
#include "data/json_writer.h"
#include "plan.h"

typedef struct Printer {
    CuBuffer *out;
    bool toml;
} Printer;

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
    (bare ? cu_put : put_string)(printer->out, key);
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

/* A key on one line, but with a line for each item of a list. */
static void put_entry(const Printer *printer, const CuValue *entry, const char *indent) {
    CuBuffer *out = printer->out;
    put_key(printer, entry->key);
    if (entry->kind == CU_VALUE_LIST) {
        cu_puts(out, printer->toml ? " = [" : ":");
        CU_EACH (const CuValue, item, entry->items) {
            cu_printf(out, "\n%s  %s", indent, printer->toml ? "" : "- ");
            put_inline(printer, item);
            cu_puts(out, printer->toml ? "," : "");
        }
        cu_puts(out, printer->toml ? "\n]" : "");
    } else {
        cu_puts(out, printer->toml ? " = " : ": ");
        put_inline(printer, entry);
    }
    cu_putc(out, '\n');
}

static void put_table(const Printer *printer, CuText name, const CuValue *table, bool in_list) {
    const char *indent = printer->toml ? "" : in_list ? "    " : "  ";
    if (printer->toml)
        cu_printf(printer->out, in_list ? "%s[[%.*s]]\n" : "%s[%.*s]\n",
                  printer->out->length ? "\n" : "", CU_SHOW(name));
    CU_EACH (const CuValue, entry, table->items) {
        bool opens_item = !printer->toml && in_list && entry == table->items.items;
        cu_puts(printer->out, opens_item ? "  - " : indent);
        put_entry(printer, entry, indent);
    }
}

/* The shape puts plain keys before tables, as TOML requires. */
static void put_section(const Printer *printer, const CuValue *section) {
    const CuValue *first = section->items.count ? section->items.items : NULL;
    if (!first || first->kind != CU_VALUE_MAP) {
        put_entry(printer, section, "");
        return;
    }
    if (!printer->toml)
        cu_printf(printer->out, "%.*s:\n", CU_SHOW(section->key));
    if (section->kind == CU_VALUE_MAP)
        put_table(printer, section->key, section, false);
    else
        CU_EACH (const CuValue, item, section->items)
            put_table(printer, section->key, item, true);
}

void cu_put_plan(CuBuffer *out, CuArena *arena, const CuPlan *plan) {
    CuText path = cu_text(plan->path);
    Printer printer = {out, cu_ends(path, ".toml") || cu_ends(path, ".TOML")};
    CuContext unused = {0};
    CuBuffer json = {0};
    CuValue root;
    cu_encode(&json, &cu_plan_shape, plan);
    cu_parse_json(&unused, arena, cu_buffer_text(&json), plan->path, CU_EXIT_DATA, &root);
    drop_line_numbers(&root);
    if (cu_ends(path, ".json")) {
        cu_put_json_value(out, &root);
        cu_putc(out, '\n');
    } else {
        CU_EACH (const CuValue, section, root.items)
            put_section(&printer, section);
    }
    cu_buffer_free(&json);
}
