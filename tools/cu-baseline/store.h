/* The baseline file. */
#ifndef CU_STORE_H
#define CU_STORE_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/report.h>

/* Ours or cu-profiler's, with its entries sorted by name. Missing is exit 4, malformed exit 5. */
bool cu_load_baseline(CuContext *context, CuArena *arena, const char *path, CuBaseline *baseline);
bool cu_parse_baseline(CuContext *context, CuArena *arena, const char *path, CuText json,
                       CuBaseline *baseline);

/* Sorts it, and replaces the file by rename. */
bool cu_store_baseline(CuContext *context, const char *path, CuBaseline *baseline);

/* NULL when there is none. */
CuBaselineEntry *cu_find_entry(const CuBaseline *baseline, CuText name);
CuProgramEntry *cu_find_program_entry(const CuBaseline *baseline, CuText name);

/* What finds an automatic scenario's entry after a change of label. Absent for any other. */
CuText cu_identity_of(CuArena *arena, CuText program_id, CuText instruction, CuExpected expected);

#endif
