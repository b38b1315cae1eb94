#include "cli/owners.h"
#include "cli/program.h"
#include "record/stream.h"
#include "render.h"

static bool run(CuInvocation *invocation) {
    if (!cu_check_render_settings(invocation))
        return false;
    CuRenderSettings settings = cu_render_settings_from_flags(invocation);
    CuStage *stage = cu_render_create(invocation->context, &settings);
    bool ok = cu_read_record_files(invocation->context, &invocation->operands, stage, NULL) &&
              stage->finish(stage);
    stage->destroy(stage);
    return ok;
}

static const CuCommand program = {
    .name = "cu-render",
    .operands = "[FILE...]",
    .summary = "Write a report of scenarios, programs and profiles, or draw transactions as trees. "
               "The exit code is the verdict.",
    .groups = {&cu_render_options, &cu_history_options},
    .run = run,
    .owner_of = cu_owner_of_flag,
};

int main(int argc, char **argv) {
    return cu_main(&program, argc, argv);
}
