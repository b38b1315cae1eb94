#include "session.h"

#include "cu-scope/scope.h"
#include "model/collector.h"

enum { MAX_STAGES = 8 };

bool cu_run_stages(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *const *later,
                   CuStage *sink) {
    CuStageMaker *makers[MAX_STAGES] = {cu_tree_from_flags, cu_scope_from_flags,
                                        cu_budget_from_flags};
    size_t count = 3;
    while (*later && count < MAX_STAGES)
        makers[count++] = *later++;
    /* A stage needs its sink, so the last is made first; a bad config is still the first error. */
    CuStage *stages[MAX_STAGES + 1] = {0};
    stages[count] = sink;
    bool ok = cu_config(invocation) != NULL;
    for (size_t i = count; ok && i-- > 0;)
        ok = (stages[i] = makers[i](invocation, stages[i + 1])) != NULL;
    ok = ok && feed(invocation, stages[0]);
    for (size_t i = 0; ok && i < count; i++)
        ok = stages[i]->finish(stages[i]);
    for (size_t i = 0; i < count; i++)
        if (stages[i])
            stages[i]->destroy(stages[i]);
    return ok;
}

bool cu_make_report(CuInvocation *invocation, CuFeeder *feed, CuStageMaker *baseline,
                    CuReport *report) {
    CuCollector collector;
    cu_collector_open(&collector, invocation->context, invocation->arena);
    CuStageMaker *const later[] = {baseline, cu_diagnose_from_flags, NULL};
    bool ok = cu_check_render_settings(invocation) &&
              cu_run_stages(invocation, feed, later, &collector.stage) &&
              collector.stage.finish(&collector.stage);
    *report = collector.report;
    return ok;
}
