#include "limits_instructions.h"

#include "base/codec.h"
#include "base/number.h"
#include "base/sha256.h"
#include "model/demand.h"

enum { HASH_BYTES = 8, FIRST_EXTENSION_TAG = 26 };

static CuText name_of(const CuSequence *instruction) {
    return instruction->instructions.count ? instruction->instructions.items[0] : CU_TEXT("");
}

CuOwnLimits cu_own_limits(CuArena *arena, const CuSequences *instructions) {
    CuOwnLimits limits = {0};
    for (size_t i = 0; i < instructions->count;) {
        CuOwnLimit limit = {.name = name_of(&instructions->items[i])};
        bool is_exact = true;
        for (; i < instructions->count && cu_equal(name_of(&instructions->items[i]), limit.name);
             i++) {
            cu_raise_demand(&limit.demand, instructions->items[i].demand);
            is_exact &= !instructions->items[i].inexact;
        }
        if (is_exact)
            *CU_APPEND(arena, limits) = limit;
    }
    return limits;
}

/* What Anchor starts the data with, for an instruction that it logs under this name. */
static CuText anchor_discriminator(CuArena *arena, CuText name) {
    const char *separator = cu_find(name, CU_TEXT("::"));
    if (!separator)
        return (CuText){0};
    CuBuffer hashed = {0};
    cu_puts(&hashed, "global:");
    for (const char *c = separator + 2; c < cu_end(name); c++) {
        cu_puts(&hashed, cu_is_upper(*c) && c > separator + 2 ? "_" : "");
        cu_putc(&hashed, cu_lower(*c));
    }
    CuSha256 hash = cu_sha256(cu_buffer_text(&hashed));
    cu_buffer_free(&hashed);
    return cu_copy(arena, (CuText){(const char *)hash.bytes, HASH_BYTES});
}

static size_t shared_length(CuText a, CuText b) {
    size_t length = 0;
    while (length < cu_min(a.length, b.length) && a.data[length] == b.data[length])
        length++;
    return length;
}

/* A tag is a small number, and the amount that follows it ends in zeros. */
static bool may_be_hash(CuText data) {
    size_t zeros = 0;
    for (size_t i = 0; i < cu_min(data.length, HASH_BYTES); i++)
        zeros += !data.data[i];
    return data.length >= HASH_BYTES && zeros < 2;
}

/*
 * The rest of the shared data is arguments that the tests did not vary. So this is the least that
 * sets it apart from the other names of its program, and from instructions that no test sent.
 */
static size_t discriminator_length(CuArena *arena, const CuDataStarts *all,
                                   const CuDataStart *one) {
    enum { FIRST_UNUSUAL_TAG = 64 };
    CuText program = cu_address_text(arena, &one->program);
    bool is_extension =
        cu_is(program, CU_TOKEN_2022_PROGRAM) && (uint8_t)one->bytes.data[0] >= FIRST_EXTENSION_TAG;
    size_t length = is_extension ? 2 : 1;
    bool all_may_be_hashes = !cu_known_program(program);
    bool has_unusual_tag = false;
    CU_EACH (const CuDataStart, other, *all) {
        if (!cu_same_address(&other->program, &one->program))
            continue;
        all_may_be_hashes &= may_be_hash(other->bytes);
        has_unusual_tag |= (uint8_t)other->bytes.data[0] >= FIRST_UNUSUAL_TAG;
        if (!cu_equal(other->name, one->name))
            length = cu_max(length, shared_length(other->bytes, one->bytes) + 1);
    }
    CuText anchors = anchor_discriminator(arena, one->name);
    if ((all_may_be_hashes && has_unusual_tag) ||
        (anchors.data && cu_has_prefix(one->bytes, anchors)))
        length = cu_max(length, HASH_BYTES);
    return cu_min(length, one->bytes.length);
}

/* A plain log has no data. Data that starts with the hash of a name is still that instruction's. */
static CuText shared_data(CuArena *arena, const CuSequence *instruction) {
    if (!instruction->data.length)
        return cu_known_program(instruction->program_id)
                   ? (CuText){0}
                   : anchor_discriminator(arena, name_of(instruction));
    CuBuffer bytes = {0};
    CuText data = {0};
    if (cu_decode_hex(&bytes, instruction->data))
        data = cu_copy(arena, cu_buffer_text(&bytes));
    cu_buffer_free(&bytes);
    return data;
}

CuDataStarts cu_data_starts(CuArena *arena, const CuSequences *instructions) {
    CuDataStarts whole = {0};
    CU_EACH (const CuSequence, instruction, *instructions) {
        /* A row with no data sorts just before those of its name and program that have some. */
        const CuSequence *next = instruction + 1;
        if (!instruction->data.length && next < instructions->items + instructions->count &&
            cu_equal(name_of(next), name_of(instruction)) &&
            cu_equal(next->program_id, instruction->program_id))
            continue;
        CuDataStart start = {.name = name_of(instruction),
                             .bytes = shared_data(arena, instruction)};
        if (start.bytes.length && cu_parse_address(instruction->program_id, &start.program))
            *CU_APPEND(arena, whole) = start;
    }
    CuDataStarts starts = {0};
    CU_EACH (const CuDataStart, start, whole) {
        CuDataStart *cut = CU_APPEND(arena, starts);
        *cut = *start;
        cut->bytes.length = discriminator_length(arena, &whole, start);
    }
    return starts;
}
