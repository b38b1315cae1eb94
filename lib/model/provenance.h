/* How figures were made, and the rule that those made differently are not compared. */
#ifndef CU_PROVENANCE_H
#define CU_PROVENANCE_H

#include "base/arena.h"
#include "base/context.h"

/* One side of a comparison. */
typedef struct CuMeasuredOn {
    CuText name;
    CuPairs provenance;
} CuMeasuredOn;

/* Keys are the same in any letter case. Absent when there is none. */
CuText cu_provenance_get(const CuPairs *provenance, CuText key);
/* Adds or replaces, with copies, and keeps the keys sorted and in lower case. */
void cu_provenance_set(CuArena *arena, CuPairs *provenance, CuText key, CuText value);

/*
 * Adds what one part of an input says of itself. A later value replaces an earlier one, but for
 * `runtime`, which becomes a sorted list of all that were named. Keys keep their spelling.
 */
void cu_provenance_add(CuArena *arena, CuPairs *provenance, const CuPair *pair);

/* A fingerprint's config_hash, for the name of a grouping or of another way to pick samples. */
CuText cu_picking_hash(CuArena *arena, const char *way, bool focused);

/* The rule for every comparison: a side that does not say differs from none. */
bool cu_provenance_differs(CuText a, CuText b);

/*
 * Fails with exit 4 when two sides give different values for one of `keys`, which end in NULL.
 * Under `allow_mixed` it adds that key to `mixed` instead. A side that lacks a key differs from
 * none.
 */
bool cu_require_same_provenance(CuContext *context, CuArena *arena, const CuMeasuredOn *sides,
                                size_t count, const char *const *keys, bool allow_mixed,
                                CuTexts *mixed);

/* Says that the keys in `mixed` differ, if there are any. */
void cu_remark_on_mixed(CuArena *arena, CuTexts *remarks, const CuTexts *mixed);

/* Those of `keys` that it lacks. */
CuTexts cu_missing_provenance(CuArena *arena, const CuPairs *provenance, const char *const *keys);

/* With commas between them. */
CuText cu_list_texts(CuArena *arena, const CuTexts *texts);

#endif
