#include "parity.h"

#include "record/records.h"

static const CuOption options[] = {
    CU_CHOICE("format", "FORMAT", CuParitySettings, format, cu_table_format_names,
              "How to write the table. The default is table."),
    CU_CHOICE("statistic", "NAME", CuParitySettings, statistic, cu_statistic_names,
              "The figure to show for a scenario's samples. The default is mean."),
    CU_OPTION("size", "NAME=FILE", CuParitySettings, sizes,
              "Take an implementation's binary size from this file, and not from its report."),
    CU_OPTION("allow-mixed", NULL, CuParitySettings, allow_mixed,
              "Compare reports of different provenance, and say so under the table."),
};

const CuOptionGroup cu_parity_options = CU_OPTION_GROUP("Options", CuParitySettings, options);
