/* The CU of one invocation, by call stack. A zeroed tree is ready for use. */
#ifndef CU_CALL_TREE_H
#define CU_CALL_TREE_H

#include "base/arena.h"
#include "base/map.h"

#include <cu/binary.h>

/* The runtime allows 64 calls deep. The other two keep a profile within the size of a record. */
enum { CU_MAX_TRACED_DEPTH = 128, CU_MAX_STACKS = 50000, CU_MAX_STACK_TEXT_BYTES = 32 << 20 };

typedef struct CuCallTally CuCallTally;
typedef struct CuCallNode CuCallNode;

struct CuCallNode {
    CuCallNode *parent;
    CuCallTally *tally; /* with the parent, this is the node's key */
    uint64_t units;
    size_t depth;
    size_t stack_bytes;
};

typedef struct CuCallTree {
    CuArena arena;
    CuMap tallies_by_name;
    CuMap nodes_by_key;
    CU_LIST(CuCallTally *) tallies;
    CU_LIST(CuCallNode *) nodes;
    size_t stack_bytes;
    uint64_t units;
} CuCallTree;

/* Counts a call from `caller`, which is NULL at the top. NULL when that passes a limit. */
CuCallNode *cu_enter_call(CuCallTree *tree, CuCallNode *caller, CuText name, bool syscall);

/* Notes that the node's syscall may have cost more than it was charged. */
void cu_doubt_call(const CuCallNode *node);

/* Fills the total, the unpriced syscalls, the functions and the stacks, in the tree's arena. */
void cu_summarise_calls(CuCallTree *tree, CuProfile *profile);

/* Adds CU that only the log shows. The lists that change are copied, so a copy of a profile may
 * take them. */
void cu_add_unattributed(CuArena *arena, CuProfile *profile, uint64_t rest);

void cu_free_call_tree(CuCallTree *tree);

#endif
