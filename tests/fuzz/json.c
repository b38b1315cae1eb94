/* Seeds: documents rpc */
#include "document.h"

static bool read_json(CuContext *context, CuArena *arena, CuText text, const char *file,
                      CuValue *root) {
    return cu_parse_json(context, arena, text, file, CU_EXIT_USAGE, root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_document(read_json, data, size);
}
