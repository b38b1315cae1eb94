/* Prints a line for each JSON, YAML or TOML file: its tree as JSON, or why it is refused. */
#include "base/escape.h"
#include "cli/program.h"
#include "data/value.h"
#include "io/output.h"

#include <stdio.h>

/* The readers get the bytes as they are, without the repairs that cu_load_document makes. */
static bool read_bytes(CuContext *context, const char *path, CuBuffer *bytes) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return cu_fail(context, CU_EXIT_USAGE, "cannot open %s", path);
    for (size_t got = 1; got; bytes->length += got)
        got = fread(cu_buffer_room(bytes, BUFSIZ), 1, BUFSIZ, file);
    fclose(file);
    return true;
}

static bool parse(CuContext *context, CuArena *arena, CuText path, CuText text, CuValue *root) {
    if (cu_ends(path, ".json"))
        return cu_parse_json(context, arena, text, path.data, CU_EXIT_USAGE, root);
    return (cu_ends(path, ".toml") ? cu_parse_toml : cu_parse_yaml)(context, arena, text, path.data,
                                                                    root);
}

static bool run(CuInvocation *invocation) {
    CuBuffer out = {0};
    CU_EACH (const CuText, path, invocation->operands) {
        CuContext context = {0};
        CuBuffer bytes = {0};
        CuValue root;
        if (read_bytes(&context, path->data, &bytes) &&
            parse(&context, invocation->arena, *path, cu_buffer_text(&bytes), &root)) {
            cu_put_json_value(&out, &root);
        } else {
            cu_printf(&out, "exit %d: ", (int)context.exit);
            cu_put_terminal(&out, cu_text(context.message));
        }
        cu_putc(&out, '\n');
        cu_buffer_free(&bytes);
    }
    bool written = cu_write_stdout(invocation->context, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return written;
}

int main(int argc, char **argv) {
    static const CuCommand program = {
        .name = "dump_document", .operands = "FILE...", .summary = "Print documents.", .run = run};
    return cu_main(&program, argc, argv);
}
