/* Follows one invocation step by step, and charges each step to the stack that it ran in. */
#ifndef CU_STEPPER_H
#define CU_STEPPER_H

#include "call_tree.h"
#include "derivations.h"
#include "heap.h"
#include "sbf/routines.h"
#include "sites.h"

/* A step has r0 to r10 as they were before it, and then its slot. */
enum { CU_STEP_BYTES = 12 * 8 };

/* A transaction has at most 1.4 million CU, though a test may lift that. */
#define CU_MAX_TRACED_UNITS ((uint64_t)1 << 32)

/* What the steps add up to. It starts zeroed, and its owner calls cu_free_execution. */
typedef struct CuExecution {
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
} CuExecution;

/* Frees the tree, the sites and the derivations. The figures stay. */
void cu_free_execution(CuExecution *execution);

typedef enum CuStepFault {
    CU_STEP_OK,
    CU_STEP_OTHER_CODE, /* the step is not in this image */
    CU_STEP_PAST_END,   /* the entrypoint had returned */
    CU_STEP_TOO_LARGE,  /* a limit of the call tree, or on units */
} CuStepFault;

typedef struct CuStepper CuStepper;

/* A blank image takes each step's instruction as its own. */
CuStepper *cu_start_stepper(const CuImage *image, bool legacy_cpi_price, CuExecution *execution);

/* Takes `count` steps from each of a trace's two files. A fault is in step `traced->steps` + 1. */
CuStepFault cu_take_steps(CuStepper *stepper, const char *registers, const char *instructions,
                          size_t count);

/* Settles what was waiting on a later step, and frees the stepper. */
void cu_end_stepper(CuStepper *stepper);

#endif
