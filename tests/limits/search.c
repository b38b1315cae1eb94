/*
 * The data is an instruction's tag, and then how many addresses it searches for from its first
 * account's key. Each tag has another way to search.
 */
typedef unsigned long u64;
typedef unsigned char u8;

typedef struct Bytes {
    const void *start;
    u64 length;
} Bytes;

extern void sol_log_(const char *text, u64 length);
extern u64 sol_try_find_program_address(const Bytes *seeds, u64 count, const u8 *program,
                                        u8 *address, u8 *bump);
extern u64 sol_sha256(const Bytes *parts, u64 count, u8 *hash);
extern u64 sol_curve_validate_point(u64 curve, const u8 *point, u8 *unused);

#define LOG(text) sol_log_(text, sizeof(text) - 1)

enum { FIND, HASH, STORED, HEAP };

/* The input of an instruction with one account, which holds no data. */
enum { KEY_AT = 16, DATA_AT = 8 + 88 + 10240 + 8 + 8, DATA_BYTES = 2 };

#define END_OF_64_KIB_HEAP (0x300000000UL + 64 * 1024)

static void find(const u8 *key, u8 number, const u8 *program) {
    u8 address[32];
    u8 bump;
    Bytes seeds[] = {{key, 32}, {&number, 1}};
    sol_try_find_program_address(seeds, 2, program, address, &bump);
}

/* As Anchor 2 and Pinocchio search. */
static void hash(const u8 *key, u8 number, const u8 *program) {
    u8 address[32];
    u8 unused;
    u8 bump = 255;
    Bytes parts[5];
    parts[0] = (Bytes){key, 32};
    parts[1] = (Bytes){&number, 1};
    parts[2] = (Bytes){&bump, 1};
    parts[3] = (Bytes){program, 32};
    parts[4] = (Bytes){"ProgramDerivedAddress", 21};
    for (;; bump--) {
        sol_sha256(parts, 5, address);
        if (sol_curve_validate_point(0, address, &unused))
            return;
    }
}

u64 entrypoint(u8 *input) {
    const u8 *data = input + DATA_AT;
    if (data[0] == FIND) {
        LOG("Instruction: Find");
        for (u8 number = 0; number < data[1]; number++)
            find(input + KEY_AT, number, data + DATA_BYTES);
    } else if (data[0] == HASH) {
        LOG("Instruction: Hash");
        for (u8 number = 0; number < data[1]; number++)
            hash(input + KEY_AT, number, data + DATA_BYTES);
    } else if (data[0] == STORED) {
        LOG("Instruction: Stored");
        /* Work that a log cannot tell from a search. */
        for (volatile u64 round = 0; round < 2400; round++)
            continue;
    } else {
        LOG("Instruction: Heap");
        *(volatile u8 *)(END_OF_64_KIB_HEAP - 1) = 1;
        for (volatile u64 round = 0; round < 100; round++)
            continue;
    }
    return 0;
}
