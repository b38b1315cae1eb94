/* The flags and the page of the commands that write a report. */
#ifndef CU_GATES_H
#define CU_GATES_H

#include "cu-render/render.h"

/* --reports, for the commands that end in cu_run_ci. */
extern const CuOptionGroup cu_artifact_options;

/* cu_open_page, and what the command line adds to the command that accepts a rise. */
bool cu_page_from_flags(CuInvocation *invocation, const CuReport *report, CuPage *page);

#endif
