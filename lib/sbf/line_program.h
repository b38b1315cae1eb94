/* Runs the programs of .debug_line, to give each instruction its file and line. */
#ifndef CU_LINE_PROGRAM_H
#define CU_LINE_PROGRAM_H

#include "dwarf.h"

typedef struct CuLineFile {
    CuText name;
    uint64_t folder; /* an index */
    CuText path;     /* made when it is first asked for */
} CuLineFile;

typedef struct CuLineTable {
    uint64_t offset;
    CuTexts folders; /* before DWARF 5 the first is absent, and stands for the unit's */
    CU_LIST(CuLineFile) files;
} CuLineTable;

typedef struct CuLineRow {
    uint32_t table; /* counts from 1; 0 where no row covers the slot */
    uint32_t file;
    uint32_t line;
} CuLineRow;

typedef struct CuLines {
    CU_LIST(CuLineTable) tables; /* in order */
    CuLineRow *rows;             /* for each slot */
} CuLines;

/* For code of `slot_count` slots at the address `text`. False when the section is corrupt. */
bool cu_run_line_programs(CuArena *arena, const CuDwarf *dwarf, uint64_t text, size_t slot_count,
                          CuLines *lines);

/* NULL when no table starts there. */
CuLineTable *cu_line_table_at(const CuLines *lines, uint64_t offset);

/* Absent when the table has no such file. */
CuText cu_line_file(CuArena *arena, CuLineTable *table, uint64_t index, CuText unit_folder);

#endif
