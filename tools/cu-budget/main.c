#include "budget.h"
#include "cli/config_options.h"
#include "cli/owners.h"

static bool run(CuInvocation *invocation) {
    return cu_run_filter(invocation, cu_budget_from_flags);
}

static const CuCommand program = {
    .name = "cu-budget",
    .operands = "[FILE...]",
    .summary = "Group transactions into scenarios, or merge scenarios, and check them against the "
               "absolute limits.",
    .groups = {&cu_config_options, &cu_budget_options},
    .run = run,
    .writes_records = true,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
