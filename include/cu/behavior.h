/* What cu-replay finds when another build does something else. schemas/ gives their JSON form. */
#ifndef CU_BEHAVIOR_H
#define CU_BEHAVIOR_H

#include <cu/base.h>

typedef enum CuBehaviorKind {
    CU_BEHAVIOR_NONE,
    CU_BEHAVIOR_OUTCOME,
    CU_BEHAVIOR_RETURN_DATA,
    CU_BEHAVIOR_EVENT,
    CU_BEHAVIOR_LAMPORTS,
    CU_BEHAVIOR_OWNER,
    CU_BEHAVIOR_SIZE,
    CU_BEHAVIOR_DATA,
} CuBehaviorKind;

/* One difference in one transaction. In a report, it is the first of its group. */
typedef struct CuBehavior {
    CuBehaviorKind kind;
    CuText test;
    CuText instruction;         /* `LABEL::Instruction`, from cu-tree on */
    uint64_t instruction_index; /* among the top-level frames */
    CuText address;             /* of the account */
    CuText account;             /* its name, from the IDL */
    CuCount account_index;      /* among the instruction's accounts */
    CuText field;               /* `Type.field`, from the IDL */
    CuCount offset;             /* of the bytes that are shown */
    CuCount length;
    CuText before;
    CuText after;
    bool allowed;          /* so it fails no gate */
    uint64_t transactions; /* how many have such a difference; only in a report */
    CuTexts other_tests;   /* the first few that they are of */
} CuBehavior;

typedef CU_LIST(CuBehavior) CuBehaviors;

#endif
