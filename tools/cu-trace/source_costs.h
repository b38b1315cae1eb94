/* Gives the CU of each instruction to source lines, and to the functions that were inlined. */
#ifndef CU_SOURCE_COSTS_H
#define CU_SOURCE_COSTS_H

#include "places.h"
#include "sites.h"

/* A site, seen through the calls that reached it. */
typedef struct CuPlacedSite {
    const CuSite *site;
    const CuPlace *place;
    const CuLineCosts *own_lines;  /* the place's, unless it is a call with no line of its own */
    const CuPlace *last_with_line; /* in its function, so far */
    CuText library; /* the function that `own_line` calls, when the site is in or beneath it */
    const CuLineCost *own_line; /* the nearest of the project's source, or NULL */
    CuText holder; /* the nearest function that is no part of the SDK or of its `work` */
    CuWork work;   /* the outermost that any of its callers does */
} CuPlacedSite;

typedef CU_LIST(CuPlacedSite) CuPlacedSites;

/* In the order of the sites. */
CuPlacedSites cu_place_sites(CuArena *arena, CuPlaces *places, const CuSites *sites);

/* Fills `lines` and the three `source_` lists. They point into `arena` and the places. */
void cu_cost_source(CuArena *arena, const CuPlacedSites *sites, CuProfile *profile);

/* Adds up the costs of each line, under its most expensive function, and sorts by cost. */
void cu_rank_lines(CuLineCosts *lines);
/* The same for each line and function. */
void cu_rank_calls(CuLineCosts *calls);

/* Compare two CuLineCosts by their lines, and by their functions too. */
int cu_order_lines(const void *a, const void *b);
int cu_order_calls(const void *a, const void *b);

#endif
