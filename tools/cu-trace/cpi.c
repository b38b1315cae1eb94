/* The price of a CPI, as in Agave 4's program-runtime/src/cpi.rs. */
#include "prices.h"

#include "base/number.h"
#include "model/solana.h"

enum { LEGACY_UNITS = 1000, BILLED_META_BYTES = 34, BILLED_INFO_BYTES = 80, MAX_ACCOUNTS = 255 };

/* In the program's input, an account's data length follows its key, owner and lamports. */
enum { KEY_TO_LENGTH = 72 };

/* Offsets in an instruction, an account meta and an account info, in C and in Rust. */
typedef struct Layout {
    bool keys_by_pointer;
    uint64_t program, metas, meta_count, data, data_length;
    uint64_t meta_bytes, meta_writable;
    uint64_t info_bytes;
} Layout;

static const Layout c_layout = {true, 0, 8, 16, 24, 32, 16, 8, 56};
static const Layout rust_layout = {false, 48, 0, 16, 24, 40, 34, 33, 48};

/* The length's offset in both languages; in Rust, of a pointer to Rc<RefCell<&mut [u8]>>. */
enum { INFO_DATA = 16, RC_TO_LENGTH = 32 };

typedef struct Account {
    CuCount key;       /* its address */
    CuCount length_at; /* where the runtime reads its length, and writes the new one */
    CuCount length;
    bool billed;
    bool writable;
} Account;

typedef struct Cpi {
    CuShadow *shadow;
    const Layout *layout;
    CuCount instruction;
    size_t count;
    Account accounts[MAX_ACCOUNTS];
    Account *first; /* the one that the first two metas name, if that is certain */
    Account *second;
} Cpi;

static CuCount offset_from(CuCount base, uint64_t offset) {
    return (CuCount){base.value + offset, base.known};
}

static CuCount field(const Cpi *cpi, uint64_t offset) {
    return cu_shadow_field(cpi->shadow, cpi->instruction, offset);
}

static CuCount key_in(const Cpi *cpi, CuCount owner, uint64_t offset) {
    if (cpi->layout->keys_by_pointer)
        return cu_shadow_field(cpi->shadow, owner, offset);
    return offset_from(owner, offset);
}

/* C's account info has the length of its data in place, and Rust's behind an Rc. */
static CuCount address_of_length(const Cpi *cpi, CuCount info) {
    if (cpi->layout->keys_by_pointer)
        return offset_from(info, INFO_DATA);
    return offset_from(cu_shadow_field(cpi->shadow, info, INFO_DATA), RC_TO_LENGTH);
}

static void read_accounts(Cpi *cpi, uint64_t infos) {
    for (size_t i = 0; i < cpi->count; i++) {
        CuCount info = cu_count(infos + i * cpi->layout->info_bytes);
        CuCount length_at = address_of_length(cpi, info);
        cpi->accounts[i] = (Account){.key = cu_shadow_field(cpi->shadow, info, 0),
                                     .length_at = length_at,
                                     .length = cu_shadow_field(cpi->shadow, length_at, 0)};
    }
}

static bool same_place(CuCount a, CuCount b) {
    return a.known && b.known && a.value == b.value;
}

/* A program that never read a key leaves it unknown, and then it could be any. */
static bool may_be_equal(const CuShadow *shadow, CuCount a, CuCount b) {
    for (uint64_t offset = 0; offset < CU_ADDRESS_BYTES; offset += 8) {
        CuCount left = cu_shadow_field(shadow, a, offset);
        CuCount right = cu_shadow_field(shadow, b, offset);
        if (left.known && right.known && left.value != right.value)
            return false;
    }
    return true;
}

static bool is_certain(const Cpi *cpi, CuCount key, const Account *account) {
    bool certain = true;
    for (uint64_t offset = 0; offset < CU_ADDRESS_BYTES; offset += 8)
        certain &= same_place(cu_shadow_field(cpi->shadow, key, offset),
                              cu_shadow_field(cpi->shadow, account->key, offset));
    return certain || same_place(key, account->key);
}

/*
 * Bills the account that a meta names, once, and returns it. When the key fits several, the price
 * is still exact as long as none of them would cost anything.
 */
static Account *bill_meta(Cpi *cpi, CuCount meta, CuPrice *price) {
    CuCount key = key_in(cpi, meta, 0);
    CuCount writable = cu_shadow_read(cpi->shadow, meta.value + cpi->layout->meta_writable, 1);
    Account *end = cpi->accounts + cpi->count;
    Account *found = cpi->accounts;
    while (found < end && !is_certain(cpi, key, found))
        found++;
    bool certain = found < end;
    bool several = false;
    bool free_of_charge = true;
    for (Account *account = cpi->accounts; account < end; account++) {
        if (certain ? account != found && !same_place(account->key, found->key)
                    : !may_be_equal(cpi->shadow, key, account->key))
            continue;
        found = found < end ? found : account;
        several |= account != found && !same_place(account->key, found->key);
        free_of_charge &= account->length.known && account->length.value < CU_BYTES_PER_UNIT;
        account->writable |= !writable.known || writable.value;
    }
    if (found == end || several) {
        price->inexact |= found == end || !free_of_charge;
        return NULL;
    }
    price->inexact |= !found->length.known;
    price->units += found->billed ? 0 : found->length.value / CU_BYTES_PER_UNIT;
    found->billed = true;
    return found;
}

