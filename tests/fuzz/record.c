/* Seeds: records stored */
#include "fuzz.h"
#include "pipeline.h"
#include "record/stream.h"

/* Every record is decoded here, as each stage in this one process may need it. */
static bool feed_records(CuInvocation *invocation, CuStage *head) {
    CuStage decoder = {.push = cu_forward, .sink = head};
    return cu_read_record_files(invocation->context, &invocation->operands, &decoder, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *arguments[] = {"cu-ci", as_file(data, size), "--budget=9000", "--raw-logs", NULL};
    run_pipeline(feed_records, arguments, false);
    return 0;
}
