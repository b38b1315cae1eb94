#include "diagnose.h"

static const CuOption options[] = {
    CU_OPTION("strict", NULL, CuDiagnoseSettings, strict,
              "Exit 6 for Low or Unknown confidence, or a named input with no transaction."),
    CU_OPTION("fail-on-low-confidence", NULL, CuDiagnoseSettings, strict,
              NULL), /* cu-profiler's name */
};
const CuOptionGroup cu_diagnose_options =
    CU_OPTION_GROUP("Confidence (cu-diagnose)", CuDiagnoseSettings, options);

CuStage *cu_diagnose_from_flags(CuInvocation *invocation, CuStage *sink) {
    return cu_diagnose_create(cu_settings(invocation, &cu_diagnose_options), sink);
}
