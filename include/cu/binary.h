/* What cu-elf and cu-trace write. schemas/ gives their JSON form. */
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
    CuText name;               /* demangled */
    CuText crate;              /* absent for C, and in a stripped build */
    uint64_t address;          /* as in the symbol table */
    uint64_t size;             /* in bytes */
    uint64_t frame_bytes;      /* the stack that its own code uses */
    uint64_t estimated_cu;     /* each instruction once, and each syscall at its lowest price */
    CuTexts syscalls;          /* those that it calls itself */
    bool unnamed;              /* it has no symbol, so its name is `fn_` and a hash of its code */
    bool frame_is_lower_bound; /* the frame ends in an object whose size the code does not show */
} CuFunction;

typedef CU_LIST(CuFunction) CuFunctions;

/* A section, crate or function whose size changed. */
typedef struct CuGrowth {
    CuText name;
    int64_t delta_bytes;
    CuCount baseline_bytes; /* absent when it is new */
    CuCount current_bytes;  /* absent when it is gone */
} CuGrowth;

typedef CU_LIST(CuGrowth) CuGrowths;

/* A program against an earlier build of it. Each list has the greatest growth first. */
typedef struct CuSizeChange {
    uint64_t baseline_size;
    int64_t delta_bytes;
    CuReal delta_pct;
    int64_t delta_lamports; /* the change in rent */
    CuGrowths sections;
    CuGrowths crates;
    CuGrowths functions;
} CuSizeChange;

/* One .so file. Sections, crates, functions and constants each come largest first. */
typedef struct CuProgram {
    CuText name;   /* the file's stem */
    CuText file;   /* its path, as given */
    uint64_t size; /* in bytes */
    CuText sha256;
    uint64_t machine; /* the ELF machine number */
    uint64_t sbpf_version;
    bool stripped; /* the file has no symbol table */
    uint64_t instruction_count;
    uint64_t lamports_per_byte; /* the rate of rent that was assumed */
    uint64_t rent_lamports;     /* the rent-exempt balance of its program data account */
    CuCount max_frame_bytes;    /* the largest frame of any function */
    CuSizes sections;
    CuSizes crates;
    CuFunctions functions;
    CuSizes constants; /* the largest pieces of read-only data */
    CuDiagnostics diagnostics;
    CuSizeChange *baseline_comparison; /* NULL when there is no earlier build */
    CuStatus status;                   /* the worst of its results */
    CuPolicyResults policy_results;
    CuVerdicts verdicts;           /* why it fails the run */
    CuText extra;                  /* the members that this release does not know */
    bool max_frame_is_lower_bound; /* some function's frame may be larger than max_frame_bytes */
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
    uint64_t self_units;      /* without its callees and syscalls */
    uint64_t inclusive_units; /* with them */
    uint64_t calls;           /* 0 when that is not known, as for a function that was inlined */
    bool syscall;
} CuFunctionCost;

typedef CU_LIST(CuFunctionCost) CuFunctionCosts;

typedef struct CuStackCost {
    CuText stack;   /* names from the entrypoint down, joined by `;` */
    uint64_t units; /* spent in the last of them */
} CuStackCost;

typedef CU_LIST(CuStackCost) CuStackCosts;

typedef struct CuLineCost {
    CuText file;
    uint64_t line;
    CuText function;
    uint64_t units;
    CuText text; /* the line's source without its indent; only in source_lines */
} CuLineCost;

typedef CU_LIST(CuLineCost) CuLineCosts;

/* What one invocation could save at one place. */
typedef struct CuSaving {
    CuText id;
    uint64_t units; /* 0 for a search that rejected no bump under these keys */
    CuText file;    /* absent when the project has no line for it */
    uint64_t line;
    CuText function;
    CuText text;
} CuSaving;

typedef CU_LIST(CuSaving) CuSavings;

/* A line that has code, or a function and its first line. */
typedef struct CuRunCount {
    uint64_t line;
    uint64_t runs;
    CuText name; /* absent for a line */
} CuRunCount;

typedef CU_LIST(CuRunCount) CuRunCounts;

