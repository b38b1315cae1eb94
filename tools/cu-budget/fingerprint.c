#include "fingerprint.h"

#include "base/map.h"
#include "io/input.h"
#include "model/provenance.h"
#include "record/records.h"
#include "record/stream.h"

#include <inttypes.h>

/* As text, so that a checkout with CRLF line ends has the same fixtures. */
static bool hash_fixture(CuContext *context, const CuScenarioConfig *declared, CuText path,
                         uint64_t *hash) {
    CuArena arena = {0};
    CuContext attempt = {.protected_files = context->protected_files};
    CuText content = {0};
    bool ok = cu_read_text_file(&attempt, &arena, path.data, CU_MAX_STORED_BYTES, &content);
    *hash = cu_hash(content, *hash);
    cu_arena_free(&arena);
    return ok || cu_fail(context, CU_EXIT_USAGE,
                         "a fixture of the scenario `%.*s`, on line %" PRIu64 " of the config: %s",
                         CU_SHOW(declared->name), declared->line, attempt.message);
}

static CuText picking_hash(CuArena *arena, const CuRun *run, CuOrigin origin) {
    if (origin == CU_ORIGIN_FILE || origin == CU_ORIGIN_NAMED)
        return cu_picking_hash(arena, "transactions", false);
    const char *way =
        origin == CU_ORIGIN_MATCH ? "match" : cu_enum_name(cu_grouping_names, run->by);
    return cu_picking_hash(arena, way, run->focus.length > 0);
}

bool cu_fingerprint(CuContext *context, CuArena *arena, const CuRun *run,
                    const CuScenarioConfig *declared, CuScenario *scenario) {
    CuMatch match = declared && declared->match ? *declared->match : (CuMatch){0};

    CuText rule = cu_format(arena, "%s\n%.*s\n%.*s\n%.*s\n%.*s",
                            scenario->about.expected == CU_EXPECT_FAILURE ? "failure" : "success",
                            CU_SHOW(match.program), CU_SHOW(match.instruction), CU_SHOW(match.log),
                            CU_SHOW(match.test));
    scenario->fingerprint.scenario_hash = cu_hash_text(arena, cu_hash(rule, 0));
    scenario->fingerprint.config_hash = picking_hash(arena, run, scenario->origin);
    uint64_t fixtures = 0;
    for (size_t i = 0; declared && i < declared->fixtures.count; i++)
        if (!hash_fixture(context, declared, declared->fixtures.items[i], &fixtures))
            return false;
    scenario->fingerprint.fixture_hash = cu_hash_text(arena, fixtures);
    return true;
}
