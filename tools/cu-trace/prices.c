#include "prices.h"

#include "base/number.h"
#include "model/solana.h"

enum {
    MEMORY_UNITS = 10,
    LOG_FIELD_UNITS = 100,
    MAX_SLICES = 20000,
    SLICE_BYTES = 16,
    MAX_RETURN_BYTES = 1024,
};

/* No account is larger, so a longer range is an access violation. */
enum { MAX_RANGE_BYTES = 11 << 20 };

/* The top bit of a curve's or an operation's number picks the byte order, at no cost. */
enum { BYTE_ORDER_BIT = 0x80 };

static CuPrice exactly(uint64_t units) {
    return (CuPrice){units, false};
}

static CuPrice at_least(uint64_t units) {
    return (CuPrice){units, true};
}

/* A table has 0 for what it does not know. */
static CuPrice from_table(const CuSyscallUse *use, const uint32_t *table, size_t count,
                          uint64_t index) {
    if (index < count && table[index])
        return exactly(table[index]);
    return at_least(use->syscall->least_units);
}

#define FROM_TABLE(use, table, index) from_table(use, table, CU_LENGTH(table), index)

static uint64_t price_slice(const CuSyscall *syscall, uint64_t length) {
    if (syscall->tariff == CU_TARIFF_HASH)
        return cu_max(MEMORY_UNITS, length / 2);
    return cu_add(LOG_FIELD_UNITS, length);
}

/* For a list of (pointer, length) in r1 and r2. */
static CuPrice price_slices(const CuShadow *shadow, const CuSyscallUse *use) {
    CuPrice price = {use->syscall->least_units, use->r[2] > MAX_SLICES};
    for (uint64_t i = 0; i < use->r[2] && use->r[2] <= MAX_SLICES; i++) {
        CuCount length = cu_shadow_read(shadow, use->r[1] + i * SLICE_BYTES + 8, 8);
        price.inexact |= !length.known;
        price.units = cu_add(price.units, price_slice(use->syscall, length.value));
    }
    return price;
}

enum { EDWARDS = 0, RISTRETTO = 1, BLS = 4, BLS_G1 = 5, BLS_G2 = 6, CURVES, OPERATIONS = 3 };

static CuPrice price_curve(const CuSyscallUse *use) {
    static const uint32_t validate[] = {159, 169, [BLS_G1] = 1565, 1968};
    static const uint32_t decompress[] = {[BLS_G1] = 2100, 3050};
    static const uint32_t add_subtract_multiply[CURVES][OPERATIONS] = {
        {473, 475, 2177}, {521, 519, 2208}, [BLS_G1] = {128, 129, 4627}, {203, 204, 8255}};
    static const uint32_t first_point[] = {2273, 2303};
    static const uint32_t further_point[] = {758, 788};
    uint64_t curve = use->r[1] & ~(uint64_t)BYTE_ORDER_BIT;
    CuTariff tariff = use->syscall->tariff;
    if (tariff == CU_TARIFF_CURVE_VALIDATE)
        return FROM_TABLE(use, validate, curve);
    if (tariff == CU_TARIFF_CURVE_DECOMPRESS)
        return FROM_TABLE(use, decompress, curve);
    if (tariff == CU_TARIFF_CURVE_OPERATION && curve < CURVES)
        return FROM_TABLE(use, add_subtract_multiply[curve], use->r[2]);
    if (tariff == CU_TARIFF_CURVE_SUM && curve <= RISTRETTO)
        return exactly(cu_add(first_point[curve],
                              cu_multiply(further_point[curve], cu_subtract(use->r[4], 1))));
    if (tariff == CU_TARIFF_CURVE_PAIRING && curve == BLS)
        return exactly(
            cu_add(use->syscall->least_units, cu_multiply(13023, cu_subtract(use->r[2], 1))));
    return at_least(0);
}

static CuPrice price_bn128(const CuSyscallUse *use) {
    enum { PAIRING = 3, PAIR_BYTES = 192, FIRST_PAIR = 36364 + 85 + 32, FURTHER_PAIR = 12121 };
    static const uint32_t operations[] = {334, 0, 3840, 0, 535, 0, 15670};
    static const uint32_t compressions[] = {130, 498, 186, 13710};
    uint64_t operation = use->r[1] & ~(uint64_t)BYTE_ORDER_BIT;
    if (use->syscall->tariff == CU_TARIFF_BN128_COMPRESSION)
        return FROM_TABLE(use, compressions, operation);
    if (operation != PAIRING)
        return FROM_TABLE(use, operations, operation);
    uint64_t further = cu_multiply(FURTHER_PAIR, cu_subtract(use->r[3] / PAIR_BYTES, 1));
    return exactly(cu_add(cu_add(FIRST_PAIR, further), use->r[3]));
}

