/* cu-bench's flags. This needs no other library, so cu-ci can take them and hand them on. */
#ifndef CU_BENCH_OPTIONS_H
#define CU_BENCH_OPTIONS_H

#include "cli/program.h"

typedef enum CuBackendKind { CU_LITESVM = 1, CU_PROGRAM_TEST, CU_RPC_BACKEND } CuBackendKind;

extern const char *const cu_backend_names[];

typedef struct CuBenchSettings {
    CuText fixtures;
    CuTexts programs;
    CuText program_name;
    bool build;
    CuText manifest_path;
    CuBackendKind backend;
    CuText trace_dir;
} CuBenchSettings;

/* What cu-bench does in place of writing a capture. */
typedef struct CuBenchTasks {
    CuText search;
    CuCount runs;
    CuCount seed;
    bool set_up;
} CuBenchTasks;

extern const CuOptionGroup cu_bench_options, cu_bench_task_options;

/* False when the flags name nothing to run on, so that the plan is only checked. */
bool cu_bench_runs(const CuBenchSettings *settings);

#endif
