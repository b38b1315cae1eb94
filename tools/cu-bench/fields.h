/* From a plan's fields to bytes. */
#ifndef CU_BENCH_FIELDS_H
#define CU_BENCH_FIELDS_H

#include "plan.h"

/* `size` is at most 8. */
void cu_put_little_endian(CuBuffer *out, uint64_t value, size_t size);

/* A fault is exit 2, with its line. `key` is the plan's key whose value `hex` is. */
bool cu_put_plan_hex(CuContext *context, const CuPlan *plan, CuBuffer *out, const char *key,
                     CuText hex, uint64_t line);
bool cu_check_field(CuContext *context, const CuPlan *plan, const CuPlanField *field);
/* For a checked field that names no account: any but `key` and `bump`. */
bool cu_put_literal_field(CuContext *context, const CuPlan *plan, CuBuffer *out,
                          const CuPlanField *field);

/* An integer of up to 64 bits. A signed one has 2^63 added, so that all compare alike. */
typedef struct CuIntegerRange {
    uint64_t value;
    uint64_t least;
    uint64_t most;
} CuIntegerRange;

/* False for any other field, or when the value is not within its `min` and `max`. */
bool cu_integer_range(const CuPlanField *field, CuIntegerRange *range);
/* For a field that has a range, and a value in its terms. */
void cu_set_integer(CuArena *arena, CuPlanField *field, uint64_t value);

#endif
