/* The compute limit that a client should request for a transaction. See docs/client-limits.md. */
#ifndef CU_CLIENT_LIMIT_H
#define CU_CLIENT_LIMIT_H

#include <cu/sequence.h>

enum { CU_BUDGET_INSTRUCTION_COST = 150 };

typedef struct CuClientLimit {
    bool sets_data_size; /* `budget` allows for SetLoadedAccountsDataSizeLimit */
    uint64_t heap_cost;  /* what the runtime charges for the heap frame */
    uint64_t budget;     /* for the Compute Budget instructions */
    uint64_t headroom;   /* for what the same transaction costs more under other keys */
    uint64_t total;      /* the base cost and those three, with the margin; at most 1,400,000 */
    bool capped;         /* the runtime's ceiling cut `total` short */
} CuClientLimit;

CuClientLimit cu_client_limit(CuDemand demand, bool is_version_1, double margin_pct);

/* One instruction's share of a limit: nothing for the heap or the Compute Budget program. */
uint64_t cu_instruction_limit(CuDemand demand, double margin_pct);

/* The limit for a transaction of which only the cost is known. */
uint64_t cu_worst_case_limit(uint64_t cost);

/* Rounded up, and at most 1,400,000. */
uint64_t cu_add_margin(uint64_t units, double margin_pct);

#endif
