#include "plan.h"

#include "base/number.h"
#include "data/value_writer.h"

#include <inttypes.h>
#include <stdio.h>

void cu_set_plan_error(CuContext *context, const CuPlan *plan, uint64_t line, const char *format,
                       ...) {
    char message[CU_MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (line)
        cu_set_error(context, CU_EXIT_USAGE, "%s:%" PRIu64 ": %s", plan->path, line, message);
    else
        cu_set_error(context, CU_EXIT_USAGE, "%s: %s", plan->path, message);
}

CuPlanAccount *cu_plan_account(const CuPlan *plan, CuText name) {
    CU_EACH (CuPlanAccount, account, plan->accounts)
        if (cu_equal(account->name, name))
            return account;
    return NULL;
}

const CuPlanProgram *cu_plan_program(const CuPlan *plan, CuText name) {
    CU_EACH (const CuPlanProgram, program, plan->programs)
        if (cu_equal(program->name, name))
            return program;
    return NULL;
}

static uint64_t own_or_default(CuCount own, CuCount fallback) {
    return own.known ? own.value : fallback.known ? fallback.value : 1;
}

uint64_t cu_plan_samples(const CuPlan *plan, const CuPlanScenario *scenario) {
    return own_or_default(scenario->samples, plan->samples);
}

uint64_t cu_plan_seeds(const CuPlan *plan, const CuPlanScenario *scenario) {
    return own_or_default(scenario->seeds, plan->seeds);
}

const CuPlanStep *cu_step_at(const CuPlan *plan, const CuPlanScenario *scenario, size_t index) {
    if (index < plan->setup.count)
        return &plan->setup.items[index];
    index -= plan->setup.count;
    return index < scenario->setup.count ? &scenario->setup.items[index] : &scenario->step;
}

CuText cu_plan_path(CuArena *arena, const CuPlan *plan, CuText path) {
    const char *slash = strrchr(plan->path, '/');
    return slash && !cu_starts(path, "/") ? cu_join(arena, cu_span(plan->path, slash + 1), path)
                                          : path;
}

static bool check_names(CuContext *context, const CuPlan *plan) {
    if (plan->accounts.count + plan->programs.count > CU_MAX_PLAN_NAMES)
        return cu_plan_fail(context, plan, 0,
                            "more than %d named accounts and programs; move some to `snapshots`",
                            CU_MAX_PLAN_NAMES);
    CU_EACH (const CuPlanAccount, account, plan->accounts) {
        bool derived = account->pda || account->associated;
        const char *fault =
            cu_plan_program(plan, account->name) || cu_plan_account(plan, account->name) != account
                ? "is named twice; rename one"
            : !!account->address.data + !!account->pda + account->associated > 1
                ? "takes only one of `address`, `pda` and `associated`"
            : account->associated && !account->state.token
                ? "is `associated`, so it needs `token` with a mint and an authority"
            : account->free && derived
                ? "has a derived address, which cannot be `free`; free what it derives from"
                : NULL;
        if (fault)
            return cu_plan_fail(context, plan, account->line, "the account `%.*s` %s",
                                CU_SHOW(account->name), fault);
    }
    return true;
}

static bool check_scenarios(CuContext *context, const CuPlan *plan) {
    uint64_t total = 0;
    CU_EACH (const CuPlanScenario, scenario, plan->instruction) {
        uint64_t line = scenario->step.call.line;
        uint64_t seeds = cu_plan_seeds(plan, scenario);
        uint64_t samples = cu_plan_samples(plan, scenario);
        if (!cu_trim(scenario->scenario).length)
            return cu_plan_fail(context, plan, line, "`scenario` is empty; give it a name");
        if (!seeds || !samples)
            return cu_plan_fail(context, plan, line, "`samples` and `seeds` must be at least 1");
        total = cu_add(total, cu_multiply(seeds, samples + cu_step_count(plan, scenario) - 1));
        if (total > CU_MAX_PLAN_RUNS || samples > CU_MAX_PLAN_RUNS)
            return cu_plan_fail(context, plan, line,
                                "the plan runs more than %d transactions; lower `samples` or "
                                "`seeds`, or split it",
                                CU_MAX_PLAN_RUNS);
    }
    return total || cu_plan_fail(context, plan, 0, "nothing to run; add an `instruction`");
}

bool cu_bind_plan(CuContext *context, CuArena *arena, const CuValue *root, const char *path,
                  CuPlan *plan) {
    *plan = (CuPlan){.path = path};
    return cu_bind(context, arena, &cu_plan_schema, plan, root, path) &&
           check_names(context, plan) && check_scenarios(context, plan);
}

void cu_put_plan(CuBuffer *out, CuArena *arena, const CuPlan *plan) {
    CuValue root = cu_value_of(arena, &cu_plan_schema, plan);
    cu_put_document(out, &root, plan->path);
}
