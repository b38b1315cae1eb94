/* The shapes that a baseline, a comparison and a ranking hold of profiles. */
#ifndef CU_RECORDS_BINARY_H
#define CU_RECORDS_BINARY_H

#include "data/shape.h"

extern const CuShape cu_kept_profile_shape, cu_code_change_shape, cu_saving_shape,
    cu_bare_cost_shape;

#endif
