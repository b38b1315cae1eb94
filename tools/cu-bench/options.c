#include "options.h"

const char *const cu_backend_names[] = {"litesvm", "program-test", "rpc", NULL};

static const CuOption bench_options[] = {
    CU_OPTION("fixtures", "FILE", CuBenchSettings, fixtures,
              "The plan, in TOML or YAML; bench.toml by default, else bench.yaml."),
    CU_OPTION("program", "FILE", CuBenchSettings, programs,
              "Load this .so file; NAME=FILE or ADDRESS=FILE says where."),
    /* cu-profiler's way to say --program, for STEM.so in $SBF_OUT_DIR or target/deploy. */
    CU_OPTION("program-name", "STEM", CuBenchSettings, program_name, NULL),
    CU_OPTION("build", NULL, CuBenchSettings, build, "Run cargo build-sbf first."),
    CU_OPTION("manifest-path", "DIR", CuBenchSettings, manifest_path,
              "The folder of Cargo.toml, for --build; . by default."),
    CU_CHOICE("backend", "NAME", CuBenchSettings, backend, cu_backend_names,
              "Where the plan runs; litesvm by default."),
    CU_OPTION("trace-dir", "DIR", CuBenchSettings, trace_dir,
              "Write each scenario's raw register traces to DIR/NUMBER, and do not read them. To "
              "see function costs, --profile is enough."),
};
const CuOptionGroup cu_bench_options = CU_OPTION_GROUP("The bench", CuBenchSettings, bench_options);

static const CuOption task_options[] = {
    CU_OPTION("search", "SCENARIO", CuBenchTasks, search,
              "Vary what the plan marks as free, and print the plan of the most expensive run."),
    CU_OPTION("runs", "N", CuBenchTasks, runs, "How many runs --search makes; 1000 by default."),
    CU_OPTION("seed", "S", CuBenchTasks, seed, "Seeds the choices of --search; 0 by default."),
    CU_OPTION("setup", NULL, CuBenchTasks, set_up,
              "Install the npm packages of the litesvm and program-test backends, and exit."),
};
const CuOptionGroup cu_bench_task_options =
    CU_OPTION_GROUP("Instead of a capture", CuBenchTasks, task_options);

bool cu_bench_runs(const CuBenchSettings *settings) {
    return settings->programs.count || settings->program_name.data || settings->backend ||
           settings->trace_dir.data;
}
