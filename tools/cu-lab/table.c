#include "table.h"

#include "record/records.h"

const char *const cu_lab_trend_names[] = {"new",        "within_limit", "over_limit",
                                          "unmeasured", "vanished",     NULL};
static const char *const figure_names[] = {"net_cu", "whole_ix_cu", NULL};

static const CuField change_fields[] = {
    CU_ENUM(CuLabChange, status, CU_REQUIRED, cu_lab_trend_names,
            "`unmeasured` when it ran and has lost the baseline's figure."),
    CU_ENUM(CuLabChange, figure, CU_OPTIONAL, figure_names,
            "What was compared: the net, where the baseline has one."),
    CU_FIELD(CuLabChange, baseline_cu, CU_OPTIONAL, "That figure in the baseline."),
    CU_FIELD(CuLabChange, delta_cu, CU_OPTIONAL, "The figure now, minus baseline_cu."),
    CU_FIELD(CuLabChange, delta_pct, CU_OPTIONAL, "As a share of baseline_cu, unless that is 0."),
};
static const CuSchema change_schema = CU_SCHEMA("primitive_change", CuLabChange, change_fields);

static const CuField row_fields[] = {
    CU_FIELD(CuLabRow, primitive, CU_REQUIRED,
             "The scope's name, or that of an instruction with no bracket."),
    CU_FIELD(CuLabRow, disc, CU_OPTIONAL, "The first byte of the instruction data."),
    CU_FIELD(CuLabRow, whole_ix_cu, CU_OPTIONAL,
             "The instruction that holds it, with its entrypoint and its markers."),
    CU_FIELD(CuLabRow, bracketed_cu, CU_OPTIONAL, "The first reading minus the last."),
    CU_FIELD(CuLabRow, net_cu, CU_OPTIONAL, "bracketed_cu minus overhead_cu."),
    CU_FIELD(CuLabRow, reason, CU_OPTIONAL, "Why a figure is absent, or what qualifies it."),
    CU_FIELD(CuLabRow, category, CU_OPTIONAL, "From --notes."),
    CU_FIELD(CuLabRow, notes, CU_OPTIONAL, "From --notes."),
    CU_NESTED(CuLabRow, change, CU_OPTIONAL, POINTER, change_schema, "Against --baseline."),
};
static const CuSchema row_schema = CU_SCHEMA("primitive", CuLabRow, row_fields);

static const CuField table_fields[] = {
    CU_FIELD(CuLabTable, version, CU_REQUIRED, "1."),
    CU_FIELD(CuLabTable, runs, CU_ALWAYS, "The input files."),
    CU_FIELD(CuLabTable, confirmed, CU_ALWAYS, "Two or more runs gave the same figures."),
    CU_FIELD(CuLabTable, overhead_cu, CU_REQUIRED, "The cost of an empty bracket."),
    CU_FIELD(CuLabTable, probe, CU_OPTIONAL,
             "The primitive that measured it. Absent when --overhead stood in."),
    CU_FIELD(CuLabTable, resolution_cu, CU_ALWAYS, "A net up to this cannot be told from 0."),
    CU_NESTED(CuLabTable, primitives, CU_REQUIRED, LIST, row_schema,
              "By disc, then in the order that they ran."),
    CU_FIELD(CuLabTable, baseline, CU_OPTIONAL, "The value of --baseline."),
    CU_FIELD(CuLabTable, provenance, CU_ALWAYS, "From the capture and --provenance, sorted."),
    CU_FIELD(CuLabTable, missing_provenance, CU_OPTIONAL,
             "Which of commit, toolchain, runtime and command it lacks."),
    CU_FIELD(CuLabTable, mixed_provenance, CU_OPTIONAL,
             "The keys whose difference --allow-mixed let through."),
    CU_FIELD(CuLabTable, remarks, CU_ALWAYS, "What the text formats say under the table."),
    CU_NESTED(CuLabTable, verdicts, CU_OPTIONAL, LIST, cu_verdict_schema, "From the baseline."),
};
const CuSchema cu_lab_table_schema = CU_SCHEMA("lab_table", CuLabTable, table_fields);