typedef struct CuFileCoverage {
    CuText file;
    CuRunCounts lines;
    CuRunCounts functions;
} CuFileCoverage;

typedef CU_LIST(CuFileCoverage) CuFileCoverages;

/* One call of a program in a capture. */
typedef struct CuTracedFrame {
    uint64_t line;      /* of its transaction */
    uint64_t remaining; /* the CU left when it began, which tells it from the others there */
} CuTracedFrame;

/* One invocation. The self_units of its functions add up to total_units, and so do its stacks. */
typedef struct CuProfile {
    CuText program; /* the stem of its file */
    CuText program_id;
    bool third_party; /* the project has its file, and does not build it */
    CuText scenario;
    CuText trace;         /* the stem of the trace's files */
    uint64_t steps;       /* the instructions that ran */
    bool stopped;         /* it faulted or ran out of CU */
    uint64_t total_units; /* without the programs that it called */
    CuBasis total_basis;
    CuText priced_on; /* the runtime that it was replayed on, if another one was recorded */
    CuTexts unpriced_syscalls;   /* those that may have cost more than is shown */
    uint64_t unattributed_units; /* what the log shows beyond the trace */
    CuFunctionCosts functions;   /* by symbol, so inlined code counts for its caller */
    CuStackCosts stacks;
    CuLineCosts lines; /* the most expensive lines of any source, libraries included */
    CuText extra;      /* the members that this release does not know */
    CuText id;         /* a hash of its costs, which stays the same when lines only move */
    CuText test;       /* the first test that made this invocation */
    uint64_t calls;    /* how many equal invocations it stands for; 0 means one */
    bool stripped;     /* no symbols were found, so its functions are named by their code */
    CuCount peak_heap_bytes;
    CuCount peak_call_depth;
    CuStackCosts source_stacks;       /* `stacks`, with the functions that were inlined */
    CuFunctionCosts source_functions; /* the project's own, with the library code they use */
    CuLineCosts source_lines;  /* every cost, at the nearest line of the project's own source */
    CuLineCosts helper_calls;  /* `function` is one of the project's that several lines call */
    CuLineCosts library_calls; /* `function` is what one of the most expensive lines calls */
    CuFileCoverages source_runs;
    CuFileCoverages source_files; /* all that has code; only in one profile of each program */
    CuSavings savings;
    CuDiagnostics diagnostics;     /* savings, and warnings near the runtime's limits */
    CU_LIST(CuTracedFrame) frames; /* only in the `.profiles` file of an older release */
} CuProfile;

typedef CU_LIST(CuProfile) CuProfiles;

/* The CU of one call path, scope, stretch, function or scenario. */
typedef struct CuCost {
    CuText name;
    uint64_t units;
} CuCost;

typedef CU_LIST(CuCost) CuCosts;

/* What a baseline keeps of a profile. It has no line numbers, so moving code does not change it. */
typedef struct CuKeptProfile {
    CuText id;
    CuText program;
    CuCosts functions; /* by symbol, sorted; a syscall is `CALLER > SYSCALL` */
    CuPairs lines;     /* for each source function, `HASH:CU` for each of its lines, in order */
} CuKeptProfile;

typedef CU_LIST(CuKeptProfile) CuKeptProfiles;

/* A function, a line or a syscall whose cost changed. */
typedef struct CuCodeBlame {
    CuText name;   /* of the function or the syscall */
    CuText file;   /* absent for a row that has no place in today's source */
    uint64_t line; /* 0 for such a row */
    CuText text;   /* the line's source */
    int64_t delta_units;
    CuCount baseline_units; /* absent when it is new */
    CuCount current_units;  /* absent when it is gone */
} CuCodeBlame;

typedef CU_LIST(CuCodeBlame) CuCodeBlames;

/* Three splits of the change in a sample's traced code. Each has the largest change first. */
typedef struct CuCodeChange {
    CuCodeBlames functions; /* the project's own, inlined or not; empty without source lines */
    CuCodeBlames lines;
    CuCodeBlames syscalls; /* with one row for the virtual machine's own steps */
} CuCodeChange;

#endif
