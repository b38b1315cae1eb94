/*
 * Any bytes as a program's line table.
 * Seeds: sbf
 */
#include "fuzz.h"

#include "base/memory.h"
#include "sbf/line_program.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *table = memcpy(cu_allocate(size + 1, 1), data, size);
    cu_move_dropped_sequences(table, size, 0x120, 0x10000);
    free(table);
    return 0;
}
