#include "differences.h"

#include "base/codec.h"
#include "base/number.h"
#include "model/address.h"
#include "types.h"

/* Past these, an IDL whose types hold each other leaves the rest to be shown as bytes. */
enum { MAX_DEPTH = 32, MAX_STEPS = 1 << 24 };
/* Bytes that differ are shown in runs, and this many equal ones in a row end a run. */
enum { SHOWN_BYTES = 32, SHOWN_RUNS = 8, GAP_BYTES = 8 };

typedef struct Walk {
    CuArena *arena;
    CuBehaviors *list;
    size_t first; /* of those that this walk has added */
    CuBehavior change;
    const CuValue *program;
    const char *start; /* of the new data */
    size_t depth;
    size_t steps;
} Walk;

static bool take_bytes(CuText *rest, uint64_t count) {
    if (count > rest->length)
        return false;
    *rest = cu_after(*rest, count);
    return true;
}

/* The tag or the number of items that a type begins with. */
static bool take_prefix(CuText *rest, CuType type, uint64_t *number) {
    *number = type.size && type.size <= rest->length ? cu_little_endian(rest->data, type.size)
                                                     : type.count;
    return take_bytes(rest, type.size);
}

static bool skip(Walk *walk, const CuValue *node, CuText *rest);

static bool skip_parts(Walk *walk, CuType type, CuText *rest) {
    uint64_t number = 0;
    const CuValue *field = NULL;
    bool ok = type.kind == CU_TYPE_STRUCT || take_prefix(rest, type, &number);
    if (type.kind == CU_TYPE_STRUCT)
        for (size_t i = 0; ok && (field = cu_value_at(type.inner, i)); i++)
            ok = skip(walk, cu_field_type(field), rest);
    else if (type.kind == CU_TYPE_OPTION)
        return ok && ((!number && !type.is_padded) || skip(walk, type.inner, rest));
    else if (type.kind == CU_TYPE_ENUM)
        return ok && skip(walk, cu_value_at(type.inner, number), rest);
    else if (!type.inner)
        return ok && take_bytes(rest, number);
    else
        for (uint64_t i = 0; ok && i < number; i++)
            ok = skip(walk, type.inner, rest);
    return ok;
}

/* False when the type is not known, or the data is too short for it. */
static bool skip(Walk *walk, const CuValue *node, CuText *rest) {
    CuType type = cu_describe_type(walk->program, node);
    if (!type.kind || walk->depth == MAX_DEPTH || ++walk->steps > MAX_STEPS)
        return false;
    if (type.kind < CU_TYPE_STRUCT)
        return take_bytes(rest, type.size);
    walk->depth++;
    bool ok = skip_parts(walk, type, rest);
    walk->depth--;
    return ok;
}

static CuText as_hex(CuArena *arena, CuText bytes) {
    CuBuffer hex = {0};
    cu_put_hex(&hex, (CuText){bytes.data, cu_min(bytes.length, SHOWN_BYTES)});
    cu_puts(&hex, bytes.length > SHOWN_BYTES ? "..." : "");
    CuText text = cu_copy(arena, cu_or(cu_buffer_text(&hex), CU_TEXT("(no bytes)")));
    cu_buffer_free(&hex);
    return text;
}

/* A little-endian number of any width, by long division. */
static CuText as_decimal(CuArena *arena, CuText bytes, bool is_signed) {
    uint8_t *limbs = memcpy(cu_arena_bytes(arena, bytes.length), bytes.data, bytes.length);
    bool is_negative = is_signed && limbs[bytes.length - 1] & 0x80;
    for (size_t i = 0, carry = 1; is_negative && i < bytes.length; i++, carry >>= 8) {
        carry += (uint8_t)~limbs[i];
        limbs[i] = (uint8_t)carry;
    }
    CuText text = CU_TEXT("");
    for (size_t digits = 0, used = bytes.length; used; digits++) {
        unsigned remainder = 0;
        for (size_t i = used; i-- > 0;) {
            remainder = remainder << 8 | limbs[i];
            limbs[i] = (uint8_t)(remainder / 10);
            remainder %= 10;
        }
        text =
            cu_format(arena, "%u%s%s", remainder, digits && digits % 3 == 0 ? "," : "", text.data);
        while (used && !limbs[used - 1])
            used--;
    }
    return cu_join(arena, cu_text(is_negative ? "-" : ""), text);
}

