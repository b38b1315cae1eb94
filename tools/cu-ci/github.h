/* Reporting to GitHub Actions by its files and workflow commands, none of which needs a token. */
#ifndef CU_GITHUB_H
#define CU_GITHUB_H

#include "base/context.h"
#include "cu-render/render.h"

/* Adds to the job summary, sets the step's outputs and annotates. Elsewhere it does nothing. */
bool cu_report_to_github(CuContext *context, const CuPage *page);

/* The page as Markdown, in `arena`. */
CuText cu_markdown_of(CuArena *arena, const CuPage *page);

#endif
