/* Searches for as many addresses as its first data byte says, from its first account's key. */
typedef unsigned long u64;
typedef unsigned char u8;

typedef struct Seed {
    const u8 *bytes;
    u64 length;
} Seed;

extern u64 sol_try_find_program_address(const Seed *seeds, u64 count, const u8 *program,
                                        u8 *address, u8 *bump);

/* The input of an instruction with one account, which holds no data. */
enum { KEY_AT = 16, DATA_AT = 8 + 88 + 10240 + 8 + 8, DATA_BYTES = 1 };

u64 entrypoint(u8 *input) {
    /* Work that a log cannot tell from a search. */
    for (volatile u64 round = 0; round < 400; round++)
        continue;
    u8 address[32];
    u8 bump = 0;
    for (u8 number = 0; number < input[DATA_AT]; number++) {
        u8 suffix = number;
        Seed seeds[] = {{input + KEY_AT, 32}, {&suffix, 1}};
        if (sol_try_find_program_address(seeds, 2, input + DATA_AT + DATA_BYTES, address, &bump))
            return 1;
    }
    return 0;
}
