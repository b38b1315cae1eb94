/* How a flame looks and reads, in the SVG and on the HTML page alike. */
#ifndef CU_FLAMEGRAPH_H
#define CU_FLAMEGRAPH_H

#include "stacks.h"

#define CU_GREW_COLOUR "#f2756b"
#define CU_SHRANK_COLOUR "#5fc496"
#define CU_UNCHANGED_COLOUR "#c9d3e0"
#define CU_UNCOMPARED_COLOUR "#f0e3c0"

/* A CSS colour that dark text is legible on: by change when there is a baseline, else by name. */
const char *cu_flame_colour(const CuFlameGraph *graph, const CuFlame *flame);

/* The total, and any change in it. */
CuText cu_flame_figures(CuArena *arena, const CuFlame *flame);

/* All that is known of the flame, in one line. It is not escaped. */
CuText cu_flame_description(CuArena *arena, const CuFlameGraph *graph, const CuFlame *flame);

#endif
