#include "store.h"

#include "base/map.h"
#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 14, REMEMBERED_SLOTS = 1 << 12, MOVED_SLOTS = 1 << 10 };

typedef struct Slot {
    uint64_t key;
    uint64_t offset; /* of its value, from 1; 0 in an empty slot */
    uint64_t length;
} Slot;

/* Open addressing, in a sparse file. */
typedef struct Table {
    int file;
    uint64_t capacity;
} Table;

struct CuStore {
    CuContext *context;
    Table table;
    uint64_t count;
    int values;
    uint64_t end; /* of the values */
    bool failed;
    Slot remembered[REMEMBERED_SLOTS]; /* most lookups are for a key that was just used */
};

static bool check(CuStore *store, bool ok) {
    if (!ok && !store->failed)
        cu_set_error(
            store->context, CU_EXIT_DATA,
            "cannot keep the recording's data in the temporary folder: %s; set TMPDIR to a "
            "folder with more room",
            errno ? strerror(errno) : "the disk is full");
    store->failed |= !ok;
    return !store->failed;
}

static bool read_at(CuStore *store, int file, uint64_t offset, void *bytes, size_t length) {
    errno = 0;
    return check(store, pread(file, bytes, length, (off_t)offset) == (ssize_t)length);
}

static bool write_at(CuStore *store, int file, uint64_t offset, const void *bytes, size_t length) {
    errno = 0;
    return check(store, pwrite(file, bytes, length, (off_t)offset) == (ssize_t)length);
}

static int open_unnamed(CuStore *store, uint64_t size) {
    int file = cu_open_temporary_file(store->context);
    store->failed |= file < 0;
    check(store, file >= 0 && ftruncate(file, (off_t)size) == 0);
    return file;
}

static Table new_table(CuStore *store, uint64_t capacity) {
    return (Table){open_unnamed(store, capacity * sizeof(Slot)), capacity};
}

/* Reads the key's slot, or the empty one that it would take, and gives that slot's offset. */
static uint64_t probe(CuStore *store, Table table, uint64_t key, Slot *slot) {
    for (uint64_t index = key;; index++) {
        uint64_t offset = (index & (table.capacity - 1)) * sizeof *slot;
        if (!read_at(store, table.file, offset, slot, sizeof *slot))
            *slot = (Slot){0};
        if (!slot->offset || slot->key == key)
            return offset;
    }
}

static void grow(CuStore *store) {
    Table old = store->table;
    store->table = new_table(store, 4 * old.capacity);
    Slot slots[MOVED_SLOTS];
    for (uint64_t first = 0; first < old.capacity; first += MOVED_SLOTS) {
        if (!read_at(store, old.file, first * sizeof(Slot), slots, sizeof slots))
            break;
        for (const Slot *slot = slots; slot < slots + MOVED_SLOTS; slot++)
            if (slot->offset)
                write_at(store, store->table.file,
                         probe(store, store->table, slot->key, &(Slot){0}), slot, sizeof *slot);
    }
    close(old.file);
}

CuStore *cu_store_open(CuContext *context) {
    CuStore *store = cu_allocate(1, sizeof *store);
    store->context = context;
    store->end = 1;
    store->table = new_table(store, FIRST_CAPACITY);
    store->values = open_unnamed(store, store->end);
    if (!store->failed)
        return store;
    cu_store_close(store);
    return NULL;
}

void cu_store_close(CuStore *store) {
    if (store && store->table.file >= 0)
        close(store->table.file);
    if (store && store->values >= 0)
        close(store->values);
    free(store);
}

uint64_t cu_store_key(uint64_t number, uint64_t seed) {
    return cu_hash((CuText){(const char *)&number, sizeof number}, seed);
}

static Slot *remembered_slot(CuStore *store, uint64_t key) {
    return &store->remembered[key % REMEMBERED_SLOTS];
}

bool cu_store_put(CuStore *store, uint64_t key, CuText value) {
    Slot *slot = remembered_slot(store, key);
    if (store->failed || (slot->offset && slot->key == key))
        return false;
    uint64_t place = probe(store, store->table, key, slot);
    if (slot->offset)
        return false;
    *slot = (Slot){key, store->end, value.length};
    store->end += value.length;
    if (value.length)
        write_at(store, store->values, slot->offset, value.data, value.length);
    write_at(store, store->table.file, place, slot, sizeof *slot);
    if (2 * ++store->count > store->table.capacity)
        grow(store);
    return !store->failed;
}

/* NULL when the key is not there. */
static const Slot *find(CuStore *store, uint64_t key) {
    Slot *slot = remembered_slot(store, key);
    if (!store->failed && (!slot->offset || slot->key != key))
        probe(store, store->table, key, slot);
    return !store->failed && slot->offset ? slot : NULL;
}

bool cu_store_get(CuStore *store, uint64_t key, CuBuffer *value) {
    const Slot *slot = find(store, key);
    if (slot && value && slot->length &&
        read_at(store, store->values, slot->offset, cu_buffer_room(value, slot->length),
                slot->length))
        value->length += slot->length;
    return slot && !store->failed;
}

bool cu_store_put_number(CuStore *store, uint64_t key, uint64_t number) {
    return cu_store_put(store, key, (CuText){(const char *)&number, sizeof number});
}

bool cu_store_get_number(CuStore *store, uint64_t key, uint64_t *number) {
    const Slot *slot = find(store, key);
    return slot && slot->length == sizeof *number &&
           read_at(store, store->values, slot->offset, number, sizeof *number);
}

bool cu_store_failed(const CuStore *store) {
    return store->failed;
}
