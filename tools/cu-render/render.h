/*
 * cu-render: scenarios in, a report out, when the input ends; or transactions in, each drawn as it
 * comes. It holds the scenarios without their state.
 */
#ifndef CU_RENDER_H
#define CU_RENDER_H

#include "cli/options.h"
#include "formats.h"
#include "trend.h"

typedef struct CuRenderSettings {
    CuText format;
    CuText output;
    CuReal margin_pct;
} CuRenderSettings;

typedef struct CuHistorySettings {
    CuText path;
} CuHistorySettings;

extern const CuOptionGroup cu_render_options;
extern const CuOptionGroup cu_history_options;

/* An unknown name is exit 2, and gives NULL. */
CuRenderer *cu_find_renderer(CuContext *context, CuText format);

/* Refuses a bad --format before any input is read. */
bool cu_check_render_settings(CuInvocation *invocation);

/* A page for the report; under --history, the run is first added to that file. */
bool cu_open_page(CuInvocation *invocation, const CuReport *report, CuPage *page);

/* Draws the page to a file, or to standard output when `path` is NULL. */
bool cu_draw(CuContext *context, const CuPage *page, CuRenderer *renderer, const char *path);

/* Draws it as --format, the config and --output say. */
bool cu_publish(CuInvocation *invocation, const CuPage *page);

/* Makes the report's verdict the exit code. Comes after all that can still fail. */
bool cu_conclude(CuContext *context, const CuReport *report);

/* All of cu-render. */
bool cu_run_render(CuInvocation *invocation);

#endif
