#include "stacks.h"

#include "base/escape.h"
#include "formats.h"
#include "model/function_costs.h"

#include <inttypes.h>

static void add_profiles(CuFlameBuilder *builder, const CuProfiles *profiles) {
    bool one_program = true;
    CU_EACH (const CuProfile, profile, *profiles)
        one_program &= cu_equal(profile->program, profiles->items->program);
    CuFlame *root = builder->graph.root;
    CU_EACH (const CuProfile, profile, *profiles) {
        CuFlame *top = one_program ? root : cu_enter_flame(builder, root, profile->program);
        cu_add_profile_flames(builder, top, profile, cu_profile_calls(profile), NULL);
    }
}

CuFlameGraph cu_report_flames(CuArena *arena, const CuReport *report, CuSampleChoice choice) {
    CuFlameBuilder builder = cu_start_flames(arena, report, CU_TEXT("all"));
    CuFlame *root = builder.graph.root;
    builder.graph.nameless = true;
    if (report->scenarios.count)
        CU_EACH (const CuScenario, scenario, report->scenarios)
            cu_add_scenario_flames(&builder, cu_enter_flame(&builder, root, scenario->name),
                                   scenario, choice);
    else if (report->profiles.count)
        add_profiles(&builder, &report->profiles);
    else
        CU_EACH (const CuProgram, program, report->programs)
            cu_add_program_flames(&builder, cu_enter_flame(&builder, root, program->name), program);
    return cu_finish_flames(&builder);
}

/* `stack` holds the callers' names, each with its `;`. */
static void put_folded(CuBuffer *out, CuBuffer *stack, const CuFlame *flame) {
    size_t callers = stack->length;
    cu_put_terminal(stack, flame->name);
    for (size_t i = callers; i < stack->length; i++)
        if (stack->data[i] == ';')
            stack->data[i] = ',';
    if (flame->own)
        cu_printf(out, "%.*s %" PRIu64 "\n", CU_SHOW(*stack), flame->own);
    cu_putc(stack, ';');
    for (size_t i = 0; i < flame->children.count; i++)
        put_folded(out, stack, flame->children.items[i]);
    stack->length = callers;
}

void cu_render_folded(const CuPage *page) {
    CuFlameGraph graph = cu_report_flames(page->arena, page->report, CU_MOST_EXPENSIVE_SAMPLE);
    CuBuffer stack = {0};
    for (size_t i = 0; i < graph.root->children.count; i++)
        put_folded(page->out, &stack, graph.root->children.items[i]);
    cu_buffer_free(&stack);
}
