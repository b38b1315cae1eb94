#include "outline.h"

#include "base/number.h"
#include "lines.h"

typedef struct Command {
    CuTexts argv;
    CuCount exit;
} Command;

static const CuField command_fields[] = {
    CU_FIELD(Command, argv, CU_OPTIONAL, NULL),
    CU_FIELD(Command, exit, CU_OPTIONAL, NULL),
};
static const CuSchema command_schema = CU_SCHEMA("cuCommand", Command, command_fields);

typedef struct Provenance {
    CuPairs pairs;
} Provenance;

static const CuField provenance_fields[] = {CU_FIELD(Provenance, pairs, CU_ALWAYS, NULL)};
const CuSchema cu_provenance_line_schema = CU_SCHEMA_AS(CU_AS_VALUE, Provenance, provenance_fields);

static bool decode(CuCaptureReader *reader, CuArena *arena, const CuSchema *schema, void *value) {
    reader->line = cu_copy(arena, reader->line);
    return cu_decode_next(reader, arena, schema, value);
}

/* Inside a string a quote is escaped, so these can only be keys. */
static void count_transaction(CuText line, CuOutline *outline) {
    if (cu_contains(line, "\"cuLost\":")) {
        outline->lost++;
        return;
    }
    outline->samples++;
    outline->with_state += cu_contains(line, "\"cuState\":");
    outline->with_calls += cu_contains(line, "\"cuCalls\":");
}

static void take_command(const Command *command, CuOutline *outline) {
    if (command->argv.count)
        outline->command = command->argv;
    outline->exit.known = command->exit.known;
    outline->exit.value = cu_max(outline->exit.value, command->exit.value);
}

bool cu_outline_capture(CuContext *context, CuArena *arena, const char *path, CuOutline *outline) {
    *outline = (CuOutline){0};
    CuCaptureReader reader;
    cu_open_capture(context, path, &reader);
    while (cu_next_line(&reader)) {
        Command command = {0};
        Provenance provenance = {0};
        CuRecordedProgram program = {0};
        if (reader.kind == CU_LINE_TEST)
            count_transaction(reader.line, outline);
        else if (reader.kind == CU_LINE_COMMAND &&
                 decode(&reader, arena, &command_schema, &command))
            take_command(&command, outline);
        else if (reader.kind == CU_LINE_PROVENANCE &&
                 decode(&reader, arena, &cu_provenance_line_schema, &provenance))
            outline->provenance = provenance.pairs;
        else if (reader.kind == CU_LINE_PROGRAM &&
                 decode(&reader, arena, &cu_recorded_program_schema, &program))
            *CU_APPEND(arena, outline->programs) = program;
    }
    return cu_close_capture(&reader);
}
