/* The last 65,536 signatures, so that a transaction printed twice counts once. */
#ifndef CU_SIGNATURES_H
#define CU_SIGNATURES_H

#include <cu/transaction.h>

enum { CU_REMEMBERED_SIGNATURES = 65536 };

/* Ready when zeroed. Entries are numbered from 1, and chained by bucket, newest first. */
typedef struct CuSignatures {
    uint64_t count;
    uint64_t *newest;
    struct CuSignature *entries;
} CuSignatures;

/*
 * Remembers it too. The all-zero signature of a simulation is never a repeat. With fixed keys, two
 * tests can sign the same bytes, so nor is one in another test, or with another `total`.
 */
bool cu_is_repeat(CuSignatures *seen, const CuTransaction *transaction, CuCount total);
void cu_signatures_free(CuSignatures *seen);

/* Equal for two transactions that may count as one. 0 for one that is never a repeat. */
uint64_t cu_signature_hash(const CuTransaction *transaction);

#endif
