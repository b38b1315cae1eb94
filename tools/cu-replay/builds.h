/* The builds that take the place of recorded programs. */
#ifndef CU_REPLAY_BUILDS_H
#define CU_REPLAY_BUILDS_H

#include "capture.h"

typedef struct CuReplacement {
    const CuStoredProgram *recorded;
    CuRecordedProgram named; /* the build's hash, and its file if it has one */
    uint64_t hash;
    uint64_t elf; /* the id of its bytes */
} CuReplacement;

typedef CU_LIST(CuReplacement) CuReplacements;

/* What the functions that add to a list of them work with. */
typedef struct CuBuildFinder {
    CuContext *context;
    CuArena *arena;
    const CuCapture *capture;
    const CuPairs *labels; /* by address */
} CuBuildFinder;

/* Each flag is FILE or ADDRESS=FILE. A file that points to no one program is exit 2. */
bool cu_replace_by_files(const CuBuildFinder *finder, const CuTexts *flags, CuReplacements *list);

/* Adds the node's builds of the programs that are not the team's, and that `others` leave alone. */
bool cu_replace_from_cluster(const CuBuildFinder *finder, CuText url, const CuReplacements *others,
                             CuReplacements *list, CuText *origin);

/* Adds the builds that another capture, in the same store, has of these programs. */
void cu_replace_from_capture(const CuBuildFinder *finder, const CuCapture *other,
                             CuReplacements *list);

/* The first that is of this program, or NULL. */
const CuReplacement *cu_find_replacement(const CuReplacements *list, const CuAddress *address,
                                         uint64_t recorded_hash);

/* A transaction's accounts with these builds in them. The same list when nothing changes. */
CuAccounts cu_apply_replacements(CuArena *arena, CuStore *store, const CuReplacements *list,
                                 CuAccounts accounts);

#endif
