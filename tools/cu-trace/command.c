#include "command.h"

#include "cli/symbol_options.h"
#include "cli/tracing.h"
#include "io/output.h"
#include "io/trace_folder.h"
#include "profiler.h"
#include "queue.h"
#include "record/stream.h"
#include "report/binary.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Inputs {
    CuTexts programs;
    CuTexts logs;
    CuText project;
} Inputs;

static const CuOption input_options[] = {
    CU_OPTION("elf", "FILE", Inputs, programs,
              "The program that was traced. The default is each path in DIR/programs."),
    CU_OPTION("log", "FILE", Inputs, logs,
              "A capture of the same run, to settle totals. The default is each *.log "
              "among the traces."),
    CU_OPTION("project", "DIR", Inputs, project,
              "The folder that has the programs' source. The default is the current one."),
};
static const CuOptionGroup input_group = CU_OPTION_GROUP("Inputs", Inputs, input_options);

/* What cu-record and cu-replay pass. */
typedef struct Filter {
    CuText queue;
    bool luck_only;
} Filter;

static const CuOption filter_options[] = {
    /*
     * Folds traces as they come to DIR, and adds what they show to the capture on standard input.
     */
    CU_OPTION("queue", "DIR", Filter, queue, NULL),
    /* Adds each call's searches and luck, and no profiles. */
    CU_OPTION("luck-only", NULL, Filter, luck_only, NULL),
};
static const CuOptionGroup filter_group = CU_OPTION_GROUP(NULL, Filter, filter_options);

static bool read_program_list(CuInvocation *invocation, CuText folder, CuTexts *programs) {
    enum { MAX_LIST_BYTES = 1 << 20 };
    const char *path = cu_program_list_in(invocation->arena, folder);
    CuText list = {0};
    if (cu_file_exists(path) &&
        !cu_read_text_file(invocation->context, invocation->arena, path, MAX_LIST_BYTES, &list))
        return false;
    while (list.length) {
        CuText line = cu_take_until(&list, '\n');
        if (line.length && !cu_texts_contain(programs, line))
            *CU_APPEND(invocation->arena, *programs) = cu_copy(invocation->arena, line);
    }
    return true;
}

static CuProfilingJob describe_job(const CuInvocation *invocation) {
    const Inputs *inputs = cu_settings(invocation, &input_group);
    const CuSymbolSettings *symbols = cu_settings(invocation, &cu_symbol_options);
    const CuPriceSettings *prices = cu_settings(invocation, &cu_price_options);
    return (CuProfilingJob){.programs = &inputs->programs,
                            .symbols = &symbols->files,
                            .folders = &invocation->operands,
                            .logs = &inputs->logs,
                            .project = cu_or(inputs->project, CU_TEXT(".")),
                            .legacy_cpi_price = prices->legacy_cpi_price};
}

static bool profile(CuInvocation *invocation, CuStage *sink) {
    CuContext *context = invocation->context;
    Inputs *inputs = cu_settings(invocation, &input_group);
    CuProfilingJob job = describe_job(invocation);
    CuText usual_folder = cu_text(getenv("SBF_TRACE_DIR"));
    if (!invocation->operands.count && usual_folder.length)
        *CU_APPEND(invocation->arena, invocation->operands) = usual_folder;
    bool listed = !inputs->programs.count;
    CU_EACH (const CuText, folder, invocation->operands)
        if (listed && !read_program_list(invocation, *folder, &inputs->programs))
            return false;
    if (!inputs->programs.count || !invocation->operands.count)
        return cu_fail(context, CU_EXIT_USAGE,
                       "give a program and a folder of traces: cu-trace --elf FILE.so DIR");
    return cu_profile_traces(context, &job, sink);
}

typedef struct Collector {
    CuStage stage;
    CuArena *arena;
    CuReport report;
} Collector;

static bool collect(CuStage *stage, CuRecord *record) {
    Collector *collector = (Collector *)stage;
    CuProfile kept = *record->profile;
    cu_own(collector->arena, &cu_profile_schema, &kept);
    *CU_APPEND(collector->arena, collector->report.profiles) = kept;
    return true;
}

static bool draw(CuInvocation *invocation) {
    Collector collector = {.stage = {.push = collect}, .arena = invocation->arena};
    return profile(invocation, &collector.stage) &&
           cu_print_binaries(invocation->context, invocation->arena, &collector.report);
}

static bool run(CuInvocation *invocation) {
    const Filter *filter = cu_settings(invocation, &filter_group);
    if (filter->queue.data) {
        CuProfilingJob job = describe_job(invocation);
        job.luck_only = filter->luck_only;
        return cu_filter_capture(invocation->context, &job, filter->queue);
    }
    if (isatty(STDOUT_FILENO))
        return draw(invocation);
    CuWriter writer;
    if (cu_writer_open(&writer, invocation->context))
        profile(invocation, &writer.stage);
    return cu_writer_close(&writer);
}

const CuCommand cu_trace_program = {
    .name = "cu-trace",
    .operands = "[DIR...]",
    .summary = "Give the CU of each function and source line, from register traces.",
    .groups = {&input_group, &cu_symbol_options, &cu_price_options, &filter_group},
    .run = run,
    .writes_records = true,
};
