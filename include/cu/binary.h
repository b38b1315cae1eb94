/* What cu-elf and cu-trace write. schemas/ describes every field. */
#ifndef CU_BINARY_H
#define CU_BINARY_H

#include <cu/policy.h>
#include <cu/transaction.h>

/* The bytes of one section, crate, function or constant. */
typedef struct CuSize {
    CuText name;
    uint64_t size;
} CuSize;

typedef CU_LIST(CuSize) CuSizes;

typedef struct CuFunction {
    CuText name;
    CuText crate;
    uint64_t address;
    uint64_t size;
    uint64_t frame_bytes;
    uint64_t estimated_cu;
    CuTexts syscalls;
    bool unnamed;
} CuFunction;

typedef CU_LIST(CuFunction) CuFunctions;

typedef struct CuGrowth {
    CuText name;
    int64_t delta_bytes;
    CuCount baseline_bytes;
    CuCount current_bytes;
} CuGrowth;

typedef CU_LIST(CuGrowth) CuGrowths;

/* A program against an earlier build of it. Each list has the greatest growth first. */
typedef struct CuSizeChange {
    uint64_t baseline_size;
    int64_t delta_bytes;
    CuReal delta_pct;
    int64_t delta_lamports;
    CuGrowths sections;
    CuGrowths crates;
    CuGrowths functions;
} CuSizeChange;

/* Its sections, crates, functions and constants each come largest first. */
typedef struct CuProgram {
    CuText name;
    CuText file;
    uint64_t size;
    CuText sha256;
    uint64_t machine;
    uint64_t sbpf_version;
    bool stripped;
    uint64_t instruction_count;
    uint64_t lamports_per_byte;
    uint64_t rent_lamports;
    CuCount max_frame_bytes;
    CuSizes sections;
    CuSizes crates;
    CuFunctions functions;
    CuSizes constants;
    CuDiagnostics diagnostics;
    CuSizeChange *baseline_comparison;
    CuStatus status;
    CuPolicyResults policy_results;
    CuVerdicts verdicts;
    CuText extra;
} CuProgram;

typedef CU_LIST(CuProgram) CuPrograms;

/* What a baseline keeps of a program. Each list is sorted by name, and has no name twice. */
typedef struct CuProgramEntry {
    CuText name;
    uint64_t size;
    CuText sha256;
    CuSizes sections;
    CuSizes crates;
    CuSizes functions;
    CuText extra;
} CuProgramEntry;

typedef CU_LIST(CuProgramEntry) CuProgramEntries;

/* Stands for CU that the log shows and the trace does not, as a function and as a stack. */
#define CU_UNATTRIBUTED "(unattributed)"

typedef struct CuFunctionCost {
    CuText name;
    uint64_t self_units;
    uint64_t inclusive_units;
    uint64_t calls;
    bool syscall;
} CuFunctionCost;

typedef CU_LIST(CuFunctionCost) CuFunctionCosts;

typedef struct CuStackCost {
    CuText stack;
    uint64_t units;
} CuStackCost;

typedef CU_LIST(CuStackCost) CuStackCosts;

typedef struct CuLineCost {
    CuText file;
    uint64_t line;
    CuText function;
    uint64_t units;
} CuLineCost;

typedef CU_LIST(CuLineCost) CuLineCosts;

/* One invocation. The self_units of its functions add up to total_units, and so do its stacks. */
typedef struct CuProfile {
    CuText program;
    CuText program_id;
    CuText scenario;
    CuText trace;
    uint64_t steps;
    bool stopped;
    uint64_t total_units;
    CuBasis total_basis;
    CuTexts unpriced_syscalls;
    uint64_t unattributed_units;
    CuFunctionCosts functions;
    CuStackCosts stacks;
    CuLineCosts lines;
    CuText extra;
} CuProfile;

typedef CU_LIST(CuProfile) CuProfiles;

#endif
