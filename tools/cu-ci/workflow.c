#include "workflow.h"

static const char opening[] =
    "name: Compute units\n"
    "\n"
    "on:\n"
    "  pull_request:\n"
    "  push: # pull requests can reuse what a run on their target branch has cached\n"
    "    branches: [main, master]\n"
    "\n"
    "permissions:\n"
    "  contents: read\n"
    "  pull-requests: write # for the comment\n"
    "\n"
    "jobs:\n"
    "  compute-units:\n"
    "    runs-on: ubuntu-latest\n"
    "    steps:\n"
    "      - uses: actions/checkout@v4\n"
    "        with:\n"
    "          submodules: true\n"
    "\n"
    "      # Install your Solana toolchain before this step. For other test frameworks, see\n"
    "      # docs/getting-logs.md in cu-tools.\n"
    "      - name: Run the tests\n"
    "        shell: bash # with pipefail, so that a failed test fails the step\n"
    "        run: cargo test-sbf -- --test-threads=1 --nocapture 2>&1 | tee test.log\n"
    "\n"
    "      - name: Check compute units\n";

static const char vendoring_advice[] =
    "        # Put cu-tools there with: git submodule add URL .github/actions/cu-tools\n";

static const char gate_inputs[] =
    "        with:\n"
    "          logs: test.log\n"
    "          baseline: .cu/baseline.json # commit what `cu-ci baseline save` writes\n"
    "          comment: true\n";

static bool is_action(CuText action) {
    for (size_t i = 0; i < action.length; i++)
        if (!cu_is_alnum(action.data[i]) && !strchr("-_./@+", action.data[i]))
            return false;
    if (cu_starts(action, "./"))
        return true;
    CuText repository = cu_take_until(&action, '@');
    CuText owner = cu_take_until(&repository, '/');
    return owner.length && cu_is_alnum(owner.data[0]) && repository.length && action.length;
}

bool cu_make_workflow(CuContext *context, CuArena *arena, CuText action, CuText *text) {
    if (action.data && !is_action(action))
        return cu_fail(context, CU_EXIT_USAGE,
                       "--action must be OWNER/REPO@REF, or a path that begins with ./, not `%.*s`",
                       CU_SHOW(action));
    *text =
        cu_format(arena, "%s%s        uses: %.*s\n%s", opening, action.data ? "" : vendoring_advice,
                  CU_SHOW(cu_or(action, CU_TEXT(CU_VENDORED_ACTION))), gate_inputs);
    return true;
}
