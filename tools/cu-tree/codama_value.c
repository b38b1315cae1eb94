#include "codama_value.h"

#include "base/codec.h"
#include "idl_json.h"

/* Bounds the work on links that go in a circle. */
enum { MAX_NODES = 256 };

typedef struct Encoder {
    CuBuffer *out;
    const CuValue *program;
    size_t nodes;
} Encoder;

static bool encode(Encoder *encoder, const CuValue *type, const CuValue *value);

static bool is_kind(const CuValue *node, const char *kind) {
    return cu_is(cu_idl_string(node, "kind"), kind);
}

const CuValue *cu_codama_named(const CuValue *list, CuText name) {
    for (size_t i = 0; list && i < list->items.count; i++)
        if (cu_equal(cu_idl_string(cu_value_at(list, i), "name"), name))
            return cu_value_at(list, i);
    return NULL;
}

/* `type` is a numberTypeNode of a whole number, such as u8 or i32. */
static bool put_number(Encoder *encoder, const CuValue *type, CuText decimal) {
    CuText format = cu_idl_string(type, "format");
    bool negative = cu_take(&decimal, "-");
    uint64_t number = 0;
    uint64_t bits = 0;
    if (!cu_parse_count(decimal, &number) || !(cu_take(&format, "u") || cu_take(&format, "i")) ||
        !cu_parse_count(format, &bits) || bits > 128)
        return false;
    number = negative ? 0 - number : number;
    uint64_t sign_byte = negative ? UINT8_MAX : 0;
    bool big_endian = cu_is(cu_idl_string(type, "endian"), "be");
    for (uint64_t size = bits / 8, i = 0; i < size; i++) {
        uint64_t place = big_endian ? size - 1 - i : i;
        cu_putc(encoder->out, (char)(place < sizeof number ? number >> 8 * place : sign_byte));
    }
    return true;
}

static bool put_count(Encoder *encoder, const CuValue *type, uint64_t count) {
    CuBuffer decimal = {0};
    cu_put_count(&decimal, count);
    bool ok = put_number(encoder, type, cu_buffer_text(&decimal));
    cu_buffer_free(&decimal);
    return ok;
}

static bool put_text(Encoder *encoder, CuText encoding, CuText text) {
    if (cu_is(encoding, "base16"))
        return cu_decode_hex(encoder->out, text);
    if (cu_is(encoding, "base58"))
        return cu_decode_base58(encoder->out, text);
    if (cu_is(encoding, "base64"))
        return cu_decode_base64(encoder->out, text);
    cu_put(encoder->out, text);
    return cu_is(encoding, "utf8");
}

static bool put_fixed_size(Encoder *encoder, const CuValue *type, const CuValue *value) {
    CuCount size = cu_count_in(type, "size");
    size_t start = encoder->out->length;
    if (!size.known || size.value > CU_MAX_DISCRIMINATOR_BYTES ||
        !encode(encoder, cu_value_get(type, "type"), value))
        return false;
    cu_put_repeated(encoder->out, '\0', size.value);
    encoder->out->length = start + size.value;
    return true;
}

static bool put_with_size(Encoder *encoder, const CuValue *type, const CuValue *value) {
    size_t start = encoder->out->length;
    if (!encode(encoder, cu_value_get(type, "type"), value))
        return false;
    size_t size = encoder->out->length - start;
    encoder->out->length = start;
    return put_count(encoder, cu_value_get(type, "prefix"), size) &&
           encode(encoder, cu_value_get(type, "type"), value);
}

static bool put_array(Encoder *encoder, const CuValue *type, const CuValue *items) {
    const CuValue *prefix = cu_value_get(cu_value_get(type, "count"), "prefix");
    bool ok = items && (!prefix || put_count(encoder, prefix, items->items.count));
    for (size_t i = 0; ok && i < items->items.count; i++)
        ok = encode(encoder, cu_value_get(type, "item"), cu_value_at(items, i));
    return ok;
}

/* Only the variant's tag: its place in the enum, unless it states another. */
static bool put_variant(Encoder *encoder, const CuValue *type, CuText name) {
    const CuValue *variants = cu_value_get(type, "variants");
    const CuValue *variant = cu_codama_named(variants, name);
    if (!variant)
        return false;
    CuCount stated = cu_count_in(variant, "discriminator");
    uint64_t place = (uint64_t)(variant - variants->items.items);
    return put_count(encoder, cu_value_get(type, "size"), stated.known ? stated.value : place);
}

static bool encode_node(Encoder *encoder, const CuValue *type, const CuValue *value) {
    if (is_kind(type, "definedTypeLinkNode")) {
        const CuValue *types = cu_value_get(encoder->program, "definedTypes");
        const CuValue *defined = cu_codama_named(types, cu_idl_string(type, "name"));
        return encode(encoder, cu_value_get(defined, "type"), value);
    }
    if (is_kind(type, "fixedSizeTypeNode"))
        return put_fixed_size(encoder, type, value);
    if (is_kind(type, "sizePrefixTypeNode"))
        return put_with_size(encoder, type, value);
    if (is_kind(value, "constantValueNode"))
        return encode(encoder, cu_value_get(value, "type"), cu_value_get(value, "value"));
    if (is_kind(value, "numberValueNode"))
        return put_number(encoder, type, cu_text_in(value, "number"));
    if (is_kind(value, "booleanValueNode")) {
        bool is_true = cu_is(cu_text_in(value, "boolean"), "true");
        return put_count(encoder, cu_value_get(type, "size"), is_true ? 1 : 0);
    }
    if (is_kind(value, "bytesValueNode"))
        return put_text(encoder, cu_idl_string(value, "encoding"), cu_idl_string(value, "data"));
    if (is_kind(value, "stringValueNode"))
        return put_text(encoder, cu_idl_string(type, "encoding"), cu_idl_string(value, "string"));
    if (is_kind(value, "publicKeyValueNode"))
        return put_text(encoder, CU_TEXT("base58"), cu_idl_string(value, "publicKey"));
    if (is_kind(value, "arrayValueNode"))
        return put_array(encoder, type, cu_value_get(value, "items"));
    return is_kind(value, "enumValueNode") &&
           put_variant(encoder, type, cu_idl_string(value, "variant"));
}

static bool encode(Encoder *encoder, const CuValue *type, const CuValue *value) {
    return ++encoder->nodes <= MAX_NODES && encode_node(encoder, type, value) &&
           encoder->out->length <= CU_MAX_DISCRIMINATOR_BYTES;
}

bool cu_encode_codama_value(CuBuffer *out, const CuValue *program, const CuValue *type,
                            const CuValue *value) {
    return encode(&(Encoder){out, program, 0}, type, value);
}
