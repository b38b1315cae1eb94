#include "parse.h"

static const CuOption options[] = {
    CU_OPTION("follow", NULL, CuParseSettings, follow,
              "End a transaction after 200 ms of silence, for a live source."),
    CU_OPTION("jobs", "N", CuParseSettings, jobs,
              "Read large inputs on up to N threads; the output is the same."),
    CU_OPTION("provenance", "KEY=VALUE", CuParseSettings, provenance,
              "Record how the run was made, such as its runtime or toolchain."),
};
const CuOptionGroup cu_parse_options =
    CU_OPTION_GROUP("Reading (cu-parse)", CuParseSettings, options);
