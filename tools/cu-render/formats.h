/* The forms that a report can take. A new one is a function here and a row in formats.c. */
#ifndef CU_FORMATS_H
#define CU_FORMATS_H

#include "arena.h"
#include "buffer.h"

#include <cu/report.h>

/* What a renderer draws, and where. It may use the arena freely. */
typedef struct CuPage CuPage;
struct CuPage {
    const CuReport *report;
    CuHistory history; /* oldest first, ending with this run; empty without --history */
    CuReal margin_pct;
    bool colour;
    CuArena *arena;
    CuBuffer *out;
    /* May be NULL. Writes and empties `out`, so that a large report need not be held whole. */
    void (*drain)(const CuPage *page);
};

typedef void CuRenderer(const CuPage *page);

CuRenderer cu_render_table, cu_render_tree, cu_render_json, cu_render_markdown, cu_render_junit,
    cu_render_csv, cu_render_limits, cu_render_html, cu_render_folded, cu_render_flamegraph;

#endif
