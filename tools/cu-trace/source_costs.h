/* Gives the CU of each instruction to source lines, and to the functions that were inlined. */
#ifndef CU_SOURCE_COSTS_H
#define CU_SOURCE_COSTS_H

#include "places.h"
#include "sites.h"

/* A site, seen through the calls that reached it. */
typedef struct CuPlacedSite {
    const CuSite *site;
    const CuPlace *place;
    const CuLineCost
        *own_line; /* the nearest line of the project's source; NULL when there is none */
    CuWork work;   /* the outermost that any of its callers does */
} CuPlacedSite;

typedef CU_LIST(CuPlacedSite) CuPlacedSites;

/* In the order of the sites. */
CuPlacedSites cu_place_sites(CuArena *arena, CuPlaces *places, const CuSites *sites);

/* Fills `lines` and the three `source_` lists. They point into `arena` and the places. */
void cu_cost_source(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile);

/* Adds up the costs of each line, and puts the most expensive first. */
void cu_rank_lines(CuLineCosts *lines);

#endif
