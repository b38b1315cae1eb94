/* The compute limit that a client should request for a transaction. See docs/client-limits.md. */
#ifndef CU_CLIENT_LIMIT_H
#define CU_CLIENT_LIMIT_H

#include <cu/binary.h>

/* SetComputeUnitLimit and SetComputeUnitPrice, at 150 CU each. */
enum { CU_CLIENT_BUDGET_INSTRUCTIONS_CU = 300 };

typedef struct CuClientLimit {
    uint64_t headroom; /* for what the same transaction costs more under other keys */
    uint64_t total;    /* with the budget instructions and the margin; at most 1,400,000 */
    bool capped;       /* the runtime's ceiling cut `total` short */
} CuClientLimit;

/* Gives the profile of one call, or NULL when it was not traced. */
typedef struct CuProfileFinder {
    const CuProfile *(*find)(void *profiles, const CuTransaction *transaction, const CuFrame *call);
    void *profiles;
} CuProfileFinder;

/*
 * The most bumps that the transaction's address searches can have tried. Logs do not show a search,
 * so all the own cost of a call with no profile is taken to be tries, apart from its CPI fees.
 * `finder` may be NULL.
 */
uint64_t cu_count_search_tries(const CuTransaction *transaction, const CuProfileFinder *finder);

/* For a whole transaction that cost `measured_cu` and tried at most `tries` bumps. */
CuClientLimit cu_client_limit(uint64_t measured_cu, uint64_t tries, double margin_pct);

/* The limit for a transaction of which only the cost is known. */
uint64_t cu_worst_case_limit(uint64_t cost);

/* Rounded up, and at most 1,400,000. */
uint64_t cu_add_margin(uint64_t units, double margin_pct);

#endif
