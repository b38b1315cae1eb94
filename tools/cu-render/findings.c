#include "findings.h"

#include "acceptance.h"
#include "model/policy.h"
#include "record/verdict.h"
#include "report/names.h"
#include "topics.h"

/* A remark that applies to four in five scenarios does not help to tell them apart. */
static bool is_commonplace(const CuTopic *topic, size_t scenarios) {
    enum { FEWEST = 5 };
    const CuDiagnostic *diagnostic = topic->source;
    return diagnostic->severity < CU_SEVERITY_WARNING &&
           cu_diagnostic_role(diagnostic) != CU_ROLE_CAVEAT && scenarios >= FEWEST &&
           topic->scenarios.count * 5 >= scenarios * 4;
}

static CuFinding finding_of(CuArena *arena, const CuDiagnostic *diagnostic, CuText text) {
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
        if (!topic->source)
            topic->source = diagnostic;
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
        CuFinding finding = finding_of(arena, topic->source, cu_describe_topic(arena, topic));
        if (brief)
            finding.advice = (CuText){0};
        cu_finding(document, finding);
    }
    cu_free_topics(&topics);
}

void cu_add_scenario_findings(CuDocument *document, const CuPage *page,
                              const CuScenario *scenario) {
    CuArena *arena = document->arena;
    CuTexts reasons = cu_list_reasons(arena, scenario);
    bool passed = scenario->status <= CU_STATUS_PASS;
    CU_EACH (const CuText, reason, reasons)
        cu_finding(document,
                   (CuFinding){.word = passed ? "Note:" : cu_status_word(scenario->status),
                               .colour = passed ? CU_DIM : cu_status_colour(scenario->status),
                               .text = *reason});
    CU_EACH (const CuDiagnostic, diagnostic, scenario->diagnostics)
        if (cu_is_advice(diagnostic) && !cu_is_reason(scenario, diagnostic))
            cu_finding(document, finding_of(arena, diagnostic, diagnostic->evidence));
    cu_add_acceptance(document, page, &(CuScenarioOrder){&scenario, 1, 1});
}
