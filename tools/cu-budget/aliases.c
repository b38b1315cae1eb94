#include "aliases.h"

#include "model/solana.h"

static CuTally *find_declared(CuArena *arena, const CuMap *unseen, const CuTally *tally) {
    const CuKnownProgram *known = cu_known_program(tally->program_id);
    const CuText programs[] = {cu_program_part(tally->name, tally->instruction), tally->program_id,
                               known ? known->label : tally->program_id};
    bool failed = cu_ends(tally->name, CU_FAILED_SUFFIX);
    CuTexts instructions = cu_former_instructions(arena, tally->instruction);
    CU_EACH (const CuText, instruction, instructions)
        for (size_t i = 0; i < CU_LENGTH(programs); i++) {
            CuText name = cu_scenario_name(arena, programs[i], *instruction, failed);
            CuTally *declared = cu_map_get(unseen, cu_loose_name(arena, name));
            if (declared)
                return declared;
        }
    return NULL;
}

void cu_adopt_renamed(CuSampler *sampler) {
    CuArena arena = {0};
    CuMap unseen = {0};
    for (size_t i = 0; i < sampler->tallies.count; i++) {
        CuTally *tally = sampler->tallies.items[i];
        if (tally->config && !tally->origin)
            cu_map_put(&unseen, cu_loose_name(&arena, tally->name), tally);
    }
    for (size_t i = 0; unseen.count && i < sampler->tallies.count; i++) {
        CuTally *tally = sampler->tallies.items[i];
        if (tally->config || tally->origin != CU_ORIGIN_AUTOMATIC)
            continue;
        CuTally *declared = find_declared(&arena, &unseen, tally);
        if (declared) {
            tally->config = declared->config;
            declared->has_no_row = true;
        }
    }
    cu_map_free(&unseen);
    cu_arena_free(&arena);
}
