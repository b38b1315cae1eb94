/* Arithmetic on counts. Sums saturate, so that no input can wrap a cost round to a small one. */
#ifndef CU_NUMBER_H
#define CU_NUMBER_H

#include <cu/base.h>

static inline CuCount cu_count(uint64_t value) {
    return (CuCount){value, true};
}

static inline CuReal cu_real(double value) {
    return (CuReal){value, true};
}

/* A switch that nobody set has the value `fallback`. */
static inline bool cu_is_on(CuSwitch setting, bool fallback) {
    return setting.known ? setting.value : fallback;
}

static inline uint64_t cu_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t cu_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t cu_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t cu_multiply(uint64_t a, uint64_t b) {
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* Stops at zero. */
static inline uint64_t cu_subtract(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

static inline int64_t cu_change(uint64_t from, uint64_t to) {
    int64_t size = (int64_t)cu_min(to > from ? to - from : from - to, INT64_MAX);
    return to >= from ? size : -size;
}

static inline uint64_t cu_magnitude(int64_t change) {
    return change < 0 ? 0 - (uint64_t)change : (uint64_t)change;
}

/* -1, 0 or 1, for qsort. */
static inline int cu_order(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* The nearest count; saturates, and gives 0 for a negative value. */
static inline uint64_t cu_round(double value) {
    if (!(value > 0))
        return 0;
    return value >= 0x1p64 ? UINT64_MAX : (uint64_t)(value + 0.5);
}

/* To four decimals, which is what records hold. */
static inline double cu_tidy(double value) {
    double size = value < 0 ? -value : value;
    double rounded = size < 1e12 ? (double)cu_round(size * 1e4) / 1e4 : size;
    return value < 0 && rounded > 0 ? -rounded : rounded;
}

/* Absent when `whole` is 0. */
static inline CuReal cu_percent(double part, uint64_t whole) {
    return whole ? cu_real(cu_tidy(100 * part / (double)whole)) : (CuReal){0};
}

/* Whether `part` is more than `percent` of `whole`. A part exactly at a decimal limit is not. */
static inline bool cu_exceeds_percent(double part, uint64_t whole, double percent) {
    return part * 100 > percent * (double)whole * (1 + 1e-14);
}

#endif
