/* Reporting to GitHub Actions by its files and workflow commands, none of which needs a token. */
#ifndef CU_GITHUB_H
#define CU_GITHUB_H

#include "buffer.h"
#include "context.h"

#include <cu/report.h>

bool cu_in_github_actions(void);

/*
 * Appends `text` so that the runner finds no workflow command in it: a program can log anything.
 * A space goes into `::` at the start of a line, and into `##[` anywhere.
 */
void cu_put_without_commands(CuBuffer *out, CuText text);

/* Adds `markdown` to the job summary, sets the step's outputs, and annotates on stderr. */
bool cu_report_to_github(CuContext *context, const CuReport *report, CuText markdown);

#endif
