/*
 * A schema describes a struct's JSON form once. Encoding, decoding, copying, reading configs and
 * the files in schemas/ are all driven by it.
 */
#ifndef CU_SCHEMA_H
#define CU_SCHEMA_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/context.h"

typedef enum CuKind {
    CU_KIND_TEXT,    /* CuText */
    CU_KIND_UINT,    /* uint64_t */
    CU_KIND_INT,     /* int64_t */
    CU_KIND_DOUBLE,  /* double */
    CU_KIND_BOOL,    /* bool */
    CU_KIND_COUNT,   /* CuCount */
    CU_KIND_REAL,    /* CuReal */
    CU_KIND_SWITCH,  /* CuSwitch */
    CU_KIND_JSON,    /* CuJson */
    CU_KIND_ENUM,    /* an enum whose 0 means absent */
    CU_KIND_OBJECT,  /* a struct */
    CU_KIND_POINTER, /* a pointer to a struct, or NULL */
    CU_KIND_LIST,    /* a CU_LIST */
    CU_KIND_MAP,     /* a CU_LIST of structs that begin with their key, a CuText */
    CU_KIND_EMBED,   /* a struct whose fields stand among its owner's */
} CuKind;

typedef enum CuPresence {
    CU_OPTIONAL, /* left out when it is absent, zero, false or empty */
    CU_BULK,     /* the same; it is large and not for people, so a document has it on one line */
    CU_ALWAYS,   /* written even when it is zero, false or empty; readers do without it */
    CU_REQUIRED, /* the same, and readers refuse an object without it */
} CuPresence;

typedef enum CuLayout {
    CU_AS_OBJECT,
    CU_AS_TUPLE, /* a list of the fields' values */
    CU_AS_VALUE, /* the value of the only field */
} CuLayout;

typedef struct CuSchema CuSchema;

typedef struct CuField {
    CuText key;
    size_t offset;
    CuKind kind;
    CuPresence presence;
    const char *doc;
    const CuSchema *schema;
    const char *const *names; /* of an enum's values from 1 on; NULL ends them */
} CuField;

struct CuSchema {
    const char *name;
    size_t size;
    const CuField *fields;
    size_t field_count; /* at most 64 */
    CuLayout layout;
    size_t extra_offset; /* of a CuText that keeps unknown keys as `,"key":value`; 0 for none */
};

/* Any CU_LIST. Move one in and out with memcpy. */
typedef CU_LIST(char) CuAnyList;

extern const CuSchema cu_text_schema;
extern const CuSchema cu_uint_schema;
extern const CuSchema cu_pair_schema;

/* clang-format off */
#define CU_KIND_OF(Type, member) _Generic(((Type *)0)->member,                                    \
    CuText: CU_KIND_TEXT, uint64_t: CU_KIND_UINT, int64_t: CU_KIND_INT, double: CU_KIND_DOUBLE,   \
    bool: CU_KIND_BOOL, CuCount: CU_KIND_COUNT, CuReal: CU_KIND_REAL, CuSwitch: CU_KIND_SWITCH,   \
    CuJson: CU_KIND_JSON, CuTexts: CU_KIND_LIST, CuCounts: CU_KIND_LIST, CuPairs: CU_KIND_MAP)
#define CU_ITEM_SCHEMA_OF(Type, member) _Generic(((Type *)0)->member,                              \
    CuTexts: &cu_text_schema, CuCounts: &cu_uint_schema, CuPairs: &cu_pair_schema,                   \
    default: (const CuSchema *)0)

