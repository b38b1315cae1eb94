#include "table.h"

#include "record/records.h"

const char *const cu_parity_outcome_names[] = {"absent", "measured", "rejected", "accepted",
                                               "failed", "unknown",  NULL};

static const CuField cell_fields[] = {
    CU_FIELD(CuParityCell, implementation, CU_REQUIRED, "Its name."),
    CU_ENUM(CuParityCell, outcome, CU_REQUIRED, cu_parity_outcome_names,
            "Only `measured` and `rejected` have figures."),
    CU_FIELD(CuParityCell, scenario, CU_OPTIONAL, "The scenario's name in that report."),
    CU_FIELD(CuParityCell, cu, CU_OPTIONAL, "The statistic, to the nearest CU."),
    CU_FIELD(CuParityCell, delta_cu, CU_OPTIONAL, "`cu` minus the reference's."),
    CU_FIELD(CuParityCell, min_cu, CU_OPTIONAL, "The cheapest sample."),
    CU_FIELD(CuParityCell, max_cu, CU_OPTIONAL, "The most expensive."),
    CU_FIELD(CuParityCell, samples, CU_OPTIONAL, "How many there are."),
    CU_FIELD(CuParityCell, reason, CU_OPTIONAL, "Why it has no figure."),
};
static const CuSchema cell_schema = CU_SCHEMA("parity_cell", CuParityCell, cell_fields);

static const CuField row_fields[] = {
    CU_FIELD(CuParityRow, name, CU_REQUIRED, "The instruction's, or the declared scenario's."),
    CU_FIELD(CuParityRow, must_fail, CU_ALWAYS, "One of the reports expects it to fail."),
    CU_NESTED(CuParityRow, cells, CU_REQUIRED, LIST, cell_schema, "One for each implementation."),
};
static const CuSchema row_schema = CU_SCHEMA("parity_row", CuParityRow, row_fields);

static const CuField implementation_fields[] = {
    CU_FIELD(CuImplementation, name, CU_REQUIRED, "The NAME of NAME=REPORT."),
    CU_FIELD(CuImplementation, report, CU_ALWAYS, "The REPORT."),
    CU_FIELD(CuImplementation, size_bytes, CU_OPTIONAL, "The size of its binary."),
    CU_FIELD(CuImplementation, delta_bytes, CU_OPTIONAL, "size_bytes minus the reference's."),
    CU_FIELD(CuImplementation, provenance, CU_ALWAYS, "From the report's metadata, sorted."),
    CU_FIELD(CuImplementation, missing_provenance, CU_OPTIONAL,
             "The items of the checklist that it lacks."),
};
static const CuSchema implementation_schema =
    CU_SCHEMA("implementation", CuImplementation, implementation_fields);

static const CuField table_fields[] = {
    CU_FIELD(CuParityTable, version, CU_REQUIRED, "1."),
    CU_ENUM(CuParityTable, statistic, CU_REQUIRED, cu_statistic_names, "What each `cu` is."),
    CU_NESTED(CuParityTable, implementations, CU_REQUIRED, LIST, implementation_schema,
              "The first is the reference."),
    CU_NESTED(CuParityTable, scenarios, CU_REQUIRED, LIST, row_schema,
              "By name, with those that must fail last."),
    CU_FIELD(CuParityTable, mixed_provenance, CU_OPTIONAL,
             "The keys whose difference --allow-mixed let through."),
    CU_FIELD(CuParityTable, remarks, CU_ALWAYS, "What the text formats say under the table."),
    CU_NESTED(CuParityTable, verdicts, CU_OPTIONAL, LIST, cu_verdict_schema,
              "One for each cell with the wrong outcome, or an unknown one."),
};
const CuSchema cu_parity_table_schema = CU_SCHEMA("parity_table", CuParityTable, table_fields);
