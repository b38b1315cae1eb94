/* The programs that a run of cu-trace knows: those that were given, and those that it finds. */
#ifndef CU_CATALOG_H
#define CU_CATALOG_H

#include "places.h"

/* What the command line asks for. */
typedef struct CuProfilingJob {
    const CuTexts *programs;
    const CuTexts *symbols;
    const CuTexts *folders;
    const CuTexts *logs;
    CuText project;
    bool legacy_cpi_price;
    bool luck_only;
} CuProfilingJob;

/* The programs that traces may be of. */
typedef struct CuCatalog {
    const CuProfilingJob *job;
    CuArena arena;
    CuOwnSource own_source;
    CuBuilds builds;
    CU_LIST(CuPlaces *) programs;
    CuImage blank; /* for the traces of any other */
    CuTexts tried; /* the paths that a search has opened */
} CuCatalog;

void cu_open_catalog(CuCatalog *catalog, const CuProfilingJob *job);
/* The job's programs, each of which must be one. */
bool cu_take_given_programs(CuContext *context, CuCatalog *catalog);
/* Those of the job's and the project's that can be read by now. True when any is new. */
bool cu_search_for_programs(CuContext *context, CuCatalog *catalog);
void cu_close_catalog(CuCatalog *catalog);

#endif
