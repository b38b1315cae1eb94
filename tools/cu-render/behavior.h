/* What a replayed build does differently, in the words of every format. */
#ifndef CU_RENDER_BEHAVIOR_H
#define CU_RENDER_BEHAVIOR_H

#include "report/page.h"

/* The instruction, and what differs in it. No two groups have one name, but for outcomes. */
CuText cu_name_behavior(CuArena *arena, const CuBehavior *change);

/* Such as "the size of `till`", with `quote` around the account's name. */
CuText cu_name_behavior_subject(CuArena *arena, const CuBehavior *change, const char *quote);

/* Such as "at bytes 8 to 15". Absent when the change is not one of bytes. */
CuText cu_describe_changed_bytes(CuArena *arena, const CuBehavior *change);

/* The test that the figures are from comes first. */
CuText cu_describe_behavior_tests(CuArena *arena, const CuBehavior *change);

/* One cause often changes several fields in the same tests, which are then named once. */
bool cu_next_behavior_shares_tests(CuArena *arena, const CuBehaviors *changes,
                                   const CuBehavior *change);

/* A sentence: what differs, what it was and is, and in which test. */
CuText cu_describe_behavior(CuArena *arena, const CuBehavior *change);

/* A section for each instruction, with at most `most` changes in all. */
void cu_add_behavior(CuDocument *document, const CuReport *report, size_t most);

#endif
