/* The compute limits that a client should request. */
#ifndef CU_CLIENT_LIMITS_H
#define CU_CLIENT_LIMITS_H

#include "base/context.h"
#include "data/schema.h"

#include <cu/report.h>

/* For one sequence of instructions. limits.c describes the members. */
typedef struct CuTransactionLimit {
    CuTexts instructions;
    CuCount measured_cu;
    CuCount cu_estimate;
    CuCount base_cu;
    CuCount budget_cu;
    CuCount headroom_cu;
    CuTexts budget_instructions;
    uint64_t loaded_accounts_data_size;
    uint64_t heap_bytes;
    bool version_1;
    uint64_t samples;
    CuText reason;
} CuTransactionLimit;

typedef CU_LIST(CuTransactionLimit) CuTransactionLimits;

typedef struct CuMeasuredProgram {
    CuText address;
    CuText hash;
} CuMeasuredProgram;

/* What the limits were measured on. limits.c describes the members. */
typedef struct CuLimitsOrigin {
    CuText runtime;
    CuText recorded_on;
    CuText cluster;
    CU_LIST(CuMeasuredProgram) programs;
} CuLimitsOrigin;

CuLimitsOrigin cu_limits_origin(CuArena *arena, const CuReport *report);

extern const CuSchema cu_limits_schema;

CuTransactionLimits cu_transaction_limits(CuArena *arena, const CuReport *report,
                                          double margin_pct);

/* Says why, when the report has no limit for any transaction. */
void cu_note_missing_limits(CuContext *context, const CuReport *report);

/* Of the transactions that have the scenario's instruction, the greatest first. */
CuTransactionLimits cu_scenario_limits(CuArena *arena, const CuReport *report,
                                       const CuScenario *scenario, double margin_pct);

#endif
