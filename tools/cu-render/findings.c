#include "findings.h"

#include "model/policy.h"
#include "report/names.h"
#include "topics.h"

/* A remark that applies to four in five scenarios does not help to tell them apart. */
static bool is_commonplace(const CuTopic *topic, size_t scenarios) {
    enum { FEWEST = 5 };
    const CuDiagnostic *diagnostic = topic->diagnostic;
    return diagnostic->severity < CU_SEVERITY_WARNING &&
           cu_diagnostic_role(diagnostic) != CU_ROLE_CAVEAT && scenarios >= FEWEST &&
           topic->scenarios.count * 5 >= scenarios * 4;
}

CuFinding cu_advice_finding(CuArena *arena, const CuDiagnostic *diagnostic, CuText text) {
    return (CuFinding){.word = cu_join(arena, diagnostic->title, CU_TEXT(":")).data,
                       .colour = cu_severity_colour(diagnostic->severity),
                       .text = cu_display_name(arena, text),
                       .advice = diagnostic->recommendation};
}

static void gather(CuTopics *topics, const CuScenario *scenario, CuSeverity severity, bool brief) {
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics) {
        bool caveat = cu_diagnostic_role(diagnostic) == CU_ROLE_CAVEAT;
        if (diagnostic->severity != severity || !cu_is_advice(diagnostic) ||
            cu_is_reason(scenario, diagnostic) ||
            (brief && severity < CU_SEVERITY_WARNING && !caveat))
            continue;
        CuTopic *topic =
            cu_add_to_topic(topics, diagnostic->id, diagnostic->evidence, scenario->name);
        if (!topic->diagnostic)
            topic->diagnostic = diagnostic;
    }
}

void cu_add_findings(CuDocument *document, const CuScenarioOrder *scenarios, bool brief) {
    CuArena *arena = document->arena;
    CuTopics topics = {.arena = arena};
    for (CuSeverity severity = CU_SEVERITY_ERROR; severity >= CU_SEVERITY_INFO; severity--)
        for (size_t i = 0; i < scenarios->count; i++)
            gather(&topics, scenarios->items[i], severity, brief);
    bool started = false;
    for (size_t i = 0; i < topics.list.count; i++) {
        const CuTopic *topic = topics.list.items[i];
        if (is_commonplace(topic, scenarios->count))
            continue;
        if (!started)
            cu_heading(document, cu_text(brief ? "Findings (`cu-ci explain SCENARIO` gives advice)"
                                               : "Findings"));
        started = true;
        CuFinding finding =
            cu_advice_finding(arena, topic->diagnostic, cu_describe_topic(arena, topic));
        if (brief)
            finding.advice = (CuText){0};
        cu_finding(document, finding);
    }
    cu_free_topics(&topics);
}
