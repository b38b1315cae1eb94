/*
 * cu-render: scenarios in, a report out, when the input ends; or transactions in, each drawn as it
 * comes. It holds the scenarios without their state.
 */
#ifndef CU_RENDER_H
#define CU_RENDER_H

#include "blame.h"
#include "cli/options.h"
#include "explain.h"
#include "formats.h"
#include "test_changes.h"
#include "trend.h"

typedef struct CuRenderSettings {
    CuText format;
    CuText output;
    CuReal margin_pct;
    CuText history; /* the file to add the run to */
} CuRenderSettings;

/* A page for the report. With a history file, the run is first added to it. */
bool cu_open_page(CuContext *context, CuArena *arena, const CuRenderSettings *settings,
                  const CuReport *report, CuPage *page);

/* Draws the page to a file, or to standard output when `path` is NULL. */
bool cu_draw(CuContext *context, const CuPage *page, CuRenderer *renderer, const char *path);

/* NULL, with exit 2, for an unknown format and for a binary one that would go to a terminal. */
CuRenderer *cu_choose_renderer(CuContext *context, CuText format, CuText output);

/* Draws the page as the settings and the config say. */
bool cu_publish(CuContext *context, const CuRenderSettings *settings, const CuPage *page);

/* Makes the report's verdict the exit code. Comes after all that can still fail. */
bool cu_conclude(CuContext *context, const CuReport *report);

/* The last stage, which has no sink. Its `finish` writes the report and concludes. */
CuStage *cu_render_create(CuContext *context, const CuRenderSettings *settings);

/* options.c: the flags. */

extern const CuOptionGroup cu_render_options;
extern const CuOptionGroup cu_history_options;

/* From whichever of the two groups the command has. */
CuRenderSettings cu_render_settings_from_flags(const CuInvocation *invocation);

/* Refuses a bad --format before any input is read. */
bool cu_check_render_settings(CuInvocation *invocation);

#endif
