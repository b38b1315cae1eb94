#include "config_options.h"

static const CuOption options[] = {
    CU_OPTION("config", "PATH", CuConfigSettings, path,
              "Read this, not cu-profiler.yaml or cu-profiler.toml."),
};
const CuOptionGroup cu_config_options = CU_OPTION_GROUP("Config", CuConfigSettings, options);

const CuConfig *cu_config(CuInvocation *invocation) {
    CuConfigSettings *settings = cu_settings(invocation, &cu_config_options);
    if (!settings->loaded)
        settings->loaded =
            cu_load_config(invocation->context, invocation->arena, settings->path.data);
    return settings->loaded;
}
