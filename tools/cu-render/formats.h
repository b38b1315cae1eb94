/* The forms that a report can take. A new one is a function here and a row in formats.c. */
#ifndef CU_FORMATS_H
#define CU_FORMATS_H

#include "report/page.h"

CuRenderer cu_render_table, cu_render_tree, cu_render_json, cu_render_markdown, cu_render_junit,
    cu_render_csv, cu_render_limits, cu_render_html, cu_render_folded, cu_render_flamegraph;

#endif