static CuText show(const Walk *walk, CuType type, CuText bytes) {
    uint64_t tag = 0;
    CuText rest = bytes;
    if (type.kind == CU_TYPE_UNSIGNED || type.kind == CU_TYPE_SIGNED)
        return as_decimal(walk->arena, bytes, type.kind == CU_TYPE_SIGNED);
    if (type.kind == CU_TYPE_ADDRESS)
        return cu_address_text(walk->arena, (const CuAddress *)bytes.data);
    if (type.kind == CU_TYPE_OPAQUE || type.kind == CU_TYPE_LIST || !take_prefix(&rest, type, &tag))
        return as_hex(walk->arena, bytes);
    if (type.kind == CU_TYPE_BOOL && tag <= 1)
        return cu_text(tag ? "true" : "false");
    if (type.kind == CU_TYPE_OPTION)
        return tag ? show(walk, cu_describe_type(walk->program, type.inner), rest)
                   : CU_TEXT("none");
    CuText variant = cu_text_in(cu_value_at(type.inner, tag), "name");
    return variant.length && !rest.length ? variant : as_hex(walk->arena, bytes);
}

static void add(Walk *walk, CuText field, CuText after, CuText shown_before, CuText shown_after) {
    for (size_t i = walk->first; i < walk->list->count; i++)
        if (cu_equal(walk->list->items[i].field, field))
            return;
    CuBehavior change = walk->change;
    change.field = field;
    change.offset = cu_count((uint64_t)(after.data - walk->start));
    change.length = cu_count(after.length);
    change.before = shown_before;
    change.after = shown_after;
    *CU_APPEND(walk->arena, *walk->list) = change;
}

static size_t count_same(CuText a, CuText b) {
    size_t same = 0;
    while (same < a.length && same < b.length && a.data[same] == b.data[same])
        same++;
    return same;
}

/* Of the run that both begin with. Bytes of two lengths do not line up, and so are one run. */
static size_t run_length(CuText bytes, CuText other) {
    if (bytes.length != other.length)
        return bytes.length;
    size_t length = 0;
    for (size_t i = 0; i < bytes.length && i < length + GAP_BYTES; i++)
        if (bytes.data[i] != other.data[i])
            length = i + 1;
    return length;
}

/*
 * As `00 [byte 120] 05`: each run in which `bytes`, which begin at `offset`, differ from `other`.
 */
static CuText show_runs(CuArena *arena, CuText bytes, CuText other, size_t offset) {
    size_t at = run_length(bytes, other);
    CuText text = as_hex(arena, (CuText){bytes.data, at});
    for (size_t runs = 1; at < bytes.length; runs++) {
        if (runs == SHOWN_RUNS)
            return cu_join(arena, text, CU_TEXT(" ..."));
        at += count_same(cu_after(bytes, at), cu_after(other, at));
        CuText run = {bytes.data + at, run_length(cu_after(bytes, at), cu_after(other, at))};
        text =
            cu_format(arena, "%s [byte %zu] %s", text.data, offset + at, as_hex(arena, run).data);
        at += run.length;
    }
    return text;
}

/* From the first byte that differs to the last. */
static void add_bytes(Walk *walk, CuText field, CuText before, CuText after) {
    size_t same = count_same(before, after);
    before = cu_after(before, same);
    after = cu_after(after, same);
    while (before.length && before.length == after.length &&
           before.data[before.length - 1] == after.data[after.length - 1])
        after.length = --before.length;
    size_t offset = (size_t)(after.data - walk->start);
    if (before.length || after.length)
        add(walk, field, after, show_runs(walk->arena, before, after, offset),
            show_runs(walk->arena, after, before, offset));
}

