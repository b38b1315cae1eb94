#include "cli/config_options.h"
#include "cli/owners.h"
#include "tree.h"

static bool run(CuInvocation *invocation) {
    return cu_run_filter(invocation, cu_tree_from_flags);
}

static const CuCommand program = {
    .name = "cu-tree",
    .operands = "[FILE...]",
    .summary =
        "Build each transaction's call tree from cu-parse's events, with inclusive and own CU.",
    .groups = {&cu_config_options, &cu_tree_options},
    .run = run,
    .writes_records = true,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
