/* Anchor's IDLs, of 0.30 and later and of those before, and Shank's, which has the old layout. */
#ifndef CU_TREE_IDL_ANCHOR_H
#define CU_TREE_IDL_ANCHOR_H

#include "idl_json.h"

bool cu_read_anchor_idl(const CuIdlReader *reader, const CuValue *root, CuIdl *idl);

#endif
