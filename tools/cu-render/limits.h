/* The compute limits that a client should request. */
#ifndef CU_CLIENT_LIMITS_H
#define CU_CLIENT_LIMITS_H

#include "data/shape.h"

extern const CuShape cu_limits_shape;

/* Rounded up, and at most the largest limit that a transaction can ask for. */
uint64_t cu_limit_with_margin(uint64_t units, double margin_pct);

#endif
