#include "signatures.h"

#include "base/map.h"

#include <stdlib.h>

/* 128 bits of hash, so that no two are ever confused. */
struct CuSignature {
    uint64_t hashes[2];
    uint64_t older;
    uint64_t total; /* 0 when it is not known */
};

static bool is_blank(CuText signature) {
    while (cu_take(&signature, "1"))
        continue;
    return !signature.length;
}

uint64_t cu_signature_hash(const CuTransaction *transaction) {
    if (is_blank(transaction->signature))
        return 0;
    uint64_t test = cu_hash(transaction->test, cu_hash(transaction->test_binary, 0));
    return cu_hash(transaction->signature, test);
}

bool cu_is_repeat(CuSignatures *seen, const CuTransaction *transaction, CuCount total) {
    uint64_t hash = cu_signature_hash(transaction);
    if (!hash)
        return false;
    if (!seen->entries) {
        seen->newest = cu_allocate(CU_REMEMBERED_SIGNATURES, sizeof *seen->newest);
        seen->entries = cu_allocate(CU_REMEMBERED_SIGNATURES, sizeof *seen->entries);
    }
    uint64_t hashes[2] = {hash, cu_hash(transaction->signature, 0)};
    uint64_t *newest = &seen->newest[hashes[0] % CU_REMEMBERED_SIGNATURES];
    for (uint64_t number = *newest; number && seen->count - number < CU_REMEMBERED_SIGNATURES;) {
        const struct CuSignature *entry = &seen->entries[number % CU_REMEMBERED_SIGNATURES];
        if (entry->hashes[0] == hashes[0] && entry->hashes[1] == hashes[1] &&
            (!entry->total || !total.value || entry->total == total.value))
            return true;
        number = entry->older;
    }
    seen->entries[++seen->count % CU_REMEMBERED_SIGNATURES] =
        (struct CuSignature){{hashes[0], hashes[1]}, *newest, total.value};
    *newest = seen->count;
    return false;
}

void cu_signatures_free(CuSignatures *seen) {
    free(seen->newest);
    free(seen->entries);
}
