/* Seeds: documents */
#include "cu-bench/snapshots.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuContext context = {0};
    CuArena arena = {0};
    CuBenchAccounts accounts = {0};
    cu_parse_snapshots(&context, &arena, (CuText){(const char *)data, size}, "input", &accounts);
    cu_arena_free(&arena);
    return 0;
}
