#include "measured_builds.h"

#include "base/map.h"
#include "model/solana.h"

#include <inttypes.h>

static const CuMeasuredBuild *build_of(const CuMeasuredBuilds *builds, const CuTestSamples *test) {
    CU_EACH (const CuMeasuredBuild, build, *builds)
        if (cu_equal(build->id, test->build))
            return build;
    return NULL;
}

static bool has_address(const CuMeasuredBuild *build, CuText address) {
    CU_EACH (const CuPair, program, build->programs)
        if (cu_equal(program->value, address))
            return true;
    return false;
}

/*
 * By hash, since tests may load a program at a new address in each run. A well-known program that
 * the baseline never called has not changed: a test began to use it.
 */
static bool has_all(const CuMeasuredBuild *build, const CuPairs *programs) {
    CU_EACH (const CuPair, program, *programs)
        if (!cu_pairs_get(&build->programs, program->key).data &&
            (!cu_known_program(program->value) || has_address(build, program->value)))
            return false;
    return true;
}

bool cu_same_programs(const CuMeasuredBuilds *builds, const CuTestSamples *test,
                      const CuRoster *run) {
    const CuMeasuredBuild *build = build_of(builds, test);
    return build && has_all(build, &run->program_hashes);
}

bool cu_programs_changed(const CuMeasuredBuilds *builds, const CuTestSamples *test,
                         const CuRoster *run) {
    const CuMeasuredBuild *build = build_of(builds, test);
    return build && !has_all(build, &run->program_hashes);
}

static bool is_part_of(const CuPairs *programs, const CuMeasuredBuild *build) {
    CU_EACH (const CuPair, program, *programs)
        if (!cu_pairs_get(&build->programs, program->key).data)
            return false;
    return true;
}

/* A filtered run calls fewer programs, and is still of the same build. */
static CuText find_or_add(CuArena *arena, CuMeasuredBuilds *builds, CuPairs programs) {
    CU_EACH (const CuMeasuredBuild, build, *builds)
        if (is_part_of(&programs, build))
            return build->id;
    CU_SORT(programs, cu_order_by_name);
    uint64_t hash = 0;
    CU_EACH (const CuPair, program, programs)
        hash = cu_hash(program->key, hash);
    CuMeasuredBuild build = {cu_format(arena, "%08" PRIx32, (uint32_t)hash), programs};
    *CU_APPEND(arena, *builds) = build;
    return build.id;
}

void cu_add_build(CuArena *arena, CuMeasuredBuilds *builds, CuBaseline *run) {
    CuPairs programs = {0};
    CU_EACH (CuBaselineEntry, entry, run->records) {
        CU_EACH (const CuPair, program, entry->roster.program_hashes)
            if (!cu_pairs_get(&programs, program->key).data)
                *CU_APPEND(arena, programs) = *program;
        entry->roster.program_hashes = (CuPairs){0};
    }
    CuText id = programs.count ? find_or_add(arena, builds, programs) : (CuText){0};
    CU_EACH (CuBaselineEntry, entry, run->records)
        CU_EACH (CuTestSamples, test, entry->roster.tests) {
            test->build = test->hashed ? id : (CuText){0};
            test->hashed = false;
        }
}
