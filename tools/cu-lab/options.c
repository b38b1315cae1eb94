#include "lab.h"

static const CuOption options[] = {
    CU_CHOICE("format", "FORMAT", CuLabSettings, format, cu_table_format_names,
              "How to write the table. The default is table."),
    CU_OPTION("probe", "NAME", CuLabSettings, probe,
              "The scope that is an empty bracket. The default is measurement_overhead."),
    CU_OPTION("overhead", "CU", CuLabSettings, overhead,
              "The cost of an empty bracket, for a run that has no probe."),
    CU_OPTION("notes", "FILE", CuLabSettings, notes,
              "A CSV with the columns primitive, category and notes."),
    CU_OPTION("provenance", "KEY=VALUE", CuLabSettings, provenance,
              "Print this with the table: commit, toolchain, runtime, command or any other key."),
    CU_OPTION("baseline", "FILE", CuLabSettings, baseline,
              "Show and gate each change against a table saved with --format json."),
    CU_OPTION("max-regression-pct", "PCT", CuLabSettings, policy.max_regression_pct,
              "Fail when a primitive rises by more. 5 unless a regression limit is set."),
    CU_OPTION("max-regression-units", "CU", CuLabSettings, policy.max_regression_units,
              "Fail when a primitive rises by more CU."),
    CU_OPTION("allow-missing", NULL, CuLabSettings, allow_missing,
              "Pass when a primitive of the baseline did not run."),
    CU_OPTION("allow-mixed", NULL, CuLabSettings, allow_mixed,
              "Compare across runtimes or toolchains, and say so under the table."),
};

const CuOptionGroup cu_lab_options = CU_OPTION_GROUP("Options", CuLabSettings, options);
