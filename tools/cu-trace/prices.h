/* What one call of a syscall costs, and what it does to memory. Follows Agave 4's syscalls/. */
#ifndef CU_PRICES_H
#define CU_PRICES_H

#include "shadow.h"

/* Copying costs one CU for this many bytes. */
enum { CU_BYTES_PER_UNIT = 250 };

typedef struct CuSyscallUse {
    const CuSyscall *syscall;
    uint64_t r[6];  /* r[1] to r[5] are its arguments */
    CuCount result; /* absent when it did not return */
    bool legacy_cpi_price;
} CuSyscallUse;

typedef struct CuPrice {
    uint64_t units;
    bool inexact; /* it cost at least that */
} CuPrice;

/* Prices the call from memory as it was, and then changes memory as the call did. */
CuPrice cu_follow_syscall(CuShadow *shadow, const CuSyscallUse *use);

/* The same for a CPI: the caller's part, without what the callee consumes. */
CuPrice cu_follow_cpi(CuShadow *shadow, const CuSyscallUse *use);

#endif
