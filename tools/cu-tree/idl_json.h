/* What the readers of Anchor's and Codama's JSON share. Each fault is exit 2, with its line. */
#ifndef CU_TREE_IDL_JSON_H
#define CU_TREE_IDL_JSON_H

#include "data/value.h"
#include "idl.h"

typedef struct CuIdlReader {
    CuContext *context;
    CuArena *arena;
    const char *file;
    const char *fix; /* ends each message */
} CuIdlReader;

bool cu_refuse_idl(const CuIdlReader *reader, const CuValue *where, const char *cause);

/* Absent when there is no string under the key. */
CuText cu_idl_string(const CuValue *map, const char *key);
/* An absent list reads as an empty one. NULL after an error. */
const CuValue *cu_idl_list(const CuIdlReader *reader, const CuValue *map, const char *key);
bool cu_idl_name(const CuIdlReader *reader, const CuValue *entry, CuText *name);
/* Leaves the address absent when the map has none. */
bool cu_idl_address(const CuIdlReader *reader, const CuValue *map, const char *key, CuIdl *idl);
/* Reads the list `errors`. */
bool cu_idl_errors(const CuIdlReader *reader, const CuValue *program, CuIdl *idl);

/* The spelling of `Instruction: Name`, so a scenario has one name with or without that line. */
CuText cu_pascal_case(CuArena *arena, CuText name);

#endif
