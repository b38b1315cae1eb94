#include "sites.h"

#include "base/number.h"

#include <stdlib.h>

void cu_begin_sites(CuSites *sites) {
    sites->recent = (CuSite **)cu_allocate(CU_RECENT_SITES, sizeof(CuSite *));
}

void cu_end_sites(CuSites *sites, CuSite *last) {
    sites->last = last;
    free((void *)sites->recent);
    sites->recent = NULL;
    cu_map_free(&sites->by_key);
}

static CuText key_of(const CuSite *site) {
    return (CuText){(const char *)site, offsetof(CuSite, index)};
}

CuSite *cu_find_site(CuSites *sites, const CuSite *caller, size_t slot) {
    CuSite wanted = {.caller = caller, .slot = slot, .index = sites->all.count};
    CuSite *site = cu_map_get(&sites->by_key, key_of(&wanted));
    if (!site) {
        site = *CU_APPEND(&sites->arena, sites->all) = CU_NEW(&sites->arena, CuSite);
        *site = wanted;
        cu_map_put(&sites->by_key, key_of(site), site);
    }
    return sites->recent[slot % CU_RECENT_SITES] = site;
}

/* Returns what is left to take. */
static uint64_t take(uint64_t *from, uint64_t units) {
    uint64_t taken = cu_min(*from, units);
    *from -= taken;
    return units - taken;
}

/* The order of the last steps is not kept, so this goes back by when each site first ran. */
void cu_refund_sites(CuSites *sites, uint64_t units) {
    for (size_t i = 0; units && i < sites->all.count; i++) {
        CuSite *site =
            sites->all.items[(sites->last->index + sites->all.count - i) % sites->all.count];
        units = take(&site->steps, take(&site->syscall_units, units));
    }
}

uint64_t cu_hash_sites(const CuSites *sites, uint64_t seed) {
    CU_EACH (CuSite *const, item, sites->all) {
        const CuSite *site = *item;
        uint64_t words[] = {site->caller ? site->caller->index + 1 : 0, site->slot, site->steps,
                            site->syscall_units};
        seed = cu_hash((CuText){(const char *)words, sizeof words}, seed);
    }
    return seed;
}
