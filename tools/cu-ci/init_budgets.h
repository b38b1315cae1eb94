/* The scenarios that `cu-ci init` declares, and that `cu-ci baseline prune` takes out again. */
#ifndef CU_INIT_BUDGETS_H
#define CU_INIT_BUDGETS_H

#include "cli/options.h"
#include "record/config.h"

/* Adds the scenario to `config`, with a budget above its samples, or says why it cannot. */
void cu_declare_scenario(CuInvocation *invocation, CuConfig *config, const CuScenario *scenario,
                         bool is_recorded);

/*
 * Removes from the config's file each of `unsampled` that `init` declared, and leaves every other
 * line as it is.
 */
bool cu_prune_config(CuInvocation *invocation, const CuTexts *unsampled);

#endif
