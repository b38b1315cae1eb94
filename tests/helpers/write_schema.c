/* Prints the JSON Schema of a record or file from its schema; with no argument, their names. */
#include "cu-bench/plan.h"
#include "cu-lab/table.h"
#include "cu-parity/table.h"
#include "cu-render/limits.h"
#include "data/json_writer.h"
#include "record/config.h"
#include "record/records.h"

#include <stdio.h>

typedef struct Printer {
    CuArena arena;
    CuBuffer out;
    CU_LIST(const CuSchema *) named;
    bool by_hand; /* people write it: no unknown key, and one item may stand for a list */
} Printer;

static void put_schema(Printer *printer, const CuSchema *schema);

static void put_reference(Printer *printer, const CuSchema *schema) {
    if (schema->layout != CU_AS_OBJECT) {
        put_schema(printer, schema);
        return;
    }
    size_t at = 0;
    while (at < printer->named.count && printer->named.items[at] != schema)
        at++;
    if (at == printer->named.count)
        *CU_APPEND(&printer->arena, printer->named) = schema;
    cu_printf(&printer->out, "\"allOf\":[{\"$ref\":\"#/definitions/%s\"}]", schema->name);
}

static void put_list(Printer *printer, const CuSchema *item) {
    cu_puts(&printer->out, printer->by_hand ? "\"anyOf\":[{\"type\":\"array\",\"items\":{"
                                            : "\"type\":\"array\",\"items\":{");
    put_reference(printer, item);
    if (printer->by_hand) {
        cu_puts(&printer->out, "}},{");
        put_reference(printer, item);
    }
    cu_puts(&printer->out, printer->by_hand ? "}]" : "}");
}

static void put_type(Printer *printer, const CuField *field) {
    static const char *const plain[CU_KIND_EMBED + 1] = {
        [CU_KIND_TEXT] = "\"string\"",
        [CU_KIND_UINT] = "\"integer\",\"minimum\":0",
        [CU_KIND_COUNT] = "\"integer\",\"minimum\":0",
        [CU_KIND_INT] = "\"integer\"",
        [CU_KIND_DOUBLE] = "\"number\"",
        [CU_KIND_REAL] = "\"number\"",
        [CU_KIND_BOOL] = "\"boolean\"",
        [CU_KIND_SWITCH] = "\"boolean\"",
        [CU_KIND_JSON] = "[\"object\",\"array\",\"string\",\"number\",\"boolean\",\"null\"]",
    };
    CuBuffer *out = &printer->out;
    if (plain[field->kind]) {
        cu_printf(out, "\"type\":%s",
                  printer->by_hand && field->kind == CU_KIND_TEXT ? "[\"string\",\"number\"]"
                                                                  : plain[field->kind]);
    } else if (field->kind == CU_KIND_ENUM) {
        for (size_t i = 0; field->names[i]; i++)
            cu_printf(out, "%s\"%s\"", i ? "," : "\"enum\":[", field->names[i]);
        cu_putc(out, ']');
    } else if (field->kind == CU_KIND_LIST) {
        put_list(printer, field->schema);
    } else if (field->kind == CU_KIND_MAP) {
        cu_puts(out, "\"type\":\"object\",\"additionalProperties\":{");
        put_reference(printer, field->schema);
        cu_putc(out, '}');
    } else {
        put_reference(printer, field->schema);
    }
}

static void put_field(Printer *printer, const CuField *field) {
    cu_putc(&printer->out, '{');
    if (field->doc) {
        cu_puts(&printer->out, "\"description\":");
        cu_put_json_string(&printer->out, cu_text(field->doc));
        cu_putc(&printer->out, ',');
    }
    put_type(printer, field);
    cu_putc(&printer->out, '}');
}

static void comma(CuBuffer *out) {
    cu_puts(out, out->length && !strchr("{[", out->data[out->length - 1]) ? "," : "");
}

static void put_properties(Printer *printer, const CuSchema *schema, CuBuffer *required) {
    for (const CuField *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        if (field->kind == CU_KIND_EMBED) {
            put_properties(printer, field->schema, required);
        } else if (!cu_starts(field->key, "@")) {
            comma(&printer->out);
            cu_printf(&printer->out, "\"%s\":", field->key.data);
            put_field(printer, field);
            if (field->presence == CU_REQUIRED)
                cu_printf(required, "%s\"%s\"", required->length ? "," : "", field->key.data);
        }
    }
}

static void put_object(Printer *printer, const CuSchema *schema, bool is_record) {
    CuBuffer required = {0};
    cu_printf(&printer->out, "\"type\":%s,\"properties\":{",
              printer->by_hand ? "[\"object\",\"null\"]" : "\"object\"");
    if (is_record) {
        cu_printf(&printer->out, "\"type\":{\"const\":\"%s\"}", schema->name);
        cu_puts(&required, "\"type\"");
    }
    put_properties(printer, schema, &required);
    cu_putc(&printer->out, '}');
    if (required.length)
        cu_printf(&printer->out, ",\"required\":[%.*s]", CU_SHOW(required));
    cu_puts(&printer->out, printer->by_hand ? ",\"additionalProperties\":false" : "");
    cu_buffer_free(&required);
}

static void put_schema(Printer *printer, const CuSchema *schema) {
    if (schema->layout == CU_AS_VALUE) {
        put_type(printer, schema->fields);
        return;
    }
    cu_printf(&printer->out, "\"type\":\"array\",\"minItems\":%zu,\"maxItems\":%zu,\"items\":[",
              schema->field_count, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        comma(&printer->out);
        put_field(printer, &schema->fields[i]);
    }
    cu_putc(&printer->out, ']');
}

static void print_schema(const char *name, const CuSchema *schema, bool is_record) {
    Printer printer = {.by_hand = schema == &cu_config_schema || schema == &cu_plan_schema};
    cu_printf(
        &printer.out,
        "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"title\":\"cu-tools %s%s\",",
        name, is_record ? " record" : "");
    put_object(&printer, schema, is_record);
    for (size_t i = 0; i < printer.named.count; i++) {
        cu_printf(&printer.out, "%s\"%s\":{", i ? "," : ",\"definitions\":{",
                  printer.named.items[i]->name);
        put_object(&printer, printer.named.items[i], false);
        cu_putc(&printer.out, '}');
    }
    cu_puts(&printer.out, printer.named.count ? "}}" : "}");
    printf("%.*s\n", CU_SHOW(printer.out));
    cu_buffer_free(&printer.out);
    cu_arena_free(&printer.arena);
}

static void offer(const char *wanted, const char *name, const CuSchema *schema, bool is_record) {
    if (!wanted)
        puts(name);
    else if (strcmp(wanted, name) == 0)
        print_schema(name, schema, is_record);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        const CuSchema *schema;
    } files[] = {
        {"config", &cu_config_schema}, {"baseline", &cu_baseline_schema},
        {"report", &cu_report_schema}, {"history", &cu_history_entry_schema},
        {"limits", &cu_limits_schema}, {"plan", &cu_plan_schema},
        {"lab", &cu_lab_table_schema}, {"parity", &cu_parity_table_schema},
    };
    const char *wanted = argc > 1 ? argv[1] : NULL;
    for (CuRecordType type = CU_RECORD_OTHER + 1; type < CU_RECORD_TYPE_COUNT; type++)
        offer(wanted, cu_record_schema(type)->name, cu_record_schema(type), true);
    for (size_t i = 0; i < CU_LENGTH(files); i++)
        offer(wanted, files[i].name, files[i].schema, false);
    return 0;
}
