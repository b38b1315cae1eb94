/* What cu-elf and cu-trace write. schemas/ describes every field. */
#ifndef CU_BINARY_H
#define CU_BINARY_H

#include <cu/policy.h>

typedef struct CuProgram {
    CuText name;
    uint64_t size;
    CuText sha256;
    CuStatus status;
    CuPolicyResults policy_results;
    CuVerdicts verdicts;
    CuText extra;
} CuProgram;

typedef CU_LIST(CuProgram) CuPrograms;

/* What a baseline keeps of a program. */
typedef struct CuProgramEntry {
    CuText name;
    uint64_t size;
    CuText sha256;
    CuText extra;
} CuProgramEntry;

typedef CU_LIST(CuProgramEntry) CuProgramEntries;

typedef struct CuProfile {
    CuText program_id;
    CuText scenario;
    uint64_t total_units;
    CuText extra;
} CuProfile;

typedef CU_LIST(CuProfile) CuProfiles;

#endif
