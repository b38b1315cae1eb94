#include "types.h"

#include "model/solana.h"

enum { MAX_ALIASES = 16, BORSH_LENGTH_BYTES = 4, MAX_NUMBER_BITS = 256 };

const CuValue *cu_field_type(const CuValue *field) {
    return cu_value_get(field, "name") && cu_value_get(field, "type") ? cu_value_get(field, "type")
                                                                      : field;
}

const CuValue *cu_defined_type(const CuValue *program, CuText name) {
    static const char *const lists[] = {"types", "definedTypes", "accounts"};
    for (size_t list = 0; list < CU_LENGTH(lists); list++) {
        const CuValue *entry = NULL;
        for (size_t i = 0; (entry = cu_value_at(cu_value_get(program, lists[list]), i)); i++)
            if (cu_equal(cu_text_in(entry, "name"), name))
                return cu_value_get(entry, "type");
    }
    return NULL;
}

static CuType primitive(CuText name) {
    if (cu_is(name, "bool"))
        return (CuType){.kind = CU_TYPE_BOOL, .size = 1};
    if (cu_is(name, "pubkey") || cu_is(name, "publicKey"))
        return (CuType){.kind = CU_TYPE_ADDRESS, .size = CU_ADDRESS_BYTES};
    if (cu_is(name, "string") || cu_is(name, "bytes"))
        return (CuType){.kind = CU_TYPE_LIST, .size = BORSH_LENGTH_BYTES};
    CuTypeKind kind = cu_take(&name, "u")   ? CU_TYPE_UNSIGNED
                      : cu_take(&name, "i") ? CU_TYPE_SIGNED
                      : cu_take(&name, "f") ? CU_TYPE_OPAQUE
                                            : CU_TYPE_UNKNOWN;
    uint64_t bits = 0;
    if (!cu_parse_count(name, &bits) || !bits || bits % 8 || bits > MAX_NUMBER_BITS)
        return (CuType){0};
    return (CuType){.kind = kind, .size = bits / 8};
}

/* A type that begins with a number, such as a length. Codama gives that number's type as a node. */
static CuType after_number(CuTypeKind kind, const CuValue *number, const CuValue *inner) {
    uint64_t size = number ? primitive(cu_text_in(number, "format")).size : 1;
    if (!size || size > sizeof(uint64_t))
        return (CuType){0};
    return (CuType){.kind = kind, .size = size, .inner = inner};
}

static CuType fixed_list(const CuValue *item, const CuValue *count) {
    CuCount number = cu_value_count(count);
    if (!number.known || !item)
        return (CuType){0};
    return (CuType){.kind = CU_TYPE_LIST, .count = number.value, .inner = item};
}

static CuType describe_codama(const CuValue *node, CuText kind) {
    const CuValue *item = cu_value_get(node, "item");
    const CuValue *count = cu_value_get(node, "count");
    if (cu_is(kind, "number"))
        return primitive(cu_text_in(node, "format"));
    if (cu_is(kind, "boolean"))
        return after_number(CU_TYPE_BOOL, cu_value_get(node, "size"), NULL);
    if (cu_is(kind, "publicKey"))
        return primitive(kind);
    if (cu_is(kind, "fixedSize"))
        return (CuType){.kind = CU_TYPE_OPAQUE, .size = cu_count_in(node, "size").value};
    if (cu_is(kind, "sizePrefix"))
        return after_number(CU_TYPE_LIST, cu_value_get(node, "prefix"), NULL);
    if (cu_is(kind, "struct") || cu_is(kind, "tuple") || cu_is(kind, "enumEmptyVariant"))
        return (CuType){.kind = CU_TYPE_STRUCT,
                        .inner = cu_value_get(node, cu_is(kind, "tuple") ? "items" : "fields")};
    if (cu_is(kind, "enum"))
        return after_number(CU_TYPE_ENUM, cu_value_get(node, "size"),
                            cu_value_get(node, "variants"));
    if (cu_is(kind, "option")) {
        CuType option = after_number(CU_TYPE_OPTION, cu_value_get(node, "prefix"), item);
        option.is_padded = cu_is(cu_text_in(node, "fixed"), "true");
        return option;
    }
    if (item && cu_value_get(count, "prefix"))
        return after_number(CU_TYPE_LIST, cu_value_get(count, "prefix"), item);
    return fixed_list(item, cu_value_get(count, "value"));
}

static CuType describe_anchor(const CuValue *node) {
    const CuValue *inner = NULL;
    if ((inner = cu_value_get(node, "vec")))
        return (CuType){.kind = CU_TYPE_LIST, .size = BORSH_LENGTH_BYTES, .inner = inner};
    if ((inner = cu_value_get(node, "array")))
        return fixed_list(cu_value_at(inner, 0), cu_value_at(inner, 1));
    if ((inner = cu_value_get(node, "option")))
        return (CuType){.kind = CU_TYPE_OPTION, .size = 1, .inner = inner};
    if ((inner = cu_value_get(node, "coption")))
        return (CuType){.kind = CU_TYPE_OPTION, .size = 4, .inner = inner, .is_padded = true};
    if ((inner = cu_value_get(node, "variants")))
        return (CuType){.kind = CU_TYPE_ENUM, .size = 1, .inner = inner};
    if ((inner = cu_value_get(node, "tuple")) || (inner = cu_value_get(node, "fields")) ||
        cu_value_get(node, "name") || cu_is(cu_text_in(node, "kind"), "struct"))
        return (CuType){.kind = CU_TYPE_STRUCT, .inner = inner};
    return (CuType){0};
}

/* Gives the node itself when it stands for no other, and NULL for a name that is not defined. */
static const CuValue *unwrap(const CuValue *program, const CuValue *node) {
    static const char *const wrapped[] = {"alias", "number", "struct"};
    const CuValue *defined = cu_value_get(node, "defined");
    CuText kind = cu_text_in(node, "kind");
    if (defined)
        return cu_defined_type(program, cu_or(cu_text_in(defined, "name"), cu_value_text(defined)));
    if (cu_is(kind, "definedTypeLinkNode"))
        return cu_defined_type(program, cu_text_in(node, "name"));
    if (cu_is(kind, "enumTupleVariantTypeNode"))
        return cu_value_get(node, "tuple");
    if (cu_is(kind, "zeroableOptionTypeNode"))
        return cu_value_get(node, "item");
    for (size_t i = 0; i < CU_LENGTH(wrapped); i++)
        if (cu_value_get(node, wrapped[i]))
            return cu_value_get(node, wrapped[i]);
    return node;
}

CuType cu_describe_type(const CuValue *program, const CuValue *node) {
    for (int aliases = 0; node && aliases < MAX_ALIASES; aliases++) {
        if (node->kind == CU_VALUE_STRING)
            return primitive(node->text);
        const CuValue *inner = unwrap(program, node);
        if (inner == node) {
            CuText kind = cu_text_in(node, "kind");
            return cu_take_suffix(&kind, "TypeNode") ? describe_codama(node, kind)
                                                     : describe_anchor(node);
        }
        node = inner;
    }
    return (CuType){0};
}
