#include "derivations.h"

#include "base/number.h"
#include "flow.h"
#include "model/solana.h"

enum {
    SLICE_BYTES = 16,
    MAX_SEEDS = 16,
    MAX_SEED_BYTES = 32,
    MARKER_BYTES = sizeof "ProgramDerivedAddress" - 1,
    SLICES_AFTER_SEEDS = 3, /* in a hash: the bump, the program and the marker */
    FIRST_BUMP = 255,
    MAX_COMPARED = 64,
    MAX_UNITS_BETWEEN_TRIES = 2500,
    USUAL_LOOP_STEPS = 16,
};

static CuCount slice_word(const CuShadow *shadow, uint64_t slices, uint64_t index, uint64_t word) {
    return cu_shadow_read(shadow, slices + index * SLICE_BYTES + 8 * word, 8);
}

static bool has_length(const CuShadow *shadow, uint64_t slices, uint64_t index, uint64_t length) {
    CuCount found = slice_word(shadow, slices, index, 1);
    return found.known && found.value == length;
}

static bool add_bytes(CuArena *arena, const CuShadow *shadow, CuCount start, CuCount length,
                      CuSeedBytes *bytes) {
    if (!start.known || !length.known || length.value > MAX_SEED_BYTES)
        return false;
    for (uint64_t at = start.value; at - start.value < length.value; at++)
        *CU_APPEND(arena, *bytes) = (CuSeedByte){at, cu_shadow_read(shadow, at, 1)};
    return true;
}

static CuSeedBytes read_seeds(CuDerivations *derivations, const CuShadow *shadow, uint64_t slices,
                              uint64_t count, CuCount program) {
    CuArena *arena = &derivations->arena;
    CuSeedBytes bytes = {0};
    bool known = count <= MAX_SEEDS && derivations->all.count <= MAX_COMPARED;
    for (uint64_t i = 0; known && i < count; i++)
        known = add_bytes(arena, shadow, slice_word(shadow, slices, i, 0),
                          slice_word(shadow, slices, i, 1), &bytes);
    known = known && add_bytes(arena, shadow, program, cu_count(CU_ADDRESS_BYTES), &bytes);
    return known ? bytes : (CuSeedBytes){0};
}

/* A key that is passed by its place in the input is never loaded, so only that place is known. */
static bool is_same_byte(CuSeedByte a, CuSeedByte b) {
    if (a.value.known && b.value.known)
        return a.value.value == b.value.value;
    return a.address == b.address && a.address / CU_REGION_BYTES == CU_INPUT_REGION;
}

static bool are_same_seeds(const CuSeedBytes *a, const CuSeedBytes *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (!is_same_byte(a->items[i], b->items[i]))
            return false;
    return a->count && a->count == b->count;
}

static CuDerivation *begin(CuDerivations *derivations, const CuPricedCall *call, uint64_t units,
                           CuSeedBytes seeds) {
    CuDerivation made = {.site = call->site,
                         .node = call->node,
                         .first_units = units,
                         .try_units = units,
                         .seeds = seeds};
    for (size_t i = 0; seeds.count && !made.original.known && i < derivations->all.count; i++)
        if (are_same_seeds(&derivations->all.items[i].seeds, &seeds))
            made.original = cu_count(i);
    derivations->spent_at_first = call->spent;
    CuDerivation *added = CU_APPEND(&derivations->arena, derivations->all);
    *added = made;
    return added;
}

static bool continues(const CuDerivations *derivations, const CuPricedCall *call) {
    return derivations->was_rejected &&
           call->spent - derivations->spent_at_last <= call->units + MAX_UNITS_BETWEEN_TRIES;
}

/* Luck is all that was spent from the first verdict to the last. */
static void try_again(CuDerivations *derivations, const CuPricedCall *call) {
    CuDerivation *search = &derivations->all.items[derivations->all.count - 1];
    search->is_search = true;
    search->try_units = call->spent - derivations->spent_at_last;
    search->luck = call->spent - derivations->spent_at_first;
    search->last_site = call->site;
    search->last_verdict = call->use->result;
}

static void end_try(CuDerivations *derivations, const CuPricedCall *call, bool rejected) {
    derivations->was_rejected = rejected;
    derivations->spent_at_last = call->spent;
}

