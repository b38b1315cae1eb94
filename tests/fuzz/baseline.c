/* Seeds: stored */
#include "fuzz.h"
#include "pipeline.h"
#include "record/stream.h"

/* The input is read as a baseline for a real log, and as a report. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const ways[] = {"--max-self-regression-pct=1", "--tolerate-pda-noise",
                                       "--statistic=median"};
    CuContext context = {0};
    CuArena arena = {0};
    const char *path = as_file(data, size);
    const char *fixtures = getenv("FIXTURES") ? getenv("FIXTURES") : "fixtures";
    const char *arguments[] = {
        "cu-ci",     cu_format(&arena, "%s/pastes/routed.log", fixtures).data,
        "--by=file", "--baseline",
        path,        "--base-baseline",
        path,        ways[size % CU_LENGTH(ways)],
        NULL};
    run_pipeline(cu_feed_captures, arguments, false);
    CuReport report;
    if (cu_load_report(&context, &arena, path, &report))
        render_all(&context, &arena, &report, false);
    cu_arena_free(&arena);
    return 0;
}
