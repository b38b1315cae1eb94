/* cu-parity: several implementations of one contract, side by side. */
#ifndef CU_PARITY_PARITY_H
#define CU_PARITY_PARITY_H

#include "cli/options.h"
#include "report/figure_table.h"
#include "table.h"

#include <cu/report.h>

enum { CU_PARITY_MAX_REPORTS = 32 };

typedef struct CuParitySettings {
    CuTableFormat format;
    CuStatistic statistic;
    CuPairs sizes;
    bool allow_mixed;
} CuParitySettings;

/* rows.c: the rows, with their remarks and verdicts. There is a report for each implementation. */
void cu_parity_add_rows(CuArena *arena, const CuReport *reports, CuParityTable *table);

/* cell.c: what one scenario, which may be NULL, shows in a row. */
CuParityCell cu_parity_cell(CuArena *arena, const CuScenario *scenario, bool must_fail,
                            CuStatistic statistic);

/* print.c */
bool cu_parity_print(CuContext *context, CuArena *arena, const CuParityTable *table,
                     CuTableFormat format);

extern const CuOptionGroup cu_parity_options;
extern const CuCommand cu_parity_program;

#endif
