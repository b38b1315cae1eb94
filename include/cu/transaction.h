/* What cu-tree and cu-scope write. schemas/ gives their JSON form. */
#ifndef CU_TRANSACTION_H
#define CU_TRANSACTION_H

#include <cu/base.h>

typedef enum CuOutcome {
    CU_OUTCOME_NONE,
    CU_OUTCOME_SUCCESS,
    CU_OUTCOME_FAILED,
    CU_OUTCOME_UNKNOWN
} CuOutcome;

typedef enum CuExpected { CU_EXPECT_NONE, CU_EXPECT_SUCCESS, CU_EXPECT_FAILURE } CuExpected;

/* From the most certain to the least. */
typedef enum CuBasis {
    CU_BASIS_NONE,
    CU_BASIS_REPORTED,
    CU_BASIS_DERIVED,
    CU_BASIS_LOWER_BOUND
} CuBasis;

typedef enum CuDamage {
    CU_DAMAGE_NONE,
    CU_DAMAGE_TRUNCATED,    /* the runtime stopped logging */
    CU_DAMAGE_INCOMPLETE,   /* the capture lacks lines */
    CU_DAMAGE_INTERLEAVED,  /* lines of parallel tests are mixed */
    CU_DAMAGE_NO_LOGS,      /* there is a transaction and no log of it */
    CU_DAMAGE_NOT_MEASURED, /* a program ran with no `consumed` line */
    CU_DAMAGE_INCONSISTENT, /* the figures contradict each other */
} CuDamage;

/* From the most certain to the least. */
typedef enum CuLevel {
    CU_LEVEL_NONE,
    CU_LEVEL_HIGH,
    CU_LEVEL_MEDIUM,
    CU_LEVEL_LOW,
    CU_LEVEL_UNKNOWN
} CuLevel;

typedef enum CuAttribution {
    CU_ATTRIBUTION_NONE,
    CU_ATTRIBUTION_LOG_DELTA,
    CU_ATTRIBUTION_ESTIMATED,
    CU_ATTRIBUTION_UNKNOWN,
} CuAttribution;

typedef struct CuSource {
    CuText file;
    uint64_t line;
} CuSource;

typedef struct CuWarning {
    CuText code;    /* a kind of damage, `lower_bound` or `unbalanced_markers` */
    CuText message; /* the cause and the fix */
    uint64_t line;
} CuWarning;

typedef CU_LIST(CuWarning) CuWarnings;

/* An Anchor error, with the names that the log or the IDL gives it. */
typedef struct CuNamedError {
    CuText name;
    CuCount code;
    CuText message;
    CuText account;    /* that caused it */
    CuText constraint; /* the Anchor constraint that it broke */
} CuNamedError;

/* A call's searches for program addresses that have the same price for a try. */
typedef struct CuSearch {
    uint64_t count;
    uint64_t try_cu;
} CuSearch;

typedef CU_LIST(CuSearch) CuSearches;

/* What a recording knows of a call besides its log. */
typedef struct CuAnnotation {
    CuText program_hash; /* absent for a builtin */
    CuText profile;      /* its id */
    CuCount luck;        /* what the call spent on rejected bumps, without its CPIs */
    CuSearches searches; /* all that it makes, when its luck is known */
} CuAnnotation;

typedef CU_LIST(CuAnnotation) CuAnnotations;

typedef struct CuFrame CuFrame;
typedef CU_LIST(CuFrame) CuFrames;

struct CuFrame {
    CuText program_id;
    CuText label; /* the program's name */
    CuText instruction;
    CuText data;    /* the first 32 bytes of the instruction data, in hex */
    uint64_t line;  /* of its `invoke` */
    uint64_t depth; /* 1 at the top level */
    CuOutcome status;
    CuBasis basis; /* how units_consumed is known */
    CuText error;  /* the text after `failed: ` */
    CuNamedError *named_error;
    CuCount units_consumed; /* with its CPIs */
    CuCount self_units;     /* without them */
    CuCount units_at_fault; /* what it had spent when the VM faulted, which takes the rest too */
    CuCount remaining;      /* what the transaction had left when it began */
    CuDamage damage;        /* why it, or a frame in it, is unsound */
    bool unbalanced;        /* it succeeded, and its markers do not pair up */
    uint64_t markers;       /* how many scope markers it logged */
    uint64_t marker_cu;     /* an estimate of what its markers and readings cost */
    CuTexts accounts;       /* their names, from the IDL */
    CuTexts events;         /* the names of those it emitted, from the IDL */
    CuTexts logs;           /* its own lines */
    uint64_t log_index;     /* how many of its caller's logs come before it */
    CuAnnotation *annotation;
    CuFrames children;
    CuText extra; /* the JSON members that this release does not know */
};

