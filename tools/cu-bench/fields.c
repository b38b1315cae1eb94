#include "fields.h"

#include "base/codec.h"
#include "base/number.h"
#include "base/sha256.h"
#include "model/solana.h"

#include <inttypes.h>

#define SIGN_BIT (UINT64_C(1) << 63)

enum { MAX_INTEGER_BYTES = 16, DISCRIMINATOR_BYTES = 8 };

typedef struct IntegerType {
    const char *name;
    size_t offset;
    size_t size;
} IntegerType;

#define INTEGER(name, size)                                                                        \
    { #name, offsetof(CuPlanField, name), size }

static const IntegerType integer_types[] = {
    INTEGER(u8, 1), INTEGER(u16, 2), INTEGER(u32, 4), INTEGER(u64, 8), INTEGER(u128, 16),
    INTEGER(i8, 1), INTEGER(i16, 2), INTEGER(i32, 4), INTEGER(i64, 8), INTEGER(i128, 16),
};

static bool is_signed(const IntegerType *type) {
    return type->name[0] == 'i';
}

static CuText written_value(const CuPlanField *field, const IntegerType *type) {
    return ((const CuJson *)((const char *)field + type->offset))->text;
}

/* NULL when the field is no integer. */
static const IntegerType *type_of(const CuPlanField *field) {
    for (size_t i = 0; i < CU_LENGTH(integer_types); i++)
        if (written_value(field, &integer_types[i]).data)
            return &integer_types[i];
    return NULL;
}

/* Reads decimal digits, which may be in quotes, into two's complement. False if they do not fit. */
static bool parse_integer(CuText text, const IntegerType *type,
                          unsigned char bytes[MAX_INTEGER_BYTES]) {
    if (cu_take(&text, "\""))
        cu_take_suffix(&text, "\"");
    int sign = cu_take(&text, "-") ? -1 : 1;
    if (!text.length || (sign < 0 && !is_signed(type)))
        return false;
    memset(bytes, 0, MAX_INTEGER_BYTES);
    int top = 0; /* what stands above the bytes: 0, or -1 once the number is negative */
    for (size_t at = 0; at < text.length; at++) {
        if (at && text.data[at] == '_')
            continue;
        if (!cu_is_digit(text.data[at]))
            return false;
        int carry = sign * (text.data[at] - '0');
        for (size_t i = 0; i < type->size; i++) {
            int sum = bytes[i] * 10 + carry;
            bytes[i] = (unsigned char)sum;
            carry = (sum - bytes[i]) / 256;
        }
        top = top * 10 + carry;
        if (top != (is_signed(type) && bytes[type->size - 1] > INT8_MAX ? -1 : 0))
            return false;
    }
    memset(bytes + type->size, top, MAX_INTEGER_BYTES - type->size);
    return true;
}

/* Leaves `*value` alone when nothing is written. */
static bool parse_ordered(CuText text, const IntegerType *type, uint64_t *value) {
    unsigned char bytes[MAX_INTEGER_BYTES];
    if (!text.data || !parse_integer(text, type, bytes))
        return !text.data;
    *value = cu_little_endian(bytes, sizeof *value) + (is_signed(type) ? SIGN_BIT : 0);
    return true;
}

bool cu_integer_range(const CuPlanField *field, CuIntegerRange *range) {
    const IntegerType *type = type_of(field);
    if (!type || type->size > sizeof range->value)
        return false;
    uint64_t span = UINT64_MAX >> (64 - 8 * type->size);
    uint64_t least = is_signed(type) ? SIGN_BIT - span / 2 - 1 : 0;
    *range = (CuIntegerRange){.least = least, .most = least + span};
    return parse_ordered(written_value(field, type), type, &range->value) &&
           parse_ordered(field->min.text, type, &range->least) &&
           parse_ordered(field->max.text, type, &range->most) && range->least <= range->value &&
           range->value <= range->most;
}

void cu_set_integer(CuArena *arena, CuPlanField *field, uint64_t value) {
    const IntegerType *type = type_of(field);
    uint64_t zero = is_signed(type) ? SIGN_BIT : 0;
    CuJson *written = (CuJson *)((char *)field + type->offset);
    /* TOML promises only signed 64-bit integers, so larger ones go in quotes. */
    if (value < zero)
        written->text = cu_format(arena, "-%" PRIu64, zero - value);
    else if (value - zero > INT64_MAX)
        written->text = cu_format(arena, "\"%" PRIu64 "\"", value);
    else
        written->text = cu_format(arena, "%" PRIu64, value - zero);
}

void cu_put_little_endian(CuBuffer *out, uint64_t value, size_t size) {
    for (; size; size--, value >>= 8)
        cu_putc(out, (char)value);
}

bool cu_put_plan_hex(CuContext *context, const CuPlan *plan, CuBuffer *out, const char *key,
                     CuText hex, uint64_t line) {
    return cu_decode_hex(out, hex) ||
           cu_plan_fail(context, plan, line,
                        "`%s` must be hex, two digits a byte and with no 0x, not `%.*s`", key,
                        (int)cu_min(hex.length, 64), hex.data);
}

static bool put_integer(CuContext *context, const CuPlan *plan, CuBuffer *out,
                        const CuPlanField *field, const IntegerType *type) {
    unsigned char bytes[MAX_INTEGER_BYTES];
    CuText written = written_value(field, type);
    if (!parse_integer(written, type, bytes))
        return cu_plan_fail(context, plan, field->line,
                            "`%s` must be a whole decimal number that fits it, not %.*s",
                            type->name, CU_SHOW(written));
    cu_put(out, (CuText){(const char *)bytes, type->size});
    return true;
}

static void put_discriminator(CuBuffer *out, const char *prefix, CuText name) {
    CuText parts[] = {cu_text(prefix), name};
    CuSha256 digest = cu_sha256_of_parts(parts, CU_LENGTH(parts));
    cu_put(out, (CuText){(const char *)digest.bytes, DISCRIMINATOR_BYTES});
}

static size_t count_types(const CuPlanField *field) {
    const CuText texts[] = {field->hex,  field->text,   field->string,        field->key,
                            field->bump, field->anchor, field->anchor_account};
    size_t count = 0;
    if (field->boolean.known)
        count++;
    if (field->zeros.known)
        count++;
    for (size_t i = 0; i < CU_LENGTH(texts); i++)
        if (texts[i].data)
            count++;
    for (size_t i = 0; i < CU_LENGTH(integer_types); i++)
        if (written_value(field, &integer_types[i]).data)
            count++;
    return count;
}

bool cu_check_field(CuContext *context, const CuPlan *plan, const CuPlanField *field) {
    if (count_types(field) != 1)
        return cu_plan_fail(context, plan, field->line,
                            "a field has exactly one type, such as `u64`, `text` or `key`; give "
                            "each value a field of its own");
    CuIntegerRange range;
    bool bounded = field->min.text.data || field->max.text.data;
    if (bounded && !cu_integer_range(field, &range))
        return cu_plan_fail(context, plan, field->line,
                            "`min` and `max` go with an integer of up to 64 bits, which must lie "
                            "between them");
    const IntegerType *type = type_of(field);
    if (field->free && !field->hex.length && !field->boolean.known &&
        !(type && type->size <= sizeof range.value))
        return cu_plan_fail(context, plan, field->line,
                            "only `hex`, `bool` and integers of up to 64 bits can be `free`; free "
                            "a key under `accounts`");
    return field->zeros.value <= CU_MAX_ACCOUNT_BYTES ||
           cu_plan_fail(context, plan, field->line, "`zeros` must be at most %d",
                        CU_MAX_ACCOUNT_BYTES);
}

bool cu_put_literal_field(CuContext *context, const CuPlan *plan, CuBuffer *out,
                          const CuPlanField *field) {
    const IntegerType *type = type_of(field);
    if (type)
        return put_integer(context, plan, out, field, type);
    if (field->hex.data)
        return cu_put_plan_hex(context, plan, out, "hex", field->hex, field->line);
    if (field->boolean.known) {
        cu_putc(out, field->boolean.value ? 1 : 0);
    } else if (field->anchor.data) {
        put_discriminator(out, "global:", field->anchor);
    } else if (field->anchor_account.data) {
        put_discriminator(out, "account:", field->anchor_account);
    } else if (field->string.data) {
        cu_put_little_endian(out, field->string.length, sizeof(uint32_t));
        cu_put(out, field->string);
    } else if (field->text.data) {
        cu_put(out, field->text);
    } else {
        cu_put_repeated(out, '\0', field->zeros.value);
    }
    return true;
}
