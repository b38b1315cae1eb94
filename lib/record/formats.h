/*
 * The forms that a report can take. The list stands here because the config names a format, and
 * cu-budget reads the config without linking cu-render. A new format is one row here, and one
 * function cu_render_ID in cu-render.
 */
#ifndef CU_FORMAT_LIST_H
#define CU_FORMAT_LIST_H

/* ROW(the name for --format, ID) */
#define CU_FORMATS(ROW)                                                                            \
    ROW("table", table)                                                                            \
    ROW("json", json)                                                                              \
    ROW("markdown", markdown)                                                                      \
    ROW("junit", junit)                                                                            \
    ROW("csv", csv)                                                                                \
    ROW("tree", tree)                                                                              \
    ROW("html", html)                                                                              \
    ROW("folded", folded)                                                                          \
    ROW("flamegraph", flamegraph)                                                                  \
    ROW("limits", limits)                                                                          \
    ROW("limits-ts", limits_typescript)                                                            \
    ROW("limits-rust", limits_rust)                                                                \
    ROW("pprof", pprof)                                                                            \
    ROW("lcov", lcov)                                                                              \
    ROW("benchmark", benchmark)

/* In that order, ending in NULL. */
extern const char *const cu_format_names[];

#endif
