#include "program.h"

#include "base/number.h"

static CuMap growths_by_name(const CuGrowths *growths) {
    CuMap by_name = {0};
    CU_EACH (CuGrowth, growth, *growths)
        cu_map_put(&by_name, growth->name, growth);
    return by_name;
}

static CuFlame *enter_part(CuFlameBuilder *builder, CuFlame *whole, CuText name,
                           const CuMap *growths) {
    CuFlame *part = cu_enter_flame(builder, whole, name);
    const CuGrowth *growth = cu_map_get(growths, name);
    if (growth) {
        part->change = growth->delta_bytes;
        part->is_new = !growth->baseline_bytes.known;
    }
    return part;
}

static void add_functions(CuFlameBuilder *builder, CuFlame *code, const CuProgram *program,
                          const CuSizeChange *change) {
    CuMap crates = growths_by_name(&change->crates);
    CuMap functions = growths_by_name(&change->functions);
    bool by_crate = program->crates.count > 1;
    for (size_t i = 0; by_crate && i < program->crates.count; i++)
        enter_part(builder, code, program->crates.items[i].name, &crates);
    CU_EACH (const CuFunction, function, program->functions) {
        CuText crate = cu_or(function->crate, CU_TEXT("(other)"));
        CuFlame *group = by_crate ? cu_enter_flame(builder, code, crate) : code;
        uint64_t bytes = cu_min(function->size, code->own);
        cu_spend_in_flame(enter_part(builder, group, function->name, &functions), bytes);
        code->own -= bytes;
    }
    cu_map_free(&crates);
    cu_map_free(&functions);
}

void cu_add_program_flames(CuFlameBuilder *builder, CuFlame *top, const CuProgram *program) {
    static const CuSizeChange none = {0};
    const CuSizeChange *change =
        program->baseline_comparison ? program->baseline_comparison : &none;
    builder->graph.in_bytes = true;
    top->compared = change != &none;
    top->change = change->delta_bytes;
    top->own = program->size;
    CuMap sections = growths_by_name(&change->sections);
    CU_EACH (const CuSize, section, program->sections) {
        CuFlame *part = enter_part(builder, top, section->name, &sections);
        uint64_t bytes = cu_min(section->size, top->own);
        cu_spend_in_flame(part, bytes);
        top->own -= bytes;
        if (cu_is(section->name, ".text"))
            add_functions(builder, part, program, change);
    }
    cu_map_free(&sections);
}

CuFlameGraph cu_program_flames(CuArena *arena, const CuProgram *program) {
    CuFlameBuilder builder = cu_start_flames(arena, NULL, program->name);
    cu_add_program_flames(&builder, builder.graph.root, program);
    return cu_finish_flames(&builder);
}
