/* The shapes that a baseline and a comparison hold of profiles. */
#ifndef CU_RECORDS_BINARY_H
#define CU_RECORDS_BINARY_H

#include "data/shape.h"

extern const CuShape cu_kept_profile_shape, cu_code_change_shape;

#endif
