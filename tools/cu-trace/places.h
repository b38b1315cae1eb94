/* What each instruction of a program is a part of, worked out once for all its traces. */
#ifndef CU_PLACES_H
#define CU_PLACES_H

#include "own_source.h"
#include "sbf/builds.h"

#include <cu/binary.h>

/* Work that the names of its functions give away. */
typedef enum CuWork { CU_OTHER_WORK, CU_FORMATTING, CU_DESERIALISING } CuWork;

typedef struct CuPlace {
    /* The place's function, and then those inlined there. Of a library's, only the outermost. */
    CuTexts names;
    /* Where each of the project's functions among those is, outermost first. */
    CuLineCosts own_lines;
    CuLineCost line; /* the line table's, in any source; its `line` is 0 when there is none */
    CuWork work;
    bool is_merged; /* the compiler made it out of several lines */
    CuText library; /* the function that the last of `own_lines` calls, or else the outermost */
    CuText syscall; /* the one that it calls, if any */
} CuPlace;

/* Set the first three members, and leave the rest zero. */
typedef struct CuPlaces {
    const CuBuild *build;
    CuOwnSource *own_source;
    bool is_third_party; /* the project has the file, and does not build it */
    CuArena arena;
    CuDebugInfo *debug_info; /* NULL when there is none, and until the first place is asked for */
    bool is_corrupt;         /* so that is why there is none */
    CuPlace **by_slot;
    time_t built;
    const CuSourceFile *newer_source; /* a file that was changed after the build, if one was met */
    bool listed_source;               /* a profile has had its `source_files` */
    bool found_source;                /* some place was in the project's own source */
} CuPlaces;

const CuPlace *cu_place_at(CuPlaces *places, size_t slot);

void cu_free_places(CuPlaces *places);

#endif
