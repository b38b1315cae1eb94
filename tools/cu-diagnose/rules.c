#include "rules.h"

#include "data/json_reader.h"
#include "jq.h"
#include "record/records.h"
#include "record/verdict.h"

#include <errno.h>
#include <stdlib.h>

struct CuRuleEngine {
    CuContext *context;
    CuArena arena;
    CuRules rules;
    CuJq jq;
    CuBuffer question;
};

/* A rule that read or stopped the input would leave both processes waiting for each other. */
static const char prelude[] = "def refuse(name): error(name + \" cannot be used in a rule\");\n"
                              "def input: refuse(\"input\");\n"
                              "def inputs: refuse(\"inputs\");\n"
                              "def halt: refuse(\"halt\");\n"
                              "def halt_error: refuse(\"halt_error\");\n"
                              "def halt_error(code): refuse(\"halt_error\");\n"
                              "def answer(rule): try ([first(rule | select(.))] | length > 0)\n"
                              "    catch (tostring | .[:500]);\n";

/*
 * The program answers `null` with `null`, to show that it compiled. It answers a scenario with one
 * line for each rule: true, false, or the text of an error.
 */
static void put_program(CuBuffer *out, const CuRule *rules, size_t count) {
    cu_puts(out, prelude);
    /* The line end closes a comment at the end of an expression. */
    for (size_t i = 0; i < count; i++)
        cu_printf(out, "def rule_%zu: %.*s\n;\n", i, CU_SHOW(rules[i].when));
    cu_puts(out, "if . == null then null else empty");
    for (size_t i = 0; i < count; i++)
        cu_printf(out, ", answer(rule_%zu)", i);
    cu_puts(out, " end");
    cu_putc(out, '\0');
}

/* False with no error in the context when jq ran and refused the program. */
static bool compile(CuRuleEngine *engine, const CuRule *rules, size_t count) {
    CuBuffer program = {0};
    put_program(&program, rules, count);
    cu_jq_stop(&engine->jq);
    int error = cu_jq_start(&engine->jq, cu_buffer_text(&program));
    cu_buffer_free(&program);
    if (error)
        return cu_fail(engine->context, CU_EXIT_USAGE, "cannot start jq for rule `%.*s`: %s; %s",
                       CU_SHOW(rules->id), strerror(error),
                       error == E2BIG ? "shorten the rules" : "put jq 1.6 or later on PATH");
    CuText line = {0};
    engine->jq.unsent = CU_TEXT("null\n");
    return cu_jq_listen(&engine->jq, &line) == CU_JQ_LINE && cu_is(line, "null");
}

/* The line that jq names may be a later rule's, so each is tried alone. */
static void blame_bad_rule(CuRuleEngine *engine) {
    CU_EACH (const CuRule, rule, engine->rules)
        if (!compile(engine, rule, 1)) {
            CuText complaint = cu_jq_complaint(&engine->jq);
            cu_set_error(engine->context, CU_EXIT_USAGE,
                         "rule `%.*s`: jq refuses it: %.*s; correct its `when`, which is `%.*s`",
                         CU_SHOW(rule->id), CU_SHOW(complaint), CU_SHOW(rule->when));
            return;
        }
    cu_set_error(engine->context, CU_EXIT_USAGE,
                 "jq takes each rule alone, but not all %zu together: use fewer",
                 engine->rules.count);
}

CuRuleEngine *cu_rules_start(CuContext *context, const CuRules *rules) {
    CuRuleEngine *engine = cu_allocate(1, sizeof *engine);
    engine->context = context;
    CU_EACH (const CuRule, rule, *rules) {
        const CuRule *copy = cu_clone(&engine->arena, &cu_rule_schema, rule);
        *CU_APPEND(&engine->arena, engine->rules) = *copy;
    }
    if (!rules->count || compile(engine, engine->rules.items, engine->rules.count))
        return engine;
    if (!context->exit)
        blame_bad_rule(engine);
    cu_rules_stop(engine);
    return NULL;
}

static void record_hit(CuArena *arena, CuScenario *scenario, const CuRule *rule) {
    CuDiagnostic diagnostic = {
        .id = cu_copy(arena, rule->id),
        .title = cu_copy(arena, cu_or(rule->message, rule->id)),
        .severity = rule->severity ? rule->severity : CU_SEVERITY_WARNING,
        .scenario = scenario->name,
        .rule = true,
        .evidence = cu_format(arena, "`%.*s` is true.", CU_SHOW(cu_trim(rule->when))),
        .recommendation = cu_format(arena, "Change the program, or the rule `%.*s` in the config.",
                                    CU_SHOW(rule->id)),
    };
    *CU_APPEND(arena, scenario->diagnostics) = diagnostic;
    if (diagnostic.severity == CU_SEVERITY_WARNING)
        cu_worsen(&scenario->status, CU_STATUS_WARN);
    if (diagnostic.severity == CU_SEVERITY_ERROR) {
        cu_worsen(&scenario->status, CU_STATUS_FAIL);
        cu_add_verdict(
            arena, &scenario->verdicts, CU_EXIT_POLICY,
            cu_format(arena, "rule %.*s: %.*s", CU_SHOW(rule->id), CU_SHOW(diagnostic.title)));
    }
}

static CuText explain_reply(const CuJq *jq, CuArena *arena, CuJqReply reply, CuText line) {
    if (reply == CU_JQ_SILENT)
        return cu_format(arena, "no answer in %d seconds", CU_JQ_PATIENCE_SECONDS);
    if (reply == CU_JQ_ENDED)
        return cu_join(arena, CU_TEXT("jq stopped: "), cu_jq_complaint(jq));
    CuJsonReader reader = cu_json_reader(line, arena);
    CuText message = {0};
    return cu_json_string(&reader, &message) ? message : line;
}

bool cu_rules_apply(CuRuleEngine *engine, CuArena *arena, CuScenario *scenario) {
    if (!engine->rules.count)
        return true;
    engine->question.length = 0;
    cu_encode_record(&engine->question,
                     &(CuRecord){.type = CU_RECORD_SCENARIO, .scenario = scenario});
    engine->jq.unsent = cu_buffer_text(&engine->question);
    CU_EACH (const CuRule, rule, engine->rules) {
        CuText line = {0};
        CuJqReply reply = cu_jq_listen(&engine->jq, &line);
        if (cu_is(line, "true")) {
            record_hit(arena, scenario, rule);
        } else if (!cu_is(line, "false")) {
            CuText cause = explain_reply(&engine->jq, arena, reply, line);
            return cu_fail(engine->context, CU_EXIT_USAGE,
                           "rule `%.*s` failed on %.*s: %.*s; correct its `when`",
                           CU_SHOW(rule->id), CU_SHOW(scenario->name), CU_SHOW(cause));
        }
    }
    return true;
}

void cu_rules_stop(CuRuleEngine *engine) {
    if (!engine)
        return;
    cu_jq_stop(&engine->jq);
    cu_buffer_free(&engine->question);
    cu_arena_free(&engine->arena);
    free(engine);
}
