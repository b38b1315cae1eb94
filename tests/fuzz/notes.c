/*
 * The notes file of cu-lab.
 * Seeds: notes
 */
#include "fuzz.h"

#include "cu-lab/notes.h"

#include <stdlib.h>

static bool is_one_line(CuText cell) {
    return !cu_contains(cell, "\n") && cu_trim(cell).length == cell.length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CuArena arena = {0};
    CuContext context = {0};
    CuLabNotes notes;
    if (cu_lab_parse_notes(&context, &arena, (CuText){(const char *)data, size}, "notes.csv",
                           &notes)) {
        CU_EACH (const CuLabNote, note, notes.rows)
            if (!note->primitive.length || !is_one_line(note->primitive) ||
                !is_one_line(note->category) || !is_one_line(note->notes))
                abort();
    } else if (context.exit != CU_EXIT_USAGE || !cu_starts(cu_text(context.message), "notes.csv")) {
        abort();
    }
    cu_arena_free(&arena);
    return 0;
}
