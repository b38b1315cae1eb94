#include "tracing.h"

#include "io/paths.h"
#include "io/trace_folder.h"
#include "sibling.h"
#include "symbol_options.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const CuOption price_options[] = {
    CU_OPTION("legacy-cpi-price", NULL, CuPriceSettings, legacy_cpi_price,
              "Price a traced CPI as runtimes before SIMD-0339 do: 1,000 CU in place of 946."),
};
const CuOptionGroup cu_price_options = CU_OPTION_GROUP("Prices", CuPriceSettings, price_options);

typedef struct ProfileSettings {
    bool profile;
} ProfileSettings;

static const CuOption profile_options[] = {
    CU_OPTION("profile", NULL, ProfileSettings, profile,
              "Report and keep the cost of each function and source line. This takes the traces, "
              "reads them and deletes them."),
};
const CuOptionGroup cu_profile_options =
    CU_OPTION_GROUP("Function costs", ProfileSettings, profile_options);

bool cu_wants_profile(const CuInvocation *invocation) {
    const ProfileSettings *settings = cu_settings(invocation, &cu_profile_options);
    return settings && settings->profile;
}

static bool make_queue(CuContext *context, CuArena *arena, CuText *queue) {
    *queue = cu_make_temporary_folder(context, arena, "cu-traces");
    if (!queue->data)
        return false;
    if (mkdir(cu_join(arena, *queue, CU_TEXT(CU_RUNNING_TRACES)).data, S_IRWXU) == 0 &&
        mkdir(cu_join(arena, *queue, CU_TEXT(CU_READY_TRACES)).data, S_IRWXU) == 0 &&
        setenv(CU_TRACE_QUEUE, queue->data, true) == 0)
        return true;
    return cu_fail(context, CU_EXIT_DATA,
                   "cannot prepare %s for the traces: %s; set TMPDIR to another folder",
                   queue->data, strerror(errno));
}

bool cu_begin_tracing(CuInvocation *invocation, const CuTracingJob *job, CuTracing *tracing) {
    CuArena *arena = invocation->arena;
    *tracing = (CuTracing){.command = cu_sibling_command(invocation, "cu-trace")};
    if (!make_queue(invocation->context, arena, &tracing->queue))
        return false;
    CuTexts *command = &tracing->command;
    if (cu_settings(invocation, &cu_symbol_options))
        cu_pass_options(invocation, &cu_symbol_options, command);
    if (cu_settings(invocation, &cu_price_options))
        cu_pass_options(invocation, &cu_price_options, command);
    cu_add_text(arena, command, "--queue=%s", tracing->queue.data);
    if (job->luck_only)
        cu_add_text(arena, command, "--luck-only");
    CU_EACH (const CuText, program, job->programs)
        cu_add_text(arena, command, "--elf=%.*s", CU_SHOW(*program));
    CuChildStreams streams = {CU_PIPE, job->output, STDERR_FILENO};
    tracing->started = cu_start_sibling(invocation->context, &tracing->child, command, streams);
    return tracing->started;
}

bool cu_end_tracing(CuInvocation *invocation, CuTracing *tracing) {
    /* If cu-trace stopped reading, its exit code tells why. */
    if (invocation->context->exit == CU_EXIT_CLOSED_PIPE)
        invocation->context->exit = CU_EXIT_OK;
    bool ok = tracing->started &&
              cu_finish_sibling(invocation->context, &tracing->child, &tracing->command);
    if (tracing->queue.data) {
        unsetenv(CU_TRACE_QUEUE);
        cu_remove_tree(tracing->queue.data);
    }
    return ok;
}
