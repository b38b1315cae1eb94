#include "syscalls.h"

#include "base/codec.h"
#include "base/memory.h"

const CuSyscall cu_syscalls[] = {
    {CU_LITERAL("abort"), CU_TARIFF_FIXED, 0, 0, 0},
    {CU_LITERAL("sol_alloc_free_"), CU_TARIFF_FIXED, 0, 0, 0},
    {CU_LITERAL("sol_alt_bn128_compression"), CU_TARIFF_BN128_COMPRESSION, 130, 4, 32},
    {CU_LITERAL("sol_alt_bn128_group_op"), CU_TARIFF_BN128_OPERATION, 334, 4, 32},
    {CU_LITERAL("sol_big_mod_exp"), CU_TARIFF_UNKNOWN, 100, 0, 0},
    {CU_LITERAL("sol_blake3"), CU_TARIFF_HASH, 85, 3, 32},
    {CU_LITERAL("sol_create_program_address"), CU_TARIFF_FIXED, 1500, 4, 32},
    {CU_LITERAL("sol_curve_decompress"), CU_TARIFF_CURVE_DECOMPRESS, 2100, 3, 96},
    {CU_LITERAL("sol_curve_group_op"), CU_TARIFF_CURVE_OPERATION, 128, 5, 32},
    {CU_LITERAL("sol_curve_multiscalar_mul"), CU_TARIFF_CURVE_SUM, 2273, 5, 32},
    {CU_LITERAL("sol_curve_pairing_map"), CU_TARIFF_CURVE_PAIRING, 25445, 5, 576},
    {CU_LITERAL("sol_curve_validate_point"), CU_TARIFF_CURVE_VALIDATE, 159, 0, 0},
    {CU_LITERAL("sol_get_clock_sysvar"), CU_TARIFF_FIXED, 140, 1, 40},
    {CU_LITERAL("sol_get_epoch_rewards_sysvar"), CU_TARIFF_FIXED, 196, 1, 96},
    {CU_LITERAL("sol_get_epoch_schedule_sysvar"), CU_TARIFF_FIXED, 140, 1, 40},
    {CU_LITERAL("sol_get_epoch_stake"), CU_TARIFF_EPOCH_STAKE, 100, 0, 0},
    {CU_LITERAL("sol_get_fees_sysvar"), CU_TARIFF_FIXED, 108, 1, 8},
    {CU_LITERAL("sol_get_last_restart_slot"), CU_TARIFF_FIXED, 108, 1, 8},
    {CU_LITERAL("sol_get_processed_sibling_instruction"), CU_TARIFF_FIXED, 100, 2, 16},
    {CU_LITERAL("sol_get_rent_sysvar"), CU_TARIFF_FIXED, 124, 1, 24},
    {CU_LITERAL("sol_get_return_data"), CU_TARIFF_GET_RETURN, 100, 3, 32},
    {CU_LITERAL("sol_get_stack_height"), CU_TARIFF_FIXED, 100, 0, 0},
    {CU_LITERAL("sol_get_sysvar"), CU_TARIFF_SYSVAR, 110, 0, 0},
    {CU_LITERAL("sol_invoke_signed_c"), CU_TARIFF_INVOKE_C, 946, 0, 0},
    {CU_LITERAL("sol_invoke_signed_rust"), CU_TARIFF_INVOKE_RUST, 946, 0, 0},
    {CU_LITERAL("sol_keccak256"), CU_TARIFF_HASH, 85, 3, 32},
    {CU_LITERAL("sol_log_"), CU_TARIFF_LOG, 100, 0, 0},
    {CU_LITERAL("sol_log_64_"), CU_TARIFF_FIXED, 100, 0, 0},
    {CU_LITERAL("sol_log_compute_units_"), CU_TARIFF_FIXED, 100, 0, 0},
    {CU_LITERAL("sol_log_data"), CU_TARIFF_LOG_DATA, 100, 0, 0},
    {CU_LITERAL("sol_log_pubkey"), CU_TARIFF_FIXED, 100, 0, 0},
    {CU_LITERAL("sol_memcmp_"), CU_TARIFF_COMPARE, 10, 4, 4},
    {CU_LITERAL("sol_memcpy_"), CU_TARIFF_COPY, 10, 0, 0},
    {CU_LITERAL("sol_memmove_"), CU_TARIFF_COPY, 10, 0, 0},
    {CU_LITERAL("sol_memset_"), CU_TARIFF_FILL, 10, 0, 0},
    {CU_LITERAL("sol_panic_"), CU_TARIFF_PANIC, 0, 0, 0},
    {CU_LITERAL("sol_poseidon"), CU_TARIFF_POSEIDON, 542, 5, 32},
    {CU_LITERAL("sol_remaining_compute_units"), CU_TARIFF_FIXED, 100, 0, 0},
    {CU_LITERAL("sol_secp256k1_recover"), CU_TARIFF_FIXED, 25000, 4, 64},
    {CU_LITERAL("sol_set_return_data"), CU_TARIFF_SET_RETURN, 100, 0, 0},
    {CU_LITERAL("sol_sha256"), CU_TARIFF_HASH, 85, 3, 32},
    {CU_LITERAL("sol_sha512"), CU_TARIFF_HASH, 85, 3, 64},
    {CU_LITERAL("sol_try_find_program_address"), CU_TARIFF_FIND_ADDRESS, 1500, 4, 32},
};
const size_t cu_syscall_count = CU_LENGTH(cu_syscalls);

static uint32_t rotate(uint32_t word, unsigned bits) {
    return word << bits | word >> (32 - bits);
}

static uint32_t scramble(const char *bytes, size_t length) {
    return rotate((uint32_t)cu_little_endian(bytes, length) * 0xcc9e2d51, 15) * 0x1b873593;
}

uint32_t cu_syscall_hash(CuText name) {
    uint32_t hash = 0;
    size_t at = 0;
    for (; at + 4 <= name.length; at += 4)
        hash = rotate(hash ^ scramble(name.data + at, 4), 13) * 5 + 0xe6546b64;
    hash ^= scramble(name.data + at, name.length - at) ^ (uint32_t)name.length;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}
