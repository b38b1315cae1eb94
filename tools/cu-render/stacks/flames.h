/* A tree of stacks with their costs. A flame is one box: a call, scope, function or section. */
#ifndef CU_STACKS_FLAMES_H
#define CU_STACKS_FLAMES_H

#include "base/map.h"

#include <cu/report.h>

/* Deeper flames count in the last one drawn. Browsers stop nesting at about twice this. */
enum { CU_MAX_FLAME_DEPTH = 200 };

typedef struct CuFlame CuFlame;

struct CuFlame {
    CuText name;
    uint64_t own;
    uint64_t total;
    bool compared;      /* the next three are known */
    int64_t change;     /* of `total`, against the baseline */
    int64_t own_change; /* the part of that which is in no flame beneath */
    bool is_new;
    bool lower_bound; /* its total is one */
    size_t depth;
    CuFlame *caller; /* NULL at the root */
    CU_LIST(CuFlame *) children;
};

typedef struct CuFlameGraph {
    CuFlame *root;
    bool in_bytes;
    bool compared;       /* some flame is coloured by change */
    bool cheaper_sample; /* the compared sample was drawn, and another is more expensive */
    bool nameless;       /* the root only gathers its children, and is no part of their stacks */
} CuFlameGraph;

typedef struct CuFlameBuilder {
    CuArena *arena;
    const CuReport *report;
    CuMap flames; /* by the caller's address and the name */
    CuFlameGraph graph;
} CuFlameBuilder;

/* Some CU, and the flame that spent them. */
typedef struct CuSpending {
    CuFlame *flame;
    uint64_t units;
    CuText profile; /* the id of the one that they were traced in; may be absent */
} CuSpending;

typedef CU_LIST(CuSpending) CuSpendings;

CuFlameBuilder cu_start_flames(CuArena *arena, const CuReport *report, CuText name);
CuFlameGraph cu_finish_flames(CuFlameBuilder *builder);

/* Finds or adds a flame under `caller`. A new one is compared if its caller is. */
CuFlame *cu_enter_flame(CuFlameBuilder *builder, CuFlame *caller, CuText name);
void cu_spend_in_flame(CuFlame *flame, uint64_t units);

/*
 * Adds one row of blame to the flames that it is about and to their callers, up to `stop` but not
 * that. Where the row is about several flames, only the callers that they share stay compared.
 */
void cu_blame_flames(const CuSpendings *spendings, const CuFlame *stop, int64_t change,
                     bool is_new);

#endif