static uint64_t returned_bytes(const CuSyscallUse *use) {
    return cu_min(use->r[2], cu_min(use->result.value, MAX_RETURN_BYTES));
}

static CuPrice price_of(const CuShadow *shadow, const CuSyscallUse *use) {
    const uint64_t *r = use->r;
    uint64_t least = use->syscall->least_units;
    switch (use->syscall->tariff) {
    case CU_TARIFF_FIXED:
    case CU_TARIFF_FIND_ADDRESS: /* its first try; the bump tells of the others */
        return exactly(least);
    case CU_TARIFF_LOG:
    case CU_TARIFF_PANIC:
        return exactly(cu_max(least, r[2]));
    case CU_TARIFF_LOG_DATA:
    case CU_TARIFF_HASH:
        return price_slices(shadow, use);
    case CU_TARIFF_COPY:
    case CU_TARIFF_FILL:
    case CU_TARIFF_COMPARE:
        return exactly(cu_max(least, r[3] / CU_BYTES_PER_UNIT));
    case CU_TARIFF_SET_RETURN:
        return exactly(least + r[2] / CU_BYTES_PER_UNIT);
    case CU_TARIFF_GET_RETURN:
        return exactly(least + (returned_bytes(use) + CU_ADDRESS_BYTES) / CU_BYTES_PER_UNIT);
    case CU_TARIFF_SYSVAR:
        return exactly(least + cu_subtract(r[4] / CU_BYTES_PER_UNIT, MEMORY_UNITS));
    case CU_TARIFF_EPOCH_STAKE:
        return exactly(least + (r[1] ? MEMORY_UNITS : 0));
    case CU_TARIFF_POSEIDON:
        return exactly(cu_add(least, cu_multiply(61, cu_multiply(r[4], r[4]))));
    case CU_TARIFF_CURVE_VALIDATE:
    case CU_TARIFF_CURVE_OPERATION:
    case CU_TARIFF_CURVE_SUM:
    case CU_TARIFF_CURVE_DECOMPRESS:
    case CU_TARIFF_CURVE_PAIRING:
        return price_curve(use);
    case CU_TARIFF_BN128_OPERATION:
    case CU_TARIFF_BN128_COMPRESSION:
        return price_bn128(use);
    default:
        return at_least(least);
    }
}

/* A result's bytes past those forgotten here go stale, and the next load of them corrects that. */
static void change_memory(CuShadow *shadow, const CuSyscallUse *use) {
    const uint64_t *r = use->r;
    CuTariff tariff = use->syscall->tariff;
    cu_shadow_forget(shadow, r[use->syscall->result_register], use->syscall->result_bytes);
    if (tariff == CU_TARIFF_COPY && r[3] <= MAX_RANGE_BYTES)
        cu_shadow_copy(shadow, r[1], r[2], r[3]);
    else if (tariff == CU_TARIFF_FILL && r[3] <= MAX_RANGE_BYTES)
        cu_shadow_fill(shadow, r[1], r[3], cu_count(r[2]));
    else if (tariff == CU_TARIFF_GET_RETURN)
        cu_shadow_forget(shadow, r[1], returned_bytes(use));
    else if (tariff == CU_TARIFF_SYSVAR && r[4] <= MAX_RANGE_BYTES)
        cu_shadow_forget(shadow, r[2], r[4]);
    else if (tariff == CU_TARIFF_FIND_ADDRESS)
        cu_shadow_forget(shadow, r[5], 1);
}

CuPrice cu_follow_syscall(CuShadow *shadow, const CuSyscallUse *use) {
    CuTariff tariff = use->syscall->tariff;
    if (tariff == CU_TARIFF_INVOKE_C || tariff == CU_TARIFF_INVOKE_RUST)
        return cu_follow_cpi(shadow, use);
    CuPrice price = price_of(shadow, use);
    change_memory(shadow, use);
    return price;
}
