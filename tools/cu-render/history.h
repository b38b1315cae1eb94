/* History files: one line of JSON for each run, oldest first. */
#ifndef CU_HISTORY_H
#define CU_HISTORY_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/report.h>

enum { CU_HISTORY_VERSION = 1, CU_MAX_HISTORY_BYTES = 256 << 20 };

/* An unreadable file is exit 2, and a malformed line exit 5. A torn run is skipped with a note. */
bool cu_load_history(CuContext *context, CuArena *arena, const char *path, CuHistory *history);

/* The same for text that is already read. `history` then points into it. */
bool cu_parse_history(CuContext *context, CuArena *arena, const char *path, CuText text,
                      CuHistory *history);

/*
 * Adds the report's exact figures as one line, labelled by its commit or else GITHUB_SHA, and gives
 * the history with that run at its end. The file need not exist. One that is no history is left
 * as it was.
 */
bool cu_append_history(CuContext *context, CuArena *arena, const char *path, const CuReport *report,
                       CuHistory *whole);

typedef struct CuSeriesPoint {
    size_t run; /* an index into the history */
    uint64_t cu;
} CuSeriesPoint;

/* One scenario in the runs that measured it, of which there is at least one. */
typedef struct CuSeries {
    CuText name;
    CU_LIST(CuSeriesPoint) points;
} CuSeries;

typedef CU_LIST(CuSeries) CuSeriesList;

/* Sorted by name. */
CuSeriesList cu_history_series(CuArena *arena, const CuHistory *history);

/*
 * For each run from `first` on: its commit, with a whole hash shortened, or its time, or `run N`.
 */
CuTexts cu_run_labels(CuArena *arena, const CuHistory *history, size_t first);

#endif