static inline CuAnnotation cu_annotation_of(const CuFrame *frame) {
    return frame->annotation ? *frame->annotation : (CuAnnotation){0};
}

typedef struct CuScope {
    CuText name;
    CuCounts frame;       /* the index of its instruction, then of each child down to its frame */
    CuText parent;        /* the scope around it, which may be in a caller */
    uint64_t nesting;     /* how many scopes of its own frame are around it */
    uint64_t first_call;  /* how many of the frame's CPIs come before it */
    uint64_t calls;       /* how many lie inside it */
    bool segment;         /* it lies between two readings that have no marker */
    CuCount bracketed_cu; /* the first reading less the last */
    CuCount units_estimated; /* that, less the markers and readings inside */
    CuReal percentage_of_total;
    CuAttribution attribution_method;
    CuLevel confidence;
    CuTexts warnings; /* why it has no figure */
    CuText extra;
} CuScope;

typedef CU_LIST(CuScope) CuScopes;

typedef struct CuPoint {
    CuText name;
    CuCounts frame;       /* as in CuScope */
    CuText scope;         /* the one around it */
    CuCount remaining;    /* its reading */
    CuCount units_so_far; /* what its frame had spent by then */
} CuPoint;

typedef CU_LIST(CuPoint) CuPoints;

/* What a transaction takes besides CU. */
typedef struct CuFootprint {
    bool version_1;           /* its message holds its budget, as in SIMD-0385 */
    CuCount heap_bytes;       /* the heap size that it ran with, when something set it */
    CuCount data_limit;       /* the loaded accounts' data size that its message requests */
    CuCount loaded_bytes;     /* that size as the runtime counts it, by SIMD-0186 */
    uint64_t absent_accounts; /* those that it names and that did not exist */
} CuFootprint;

typedef struct CuTransaction {
    CuSource source;
    CuText signature;
    CuText test;
    CuText scenario; /* the name that the capture gives it */
    CuExpected expected;
    bool live;              /* it is a repeat of a scenario that cu-bench ran */
    bool boundary_inferred; /* the capture does not say where it begins and ends */
    CuText unverified;      /* why replay could not run it again, so that it is no sample */
    CuOutcome status;
    CuText error;     /* the innermost cause */
    CuCount total_cu; /* what the runtime charged */
    CuBasis total_basis;
    CuDamage unseen;   /* why instructions may have run that the log does not show */
    CuCount logged_cu; /* the top-level `consumed` lines alone */
    CuCount requested_limit;
    CuCount unit_price; /* in micro-lamports for each CU requested */
    CuCount writable_accounts;
    CuFootprint footprint;
    uint64_t cpi_count;
    uint64_t cpi_depth;          /* the deepest `invoke [N]`, less one */
    CuFrames instructions;       /* the top-level frames */
    uint64_t unrun_instructions; /* those of its message that a failure kept from running */
    CuTexts logs;                /* lines from `Log truncated` on, which belong to no frame */
    CuScopes scopes;
    CuPoints points;
    CuWarnings warnings;
    CuText extra;
    CuText test_binary;     /* with `test`, it identifies a test of libtest or nextest */
    CuText accounts_digest; /* a hash of the set of its accounts; only in a named test */
    CuText sends_digest;    /* likewise of its instructions, apart from keys and Compute Budget */
    uint64_t uncertain_cu;  /* of total_cu: builtins that may be a neighbour's */
} CuTransaction;

/* Which instructions of an IDL the input ran. */
typedef struct CuCoverage {
    CuText label;
    CuText program_id;
    CuText ran_as;         /* a program with no IDL that ran one of its instructions */
    uint64_t instructions; /* how many the IDL has */
    CuTexts uncovered;     /* those that no transaction ran */
    CuText idl;            /* the path that --idl gave */
} CuCoverage;

#endif
