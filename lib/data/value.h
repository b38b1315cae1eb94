/* A document as a tree that remembers its lines. JSON, YAML and TOML all fill this one tree. */
#ifndef CU_VALUE_H
#define CU_VALUE_H

#include "schema.h"

/* For files that people write: configs, plans and manifests. */
enum { CU_MAX_DOCUMENT_BYTES = 16 << 20, CU_MAX_DOCUMENT_DEPTH = 64 };

typedef enum CuValueKind {
    CU_VALUE_NULL,
    CU_VALUE_BOOL,
    CU_VALUE_NUMBER,
    CU_VALUE_STRING,
    CU_VALUE_LIST,
    CU_VALUE_MAP
} CuValueKind;

typedef struct CuValue CuValue;

struct CuValue {
    CuText key; /* when it is in a map */
    CuValueKind kind;
    uint64_t line; /* of its key, when it has one */
    CuText text;   /* of a scalar; a number is in decimal */
    CU_LIST(CuValue) items;
    CuText comment; /* for cu_put_document; no reader sets it */
};

/* Each fails with exit `code`, and names `file` and the line. The tree may point into `text`. */
bool cu_parse_json(CuContext *context, CuArena *arena, CuText text, const char *file, CuExit code,
                   CuValue *root);
bool cu_parse_yaml(CuContext *context, CuArena *arena, CuText text, const char *file,
                   CuValue *root);
bool cu_parse_toml(CuContext *context, CuArena *arena, CuText text, const char *file,
                   CuValue *root);

typedef enum CuSyntax { CU_SYNTAX_YAML, CU_SYNTAX_TOML, CU_SYNTAX_JSON } CuSyntax;

/* TOML if the path ends in .toml, JSON if in .json, else YAML. */
CuSyntax cu_syntax_of(const char *path);

/* A fault is exit 2. */
bool cu_load_document(CuContext *context, CuArena *arena, const char *path, CuValue *root);

/* These take NULL, and give NULL or an absent value for what is not there or is null. */
const CuValue *cu_value_get(const CuValue *map, const char *key);
const CuValue *cu_value_at(const CuValue *list, size_t index);
CuText cu_value_text(const CuValue *scalar);
CuCount cu_value_count(const CuValue *scalar);
CuText cu_text_in(const CuValue *map, const char *key);
CuCount cu_count_in(const CuValue *map, const char *key);

void cu_put_json_value(CuBuffer *out, const CuValue *value);

/*
 * Fills a zeroed struct from what a person wrote. An unknown key or a bad value is exit 2, with
 * the file, the line and the nearest valid key. One item may stand for a list of one. A uint64_t
 * field whose key is "@line" takes the line of its map, for later messages.
 */
bool cu_bind(CuContext *context, CuArena *arena, const CuSchema *schema, void *target,
             const CuValue *value, const char *file);

#define CU_LINE_FIELD(Type, member)                                                                \
    { CU_LITERAL("@line"), offsetof(Type, member), CU_KIND_UINT, CU_OPTIONAL, NULL, NULL, NULL }

#endif
