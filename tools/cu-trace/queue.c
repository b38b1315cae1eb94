#include "queue.h"

#include "base/path.h"
#include "files.h"
#include "io/output.h"
#include "io/paths.h"
#include "io/trace_folder.h"
#include "ties.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { IDLE_MILLISECONDS = 2, HASH_DIGITS = 16 };

typedef struct Queue {
    CuContext *context;
    CuTracer tracer;
    CuArena arena;
    CuMap handed;  /* the CuHandedTraces of each transaction, by the name of its folder */
    CuMap by_path; /* the CuTrace of each distinct run */
    CU_LIST(CuTrace *) traces;
    CuTexts strangers; /* the program ids that the project was searched for */
    uint64_t seen;     /* traces of any program */
    bool warned;
} Queue;

static void free_trace(CuTrace *trace) {
    cu_free_trace(trace);
    free(trace);
}

/* Returns the one trace that is kept for all its equals, and frees the others. */
static CuTrace *keep_trace(Queue *queue, CuTrace *trace) {
    const CuTraced *traced = &trace->traced;
    uint64_t facts[] = {(uintptr_t)trace->program, cu_peak_heap(&traced->heap),
                        traced->unknown_price, traced->unknown_tries,
                        cu_hash_sites(&traced->sites, cu_hash(trace->profile.program_id, 0))};
    CuText key = {(const char *)facts, sizeof facts};
    CuTrace *equal = cu_map_get(&queue->by_path, key);
    if (equal) {
        free_trace(trace);
        return equal;
    }
    *CU_APPEND(&queue->arena, queue->traces) = trace;
    /* One that stopped is kept whole and apart, until the log tells how much of it was charged. */
    if (!traced->stopped) {
        cu_map_put(&queue->by_path, cu_copy(&queue->arena, key), trace);
        cu_shrink_trace(trace);
    }
    return trace;
}

/* The project is searched once for each program that is not known, as it may be newly built. */
static bool read_trace(Queue *queue, CuContext *attempt, CuText stem, CuTrace *trace) {
    if (!cu_read_trace(attempt, &queue->tracer, stem, trace))
        return false;
    if (trace->program || cu_texts_contain(&queue->strangers, trace->profile.program_id))
        return true;
    *CU_APPEND(&queue->arena, queue->strangers) = cu_copy(&queue->arena, trace->profile.program_id);
    return !cu_search_for_programs(queue->context, &queue->tracer) ||
           cu_read_trace(attempt, &queue->tracer, stem, trace);
}

/* A trace that cannot be read costs a profile, and never the run. */
static void warn_once(Queue *queue, const CuContext *attempt) {
    if (!queue->warned)
        cu_note(queue->context, CU_NOTE, "some calls will have no profile: %s", attempt->message);
    queue->warned = true;
}

static void fold_trace(Queue *queue, CuText stem, CuHandedTraces *handed) {
    CuContext attempt = {0};
    CuTrace *trace = cu_allocate(1, sizeof *trace);
    queue->seen++;
    if (!read_trace(queue, &attempt, stem, trace))
        warn_once(queue, &attempt);
    if (!trace->program) {
        free_trace(trace);
        return;
    }
    bool in_order = trace->profile.trace.length < HASH_DIGITS;
    *CU_APPEND(&queue->arena, *handed) =
        (CuHandedTrace){.trace = keep_trace(queue, trace), .in_order = in_order};
}

static void fold_transaction(Queue *queue, CuArena *scratch, CuText path) {
    CuContext attempt = {0};
    CuTraceFolder folder;
    CuHandedTraces handed = {0};
    if (!cu_list_traces(&attempt, scratch, path, &folder))
        warn_once(queue, &attempt);
    CU_EACH (const CuText, stem, folder.stems)
        fold_trace(queue, *stem, &handed);
    cu_remove_tree(path.data);
    if (!handed.count)
        return;
    CuHandedTraces *kept = CU_NEW(&queue->arena, CuHandedTraces);
    *kept = handed;
    cu_map_put(&queue->handed, cu_copy(&queue->arena, cu_last_part(path)), kept);
}

static bool input_has_ended(int wait_milliseconds) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    char byte = 0;
    return poll(&input, 1, wait_milliseconds) > 0 && read(STDIN_FILENO, &byte, 1) <= 0;
}

static bool follow(Queue *queue, CuText ready) {
    CuArena scratch = {0};
    CuTraceFolder waiting = {0};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        ended = input_has_ended(waiting.folders.count ? 0 : IDLE_MILLISECONDS);
        cu_arena_reset(&scratch);
        ok = cu_list_traces(queue->context, &scratch, ready, &waiting);
        CU_EACH (const CuText, path, waiting.folders)
            fold_transaction(queue, &scratch, *path);
    }
    cu_arena_free(&scratch);
    return ok;
}

static void explain_program(CuContext *context, const CuPlaces *program) {
    const CuImage *image = &program->build->image;
    const char *name = program->build->name.data;
    if (cu_named_image(image)->stripped)
        cu_note(context, CU_NOTE,
                "%s has no symbols, so its profiles name no function or line. Build it with "
                "`CARGO_PROFILE_RELEASE_DEBUG=2 cargo build-sbf`, or give its unstripped build as "
                "--symbols",
                name);
    else if (!program->debug_info)
        cu_note(context, CU_NOTE,
                "%s has no debug information, so its profiles name no line. Build it with "
                "`CARGO_PROFILE_RELEASE_DEBUG=2 cargo build-sbf`, or with -g for C",
                name);
    else if (!program->found_source)
        cu_note(context, CU_NOTE,
                "the source of %s is not in this folder, so no line of it is blamed", name);
    else if (program->newer_source)
        cu_note(context, CU_NOTE,
                "%s was changed after %s was built, so its lines may be wrong; build it again",
                program->newer_source->shown.data, name);
}

static void explain(const Queue *queue) {
    CuContext *context = queue->context;
    if (!queue->seen)
        cu_note(context, CU_NOTE,
                "no call was traced, so there are no profiles. --profile needs LiteSVM (the npm "
                "package from 1.4, or the crate from 0.9) or Mollusk (from 0.10), and turns the "
                "crates' `register-tracing` on by itself. bankrun, solana-program-test and "
                "validators cannot trace");
    else if (!queue->traces.count)
        cu_note(context, CU_NOTE,
                "no .so file in this folder is of a program that ran, so there are no profiles; "
                "give the file that the tests load as --program");
    CU_EACH (CuPlaces *const, program, queue->tracer.programs)
        if ((*program)->by_slot)
            explain_program(context, *program);
}

bool cu_profile_queue(CuContext *context, const CuProfilingJob *job, CuText queue_folder,
                      CuStage *sink) {
    Queue queue = {.context = context};
    CuText capture = job->logs->items[0];
    cu_open_tracer(&queue.tracer, job);
    bool ok = follow(&queue, cu_join(&queue.arena, queue_folder, CU_TEXT(CU_READY_TRACES)));
    /* A recording with no capture or no transaction has failed, and has said why. */
    bool has_samples = false;
    if (ok && cu_file_exists(capture.data))
        ok = cu_write_tied_profiles(context, capture, &queue.handed, sink, &has_samples);
    if (ok && has_samples)
        explain(&queue);
    CU_EACH (CuTrace *, trace, queue.traces)
        free_trace(*trace);
    cu_close_tracer(&queue.tracer);
    cu_map_free(&queue.handed);
    cu_map_free(&queue.by_path);
    cu_arena_free(&queue.arena);
    return ok;
}
