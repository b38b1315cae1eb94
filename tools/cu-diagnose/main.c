#include "cli/owners.h"
#include "diagnose.h"

static bool run(CuInvocation *invocation) {
    return cu_run_filter(invocation, cu_diagnose_from_flags);
}

static const CuCommand program = {
    .name = "cu-diagnose",
    .operands = "[FILE...]",
    .summary = "Add confidence and diagnostics to each scenario, and run the config's rules.",
    .groups = {&cu_diagnose_options},
    .run = run,
    .writes_records = true,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
