#include "config.h"

#include "base/codec.h"
#include "base/number.h"
#include "data/value.h"
#include "io/input.h"
#include "io/output.h"
#include "records.h"

#include <inttypes.h>
#include <sys/stat.h>

static const char *const mode_names[] = {"recorded", "program-test",   "banks-client",
                                         "mollusk",  "rpc-simulation", NULL};

static const CuField match_fields[] = {
    CU_FIELD(CuMatch, program, CU_OPTIONAL, "The program's address or label."),
    CU_FIELD(CuMatch, instruction, CU_OPTIONAL, "The instruction's name."),
    CU_FIELD(CuMatch, log, CU_OPTIONAL, "Text in a line that it, or a CPI of it, logs."),
    CU_FIELD(CuMatch, test, CU_OPTIONAL, "Text in the name of the test that ran it."),
};
static const CuSchema match_schema = CU_SCHEMA("match", CuMatch, match_fields);

static const CuField scenario_fields[] = {
    CU_LINE_FIELD(CuScenarioConfig, line),
    CU_NESTED(CuScenarioConfig, about, CU_OPTIONAL, EMBED, cu_description_schema, NULL),
    CU_NESTED(CuScenarioConfig, policy, CU_OPTIONAL, EMBED, cu_policy_schema, NULL),
    CU_NESTED(CuScenarioConfig, match, CU_OPTIONAL, POINTER, match_schema,
              "Picks the instructions that fit all of its keys."),
    CU_FIELD(CuScenarioConfig, samples, CU_OPTIONAL,
             "Accepted for compatibility with cu-profiler. It has no effect."),
    CU_FIELD(CuScenarioConfig, fixtures, CU_OPTIONAL,
             "Files whose change makes the baseline stale."),
    CU_FIELD(CuScenarioConfig, may_fail, CU_OPTIONAL,
             "Its samples may succeed or fail, unless `expected` is set."),
    CU_FIELD(CuScenarioConfig, demo, CU_OPTIONAL,
             "It is one of the examples of `cu-ci init`, and needs no sample."),
};
static const CuSchema scenario_schema =
    CU_SCHEMA("scenario_config", CuScenarioConfig, scenario_fields);

static const CuField name_rule_fields[] = {
    CU_LINE_FIELD(CuNameRule, line),
    CU_FIELD(CuNameRule, log, CU_OPTIONAL, "What one of the frame's messages begins with."),
    CU_FIELD(CuNameRule, data, CU_OPTIONAL, "What its data begins with: up to 32 bytes, in hex."),
};
static const CuSchema name_rule_schema = CU_SCHEMA("name_rule", CuNameRule, name_rule_fields);
static const CuField name_rules_fields[] = {
    CU_NESTED(CuNameRules, rules, CU_OPTIONAL, MAP, name_rule_schema, NULL)};
static const CuSchema name_rules_schema = CU_SCHEMA_AS(CU_AS_VALUE, CuNameRules, name_rules_fields);

static const CuField project_fields[] = {
    CU_FIELD(CuProjectConfig, name, CU_OPTIONAL, "Shown in reports."),
    CU_FIELD(CuProjectConfig, program_id, CU_OPTIONAL,
             "Accepted for compatibility with cu-profiler. It has no effect."),
    CU_ENUM(CuProjectConfig, mode, CU_OPTIONAL, mode_names,
            "Accepted for compatibility with cu-profiler. It has no effect."),
};
static const CuSchema project_schema = CU_SCHEMA("project", CuProjectConfig, project_fields);

static const CuField output_fields[] = {
    CU_ENUM(CuOutputConfig, default_format, CU_OPTIONAL, cu_format_names,
            "The format without --format."),
    CU_FIELD(CuOutputConfig, json_path, CU_OPTIONAL,
             "Where `cu-ci ci` also writes the JSON report."),
    CU_FIELD(CuOutputConfig, markdown_path, CU_OPTIONAL, "The same for Markdown."),
    CU_FIELD(CuOutputConfig, junit_path, CU_OPTIONAL, "The same for JUnit."),
    CU_FIELD(CuOutputConfig, html_path, CU_OPTIONAL, "The same for HTML."),
    CU_FIELD(CuOutputConfig, csv_path, CU_OPTIONAL, "The same for CSV."),
    CU_FIELD(CuOutputConfig, raw_logs, CU_OPTIONAL, "As --raw-logs."),
};
static const CuSchema output_schema = CU_SCHEMA("output", CuOutputConfig, output_fields);