/* A member of one of the types in <cu/base.h>, whose key is its name. */
#define CU_FIELD(Type, member, presence, doc)                                                     \
    {CU_LITERAL(#member), offsetof(Type, member), CU_KIND_OF(Type, member), presence, doc,        \
     CU_ITEM_SCHEMA_OF(Type, member), NULL}
#define CU_ENUM(Type, member, presence, names, doc)                                               \
    {CU_LITERAL(#member), offsetof(Type, member), CU_KIND_ENUM, presence, doc, NULL, names}
/* `kind` is OBJECT, POINTER, LIST, MAP or EMBED. */
#define CU_NESTED(Type, member, presence, kind, schema, doc)                                      \
    CU_NESTED_AS(#member, Type, member, presence, kind, schema, doc)
#define CU_NESTED_AS(key, Type, member, presence, kind, schema, doc)                              \
    {CU_LITERAL(key), offsetof(Type, member), CU_KIND_##kind, presence, doc, &(schema), NULL}

#define CU_SCHEMA(name, Type, fields)                                                              \
    {name, sizeof(Type), fields, CU_LENGTH(fields), CU_AS_OBJECT, 0}
/* For a struct with an `extra` member. */
#define CU_OPEN_SCHEMA(name, Type, fields)                                                         \
    {name, sizeof(Type), fields, CU_LENGTH(fields), CU_AS_OBJECT, offsetof(Type, extra)}
#define CU_SCHEMA_AS(layout, Type, fields)                                                         \
    {NULL, sizeof(Type), fields, CU_LENGTH(fields), layout, 0}
/* clang-format on */

/* Finds a key's field, through embedded structs, and its offset in the outermost one. */
const CuField *cu_find_field(const CuSchema *schema, CuText key, size_t *offset);

bool cu_all_unset(const CuSchema *schema, const void *value);

/* Whether a field has nothing to write under CU_OPTIONAL. `member` is the field's address. */
static inline bool cu_is_unset(const CuField *field, const void *member) {
    CuAnyList list;
    void *pointer = NULL;
    switch (field->kind) {
    case CU_KIND_TEXT:
    case CU_KIND_JSON:
        return !((const CuText *)member)->data;
    case CU_KIND_UINT:
    case CU_KIND_INT:
        return *(const uint64_t *)member == 0;
    case CU_KIND_DOUBLE:
        return *(const double *)member == 0;
    case CU_KIND_BOOL:
        return !*(const bool *)member;
    case CU_KIND_COUNT:
        return !((const CuCount *)member)->known;
    case CU_KIND_REAL:
        return !((const CuReal *)member)->known;
    case CU_KIND_SWITCH:
        return !((const CuSwitch *)member)->known;
    case CU_KIND_ENUM:
        return *(const unsigned *)member == 0;
    case CU_KIND_POINTER:
        memcpy(&pointer, member, sizeof pointer);
        return !pointer;
    case CU_KIND_LIST:
    case CU_KIND_MAP:
        memcpy(&list, member, sizeof list);
        return list.count == 0;
    default:
        return cu_all_unset(field->schema, member);
    }
}

/* An enum's value by its name, ignoring case; 0 when there is none. */
unsigned cu_enum_value(const char *const *names, CuText name);
/* "" for 0. */
const char *cu_enum_name(const char *const *names, unsigned value);
/* "a, b or c". */
CuText cu_enum_choices(CuArena *arena, const char *const *names);

/*
 * Sets a text, number, boolean or enum from what a person typed. Returns NULL, or what was
 * expected. Numbers must not be negative, except in an int64_t.
 */
const char *cu_assign(CuArena *arena, CuKind kind, const char *const *names, void *member,
                      CuText typed);

/* Writes compact JSON. */
void cu_encode(CuBuffer *out, const CuSchema *schema, const void *value);
/* Writes `,"key":value` for each field, for an object that the caller opens and closes. */
void cu_encode_members(CuBuffer *out, const CuSchema *schema, const void *value);
/* Writes JSON in the layout of cu_put_json_indented. */
void cu_encode_indented(CuBuffer *out, const CuSchema *schema, const void *value, size_t depth);
/* Writes indented JSON and a newline, for a file that people read. */
void cu_encode_document(CuBuffer *out, const CuSchema *schema, const void *value);

/*
 * Fills a zeroed struct, which may then point into `json` and `arena`. Keys come in any order, and
 * null is absent. A fault is exit 5, and names `file` and a line counted from `first_line`.
 */
bool cu_decode(CuContext *context, CuArena *arena, const CuSchema *schema, void *value, CuText json,
               const char *file, uint64_t first_line);

/* Replaces all that `value` points to by copies in `arena`. */
void cu_own(CuArena *arena, const CuSchema *schema, void *value);
/* A whole copy in `arena`. */
__attribute__((returns_nonnull)) void *cu_clone(CuArena *arena, const CuSchema *schema,
                                                const void *value);

/* Writes a compact form that only this process reads, for a value that is held long. */
void cu_pack(CuBuffer *out, const CuSchema *schema, const void *value);
/* Fills a zeroed struct, which then points into `packed` and `arena`. Returns where it ended. */
const char *cu_unpack(CuArena *arena, const CuSchema *schema, void *value, const char *packed);

/* Copies the fields that are set in `over` onto `value`. For a schema of scalars alone. */
void cu_overlay(const CuSchema *schema, void *value, const void *over);

#endif
