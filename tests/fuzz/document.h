/* What must hold for every reader of documents. */
#ifndef CU_FUZZ_DOCUMENT_H
#define CU_FUZZ_DOCUMENT_H

#include "data/value.h"
#include "fuzz.h"

#include <stdlib.h>

typedef bool DocumentReader(CuContext *context, CuArena *arena, CuText text, const char *file,
                            CuValue *root);

/* A refusal is exit 2 and names a line. What is accepted can be written as JSON and read back. */
static inline int fuzz_document(DocumentReader *read, const uint8_t *data, size_t size) {
    CuContext context = {0};
    CuArena arena = {0};
    CuBuffer json = {0};
    CuValue root;
    bool sound = true;
    if (read(&context, &arena, (CuText){(const char *)data, size}, "input", &root)) {
        cu_put_json_value(&json, &root);
        sound =
            cu_parse_json(&context, &arena, cu_buffer_text(&json), "output", CU_EXIT_DATA, &root);
    } else {
        sound = context.exit == CU_EXIT_USAGE && cu_starts(cu_text(context.message), "input:");
    }
    if (!sound)
        abort();
    cu_buffer_free(&json);
    cu_arena_free(&arena);
    return 0;
}

#endif
