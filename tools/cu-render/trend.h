/* Each scenario of a history over time: where it stepped, and how far it crept. */
#ifndef CU_TREND_H
#define CU_TREND_H

#include "data/schema.h"
#include "history.h"
#include "report/document.h"

/* The change from one run to a later one. trend.c describes the members of these three. */
typedef struct CuRunChange {
    CuText from_run;
    CuText to_run;
    uint64_t from_units;
    uint64_t to_units;
    int64_t delta_units;
    CuReal delta_pct;
} CuRunChange;

typedef struct CuTrend {
    CuText name;
    CuCounts units;
    CuRunChange whole;
    CU_LIST(CuRunChange) steps;
    uint64_t creep_changes;
    int64_t creep_units;
    double creep_pct;
    bool creeping;
    bool gone;
} CuTrend;

typedef struct CuTrends {
    CuTexts runs;
    double max_regression_pct;
    CU_LIST(CuTrend) scenarios;
} CuTrends;

extern const CuSchema cu_trends_schema;

/* `runs` labels the history that the series is from. A change over `limit_pct` is a step. */
CuTrend cu_follow_series(CuArena *arena, const CuTexts *runs, const CuSeries *series,
                         double limit_pct);

/* The cost at the top of a chart that starts at `low`, so that a small change looks small. */
uint64_t cu_chart_top(uint64_t low, uint64_t high);

void cu_add_trends(CuDocument *document, const CuTrends *trends);

#endif
