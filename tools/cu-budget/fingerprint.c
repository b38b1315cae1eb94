#include "fingerprint.h"

#include "base/map.h"
#include "io/input.h"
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

bool cu_fingerprint(CuContext *context, CuArena *arena, const CuRun *run,
                    const CuScenarioConfig *declared, CuScenario *scenario) {
    CuMatch match = declared && declared->match ? *declared->match : (CuMatch){0};
    bool whole = scenario->origin == CU_ORIGIN_FILE || scenario->origin == CU_ORIGIN_NAMED;
    CuText rule = cu_format(arena, "%s\n%.*s\n%.*s\n%.*s\n%.*s",
                            scenario->about.expected == CU_EXPECT_FAILURE ? "failure" : "success",
                            CU_SHOW(match.program), CU_SHOW(match.instruction), CU_SHOW(match.log),
                            CU_SHOW(match.test));
    /* The program that --focus names is in the scenario's name, and may be given by its label. */
    CuText picking = whole ? CU_TEXT("transactions")
                           : cu_format(arena, "%s%s",
                                       scenario->origin == CU_ORIGIN_MATCH
                                           ? "match"
                                           : cu_enum_name(cu_grouping_names, run->by),
                                       run->focus.length ? " focused" : "");
    scenario->fingerprint.scenario_hash = cu_hash_text(arena, cu_hash(rule, 0));
    scenario->fingerprint.config_hash = cu_hash_text(arena, cu_hash(picking, 0));
    uint64_t fixtures = 0;
    for (size_t i = 0; declared && i < declared->fixtures.count; i++)
        if (!hash_fixture(context, declared, declared->fixtures.items[i], &fixtures))
            return false;
    scenario->fingerprint.fixture_hash = cu_hash_text(arena, fixtures);
    return true;
}
