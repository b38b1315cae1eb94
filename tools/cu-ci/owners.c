#include "owners.h"

#include "config.h"
#include "cu-parse/parse.h"
#include "cu-tree/tree.h"

static const struct Owner {
    const CuOptionGroup *group;
    const char *name;
} owners[] = {
    {&cu_parse_options, "cu-parse"},
    {&cu_config_options, "cu-tree and cu-budget"},
    {&cu_tree_options, "cu-tree"},
};

const char *cu_owner_of_flag(CuText flag) {
    for (size_t i = 0; i < CU_LENGTH(owners); i++)
        if (cu_find_option(owners[i].group, flag))
            return owners[i].name;
    return NULL;
}
