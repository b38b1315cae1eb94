/* Seeds: captures runtime rpc pastes */
#include "fuzz.h"
#include "pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const ways[] = {"--by=instruction", "--by=file", "--by=test",
                                       "--focus=SPL Token"};
    const char *arguments[] = {"cu-ci",      as_file(data, size),          "--budget=9000",
                               "--raw-logs", ways[size % CU_LENGTH(ways)], NULL};
    run_pipeline(cu_feed_captures, arguments, true);
    return 0;
}