static const CuField anchor_fields[] = {
    CU_FIELD(CuAnchorConfig, idl, CU_OPTIONAL, "Anchor or Codama IDL files, as --idl.")};
static const CuSchema anchor_schema = CU_SCHEMA("anchor", CuAnchorConfig, anchor_fields);

static const CuField test_fields[] = {
    CU_FIELD(CuTestConfig, command, CU_OPTIONAL,
             "What `cu-ci test` runs: a line for the shell, or a list of arguments."),
    CU_FIELD(CuTestConfig, prepare, CU_OPTIONAL,
             "Shell lines that make a fresh checkout ready to test, for --against GIT-REF."),
};
static const CuSchema test_schema = CU_SCHEMA("test", CuTestConfig, test_fields);

static const CuField config_fields[] = {
    CU_NESTED(CuConfig, project, CU_OPTIONAL, OBJECT, project_schema, "About the project."),
    CU_NESTED(CuConfig, defaults, CU_OPTIONAL, OBJECT, cu_policy_schema,
              "The limits of every scenario."),
    CU_ENUM(CuConfig, by, CU_OPTIONAL, cu_grouping_names, "As --by."),
    CU_FIELD(CuConfig, focus, CU_OPTIONAL, "As --focus."),
    CU_FIELD(CuConfig, ignore, CU_OPTIONAL,
             "Programs and scenario patterns that get no row, as --ignore."),
    CU_FIELD(CuConfig, inputs, CU_OPTIONAL, "Globs that cu-ci reads when it is given no FILE."),
    CU_FIELD(CuConfig, programs, CU_OPTIONAL, "Program files, as --program."),
    CU_FIELD(CuConfig, lamports_per_byte, CU_OPTIONAL, "The rate of rent, as --lamports-per-byte."),
    CU_NESTED(CuConfig, test, CU_OPTIONAL, OBJECT, test_schema, "The test suite."),
    CU_NESTED(CuConfig, output, CU_OPTIONAL, OBJECT, output_schema, "Reports."),
    CU_FIELD(CuConfig, program_labels, CU_OPTIONAL,
             "A name for each address; \"*\" covers all without another."),
    CU_NESTED(CuConfig, instruction_names, CU_OPTIONAL, MAP, name_rules_schema,
              "By address or label, then by the name to give."),
    CU_NESTED(CuConfig, anchor, CU_OPTIONAL, OBJECT, anchor_schema, "Anchor."),
    CU_NESTED(CuConfig, scenario, CU_OPTIONAL, MAP, scenario_schema, "By name."),
    CU_NESTED(CuConfig, rules, CU_OPTIONAL, LIST, cu_rule_schema, "Diagnostics of your own."),
};
const CuSchema cu_config_schema = CU_SCHEMA("config", CuConfig, config_fields);

bool cu_is_safe_name(CuText name) {
    bool safe = name.length && !cu_starts(name, "/") && !cu_starts(name, "./") &&
                !cu_contains(name, "\\") && !memchr(name.data, '\0', name.length);
    while (safe && name.length)
        safe = !cu_is(cu_take_until(&name, '/'), "..");
    return safe;
}

static bool check_scenario(CuContext *context, const char *path, const CuScenarioConfig *scenario) {
    const CuMatch *match = scenario->match;
    const char *fault = NULL;
    if (!cu_is_safe_name(scenario->name))
        fault = "its name is also a path under the logs folder, so it cannot be empty, begin with "
                "`/` or `./`, or hold `..` or a backslash";
    else if (match && !match->program.length && !match->instruction.length && !match->log.length &&
             !match->test.length)
        fault = "its `match` is empty; give it a program, instruction, log or test";
    return !fault || cu_fail(context, CU_EXIT_USAGE, "%s:%" PRIu64 ": scenario `%.*s`: %s", path,
                             scenario->line, CU_SHOW(scenario->name), fault);
}

