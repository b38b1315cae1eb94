#include "cli/owners.h"
#include "cli/program.h"
#include "render.h"

static const CuCommand program = {
    .name = "cu-render",
    .operands = "[FILE...]",
    .summary = "Write a report of scenarios, programs and profiles, or draw transactions as trees. "
               "The exit code is the verdict.",
    .groups = {&cu_render_options, &cu_history_options},
    .run = cu_run_render,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
