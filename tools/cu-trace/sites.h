/* The CU of one invocation by instruction, kept apart for each chain of calls that reached it. */
#ifndef CU_SITES_H
#define CU_SITES_H

#include "base/map.h"

/* Only recursion reaches so many. */
enum { CU_MAX_SITES = 200000 };
enum { CU_RECENT_SITES = 1 << 13 };

typedef struct CuSite CuSite;

struct CuSite {
    const CuSite *caller; /* the call that entered its function; NULL in the entrypoint */
    size_t slot;          /* with the caller, this is the site's key */
    size_t index;         /* in `all` */
    uint64_t steps;       /* how often it ran, at 1 CU each */
    uint64_t syscall_units;
    const CuSite *previous; /* what its function ran just before it first ran; may be NULL */
    bool names_instruction; /* it logs the line that a scenario is named by */
};

typedef struct CuSites {
    CuArena arena;
    CU_LIST(CuSite *) all; /* a caller comes before the sites that it reached */
    CuSite *last;          /* of the last step */
    CuMap by_key;
    CuSite **recent; /* a cache, by the low bits of the slot */
} CuSites;

/* Sites are added between these two. Their owner then frees the arena. */
void cu_begin_sites(CuSites *sites);
void cu_end_sites(CuSites *sites, CuSite *last);

CuSite *cu_find_site(CuSites *sites, const CuSite *caller, size_t slot);

static inline CuSite *cu_site_at(CuSites *sites, const CuSite *caller, size_t slot) {
    CuSite *recent = sites->recent[slot % CU_RECENT_SITES];
    bool is_cached = recent && recent->caller == caller && recent->slot == slot;
    return is_cached ? recent : cu_find_site(sites, caller, slot);
}

/* Takes back the CU of the last steps, which an invocation that ran out was not charged. */
void cu_refund_sites(CuSites *sites, uint64_t units);

/* Equal for two invocations of a program that ran the same instructions at the same cost. */
uint64_t cu_hash_sites(const CuSites *sites, uint64_t seed);

#endif
