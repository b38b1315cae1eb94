/*
 * A plan that passes its checks still does after a search has varied it and printed it.
 * Seeds: plans
 */
#include "cu-bench/knobs.h"
#include "cu-bench/trial.h"
#include "fuzz.h"

#include <stdlib.h>

static bool read_plan(CuArena *arena, CuText text, const char *path, CuPlan *plan) {
    CuContext context = {0};
    CuValue root;
    return (cu_ends(cu_text(path), ".toml") ? cu_parse_toml : cu_parse_yaml)(&context, arena, text,
                                                                             path, &root) &&
           cu_bind_plan(&context, arena, &root, path, plan) &&
           cu_check_plan(&context, plan, true, CU_GENERATED_PAYER);
}

static void try_as(CuText text, const char *path) {
    CuArena arena = {0};
    CuKnobs knobs = {0};
    CuBuffer printed = {0};
    CuPlan plan;
    if (read_plan(&arena, text, path, &plan)) {
        cu_find_knobs(&knobs, &arena, &plan, plan.instruction.items);
        if (knobs.list.count) {
            cu_turn_knobs(&knobs);
            cu_keep_knobs(&knobs);
        }
        cu_put_plan(&printed, &arena, &plan);
        if (!read_plan(&arena, cu_buffer_text(&printed), path, &plan))
            abort();
    }
    cu_buffer_free(&printed);
    cu_knobs_free(&knobs);
    cu_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_as((CuText){(const char *)data, size}, "plan.toml");
    try_as((CuText){(const char *)data, size}, "plan.yaml");
    return 0;
}
