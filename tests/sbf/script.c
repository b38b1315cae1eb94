/* Runs its instruction data as a script, so that a test can make any syscall with any memory. */
typedef unsigned long u64;
typedef unsigned char u8;
typedef unsigned int u32;

/* tests/support/traces.py numbers the syscalls in the order of this list. */
/* clang-format off */
#define SYSCALLS(X) \
    X(abort) X(sol_panic_) X(sol_log_) X(sol_log_64_) X(sol_log_pubkey) X(sol_log_data) \
    X(sol_log_compute_units_) X(sol_sha256) X(sol_keccak256) X(sol_poseidon) \
    X(sol_secp256k1_recover) X(sol_memcpy_) X(sol_memmove_) X(sol_memset_) X(sol_memcmp_) \
    X(sol_create_program_address) X(sol_try_find_program_address) X(sol_set_return_data) \
    X(sol_get_return_data) X(sol_get_stack_height) X(sol_get_processed_sibling_instruction) \
    X(sol_get_clock_sysvar) X(sol_get_rent_sysvar) X(sol_get_epoch_schedule_sysvar) \
    X(sol_get_epoch_rewards_sysvar) X(sol_get_last_restart_slot) X(sol_get_sysvar) \
    X(sol_get_epoch_stake) X(sol_invoke_signed_c) X(sol_invoke_signed_rust) \
    X(sol_curve_validate_point) X(sol_curve_group_op) X(sol_curve_multiscalar_mul) \
    X(sol_curve_decompress) X(sol_curve_pairing_map) X(sol_alt_bn128_group_op) \
    X(sol_alt_bn128_compression) X(sol_blake3) X(sol_alloc_free_) X(sol_sha512) \
    X(sol_remaining_compute_units) X(sol_get_fees_sysvar)
/* clang-format on */

#define DECLARE(name) extern u64 name(u64, u64, u64, u64, u64);
SYSCALLS(DECLARE)

#define NUMBER(name) CALL_##name,
enum { STORE, LOAD_BYTE, COPY_KEY, SPIN, SYSCALLS(NUMBER) };

/* A word of a script has the region in its top four bits, so that more fit in a transaction. */
static u64 next(const u32 **at) {
    u64 word = *(*at)++;
    return word >> 28 << 32 | (word & 0xfffffff);
}

__attribute__((noinline)) void perform(u64 action, const u64 *r) {
#define CASE(name)                                                                                 \
    if (action == CALL_##name)                                                                     \
        name(r[0], r[1], r[2], r[3], r[4]);
    SYSCALLS(CASE)
    if (action == STORE)
        *(volatile u64 *)r[0] = r[1];
    if (action == LOAD_BYTE)
        (void)*(volatile u8 *)r[0];
    for (u64 i = 0; action == COPY_KEY && i < 4; i++)
        ((volatile u64 *)r[0])[i] = ((volatile u64 *)r[1])[i];
    for (u64 i = 0; action == SPIN && i < r[0]; i++)
        *(volatile u64 *)(r[1] + i * r[2]) += i;
}

u64 entrypoint(u8 *input) {
    u8 *at = input + 8;
    for (u64 i = *(u64 *)input; i; i--) {
        u64 duplicate = at[0] != 0xff;
        at += duplicate ? 8 : 88 + (*(u64 *)(at + 80) + 7) / 8 * 8 + 10240 + 8;
    }
    const u32 *word = (const u32 *)(at + 8);
    for (const u32 *end = word + *(u64 *)at / 4; word < end;) {
        u64 head = *word++;
        u64 r[5] = {0};
        for (u64 i = 0; i < head >> 8; i++)
            r[i] = next(&word);
        perform(head & 0xff, r);
    }
    return 0;
}
