#include "tracer.h"

#include "base/map.h"
#include "io/paths.h"
#include "io/trace_folder.h"
#include "lines.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>

/* One transaction's traces may take 150 MB, so only a few wait for cu-trace at a time. */
enum { MAX_WAITING = 8, WAIT_MILLISECONDS = 2 };

/* The project's own file where it still is that build, since its symbols may lie beside it. */
static bool list_program(CuReplayTracer *tracer, const CuStoredProgram *program, CuTexts *files) {
    CuArena *arena = tracer->invocation->arena;
    CuText path = program->named.file;
    bool ok = true;
    if (!path.length || !cu_equal(cu_hash_program_file(arena, path.data), program->named.hash)) {
        CuText name = path.length ? cu_path_stem(path) : program->named.address;
        CuBuffer elf = {0};
        cu_put_elf(&elf, tracer->capture->store, program);
        path = cu_format(arena, "%s/%s/%.*s.so", tracer->folder.data, program->named.hash.data,
                         CU_SHOW(name));
        ok = cu_write_file(tracer->invocation->context, path.data, cu_buffer_text(&elf));
        cu_buffer_free(&elf);
    }
    if (!cu_texts_contain(files, path))
        *CU_APPEND(arena, *files) = path;
    return ok;
}

static bool start(CuReplayTracer *tracer) {
    CuInvocation *invocation = tracer->invocation;
    CuArena *arena = invocation->arena;
    CuTracingJob job = {.luck_only = !tracer->wants_profiles};
    CU_EACH (const CuStoredProgram, program, tracer->capture->programs)
        if (tracer->wants_profiles && program->is_teams &&
            !list_program(tracer, program, &job.programs))
            return false;
    CuText path = cu_join(arena, tracer->folder, CU_TEXT("/traced.ndjson"));
    if (!cu_new_file(invocation->context, &tracer->file, path.data))
        return false;
    tracer->path = path;
    job.output = tracer->file.descriptor;
    if (!cu_begin_tracing(invocation, &job, &tracer->tracing))
        return false;
    tracer->machine->trace_folder =
        cu_join(arena, tracer->tracing.queue, CU_TEXT(CU_RUNNING_TRACES "/replay"));
    CuPairs provenance = {0};
    CuText runtime = cu_pairs_get(&tracer->capture->outline.provenance, CU_TEXT("runtime"));
    if (!cu_equal(runtime, tracer->machine->runtime))
        *CU_APPEND(arena, provenance) = (CuPair){CU_TEXT("replayed_on"), tracer->machine->runtime};
    cu_put_line(&tracer->line, CU_LINE_PROVENANCE, &cu_provenance_line_schema, &provenance);
    return true;
}

static size_t count_waiting(const char *ready) {
    CuArena arena = {0};
    CuTexts names;
    cu_list_folder(&arena, ready, &names);
    cu_arena_free(&arena);
    return names.count;
}

/* The pipe to cu-trace shows an error once that has ended. */
static void wait_for_room(const CuReplayTracer *tracer, const char *ready) {
    struct pollfd pipe = {.fd = tracer->tracing.child.input};
    while (count_waiting(ready) >= MAX_WAITING && poll(&pipe, 1, WAIT_MILLISECONDS) <= 0)
        continue;
}

static bool refuse_queue(const CuReplayTracer *tracer) {
    return cu_fail(tracer->invocation->context, CU_EXIT_DATA,
                   "cannot keep traces in %s: %s; set TMPDIR to a folder with more room",
                   tracer->tracing.queue.data, strerror(errno));
}

bool cu_trace_transaction(CuReplayTracer *tracer, CuArena *arena,
                          const CuRecordedTransaction *transaction, uint64_t key) {
    CuMachine *machine = tracer->machine;
    if (!tracer->path.data && !start(tracer))
        return false;
    CuText name = cu_hash_text(arena, key);
    CuText ready = cu_join(arena, tracer->tracing.queue, CU_TEXT(CU_READY_TRACES));
    CuResult result;
    wait_for_room(tracer, ready.data);
    if (mkdir(machine->trace_folder.data, S_IRWXU) != 0)
        return refuse_queue(tracer);
    if (!cu_run_transaction(machine, arena, CU_LANE_TRACED, transaction, &transaction->before,
                            &result))
        return false;
    if (rename(machine->trace_folder.data, cu_format(arena, "%s/%s", ready.data, name.data).data))
        return refuse_queue(tracer);
    CuBuffer *line = &tracer->line;
    cu_put_result(line, arena, machine->store, transaction->test, transaction, &result);
    cu_printf(line, ",\"cuPath\":\"%s\",\"cuTraces\":\"%s\"}\n", name.data, name.data);
    CuText text = cu_buffer_text(line);
    line->length = 0;
    return cu_write(tracer->invocation->context, tracer->tracing.child.input, "cu-trace", text);
}

bool cu_finish_tracer(CuReplayTracer *tracer, CuText *path) {
    cu_buffer_free(&tracer->line);
    *path = tracer->path;
    if (!path->data)
        return true;
    return cu_close_new_file(tracer->invocation->context, &tracer->file,
                             cu_end_tracing(tracer->invocation, &tracer->tracing));
}
