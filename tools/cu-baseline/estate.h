/* Divides stored entries among the rows that may be theirs, test by test. */
#ifndef CU_ESTATE_H
#define CU_ESTATE_H

#include "partners.h"

typedef struct CuHeir {
    const CuBaselineEntry *row;
    const CuBaselineEntry *own; /* the entry of its name; NULL when there is none */
} CuHeir;

typedef struct CuEstate {
    CU_LIST(const CuBaselineEntry *) entries;
    CU_LIST(CuHeir) heirs;
    const CuPartners *keeps_absent; /* as in CuRunRows */
} CuEstate;

typedef struct CuSettlement {
    CuTexts dissolved;                /* the names of the entries to take out */
    CU_LIST(CuBaselineEntry) entries; /* each replaces any of its name */
} CuSettlement;

/* Whether a save of part of a suite may have left tests of `own` in `entry`. */
bool cu_may_gain_tests(const CuBaselineEntry *own, const CuBaselineEntry *entry);

/* For an estate of one entry. */
void cu_divide_entry(CuArena *arena, CuEstate *estate, CuSettlement *settlement);

/*
 * For the entries and rows of one program that are named by a first byte. Where that is a bump or
 * part of a key, and no tag, a test's calls move to other rows when its keys change.
 */
void cu_follow_other_keys(CuArena *arena, CuEstate *estate, CuSettlement *settlement);

#endif
