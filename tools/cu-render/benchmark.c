/* The input of github-action-benchmark's `customSmallerIsBetter` tool: a JSON list of figures. */
#include "base/figures.h"
#include "data/schema.h"
#include "formats.h"

typedef struct Benchmark {
    CuText name;
    CuText unit;
    uint64_t value;
    CuText extra;
} Benchmark;

typedef struct Benchmarks {
    CU_LIST(Benchmark) list;
} Benchmarks;

static const CuField benchmark_fields[] = {
    CU_FIELD(Benchmark, name, CU_ALWAYS, "Of the scenario or the program."),
    CU_FIELD(Benchmark, unit, CU_ALWAYS, "CU or bytes."),
    CU_FIELD(Benchmark, value, CU_ALWAYS, "The scenario's total_cu, or the program's size."),
    CU_FIELD(Benchmark, extra, CU_OPTIONAL, "The chart's tooltip."),
};
static const CuSchema benchmark_schema = CU_SCHEMA("benchmark", Benchmark, benchmark_fields);
static const CuField list_fields[] = {
    CU_NESTED(Benchmarks, list, CU_ALWAYS, LIST, benchmark_schema, NULL)};
static const CuSchema list_schema = CU_SCHEMA_AS(CU_AS_VALUE, Benchmarks, list_fields);

void cu_render_benchmark(const CuPage *page) {
    CuArena *arena = page->arena;
    Benchmarks benchmarks = {0};
    CU_EACH (const CuScenario, scenario, page->report->scenarios) {
        const CuMeasurement *measurement = &scenario->measurement;
        const CuSampleStats *stats = measurement->sample_stats;
        /* A chart would show a lower bound as a saving. */
        if (!measurement->total_cu.known || measurement->total_basis == CU_BASIS_LOWER_BOUND)
            continue;
        Benchmark benchmark = {
            .name = scenario->name, .unit = CU_TEXT("CU"), .value = measurement->total_cu.value};
        if (stats && stats->count > 1)
            benchmark.extra =
                cu_format(arena, "%s samples, from %s to %s CU", cu_grouped(stats->count).text,
                          cu_grouped(stats->min).text, cu_grouped(stats->max).text);
        *CU_APPEND(arena, benchmarks.list) = benchmark;
    }
    CU_EACH (const CuProgram, program, page->report->programs)
        *CU_APPEND(arena, benchmarks.list) =
            (Benchmark){.name = program->name, .unit = CU_TEXT("bytes"), .value = program->size};
    cu_encode_document(page->out, &list_schema, &benchmarks);
}
