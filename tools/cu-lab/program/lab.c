/*
 * The lab: the first byte of the instruction data picks one primitive, which runs between two
 * readings of the compute meter. Its accounts are a wallet that signs, an account of this program,
 * and the System program. A primitive that gives the wrong answer fails, and so gets no figure.
 */
#include "sbf.h"

#include <cu/marker.h>

enum { WALLET, STATE };
enum { DONE, MALFORMED, WRONG_ANSWER };
enum { KIB = 1024, LAYOUT_TAG = 42 };

typedef struct State {
    uint64_t tag;
    Address authority;
} State;

/* Makes the compiler finish `value` here, so that no work moves out of the bracket or vanishes. */
#define KEEP(value) __asm__ volatile("" : "+r"(value) : : "memory")

/* Defines a function that brackets `work`, an expression that is true when it went well. */
#define PRIMITIVE(name, work)                                                                      \
    static __attribute__((noinline)) uint64_t name(const Call *call, Scratch *scratch) {           \
        (void)call;                                                                                \
        (void)scratch;                                                                             \
        CU_SCOPE_BEGIN(#name);                                                                     \
        uint64_t went_well = (work);                                                               \
        KEEP(went_well);                                                                           \
        CU_SCOPE_END(#name);                                                                       \
        return went_well ? DONE : WRONG_ANSWER;                                                    \
    }

/* Room for inputs and results. */
typedef struct Scratch {
    Address address;
    uint64_t sysvar[5];
    int32_t order;
    uint8_t bump;
    uint8_t from[KIB];
    uint8_t to[KIB];
} Scratch;

/* The heap's start, which the runtime gives zeroed. Stock clang allows a frame only 512 bytes. */
#define SCRATCH ((Scratch *)0x300000000)

INLINE const State *load_state(const Call *call) {
    const Account *account = &call->accounts[STATE];
    const State *state = account->data;
    bool valid = same_address(account->owner, call->program) && account->size == sizeof *state &&
                 state->tag == LAYOUT_TAG;
    return valid ? state : NULL;
}

INLINE bool create_address(const Call *call, Scratch *scratch) {
    Bytes seeds[] = {LITERAL("seed-0"), LITERAL("\xff")};
    return !sol_create_program_address(seeds, LENGTH(seeds), call->program, &scratch->address);
}

/* The search starts at 255, so the bump that it ends on gives the number of tries. */
INLINE bool find_address(const Call *call, Scratch *scratch, const Bytes *seed, unsigned tries) {
    return !sol_try_find_program_address(seed, 1, call->program, &scratch->address,
                                         &scratch->bump) &&
           scratch->bump == 256 - tries;
}

INLINE bool compare(Scratch *scratch, uint64_t size) {
    sol_memcmp_(scratch->from, scratch->to, size, &scratch->order);
    return scratch->order == 0;
}

#define INPUT(size) (&(Bytes){scratch->from, size})
/* For a syscall that returns nothing. */
#define RUN(statement) ((statement), true)

PRIMITIVE(check_signer, call->accounts[WALLET].signer)
PRIMITIVE(check_writable, call->accounts[STATE].writable)
PRIMITIVE(check_owner, same_address(call->accounts[STATE].owner, call->program))
PRIMITIVE(check_keys_eq, same_address(call->accounts[WALLET].key,
                                      &((const State *)call->accounts[STATE].data)->authority))
PRIMITIVE(load_account, load_state(call) != NULL)
PRIMITIVE(pda_create, create_address(call, scratch))
PRIMITIVE(pda_find_1_try, find_address(call, scratch, &(Bytes)LITERAL("seed-0"), 1))
PRIMITIVE(pda_find_2_tries, find_address(call, scratch, &(Bytes)LITERAL("seed-8"), 2))
PRIMITIVE(sha256_32, !sol_sha256(INPUT(32), 1, &scratch->address))
PRIMITIVE(sha256_1024, !sol_sha256(INPUT(KIB), 1, &scratch->address))
PRIMITIVE(keccak256_32, !sol_keccak256(INPUT(32), 1, &scratch->address))
PRIMITIVE(memcpy_1024, RUN(sol_memcpy_(scratch->to, scratch->from, KIB)))
PRIMITIVE(memset_1024, RUN(sol_memset_(scratch->to, 1, KIB)))
PRIMITIVE(memcmp_32, compare(scratch, 32))
PRIMITIVE(log_message, RUN(sol_log_("a short message", 15)))
PRIMITIVE(log_u64, RUN(sol_log_64_(1, 2, 3, 4, 5)))
PRIMITIVE(log_pubkey, RUN(sol_log_pubkey(call->program)))
PRIMITIVE(emit_event_32, RUN(sol_log_data(INPUT(32), 1)))
PRIMITIVE(return_data_32, RUN(sol_set_return_data(scratch->from, 32)))
PRIMITIVE(sysvar_clock, !sol_get_clock_sysvar(scratch->sysvar))
PRIMITIVE(sysvar_rent, !sol_get_rent_sysvar(scratch->sysvar))
PRIMITIVE(cpi_system_transfer, !system_transfer(call, 1))

static __attribute__((noinline)) uint64_t measurement_overhead(void) {
    CU_SCOPE_BEGIN("measurement_overhead");
    CU_SCOPE_END("measurement_overhead");
    return DONE;
}

/* No bracket: the entrypoint and the dispatch, with the 100 CU of the line that names it. */
static __attribute__((noinline)) uint64_t entrypoint_only(void) {
    static const char name[] = "Instruction: entrypoint_only";
    sol_log_(name, sizeof name - 1);
    return DONE;
}

#define CASE(disc, name)                                                                           \
    case disc:                                                                                     \
        return name(&call, SCRATCH)

uint64_t entrypoint(uint64_t *input) {
    Call call;
    if (!read_call(input, &call) || call.account_count != MAX_ACCOUNTS || call.size != 1)
        return MALFORMED;
    switch (call.data[0]) {
        CASE(0, check_signer);
        CASE(1, check_writable);
        CASE(2, check_owner);
        CASE(3, check_keys_eq);
        CASE(4, load_account);
        CASE(5, pda_create);
        CASE(6, pda_find_1_try);
        CASE(7, pda_find_2_tries);
        CASE(8, sha256_32);
        CASE(9, sha256_1024);
        CASE(10, keccak256_32);
        CASE(11, memcpy_1024);
        CASE(12, memset_1024);
        CASE(13, memcmp_32);
        CASE(14, log_message);
        CASE(15, log_u64);
        CASE(16, log_pubkey);
        CASE(17, emit_event_32);
        CASE(18, return_data_32);
        CASE(19, sysvar_clock);
        CASE(20, sysvar_rent);
        CASE(21, cpi_system_transfer);
    case 22:
        return entrypoint_only();
    case 23:
        return measurement_overhead();
    default:
        return MALFORMED;
    }
}
