/* How an IDL lays a type out in bytes, in the same words for Anchor's, Shank's and Codama's. */
#ifndef CU_REPLAY_TYPES_H
#define CU_REPLAY_TYPES_H

#include "data/value.h"

typedef enum CuTypeKind {
    CU_TYPE_UNKNOWN,
    CU_TYPE_UNSIGNED, /* these five are `size` bytes */
    CU_TYPE_SIGNED,
    CU_TYPE_BOOL,
    CU_TYPE_ADDRESS,
    CU_TYPE_OPAQUE,
    CU_TYPE_STRUCT, /* `inner` lists its fields, and may be NULL */
    CU_TYPE_LIST,   /* of `inner`, or of bytes; `size` bytes give their number, or else `count` */
    CU_TYPE_OPTION, /* of `inner`, after a tag of `size` bytes */
    CU_TYPE_ENUM,   /* `inner` lists its variants, after a tag of `size` bytes */
} CuTypeKind;

typedef struct CuType {
    CuTypeKind kind;
    uint64_t size;
    uint64_t count;
    const CuValue *inner;
    bool is_padded; /* an option that takes the same room when it is empty */
} CuType;

/* `program` is the part of the IDL that defines the types which `node` names. */
CuType cu_describe_type(const CuValue *program, const CuValue *node);

/* The type of a struct's field, which in a tuple has no name around it. */
const CuValue *cu_field_type(const CuValue *field);

/* The type that the program defines under this name, or NULL. */
const CuValue *cu_defined_type(const CuValue *program, CuText name);

#endif
