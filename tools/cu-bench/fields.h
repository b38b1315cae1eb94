/* From a plan's fields to bytes. */
#ifndef CU_BENCH_FIELDS_H
#define CU_BENCH_FIELDS_H

#include "world.h"

/* `size` is at most 8. */
void cu_put_little_endian(CuBuffer *out, uint64_t value, size_t size);
bool cu_put_key(CuWorld *world, CuBuffer *out, CuText name, uint64_t line);
bool cu_put_plan_field(CuWorld *world, CuBuffer *out, const CuPlanField *field);

/* The bytes of `data`, which is hex, and then of `fields`. More than `limit` is a fault. */
bool cu_put_plan_data(CuWorld *world, CuBuffer *out, CuText data, const CuPlanFields *fields,
                      size_t limit, uint64_t line);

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
