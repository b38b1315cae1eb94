/* The addresses that one invocation derives, and what its searches spend on rejected bumps. */
#ifndef CU_DERIVATIONS_H
#define CU_DERIVATIONS_H

#include "call_tree.h"
#include "prices.h"
#include "sites.h"

typedef struct CuSeedByte {
    uint64_t address;
    CuCount value;
} CuSeedByte;

typedef CU_LIST(CuSeedByte) CuSeedBytes;

/* One address, however many tries it took. */
typedef struct CuDerivation {
    CuSite *site;            /* of the syscall that judged its first try */
    const CuSite *last_site; /* NULL unless a loop of the program's own went round */
    CuCount last_verdict;
    CuCallNode *node;
    uint64_t first_units; /* what it costs when the first bump is accepted */
    uint64_t try_units;   /* what a rejected bump adds */
    uint64_t luck;
    bool is_search;
    bool is_open;      /* the bump was never read, so only a log tells its luck */
    CuCount original;  /* the index of an earlier derivation of the same address */
    CuSeedBytes seeds; /* with the program's address, without the bump; empty when not known */
} CuDerivation;

/* A syscall that has returned, or failed. */
typedef struct CuPricedCall {
    const CuSyscallUse *use;
    CuSite *site;
    CuCallNode *node;
    uint64_t units;
    uint64_t spent; /* by the invocation, this call included */
} CuPricedCall;

/* The sha256 call that the next curve check may be of. */
typedef struct CuHashedAddress {
    const CuSite *site; /* NULL when there is none */
    uint64_t slices, slice_count, result;
    uint64_t spent_before;
} CuHashedAddress;

/* Ready for use when zeroed. Its owner frees the arena. */
typedef struct CuDerivations {
    CuArena arena;
    CU_LIST(CuDerivation) all;
    CuHashedAddress hashed;
    bool was_rejected;       /* so the next try continues the last derivation */
    uint64_t spent_at_first; /* when the first try of that one was judged */
    uint64_t spent_at_last;
} CuDerivations;

/* Takes every syscall. For sol_try_find_program_address, the caller then settles the luck. */
void cu_follow_derivations(CuDerivations *derivations, const CuShadow *shadow,
                           const CuPricedCall *call);
void cu_end_derivations(CuDerivations *derivations, const CuImage *image);

#endif
