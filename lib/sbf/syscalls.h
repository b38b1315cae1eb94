/* The runtime's syscalls. Prices are those of Agave 4: program-runtime/src/execution_budget.rs. */
#ifndef CU_SYSCALLS_H
#define CU_SYSCALLS_H

#include <cu/base.h>

/* What a syscall's price depends on. cu-trace has a rule for each. */
typedef enum CuTariff {
    CU_TARIFF_UNKNOWN,
    CU_TARIFF_FIXED,
    CU_TARIFF_LOG,
    CU_TARIFF_LOG_DATA,
    CU_TARIFF_PANIC,
    CU_TARIFF_HASH,
    CU_TARIFF_COPY,
    CU_TARIFF_FILL,
    CU_TARIFF_COMPARE,
    CU_TARIFF_SET_RETURN,
    CU_TARIFF_GET_RETURN,
    CU_TARIFF_SYSVAR,
    CU_TARIFF_EPOCH_STAKE,
    CU_TARIFF_FIND_ADDRESS,
    CU_TARIFF_INVOKE_C,
    CU_TARIFF_INVOKE_RUST,
    CU_TARIFF_POSEIDON,
    CU_TARIFF_CURVE_VALIDATE,
    CU_TARIFF_CURVE_OPERATION,
    CU_TARIFF_CURVE_SUM,
    CU_TARIFF_CURVE_DECOMPRESS,
    CU_TARIFF_CURVE_PAIRING,
    CU_TARIFF_BN128_OPERATION,
    CU_TARIFF_BN128_COMPRESSION,
} CuTariff;

typedef struct CuSyscall {
    CuText name;
    CuTariff tariff;
    uint32_t least_units;
    uint8_t result_register; /* points to what it writes; 0 when there is no such register */
    uint16_t result_bytes;
} CuSyscall;

extern const CuSyscall cu_syscalls[];
extern const size_t cu_syscall_count;

/* Murmur3, 32 bits, seed 0: how linked code names a syscall. */
uint32_t cu_syscall_hash(CuText name);

#endif
