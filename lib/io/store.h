/* A table from 64-bit keys to bytes, in temporary files so that memory does not grow with it. */
#ifndef CU_STORE_H
#define CU_STORE_H

#include "base/buffer.h"
#include "base/context.h"

typedef struct CuStore CuStore;

/* Keys must be hashes. The files are under $TMPDIR, and have no name. NULL after an error. */
CuStore *cu_store_open(CuContext *context);
void cu_store_close(CuStore *store);

/* A key for what two numbers name together. */
uint64_t cu_store_key(uint64_t number, uint64_t seed);

/* Whether the key is new. A key that is there keeps its first value. */
bool cu_store_put(CuStore *store, uint64_t key, CuText value);
/* Whether the key is there. Appends its value to `value`, unless that is NULL. */
bool cu_store_get(CuStore *store, uint64_t key, CuBuffer *value);

/* The same two, for a value that is a number. */
bool cu_store_put_number(CuStore *store, uint64_t key, uint64_t number);
bool cu_store_get_number(CuStore *store, uint64_t key, uint64_t *number);

/* A failure to read or write sets the context's error, and every later call does nothing. */
bool cu_store_failed(const CuStore *store);

#endif
