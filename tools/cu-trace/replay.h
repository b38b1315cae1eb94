/* Follows one invocation step by step, and charges each step to the stack that it ran in. */
#ifndef CU_REPLAY_H
#define CU_REPLAY_H

#include "call_tree.h"
#include "derivations.h"
#include "heap.h"
#include "sbf/routines.h"
#include "sites.h"

/* A step has r0 to r10 as they were before it, and then its slot. */
enum { CU_STEP_BYTES = 12 * 8 };

/* A transaction has at most 1.4 million CU, though a test may lift that. */
#define CU_MAX_TRACED_UNITS ((uint64_t)1 << 32)

/* What a replay leaves. It starts zeroed, and its owner calls cu_free_traced. */
typedef struct CuTraced {
    CuCallTree calls;
    uint64_t steps;
    bool stopped;         /* it never returned from its entrypoint */
    bool made_cpi;        /* so its own CU may hold a charge for the callee's heap */
    bool unknown_tries;   /* it dropped the bump of an address that it searched for */
    bool unknown_price;   /* any other doubt */
    bool unbounded_price; /* such a doubt that is not over the size of a CPI's accounts */
    CuCallNode *last;     /* where the last units went */
    uint64_t last_units;  /* how many in a row went there */
    CuDerivations derivations;
    CuSites sites;
    CuHeapUse heap;
    size_t deepest_call; /* the most functions that were on the stack at once */
} CuTraced;

/* Frees the tree, the sites and the derivations. The figures stay. */
void cu_free_traced(CuTraced *traced);

typedef enum CuReplayFault {
    CU_REPLAY_OK,
    CU_REPLAY_OTHER_CODE, /* the step is not in this image */
    CU_REPLAY_PAST_END,   /* the entrypoint had returned */
    CU_REPLAY_TOO_LARGE,  /* a limit of the call tree, or on units */
} CuReplayFault;

typedef struct CuReplay CuReplay;

/* A blank image takes each step's instruction as its own. */
CuReplay *cu_start_replay(const CuImage *image, bool legacy_cpi_price, CuTraced *traced);

/* Takes `count` steps from each of a trace's two files. A fault is in step `traced->steps` + 1. */
CuReplayFault cu_replay_steps(CuReplay *replay, const char *registers, const char *instructions,
                              size_t count);

/* Settles what was waiting on a later step, and frees the replay. */
void cu_end_replay(CuReplay *replay);

#endif