static bool calls(const Cpi *cpi, const uint64_t program[4]) {
    CuCount key = key_in(cpi, cpi->instruction, cpi->layout->program);
    for (uint64_t i = 0; i < 4; i++)
        if (!same_place(cu_shadow_field(cpi->shadow, key, 8 * i), cu_count(program[i])))
            return false;
    return true;
}

static void set_length(const Cpi *cpi, const Account *resized, CuCount length) {
    for (const Account *account = cpi->accounts; account < cpi->accounts + cpi->count; account++) {
        if (account != resized && !same_place(account->key, resized->key))
            continue;
        bool in_input = account->key.value / CU_REGION_BYTES == CU_INPUT_REGION;
        CuCount places[] = {account->length_at, {account->key.value + KEY_TO_LENGTH, in_input}};
        for (size_t i = 0; i < CU_LENGTH(places); i++)
            if (places[i].known && length.known)
                cu_shadow_write(cpi->shadow, places[i].value, 8, length.value);
            else if (places[i].known)
                cu_shadow_forget(cpi->shadow, places[i].value, 8);
    }
}

static CuCount instruction_tag(const Cpi *cpi, unsigned bytes) {
    CuCount data = field(cpi, cpi->layout->data);
    return data.known ? cu_shadow_read(cpi->shadow, data.value, bytes) : data;
}

/* True when the instruction says what became of every length. */
static bool follow_system_program(const Cpi *cpi) {
    enum { CREATE = 0, ASSIGN = 1, TRANSFER = 2, ALLOCATE = 8 };
    CuCount data = field(cpi, cpi->layout->data);
    CuCount tag = instruction_tag(cpi, 4);
    if (!tag.known)
        return false;
    const Account *resized = tag.value == CREATE     ? cpi->second
                             : tag.value == ALLOCATE ? cpi->first
                                                     : NULL;
    if (resized)
        set_length(cpi, resized, cu_shadow_field(cpi->shadow, data, tag.value == CREATE ? 12 : 4));
    return resized || tag.value == ASSIGN || tag.value == TRANSFER;
}

/* Of its first instructions, one closes an account, and one may run a hook on further accounts. */
static bool token_2022_keeps_lengths(const Cpi *cpi) {
    enum { CLOSE = 9, TRANSFER_CHECKED = 12, TRANSFER_ACCOUNTS = 4, FIRST_EXTENSION = 26 };
    static const uint64_t program[4] = {0xde8f75eee1f6dd06, 0xdacd6ce4bc5d4218, 0x270db9834dfc1ab6,
                                        0xfc8ba1d828f9bdfe};
    CuCount tag = instruction_tag(cpi, 1);
    return calls(cpi, program) && tag.known && tag.value < FIRST_EXTENSION && tag.value != CLOSE &&
           (tag.value != TRANSFER_CHECKED ||
            field(cpi, cpi->layout->meta_count).value == TRANSFER_ACCOUNTS);
}

/* A callee may resize what it can write, and a length is then unknown until it is loaded again. */
static void follow_resizing(const Cpi *cpi) {
    static const uint64_t system_program[4] = {0};
    /* A token program only ever resizes a token account to nothing, and both sizes cost nothing. */
    static const uint64_t token_program[4] = {0x93a165d7e1f6dd06, 0xac79ebce46e1cbd9,
                                              0x91375b5fed85b41c, 0xa900ff7e85f58c3a};
    if (calls(cpi, token_program) || token_2022_keeps_lengths(cpi) ||
        (calls(cpi, system_program) && follow_system_program(cpi)))
        return;
    for (size_t i = 0; i < cpi->count; i++)
        if (cpi->accounts[i].writable)
            set_length(cpi, &cpi->accounts[i], (CuCount){0});
}

CuPrice cu_follow_cpi(CuShadow *shadow, const CuSyscallUse *use) {
    Cpi cpi = {.shadow = shadow,
               .layout = use->syscall->tariff == CU_TARIFF_INVOKE_C ? &c_layout : &rust_layout,
               .instruction = cu_count(use->r[1]),
               .count = cu_min(use->r[3], MAX_ACCOUNTS)};
    read_accounts(&cpi, use->r[2]);
    CuCount metas = field(&cpi, cpi.layout->metas);
    CuCount meta_count = field(&cpi, cpi.layout->meta_count);
    CuCount data_length = field(&cpi, cpi.layout->data_length);
    bool readable = metas.known && meta_count.known && meta_count.value <= MAX_ACCOUNTS;
    meta_count.value = readable ? meta_count.value : 0;
    CuPrice price = {use->syscall->least_units +
                         meta_count.value * BILLED_META_BYTES / CU_BYTES_PER_UNIT +
                         cpi.count * BILLED_INFO_BYTES / CU_BYTES_PER_UNIT,
                     !readable || !data_length.known};
    price.units = use->legacy_cpi_price ? LEGACY_UNITS : price.units;
    price.units += data_length.value / CU_BYTES_PER_UNIT;
    for (uint64_t i = 0; i < meta_count.value; i++) {
        Account *named = bill_meta(&cpi, offset_from(metas, i * cpi.layout->meta_bytes), &price);
        cpi.first = i == 0 ? named : cpi.first;
        cpi.second = i == 1 ? named : cpi.second;
    }
    for (size_t i = 0; i < cpi.count; i++)
        cpi.accounts[i].writable |= !readable;
    follow_resizing(&cpi);
    return price;
}
