/* The CSV of a report that has programs or profiles, and no scenarios. */
#ifndef CU_BINARY_CSV_H
#define CU_BINARY_CSV_H

#include "report/page.h"

/* One table, with a row for each program, section, crate and function. */
CuRenderer cu_render_binaries_csv;

#endif
