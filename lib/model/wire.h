/* A transaction as it is sent: legacy, version 0, or version 1 of SIMD-0385. */
#ifndef CU_MODEL_WIRE_H
#define CU_MODEL_WIRE_H

#include "address.h"
#include "base/buffer.h"

typedef struct CuWireCall {
    uint8_t program; /* an index into the keys, as each byte of `accounts` is */
    CuText accounts;
    CuText data;
} CuWireCall;

/* The addresses that a transaction takes from one lookup table. Each byte is an index into it. */
typedef struct CuWireLookup {
    const CuAddress *table;
    CuText writable;
    CuText readonly;
} CuWireLookup;

/* The members point into the bytes. */
typedef struct CuWire {
    CuText signatures;
    CuText message;
    bool is_version_1;
    uint8_t signers; /* the header's three counts */
    uint8_t readonly_signers;
    uint8_t readonly_others;
    const CuAddress *keys;
    size_t key_count;
    CU_LIST(CuWireCall) calls;
    CU_LIST(CuWireLookup) lookups;
    CuCount compute_limit; /* these three are only those that version 1 sets in its message */
    CuCount heap_bytes;
    CuCount data_limit; /* the loaded accounts' data size */
} CuWire;

/* False when the bytes stop short. */
bool cu_read_wire(CuArena *arena, CuText bytes, CuWire *wire);

/* What a call of the Compute Budget program sets. The others are left as they are. */
typedef struct CuRequestedBudget {
    CuCount heap_bytes;
    CuCount compute_limit;
    CuCount unit_price;
    CuCount data_limit;
} CuRequestedBudget;

void cu_read_budget_call(CuText data, CuRequestedBudget *budget);

/* From the message of version 1, and else from its calls. */
CuRequestedBudget cu_requested_budget(const CuWire *wire);

/* Solana's compact-u16. */
void cu_put_compact_length(CuBuffer *out, size_t length);

#endif
