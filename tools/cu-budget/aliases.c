#include "aliases.h"

#include "model/solana.h"

/* One that has samples of its own passes its limits only to what used to be among them. */
static CuTally *find_declared(CuArena *arena, const CuMap *declared, const CuTally *tally) {
    const CuKnownProgram *known = cu_known_program(tally->program_id);
    const CuText programs[] = {cu_program_part(tally->name, tally->instruction), tally->program_id,
                               known ? known->label : tally->program_id};
    bool failed = cu_ends(tally->name, CU_FAILED_SUFFIX);
    CuSamples samples = cu_list_extremes(arena, &tally->extremes);
    CuText first_byte = tally->instruction.length ? cu_first_byte_of(arena, &samples) : (CuText){0};
    CuTexts instructions = cu_former_instructions(arena, tally->instruction, first_byte);
    CuText broader = cu_broader_scenario(arena, tally->name, tally->instruction);
    CU_EACH (const CuText, instruction, instructions)
        for (size_t i = 0; i < CU_LENGTH(programs); i++) {
            CuText name = cu_scenario_name(arena, programs[i], *instruction, failed);
            CuTally *found = cu_map_get(declared, cu_loose_name(arena, name));
            if (found && (!found->origin || cu_equal(found->name, broader)))
                return found;
        }
    return NULL;
}

void cu_adopt_renamed(CuSampler *sampler) {
    CuArena arena = {0};
    CuArena scratch = {0};
    CuMap declared = {0};
    for (size_t i = 0; i < sampler->tallies.count; i++) {
        CuTally *tally = sampler->tallies.items[i];
        if (!tally->config || tally->origin > CU_ORIGIN_AUTOMATIC)
            continue;
        CuText name = cu_loose_name(&arena, tally->name);
        if (!tally->origin || !cu_map_get(&declared, name))
            cu_map_put(&declared, name, tally);
    }
    for (size_t i = 0; declared.count && i < sampler->tallies.count; i++) {
        CuTally *tally = sampler->tallies.items[i];
        if (tally->config || tally->origin != CU_ORIGIN_AUTOMATIC)
            continue;
        cu_arena_reset(&scratch);
        CuTally *found = find_declared(&scratch, &declared, tally);
        if (found) {
            tally->config = found->config;
            found->has_no_row |= !found->origin;
        }
    }
    cu_map_free(&declared);
    cu_arena_free(&scratch);
    cu_arena_free(&arena);
}
