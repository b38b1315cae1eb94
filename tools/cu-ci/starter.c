#include "starter.h"

#include "base/number.h"
#include "data/json_writer.h"
#include "model/solana.h"
#include "record/records.h"

#include <inttypes.h>

#define DEMO_PROGRAM "Swap111111111111111111111111111111111111111"
#define DEMO_NOTICE "# " CU_DEMO_MARK ": replace this file with the output of one of your tests.\n"

/* clang-format off */
const CuPair cu_starter_files[3] = {
    {CU_LITERAL(".cu/logs/initialize_pool.log"), CU_LITERAL(
        DEMO_NOTICE
        "Program " DEMO_PROGRAM " invoke [1]\n"
        "Program log: Instruction: InitializePool\n"
        "Program " CU_SYSTEM_PROGRAM " invoke [2]\n"
        "Program " CU_SYSTEM_PROGRAM " success\n"
        "Program " DEMO_PROGRAM " consumed 12000 of 200000 compute units\n"
        "Program " DEMO_PROGRAM " success\n")},
    {CU_LITERAL(".cu/logs/swap_exact_in.log"), CU_LITERAL(
        DEMO_NOTICE
        "Program " DEMO_PROGRAM " invoke [1]\n"
        "Program log: Instruction: SwapExactIn\n"
        "Program " CU_TOKEN_PROGRAM " invoke [2]\n"
        "Program log: Instruction: Transfer\n"
        "Program " CU_TOKEN_PROGRAM " consumed 4500 of 180000 compute units\n"
        "Program " CU_TOKEN_PROGRAM " success\n"
        "Program " DEMO_PROGRAM " consumed 30000 of 200000 compute units\n"
        "Program " DEMO_PROGRAM " success\n")},
    {CU_LITERAL("bench.toml"), CU_LITERAL(
        "# A plan for `cu-ci bench --program target/deploy/NAME.so`. See cu-bench-plan(5).\n"
        "[[instruction]]\n"
        "scenario = \"swap_exact_in\"\n"
        "program_id = \"" DEMO_PROGRAM "\"\n"
        "data = \"01\"\n")},
};
/* clang-format on */

void cu_declare_starter_scenarios(CuArena *arena, CuConfig *config) {
    *CU_APPEND(arena, config->scenario) =
        (CuScenarioConfig){.name = CU_TEXT("initialize_pool"), .policy.budget = cu_count(15000)};
    *CU_APPEND(arena, config->scenario) =
        (CuScenarioConfig){.name = CU_TEXT("swap_exact_in"), .policy.budget = cu_count(36000)};
}

/* A JSON string is a string in TOML and in YAML too, so the two differ only in punctuation. */
typedef struct Writer {
    CuBuffer *out;
    bool yaml;
    size_t depth;
} Writer;

static void section(Writer *writer, const char *comment, const char *name) {
    cu_printf(writer->out, "\n%s", comment);
    cu_printf(writer->out, writer->yaml ? "%s:\n" : "[%s]\n", name);
    writer->depth = writer->yaml;
}

static CuBuffer *key(Writer *writer, const char *name) {
    cu_put_repeated(writer->out, ' ', 2 * writer->depth);
    cu_printf(writer->out, "%s%s", name, writer->yaml ? ": " : " = ");
    return writer->out;
}

static void put_text(Writer *writer, const char *name, CuText value) {
    if (!value.length)
        return;
    cu_put_json_string(key(writer, name), value);
    cu_putc(writer->out, '\n');
}

static void put_list(Writer *writer, const char *name, const CuTexts *values) {
    CU_EACH (const CuText, value, *values) {
        cu_puts(value == values->items ? key(writer, name) : writer->out,
                value == values->items ? "[" : ", ");
        cu_put_json_string(writer->out, *value);
    }
    cu_puts(writer->out, values->count ? "]\n" : "");
}

static void put_scenarios(Writer *writer, const CuConfig *config) {
    CuBuffer *out = writer->out;
    cu_puts(
        out,
        "\n# A scenario is an instruction by its automatic name, or the file .cu/logs/NAME.log.\n"
        "# Each one here must have a sample in every run, and its dearest must be within its "
        "budget.\n");
    cu_puts(out, writer->yaml ? "scenario:\n" : "");
    writer->depth = writer->yaml ? 2 : 0;
    CU_EACH (const CuScenarioConfig, scenario, config->scenario) {
        cu_puts(out, writer->yaml                         ? "  "
                     : scenario == config->scenario.items ? "[scenario."
                                                          : "\n[scenario.");
        cu_put_json_string(out, scenario->name);
        cu_puts(out, writer->yaml ? ":\n" : "]\n");
        CuText measured = scenario->about.description;
        cu_printf(key(writer, "budget"), "%" PRIu64 "%s%.*s\n", scenario->policy.budget.value,
                  measured.length ? " # " : "", CU_SHOW(measured));
        if (scenario->about.expected == CU_EXPECT_FAILURE)
            put_text(writer, "expected", CU_TEXT("failure"));
    }
}

void cu_put_config(CuBuffer *out, const CuConfig *config, bool yaml) {
    Writer writer = {out, yaml, 0};
    cu_puts(out, "# Limits for cu-ci. Every key is optional; cu-config(5) lists them all.\n");
    cu_puts(out, config->inputs.count ? "\n# What cu-ci reads when it is given no file.\n" : "");
    put_list(&writer, "inputs", &config->inputs);
    put_text(&writer, "by", cu_text(cu_enum_name(cu_grouping_names, config->by)));
    put_text(&writer, "focus", config->focus);
    section(&writer, "", "project");
    put_text(&writer, "name", config->project.name);
    section(
        &writer,
        "# For every scenario. Regressions are gated once `cu-ci baseline save` has been run.\n",
        "defaults");
    cu_puts(key(&writer, "warn_at_budget_pct"), "90\n");
    cu_puts(key(&writer, "max_regression_pct"), "5\n");
    if (config->defaults.tolerate_pda_noise.value)
        cu_puts(key(&writer, "tolerate_pda_noise"),
                "true # random keys move some costs in steps of 1,500\n");
    section(&writer, "# The reports that `cu-ci ci` writes.\n", "output");
    put_text(&writer, "json_path", CU_TEXT("target/cu-profiler/report.json"));
    put_text(&writer, "markdown_path", CU_TEXT("target/cu-profiler/report.md"));
    put_text(&writer, "html_path", CU_TEXT("target/cu-profiler/report.html"));
    if (config->anchor.idl.count)
        section(&writer, "# These name instructions, errors and events.\n", "anchor");
    put_list(&writer, "idl", &config->anchor.idl);
    if (config->program_labels.count)
        section(&writer,
                "# Names for addresses. The key \"*\" covers programs with a new address in each "
                "run.\n",
                "program_labels");
    CU_EACH (const CuPair, label, config->program_labels) {
        cu_put_repeated(out, ' ', 2 * writer.depth);
        cu_put_json_string(out, label->key);
        cu_puts(out, yaml ? ": " : " = ");
        cu_put_json_string(out, label->value);
        cu_putc(out, '\n');
    }
    put_scenarios(&writer, config);
}
