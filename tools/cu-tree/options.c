#include "cli/config_options.h"
#include "tree.h"

static const CuOption options[] = {
    CU_OPTION(
        "idl", "PATH", CuTreeSettings, idls,
        "Name a program's instructions, errors and events from this Anchor, Shank or Codama IDL."),
};
const CuOptionGroup cu_tree_options = CU_OPTION_GROUP("Names (cu-tree)", CuTreeSettings, options);

CuStage *cu_tree_from_flags(CuInvocation *invocation, CuStage *sink) {
    CuTreeSettings *settings = cu_settings(invocation, &cu_tree_options);
    settings->config = cu_config(invocation);
    return settings->config ? cu_tree_create(settings, sink) : NULL;
}
