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
    int64_t change; /* against the baseline: of `own` for CU, and of `total` for bytes */
    bool compared;  /* so a `change` of 0 means that there was none */
    bool is_new;
    bool lower_bound; /* its total is one */
    bool is_function; /* its change is over all the stacks that end in it */
    size_t depth;
    CU_LIST(CuFlame *) children;
};

typedef struct CuFlameGraph {
    CuFlame *root;
    bool in_bytes;
    bool compared;       /* some frame is coloured by change */
    bool cheaper_sample; /* than the dearest was drawn, since that one was compared */
    bool nameless;       /* the root only gathers its children, and is no part of their stacks */
} CuFlameGraph;

typedef enum CuSampleChoice {
    CU_DEAREST_SAMPLE,
    CU_COMPARED_SAMPLE, /* the one in baseline_comparison, when its paths were kept */
} CuSampleChoice;

/* The compared sample. A profile goes under the frame whose own CU it explains exactly. */
CuFlameGraph cu_scenario_flames(CuArena *arena, const CuReport *report, const CuScenario *scenario);
CuFlameGraph cu_profile_flames(CuArena *arena, const CuReport *report, const CuProfile *profile);
/* Sections, then crates, then functions. */
CuFlameGraph cu_program_flames(CuArena *arena, const CuProgram *program);

/* Its scenarios; without any, its profiles summed; without those, its programs. */
CuFlameGraph cu_report_flames(CuArena *arena, const CuReport *report, CuSampleChoice choice);

#endif
