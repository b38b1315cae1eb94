#include "starter.h"

#include "base/number.h"
#include "data/value_writer.h"
#include "model/solana.h"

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
    *CU_APPEND(arena, config->scenario) = (CuScenarioConfig){
        .name = CU_TEXT("initialize_pool"), .policy.budget = cu_count(15000), .demo = true};
    *CU_APPEND(arena, config->scenario) = (CuScenarioConfig){
        .name = CU_TEXT("swap_exact_in"), .policy.budget = cu_count(36000), .demo = true};
}

static const CuPair comments[] = {
    {CU_LITERAL("inputs"), CU_LITERAL("What cu-ci reads when it is given no file.")},
    {CU_LITERAL("ignore"),
     CU_LITERAL("The tests' own set-up calls to these get no row. Your program's CPIs to them "
                "still count.\nIf the tests reach your program through another one, set focus = "
                "\"LABEL\" to sample only its frames.")},
    {CU_LITERAL("defaults"),
     CU_LITERAL(
         "For every scenario. Regressions are gated once `cu-ci baseline save` has been run.")},
    {CU_LITERAL("test"),
     CU_LITERAL(
         "What `cu-ci test` runs. For --against GIT-REF, add `prepare`: a list of the commands "
         "that install and build.")},
    {CU_LITERAL("output"), CU_LITERAL("The reports that `cu-ci ci` writes.")},
    {CU_LITERAL("anchor"), CU_LITERAL("These name instructions, errors and events.")},
    {CU_LITERAL("program_labels"),
     CU_LITERAL(
         "Names for addresses. The key \"*\" covers programs with a new address in each run.")},
    {CU_LITERAL("scenario"),
     CU_LITERAL(
         "A scenario is an instruction by its automatic name, or the file .cu/logs/NAME.log.\nEach "
         "one here must have a sample in every run, and every sample must be within its budget.")},
};

/* A scenario's description says where its budget came from, so it becomes that line's comment. */
static void explain_budget(CuValue *scenario) {
    CuValue *description = cu_value_member(scenario, CU_TEXT("description"));
    CuValue *budget = cu_value_member(scenario, CU_TEXT("budget"));
    if (!description || !budget)
        return;
    budget->comment = description->text;
    CuValue *end = scenario->items.items + --scenario->items.count;
    memmove(description, description + 1, (size_t)(end - description) * sizeof *end);
}

void cu_put_config(CuBuffer *out, const CuConfig *found, bool yaml) {
    CuArena arena = {0};
    CuConfig config = *found;
    config.defaults.warn_at_budget_pct = (CuReal){90, true};
    config.defaults.max_regression_pct = (CuReal){5, true};
    config.output.json_path = CU_TEXT("target/cu-profiler/report.json");
    config.output.markdown_path = CU_TEXT("target/cu-profiler/report.md");
    config.output.html_path = CU_TEXT("target/cu-profiler/report.html");
    CuValue root = cu_value_of(&arena, &cu_config_schema, &config);
    root.comment = CU_TEXT("Limits for cu-ci. Every key is optional; cu-config(5) lists them all.");
    for (size_t i = 0; i < CU_LENGTH(comments); i++) {
        CuValue *member = cu_value_member(&root, comments[i].key);
        if (member)
            member->comment = comments[i].value;
    }
    /* One line of shell reads best as a string. */
    CuValue *command = cu_value_member(cu_value_member(&root, CU_TEXT("test")), CU_TEXT("command"));
    if (command && command->items.count == 1)
        *command = (CuValue){
            .key = command->key, .kind = CU_VALUE_STRING, .text = command->items.items->text};
    CuValue *scenarios = cu_value_member(&root, CU_TEXT("scenario"));
    for (size_t i = 0; scenarios && i < scenarios->items.count; i++)
        explain_budget(&scenarios->items.items[i]);
    cu_put_document(out, &root, yaml ? ".yaml" : ".toml");
    cu_arena_free(&arena);
}
