#include "cli/owners.h"
#include "scope.h"

static bool run(CuInvocation *invocation) {
    return cu_run_filter(invocation, cu_scope_from_flags);
}

static const CuCommand program = {
    .name = "cu-scope",
    .operands = "[FILE...]",
    .summary = "Add to each transaction the scopes that its markers and readings measure.",
    .run = run,
    .writes_records = true,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
