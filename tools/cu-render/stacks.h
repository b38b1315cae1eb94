/* Costs as a tree of stacks: what folded stacks, flame graphs and size maps are all drawn from. */
#ifndef CU_STACKS_H
#define CU_STACKS_H

#include "base/arena.h"

#include <cu/report.h>

/* Deeper frames count in the last one drawn. Browsers stop nesting at about twice this. */
enum { CU_MAX_FLAME_DEPTH = 200 };

typedef struct CuFlame CuFlame;

struct CuFlame {
    CuText name;
    uint64_t own;
    uint64_t total;
    bool compared;      /* the next three are known */
    int64_t change;     /* of `total`, against the baseline */
    int64_t own_change; /* the part of that which is in no frame beneath */
    bool is_new;
    bool lower_bound; /* its total is one */
    size_t depth;
    CuFlame *caller; /* NULL at the root */
    CU_LIST(CuFlame *) children;
};

typedef struct CuFlameGraph {
    CuFlame *root;
    bool in_bytes;
    bool compared;       /* some frame is coloured by change */
    bool cheaper_sample; /* the compared sample was drawn, and another is more expensive */
    bool nameless;       /* the root only gathers its children, and is no part of their stacks */
} CuFlameGraph;

typedef enum CuSampleChoice {
    CU_MOST_EXPENSIVE_SAMPLE,
    CU_COMPARED_SAMPLE, /* the one in baseline_comparison, when its paths were kept */
} CuSampleChoice;

/* The compared sample. A profile goes under the frame whose own CU it explains exactly. */
CuFlameGraph cu_scenario_flames(CuArena *arena, const CuReport *report, const CuScenario *scenario);
/* One invocation. */
CuFlameGraph cu_profile_flames(CuArena *arena, const CuProfile *profile);
/* Sections, then crates, then functions. */
CuFlameGraph cu_program_flames(CuArena *arena, const CuProgram *program);

/* One sample of each scenario; without any, every traced call; without those, its programs. */
CuFlameGraph cu_report_flames(CuArena *arena, const CuReport *report, CuSampleChoice choice);

#endif
