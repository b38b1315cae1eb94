#include "queue.h"

#include "annotate.h"
#include "base/path.h"
#include "distinct.h"
#include "files.h"
#include "io/child.h"
#include "io/input.h"
#include "io/output.h"
#include "io/paths.h"
#include "io/trace_folder.h"

#include <stdlib.h>
#include <unistd.h>

enum { IDLE_MILLISECONDS = 2, HASH_DIGITS = 16, READ_BYTES = 1 << 16 };

#define DEBUG_BUILD "CARGO_PROFILE_RELEASE_DEBUG=2 CARGO_PROFILE_RELEASE_STRIP=none cargo build-sbf"

typedef struct Queue {
    CuContext *context;
    CuCatalog catalog;
    CuArena arena;
    CuMap offered; /* the CuOffers of each transaction, by the name of its folder */
    CuDistinctTraces traces;
    CuTexts strangers; /* the program ids that the project was searched for */
    bool warned;
} Queue;

/* The project is searched once for each program that is not known, as it may be newly built. */
static bool read_trace(Queue *queue, CuContext *attempt, CuText stem, CuTrace *trace) {
    if (!cu_read_trace(attempt, &queue->catalog, stem, trace))
        return false;
    CuText address = trace->profile.program_id;
    if (!trace->program && !cu_texts_contain(&queue->strangers, address)) {
        *CU_APPEND(&queue->arena, queue->strangers) = cu_copy(&queue->arena, address);
        if (cu_search_for_programs(queue->context, &queue->catalog) &&
            !cu_read_trace(attempt, &queue->catalog, stem, trace))
            return false;
    }
    return trace->program || cu_read_trace_alone(attempt, &queue->catalog, stem, trace);
}

/* A trace that cannot be read costs a profile, and never the run. */
static void warn_once(Queue *queue, const CuContext *attempt) {
    if (!queue->warned)
        cu_note(queue->context, CU_NOTE, "some calls will have no profile: %s", attempt->message);
    queue->warned = true;
}

static void fold_trace(Queue *queue, CuText stem, CuOffers *offers) {
    CuContext attempt = {0};
    CuTrace *trace = cu_allocate(1, sizeof *trace);
    if (!read_trace(queue, &attempt, stem, trace)) {
        warn_once(queue, &attempt);
        cu_free_trace(trace);
        free(trace);
        return;
    }
    if (queue->catalog.job->luck_only)
        trace->program = NULL;
    bool in_order = trace->profile.trace.length < HASH_DIGITS;
    cu_offer_trace(&queue->arena, offers,
                   (CuOffer){.trace = cu_keep_trace(&queue->traces, trace), .in_order = in_order});
}

static void fold_transaction(Queue *queue, CuArena *scratch, CuText path) {
    CuContext attempt = {0};
    CuTraceFolder folder;
    CuOffers *offers = CU_NEW(&queue->arena, CuOffers);
    if (!cu_list_traces(&attempt, scratch, path, &folder))
        warn_once(queue, &attempt);
    CU_EACH (const CuText, stem, folder.stems)
        fold_trace(queue, *stem, offers);
    cu_remove_tree(path.data);
    cu_map_put(&queue->offered, cu_copy(&queue->arena, cu_last_part(path)), offers);
}

/* Copies what has come, without waiting longer than it is told to for the first of it. */
static bool take_input(CuContext *context, CuInput *input, int milliseconds, const CuNewFile *copy,
                       bool *ended) {
    char block[READ_BYTES];
    for (; !*ended && cu_input_wait(input, milliseconds); milliseconds = 0) {
        size_t length = 0;
        if (!cu_input_read(context, input, block, sizeof block, &length) ||
            !cu_write(context, copy->descriptor, "the capture", (CuText){block, length}))
            return false;
        *ended = !length;
    }
    return true;
}

static bool follow(Queue *queue, CuText ready, const CuNewFile *copy) {
    CuArena scratch = {0};
    CuTraceFolder waiting = {0};
    CuInput *input = cu_input_borrow(STDIN_FILENO, "standard input");
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        int patience = waiting.folders.count ? 0 : IDLE_MILLISECONDS;
        cu_arena_reset(&scratch);
        waiting = (CuTraceFolder){0};
        ok = take_input(queue->context, input, patience, copy, &ended) &&
             cu_list_traces(queue->context, &scratch, ready, &waiting);
        CU_EACH (const CuText, path, waiting.folders)
            fold_transaction(queue, &scratch, *path);
    }
    cu_input_close(input);
    cu_arena_free(&scratch);
    return ok;
}

static bool receive_capture(Queue *queue, CuText folder, CuText path) {
    CuNewFile copy;
    CuText ready = cu_join(&queue->arena, folder, CU_TEXT(CU_READY_TRACES));
    return cu_new_file(queue->context, &copy, path.data) &&
           cu_close_new_file(queue->context, &copy, follow(queue, ready, &copy));
}

static void explain_program(CuContext *context, const CuPlaces *program) {
    const CuImage *image = &program->build->image;
    const char *name = program->build->name.data;
    if (cu_named_image(image)->stripped)
        cu_note(context, CU_NOTE,
                "%s has no symbols, so its profiles name no function or line. Build it with "
                "`" DEBUG_BUILD "`, or give its unstripped build as --symbols",
                name);
    else if (program->is_corrupt)
        cu_note(context, CU_NOTE,
                "the debug information of %s is corrupt, so its profiles name no line. "
                "platform-tools v1.46 to v1.49, as in Agave 2.3, write it so; build with "
                "`cargo build-sbf --tools-version v1.51` or later",
                name);
    else if (!program->debug_info)
        cu_note(context, CU_NOTE,
                "%s has no debug information, so its profiles name no line. Build it with "
                "`" DEBUG_BUILD "`, or with -g for C",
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
    bool has_profiles = false;
    CU_EACH (CuPlaces *const, program, queue->catalog.programs) {
        has_profiles |= (*program)->by_slot != NULL;
        if ((*program)->by_slot && !(*program)->is_third_party)
            explain_program(context, *program);
    }
    if (queue->traces.all.count && !has_profiles)
        cu_note(context, CU_NOTE,
                "no .so file in this folder is of a program that ran, so there are no profiles; "
                "give the file that the tests load as --program");
}

bool cu_filter_capture(CuContext *context, const CuProfilingJob *job, CuText queue_folder) {
    Queue queue = {.context = context};
    CuText capture = cu_join(&queue.arena, queue_folder, CU_TEXT("/capture.ndjson"));
    cu_open_catalog(&queue.catalog, job);
    /* Ctrl-C reaches this process too, and the recorder still writes what it has. */
    cu_relay_signals(true);
    bool has_samples = false;
    bool ok = receive_capture(&queue, queue_folder, capture);
    cu_relay_signals(false);
    ok = ok && cu_annotate_capture(context, capture, &queue.offered, &has_samples);
    unlink(capture.data);
    /* A recording with no transaction has failed, and has said why. */
    if (ok && has_samples && !job->luck_only)
        explain(&queue);
    cu_free_distinct_traces(&queue.traces);
    cu_close_catalog(&queue.catalog);
    cu_map_free(&queue.offered);
    cu_arena_free(&queue.arena);
    return ok;
}
