/* Figures and names as people read them. */
#ifndef CU_FIGURES_H
#define CU_FIGURES_H

#include "arena.h"
#include "buffer.h"

/* Holds its own digits, so that `cu_grouped(n).text` can be an argument of printf. */
typedef struct CuFigure {
    char text[40];
} CuFigure;

/* 12,345 */
CuFigure cu_grouped(uint64_t count);
/* +12,345, -7 or +0 */
CuFigure cu_signed(int64_t change);
/* 12,345 or n/a */
CuFigure cu_grouped_or_absent(CuCount count);
/* +6.4%. A change that is not 0 never reads as +0.0%. */
CuFigure cu_signed_percent(double percent);

static inline const char *cu_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Shortens each program's address in `text` to its first and last four characters. */
CuText cu_shorten_addresses(CuArena *arena, CuText text);

/* Drops the middle of a text that is wider than `columns`. A figure stays or goes whole. */
CuText cu_elide(CuArena *arena, CuText text, size_t columns);
/* The same, dropping its end. */
CuText cu_elide_end(CuArena *arena, CuText text, size_t columns);

/* Whether it is one word that names a file, which cannot be opened once it is shortened. */
bool cu_is_path(CuText word);

/* Breaks a text at its spaces. A word that is wider than a line is elided, unless it is a path. */
CuTexts cu_wrap(CuArena *arena, CuText text, size_t first_columns, size_t columns);

enum { CU_PAGE_COLUMNS = 100 };

/* A terminal paragraph within CU_PAGE_COLUMNS. Lines after the first are indented two more. */
void cu_put_wrapped(CuBuffer *out, size_t indent, CuText text);

#endif
