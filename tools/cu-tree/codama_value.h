/* The bytes of a constant in a Codama IDL, as far as a discriminator may use them. */
#ifndef CU_TREE_CODAMA_VALUE_H
#define CU_TREE_CODAMA_VALUE_H

#include "data/value.h"

/*
 * Appends `value` as `type` lays it out. `program` holds the types that a link names. False for a
 * node of another kind, a malformed one, or more bytes than a discriminator has.
 */
bool cu_encode_codama_value(CuBuffer *out, const CuValue *program, const CuValue *type,
                            const CuValue *value);

/* The item of a list with this `name`, or NULL. */
const CuValue *cu_codama_named(const CuValue *list, CuText name);

#endif
