/* Prints the JSON Schema of a record or file from its shape; with no argument, their names. */
#include "cu-bench/plan.h"
#include "cu-lab/table.h"
#include "cu-parity/table.h"
#include "cu-render/limits.h"
#include "data/json_writer.h"
#include "record/config.h"
#include "record/records.h"

#include <stdio.h>

typedef struct Schema {
    CuArena arena;
    CuBuffer out;
    CU_LIST(const CuShape *) named;
    bool by_hand; /* people write it: no unknown key, and one item may stand for a list */
} Schema;

static void put_shape(Schema *schema, const CuShape *shape);

static void put_reference(Schema *schema, const CuShape *shape) {
    if (shape->layout != CU_AS_OBJECT) {
        put_shape(schema, shape);
        return;
    }
    size_t at = 0;
    while (at < schema->named.count && schema->named.items[at] != shape)
        at++;
    if (at == schema->named.count)
        *CU_APPEND(&schema->arena, schema->named) = shape;
    cu_printf(&schema->out, "\"allOf\":[{\"$ref\":\"#/definitions/%s\"}]", shape->name);
}

static void put_list(Schema *schema, const CuShape *item) {
    cu_puts(&schema->out, schema->by_hand ? "\"anyOf\":[{\"type\":\"array\",\"items\":{"
                                          : "\"type\":\"array\",\"items\":{");
    put_reference(schema, item);
    if (schema->by_hand) {
        cu_puts(&schema->out, "}},{");
        put_reference(schema, item);
    }
    cu_puts(&schema->out, schema->by_hand ? "}]" : "}");
}

static void put_type(Schema *schema, const CuField *field) {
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
    CuBuffer *out = &schema->out;
    if (plain[field->kind]) {
        cu_printf(out, "\"type\":%s",
                  schema->by_hand && field->kind == CU_KIND_TEXT ? "[\"string\",\"number\"]"
                                                                 : plain[field->kind]);
    } else if (field->kind == CU_KIND_ENUM) {
        for (size_t i = 0; field->names[i]; i++)
            cu_printf(out, "%s\"%s\"", i ? "," : "\"enum\":[", field->names[i]);
        cu_putc(out, ']');
    } else if (field->kind == CU_KIND_LIST) {
        put_list(schema, field->shape);
    } else if (field->kind == CU_KIND_MAP) {
        cu_puts(out, "\"type\":\"object\",\"additionalProperties\":{");
        put_reference(schema, field->shape);
        cu_putc(out, '}');
    } else {
        put_reference(schema, field->shape);
    }
}

static void put_field(Schema *schema, const CuField *field) {
    cu_putc(&schema->out, '{');
    if (field->doc) {
        cu_puts(&schema->out, "\"description\":");
        cu_put_json_string(&schema->out, cu_text(field->doc));
        cu_putc(&schema->out, ',');
    }
    put_type(schema, field);
    cu_putc(&schema->out, '}');
}

static void comma(CuBuffer *out) {
    cu_puts(out, out->length && !strchr("{[", out->data[out->length - 1]) ? "," : "");
}

static void put_properties(Schema *schema, const CuShape *shape, CuBuffer *required) {
    for (const CuField *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        if (field->kind == CU_KIND_EMBED) {
            put_properties(schema, field->shape, required);
        } else if (!cu_starts(field->key, "@")) {
            comma(&schema->out);
            cu_printf(&schema->out, "\"%s\":", field->key.data);
            put_field(schema, field);
            if (field->presence == CU_REQUIRED)
                cu_printf(required, "%s\"%s\"", required->length ? "," : "", field->key.data);
        }
    }
}

static void put_object(Schema *schema, const CuShape *shape, bool is_record) {
    CuBuffer required = {0};
    cu_printf(&schema->out, "\"type\":%s,\"properties\":{",
              schema->by_hand ? "[\"object\",\"null\"]" : "\"object\"");
    if (is_record) {
        cu_printf(&schema->out, "\"type\":{\"const\":\"%s\"}", shape->name);
        cu_puts(&required, "\"type\"");
    }
    put_properties(schema, shape, &required);
    cu_putc(&schema->out, '}');
    if (required.length)
        cu_printf(&schema->out, ",\"required\":[%.*s]", CU_SHOW(required));
    cu_puts(&schema->out, schema->by_hand ? ",\"additionalProperties\":false" : "");
    cu_buffer_free(&required);
}

static void put_shape(Schema *schema, const CuShape *shape) {
    if (shape->layout == CU_AS_VALUE) {
        put_type(schema, shape->fields);
        return;
    }
    cu_printf(&schema->out, "\"type\":\"array\",\"minItems\":%zu,\"maxItems\":%zu,\"items\":[",
              shape->field_count, shape->field_count);
    for (size_t i = 0; i < shape->field_count; i++) {
        comma(&schema->out);
        put_field(schema, &shape->fields[i]);
    }
    cu_putc(&schema->out, ']');
}

static void print_schema(const char *name, const CuShape *shape, bool is_record) {
    Schema schema = {.by_hand = shape == &cu_config_shape || shape == &cu_plan_shape};
    cu_printf(
        &schema.out,
        "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\"title\":\"cu-tools %s%s\",",
        name, is_record ? " record" : "");
    put_object(&schema, shape, is_record);
    for (size_t i = 0; i < schema.named.count; i++) {
        cu_printf(&schema.out, "%s\"%s\":{", i ? "," : ",\"definitions\":{",
                  schema.named.items[i]->name);
        put_object(&schema, schema.named.items[i], false);
        cu_putc(&schema.out, '}');
    }
    cu_puts(&schema.out, schema.named.count ? "}}" : "}");
    printf("%.*s\n", CU_SHOW(schema.out));
    cu_buffer_free(&schema.out);
    cu_arena_free(&schema.arena);
}

static void offer(const char *wanted, const char *name, const CuShape *shape, bool is_record) {
    if (!wanted)
        puts(name);
    else if (strcmp(wanted, name) == 0)
        print_schema(name, shape, is_record);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        const CuShape *shape;
    } files[] = {
        {"config", &cu_config_shape}, {"baseline", &cu_baseline_shape},
        {"report", &cu_report_shape}, {"history", &cu_history_entry_shape},
        {"limits", &cu_limits_shape}, {"plan", &cu_plan_shape},
        {"lab", &cu_lab_table_shape}, {"parity", &cu_parity_table_shape},
    };
    const char *wanted = argc > 1 ? argv[1] : NULL;
    for (CuRecordType type = CU_RECORD_OTHER + 1; type < CU_RECORD_TYPE_COUNT; type++)
        offer(wanted, cu_record_shape(type)->name, cu_record_shape(type), true);
    for (size_t i = 0; i < CU_LENGTH(files); i++)
        offer(wanted, files[i].name, files[i].shape, false);
    return 0;
}
