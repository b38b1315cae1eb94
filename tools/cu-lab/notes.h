/* The file of --notes: a category and a note for each primitive, as a spreadsheet saves them. */
#ifndef CU_LAB_NOTES_H
#define CU_LAB_NOTES_H

#include "table.h"

typedef struct CuLabNote {
    CuText primitive;
    CuText category;
    CuText notes;
    uint64_t line;
} CuLabNote;

typedef struct CuLabNotes {
    const char *file;
    CU_LIST(CuLabNote) rows;
} CuLabNotes;

/*
 * Cells are parted by commas, semicolons or tabs, and quoted as in RFC 4180. A heading row may give
 * the columns in any order, among others; without one they are primitive, category and notes. Text
 * that is not UTF-8 is taken for Windows-1252. A fault is exit 2.
 */
bool cu_lab_parse_notes(CuContext *context, CuArena *arena, CuText text, const char *file,
                        CuLabNotes *notes);
bool cu_lab_load_notes(CuContext *context, CuArena *arena, const char *path, CuLabNotes *notes);

/* Fills in the table's rows, and tells the user of each note that has no row. */
void cu_lab_add_notes(CuContext *context, const CuLabNotes *notes, CuLabTable *table);

#endif
