/* Writing a document that people will edit, as TOML, YAML or JSON. */
#ifndef CU_VALUE_WRITER_H
#define CU_VALUE_WRITER_H

#include "value.h"

/* A struct as the tree that cu_bind would fill it from. */
CuValue cu_value_of(CuArena *arena, const CuSchema *schema, const void *value);

/* The member of a map, to give it a comment. NULL when `map` is NULL or has no such key. */
CuValue *cu_value_member(CuValue *map, CuText key);

/*
 * Writes a map in the syntax that cu_load_document takes `path` to have. A top-level member's
 * comment may have several lines and stands above it; a deeper one ends its line.
 */
void cu_put_document(CuBuffer *out, const CuValue *root, const char *path);

#endif
