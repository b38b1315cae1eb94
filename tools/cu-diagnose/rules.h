/* The config's `rules`: jq expressions over scenario records, all run by one jq process. */
#ifndef CU_RULES_H
#define CU_RULES_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/scenario.h>

typedef struct CuRuleEngine CuRuleEngine;

/*
 * Copies the rules, and starts jq unless there are none. A missing jq or a bad expression is exit
 * 2, and gives NULL. The context must outlive the engine.
 */
CuRuleEngine *cu_rules_start(CuContext *context, const CuRules *rules);

/*
 * Adds a diagnostic for each hit, in `arena`, and the status and verdict that its severity calls
 * for. A rule that raises an error, or never answers, is exit 2.
 */
bool cu_rules_apply(CuRuleEngine *engine, CuArena *arena, CuScenario *scenario);

/* Takes NULL too. */
void cu_rules_stop(CuRuleEngine *engine);

#endif
