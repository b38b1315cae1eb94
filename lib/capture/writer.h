/* Writes a capture: its lines, the state that each needs, and what that state shows. */
#ifndef CU_CAPTURE_WRITER_H
#define CU_CAPTURE_WRITER_H

#include "state.h"

/* Set the first two members, and for a capture with state the next two. Free `pending`. */
typedef struct CuCaptureWriter {
    CuContext *context;
    int output;
    CuStore *store;
    uint64_t id;         /* tells apart the writers that share a store */
    uint64_t with_state; /* the caller's count of such transactions since the last `cuStates` */
    CuBuffer pending;
} CuCaptureWriter;

/* Writes what is pending once there is enough of it, or all of it. */
bool cu_flush_some(CuCaptureWriter *writer);
bool cu_flush_all(CuCaptureWriter *writer);

/* The lines of those accounts and contents that this writer has not written yet. */
void cu_write_accounts(CuCaptureWriter *writer, const CuAccounts *accounts);

/* The line that ends the transactions, if any had state. */
void cu_write_state_count(CuCaptureWriter *writer);

/* Begins a transaction's line, up to the comma after its test. */
void cu_open_test_line(CuBuffer *out, CuText test);

/* A transaction and the accounts that it met. */
typedef struct CuStartingState {
    CuStore *store;
    const CuWire *wire; /* NULL for bytes that are no transaction */
    const CuAccounts *accounts;
    CuCount heap_bytes; /* of the runtime's own budget */
} CuStartingState;

/* Writes `,"loadedAddresses":{...}`, for the `meta` of a transaction that has lookup tables. */
void cu_put_loaded_addresses(CuBuffer *out, CuArena *arena, const CuStartingState *start);

/*
 * For the readers that pass over state: writes those of `cuPrograms`, `cuLoadedBytes`,
 * `cuAbsentAccounts` and `cuHeapBytes` that apply, each after a comma.
 */
void cu_put_state_summary(CuBuffer *out, CuArena *arena, const CuStartingState *start);

/* Writes `,"cuState":{...}`, with the check that ties it to the transaction in `base64`. */
void cu_put_state(CuBuffer *out, CuArena *arena, CuTransactionState state, CuText base64);

#endif
