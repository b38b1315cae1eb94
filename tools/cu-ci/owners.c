#include "owners.h"

#include "config.h"
#include "cu-baseline/baseline.h"
#include "cu-budget/budget.h"
#include "cu-diagnose/diagnose.h"
#include "cu-parse/parse.h"
#include "cu-render/render.h"
#include "cu-tree/tree.h"

static const struct Owner {
    const CuOptionGroup *group;
    const char *name;
} owners[] = {
    {&cu_parse_options, "cu-parse"},       {&cu_config_options, "cu-tree and cu-budget"},
    {&cu_tree_options, "cu-tree"},         {&cu_budget_options, "cu-budget"},
    {&cu_baseline_options, "cu-baseline"}, {&cu_regression_options, "cu-baseline"},
    {&cu_diagnose_options, "cu-diagnose"}, {&cu_render_options, "cu-render"},
    {&cu_history_options, "cu-render"},
};

const char *cu_owner_of_flag(CuText flag) {
    for (size_t i = 0; i < CU_LENGTH(owners); i++)
        if (cu_find_option(owners[i].group, flag))
            return owners[i].name;
    return NULL;
}