/* Leaves `data` in the form that frames hold. */
static bool check_name_rule(CuContext *context, CuArena *arena, const char *path,
                            CuNameRule *rule) {
    CuText hex = rule->data;
    cu_take(&hex, "0x");
    CuBuffer bytes = {0};
    CuBuffer lower = {0};
    bool valid =
        cu_decode_hex(&bytes, hex) && bytes.length <= 32 && (bytes.length || rule->log.length);
    cu_put_hex(&lower, cu_buffer_text(&bytes));
    rule->data = cu_copy(arena, cu_buffer_text(&lower));
    cu_buffer_free(&bytes);
    cu_buffer_free(&lower);
    return valid || cu_fail(context, CU_EXIT_USAGE,
                            "%s:%" PRIu64 ": the instruction name `%.*s` needs `log`, or `data` of "
                            "1 to 32 bytes as a hex string such as \"0a01\"",
                            path, rule->line, CU_SHOW(rule->name));
}

static bool check(CuContext *context, CuArena *arena, CuConfig *config) {
    CU_EACH (const CuScenarioConfig, scenario, config->scenario)
        if (!check_scenario(context, config->path, scenario))
            return false;
    CU_EACH (const CuNameRules, program, config->instruction_names)
        CU_EACH (CuNameRule, rule, program->rules)
            if (!check_name_rule(context, arena, config->path, rule))
                return false;
    return true;
}

uint64_t cu_first_budget(uint64_t cu, uint64_t room) {
    enum { HEADROOM_PCT = 20, ROUND_TO = 100 };
    room = cu_max(room, cu / 100 * HEADROOM_PCT + HEADROOM_PCT);
    return cu_add(cu_add(cu, room), ROUND_TO - 1) / ROUND_TO * ROUND_TO;
}

static void read_budget_comment(CuText line, CuScenarioConfig *scenario) {
    const char *figure = cu_find(line, CU_TEXT(" was "));
    if (!figure || !cu_contains(line, "# " CU_BUDGET_COMMENT))
        return;
    uint64_t cu = 0;
    for (; figure < cu_end(line); figure++)
        if (cu_is_digit(*figure))
            cu = cu * 10 + (uint64_t)(*figure - '0');
    uint64_t budget = scenario->policy.budget.value;
    scenario->is_from_init = true;
    scenario->budget_is_measured =
        budget == cu_first_budget(cu, 0) || budget == cu_first_budget(cu, CU_ROOM_FOR_ONE_SEARCH);
}

/* The comment is all that tells these budgets from those which people chose. */
static void mark_budgets_of_init(CuArena *arena, const CuValue *root, CuConfig *config) {
    const CuValue *tables = cu_value_get(root, "scenario");
    CuText text = {0};
    struct stat facts;
    if (!tables || tables->items.count != config->scenario.count ||
        stat(config->path, &facts) != 0 || !S_ISREG(facts.st_mode) ||
        !cu_read_text_file(&(CuContext){0}, arena, config->path, CU_MAX_DOCUMENT_BYTES, &text))
        return;
    CuTexts lines = {0};
    while (text.length)
        *CU_APPEND(arena, lines) = cu_take_until(&text, '\n');
    for (size_t i = 0; i < tables->items.count; i++) {
        const CuValue *budget = cu_value_get(&tables->items.items[i], "budget");
        if (budget && budget->line && budget->line <= lines.count)
            read_budget_comment(lines.items[budget->line - 1], &config->scenario.items[i]);
    }
}

bool cu_find_config(CuContext *context, const char **path) {
    static const char *const names[] = {"cu-profiler.yaml", "cu-profiler.yml", "cu-profiler.toml"};
    for (size_t i = 0; i < CU_LENGTH(names); i++) {
        if (!cu_file_exists(names[i]))
            continue;
        if (*path)
            return cu_fail(context, CU_EXIT_USAGE,
                           "both %s and %s exist: remove one, or choose with --config", *path,
                           names[i]);
        *path = names[i];
    }
    return true;
}

const CuConfig *cu_load_config(CuContext *context, CuArena *arena, const char *path) {
    CuConfig *config = CU_NEW(arena, CuConfig);
    CuValue root = {0};
    config->path = path;
    if (!config->path && !cu_find_config(context, &config->path))
        return NULL;
    if (config->path && !(cu_load_document(context, arena, config->path, &root) &&
                          cu_bind(context, arena, &cu_config_schema, config, &root, config->path) &&
                          check(context, arena, config)))
        return NULL;
    mark_budgets_of_init(arena, &root, config);
    cu_note(context, CU_VERBOSE, "config: %s", config->path ? config->path : "none");
    return config;
}
