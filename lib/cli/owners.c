#include "owners.h"

#include "base/memory.h"
#include "base/text.h"

/* A test holds this table to each filter's --help. */
static const struct Owner {
    const char *name;
    const char *flags;
} owners[] = {
    {"cu-parse", "follow jobs provenance"},
    {"cu-tree and cu-budget", "config"},
    {"cu-tree", "idl"},
    {"cu-budget",
     "by focus ignore max-heap-bytes scenario tag logs-dir budget warn-at-budget-pct "
     "min-margin-pct max-cpi-count "
     "max-cpi-depth max-unattributed-pct instrumentation-overhead-warn-pct max-size-bytes "
     "max-frame-bytes statistic fail-on-budget raw-logs samples"},
    {"cu-baseline", "baseline against commit timestamp max-regression-pct max-regression-units "
                    "max-self-regression-pct max-size-regression-pct tolerate-pda-noise "
                    "fail-on-regression fail-on-stale-baseline allow-missing base-baseline"},
    {"cu-diagnose", "strict fail-on-low-confidence"},
    {"cu-render", "format output margin-pct history"},
};

const char *cu_owner_of_flag(CuText flag) {
    for (size_t i = 0; i < CU_LENGTH(owners); i++)
        for (CuText flags = cu_text(owners[i].flags); flags.length;)
            if (cu_equal(cu_take_until(&flags, ' '), flag))
                return owners[i].name;
    return NULL;
}
