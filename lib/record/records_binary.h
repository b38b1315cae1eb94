/* The schemas that a baseline, a comparison and a ranking hold of profiles. */
#ifndef CU_RECORDS_BINARY_H
#define CU_RECORDS_BINARY_H

#include "data/schema.h"

extern const CuSchema cu_kept_profile_schema, cu_code_change_schema, cu_saving_schema,
    cu_bare_cost_schema;

#endif