static void create_address(CuDerivations *derivations, const CuShadow *shadow,
                           const CuPricedCall *call) {
    const uint64_t *r = call->use->r;
    if (continues(derivations, call)) {
        try_again(derivations, call);
    } else {
        uint64_t count = r[2] && has_length(shadow, r[1], r[2] - 1, 1) ? r[2] - 1 : r[2];
        begin(derivations, call, call->units,
              read_seeds(derivations, shadow, r[1], count, cu_count(r[3])));
    }
    end_try(derivations, call, call->use->result.value != 0);
}

/* Without a rejected bump, a search looks like the check of a stored one, but for its loop. */
static void begin_hashed(CuDerivations *derivations, const CuShadow *shadow,
                         const CuPricedCall *call, bool has_marker) {
    const CuHashedAddress *hashed = &derivations->hashed;
    CuSeedBytes seeds = {0};
    CuCount bump = {0};
    uint64_t count = hashed->slice_count - SLICES_AFTER_SEEDS;
    if (has_marker && count <= MAX_SEEDS && has_length(shadow, hashed->slices, count, 1)) {
        seeds = read_seeds(derivations, shadow, hashed->slices, count,
                           slice_word(shadow, hashed->slices, count + 1, 0));
        CuCount place = slice_word(shadow, hashed->slices, count, 0);
        bump = place.known ? cu_shadow_read(shadow, place.value, 1) : place;
    }
    CuDerivation *made = begin(derivations, call, call->spent - hashed->spent_before, seeds);
    CuCount steps = cu_steps_to_repeat(shadow->image, call->site, hashed->site);
    made->try_units += steps.known ? steps.value : USUAL_LOOP_STEPS;
    made->is_search = (!bump.known || bump.value == FIRST_BUMP) &&
                      (steps.known || cu_is_blank_image(shadow->image));
}

static void check_curve(CuDerivations *derivations, const CuShadow *shadow,
                        const CuPricedCall *call) {
    enum { EDWARDS = 0 };
    const CuHashedAddress *hashed = &derivations->hashed;
    bool has_marker = has_length(shadow, hashed->slices, hashed->slice_count - 1, MARKER_BYTES);
    if (!hashed->site || call->use->r[1] != EDWARDS ||
        (!has_marker && call->use->r[2] != hashed->result)) {
        derivations->was_rejected = false;
        return;
    }
    if (continues(derivations, call))
        try_again(derivations, call);
    else
        begin_hashed(derivations, shadow, call, has_marker);
    /* The syscall gives 0 for a point of the curve, which no derived address may be. */
    end_try(derivations, call, call->use->result.known && !call->use->result.value);
}

void cu_follow_derivations(CuDerivations *derivations, const CuShadow *shadow,
                           const CuPricedCall *call) {
    const uint64_t *r = call->use->r;
    const CuSyscall *syscall = call->use->syscall;
    CuTariff tariff = syscall->tariff;
    if (tariff == CU_TARIFF_COPY || tariff == CU_TARIFF_FILL || tariff == CU_TARIFF_COMPARE)
        return;
    if (cu_is(syscall->name, "sol_sha256")) {
        derivations->hashed =
            (CuHashedAddress){call->site, r[1], r[2], r[3], call->spent - call->units};
        return;
    }
    if (tariff == CU_TARIFF_CURVE_VALIDATE)
        check_curve(derivations, shadow, call);
    else if (cu_is(syscall->name, "sol_create_program_address"))
        create_address(derivations, shadow, call);
    else
        derivations->was_rejected = false;
    if (tariff == CU_TARIFF_FIND_ADDRESS) {
        CuSeedBytes seeds = read_seeds(derivations, shadow, r[1], r[2], cu_count(r[3]));
        begin(derivations, call, CU_PDA_TRY_COST, seeds)->is_search = true;
    }
    derivations->hashed.site = NULL;
}

/* Compilers often give the first try code of its own, whose way out may be of another length. */
void cu_end_derivations(CuDerivations *derivations, const CuImage *image) {
    CU_EACH (CuDerivation, search, derivations->all) {
        if (!search->last_site)
            continue;
        CuWaysOut ways =
            cu_ways_out(image, search->site->slot, search->last_site->slot, search->last_verdict);
        search->luck = cu_subtract(search->luck + ways.second_steps, ways.first_steps);
    }
}
