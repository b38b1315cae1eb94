/* What cu-tree and cu-scope write. schemas/ describes every field. */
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
    CU_DAMAGE_TRUNCATED,
    CU_DAMAGE_INCOMPLETE,
    CU_DAMAGE_INTERLEAVED,
    CU_DAMAGE_NO_LOGS,
    CU_DAMAGE_NOT_MEASURED,
    CU_DAMAGE_INCONSISTENT,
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
    CuText code;
    CuText message;
    uint64_t line;
} CuWarning;

typedef CU_LIST(CuWarning) CuWarnings;

/* An Anchor error, with the names that the log or the IDL gives it. */
typedef struct CuNamedError {
    CuText name;
    CuCount code;
    CuText message;
    CuText account;
    CuText constraint;
} CuNamedError;

typedef struct CuFrame CuFrame;
typedef CU_LIST(CuFrame) CuFrames;

struct CuFrame {
    CuText program_id;
    CuText label;
    CuText instruction;
    CuText data;
    uint64_t line;
    uint64_t depth;
    CuOutcome status;
    CuBasis basis;
    CuText error;
    CuNamedError *named_error;
    CuCount units_consumed;
    CuCount self_units;
    CuCount remaining;
    CuDamage damage;
    bool unbalanced;
    uint64_t markers;
    uint64_t marker_cu;
    CuTexts accounts;
    CuTexts events;
    CuTexts logs;
    uint64_t log_index;
    CuFrames children;
    CuText extra;
};

typedef struct CuScope {
    CuText name;
    CuCounts frame;
    CuText parent;
    uint64_t nesting;
    uint64_t first_call;
    uint64_t calls;
    bool segment;
    CuCount bracketed_cu;
    CuCount units_estimated;
    CuReal percentage_of_total;
    CuAttribution attribution_method;
    CuLevel confidence;
    CuTexts warnings;
    CuText extra;
} CuScope;

typedef CU_LIST(CuScope) CuScopes;

typedef struct CuPoint {
    CuText name;
    CuCounts frame;
    CuText scope;
    CuCount remaining;
    CuCount units_so_far;
} CuPoint;

typedef CU_LIST(CuPoint) CuPoints;

typedef struct CuTransaction {
    CuSource source;
    CuText signature;
    CuText test;
    CuText scenario;
    CuExpected expected;
    bool live;
    bool boundary_inferred;
    CuOutcome status;
    CuText error;
    CuCount total_cu;
    CuBasis total_basis;
    CuDamage unseen;
    CuCount logged_cu;
    CuCount requested_limit;
    CuCount unit_price;
    CuCount writable_accounts;
    uint64_t cpi_count;
    uint64_t cpi_depth;
    CuFrames instructions;
    CuTexts logs;
    CuScopes scopes;
    CuPoints points;
    CuWarnings warnings;
    CuText extra;
    CuText test_binary;     /* with `test`, it identifies a test of libtest or nextest */
    CuText accounts_digest; /* a hash of the set of its accounts; only in a named test */
    uint64_t
        uncertain_cu; /* of total_cu: builtins that may be of the transaction before or after */
} CuTransaction;

/* Which instructions of an IDL the input ran. */
typedef struct CuCoverage {
    CuText label;
    CuText program_id;
    uint64_t instructions;
    CuTexts uncovered;
    CuText idl; /* the path that --idl gave */
} CuCoverage;

#endif