static bool compare(Walk *walk, const CuValue *node, CuText name, CuText *before, CuText *after);

/* Stops at a field that it cannot measure, so that the caller shows what is left as bytes. */
static bool compare_fields(Walk *walk, const CuValue *fields, CuText name, CuText *before,
                           CuText *after) {
    const CuValue *field = NULL;
    for (size_t i = 0; (field = cu_value_at(fields, i)); i++) {
        CuText own = field == cu_field_type(field) ? cu_format(walk->arena, "%zu", i)
                                                   : cu_text_in(field, "name");
        if (!compare(walk, cu_field_type(field),
                     cu_format(walk->arena, "%.*s.%.*s", CU_SHOW(name), CU_SHOW(own)), before,
                     after))
            return false;
    }
    return true;
}

/* Of two values that differ, and that `skip` has measured. */
static void compare_parts(Walk *walk, CuType type, CuText name, CuText before, CuText after) {
    uint64_t numbers[2] = {0};
    CuText parts[] = {before, after};
    bool has_parts = type.kind > CU_TYPE_STRUCT && take_prefix(&parts[0], type, &numbers[0]) &&
                     take_prefix(&parts[1], type, &numbers[1]) && numbers[0] == numbers[1];
    bool is_bytes = type.kind == CU_TYPE_LIST &&
                    (!type.inner || cu_describe_type(walk->program, type.inner).size == 1);
    if (type.kind == CU_TYPE_STRUCT) {
        compare_fields(walk, type.inner, name, &before, &after);
    } else if (type.kind == CU_TYPE_OPAQUE || is_bytes ||
               (type.kind == CU_TYPE_LIST && !has_parts)) {
        add_bytes(walk, name, before, after);
    } else if (!has_parts) {
        add(walk, name, after, show(walk, type, before), show(walk, type, after));
    } else if (type.kind == CU_TYPE_LIST) {
        CuText item = cu_join(walk->arena, name, CU_TEXT("[]"));
        for (uint64_t i = 0; i < numbers[0] && compare(walk, type.inner, item, parts, parts + 1);)
            i++;
    } else {
        compare(walk, type.kind == CU_TYPE_ENUM ? cu_value_at(type.inner, numbers[0]) : type.inner,
                name, parts, parts + 1);
    }
}

/* Takes one value off each. False, and takes nothing, when either cannot be measured. */
static bool compare(Walk *walk, const CuValue *node, CuText name, CuText *before, CuText *after) {
    CuText rests[] = {*before, *after};
    if (!skip(walk, node, &rests[0]) || !skip(walk, node, &rests[1]))
        return false;
    CuText old = cu_span(before->data, rests[0].data);
    CuText now = cu_span(after->data, rests[1].data);
    if (!cu_equal(old, now))
        compare_parts(walk, cu_describe_type(walk->program, node), name, old, now);
    *before = rests[0];
    *after = rests[1];
    return true;
}

void cu_add_differences(CuArena *arena, CuBehaviors *list, CuBehavior change, CuDataLayout layout,
                        CuText before, CuText after) {
    Walk walk = {arena, list, list->count, change, layout.program, after.data, 0, 0};
    CuType type = cu_describe_type(layout.program, layout.type);
    CuText rests[] = {before, after};
    if (type.kind == CU_TYPE_STRUCT && layout.start <= after.length &&
        cu_has_prefix(before, (CuText){after.data, layout.start})) {
        rests[0] = cu_after(before, layout.start);
        rests[1] = cu_after(after, layout.start);
        compare_fields(&walk, type.inner, layout.name, &rests[0], &rests[1]);
    }
    add_bytes(&walk, layout.name, rests[0], rests[1]);
    /* No difference may be lost with a walk that gave up half way. */
    if (list->count == walk.first)
        add_bytes(&walk, layout.name, before, after);
}
