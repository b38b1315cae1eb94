/* Seeds: documents plans */
#include "document.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_document(cu_parse_toml, data, size);
}
