#include "capture.h"

#include "base/utf8.h"
#include "capture/writer.h"
#include "data/json_writer.h"

/* A transaction that was simulated or refused. */
typedef struct Unsent {
    uint64_t key;
    uint64_t last_sent; /* the index of the last sample that sent it, or 0 */
} Unsent;

typedef struct Writer {
    CuCaptureWriter capture;
    const CuSpool *spool;
    CuBuffer bytes; /* of one sample */
    CuArena arena;  /* is reset for each test */
    CuMap unsent;   /* of that test */
} Writer;

static void put_string(CuBuffer *out, CuText text) {
    CuBuffer repaired = {0};
    cu_put_repaired(&repaired, text);
    cu_put_json_string(out, cu_buffer_text(&repaired));
    cu_buffer_free(&repaired);
}

static CuText key_text(const uint64_t *key) {
    return (CuText){(const char *)key, sizeof *key};
}

/* A refusal that has a signature has run, and only that very transaction replaces it. */
static uint64_t key_of_unsent(const CuSpooledSample *sample) {
    return sample->signature ? sample->signature : sample->id;
}

static void note_sent(Writer *writer, uint64_t key, uint64_t index) {
    Unsent *unsent = key ? cu_map_get(&writer->unsent, key_text(&key)) : NULL;
    if (unsent)
        unsent->last_sent = index;
}

static bool find_unsent(Writer *writer, const CuSpooledTest *test) {
    for (uint64_t index = 0; index < test->samples; index++) {
        CuSpooledSample sample;
        if (!cu_read_sample(writer->spool, test, index, &writer->bytes, &sample))
            return false;
        uint64_t key = key_of_unsent(&sample);
        if (sample.kind == CU_SAMPLE_SENT) {
            note_sent(writer, sample.id, index);
            note_sent(writer, sample.signature, index);
        } else if (sample.kind == CU_SAMPLE_UNSENT) {
            /* The transaction was sent, though the node refused it. */
            if (sample.signature)
                note_sent(writer, sample.id, index);
            if (!cu_map_get(&writer->unsent, key_text(&key))) {
                Unsent *unsent = CU_NEW(&writer->arena, Unsent);
                unsent->key = key;
                cu_map_put(&writer->unsent, key_text(&unsent->key), unsent);
            }
        }
    }
    return true;
}

static bool is_replaced(const Writer *writer, const CuSpooledSample *sample, uint64_t index) {
    if (sample->kind != CU_SAMPLE_UNSENT)
        return false;
    uint64_t key = key_of_unsent(sample);
    const Unsent *unsent = cu_map_get(&writer->unsent, key_text(&key));
    return unsent && unsent->last_sent > index;
}

static bool write_test(Writer *writer, const CuSpooledTest *test) {
    CuCaptureWriter *capture = &writer->capture;
    cu_map_free(&writer->unsent);
    cu_arena_reset(&writer->arena);
    if (test->has_unsent && !find_unsent(writer, test))
        return false;
    for (uint64_t index = 0; index < test->samples; index++) {
        CuSpooledSample sample;
        if (!cu_read_sample(writer->spool, test, index, &writer->bytes, &sample))
            return false;
        if (is_replaced(writer, &sample, index))
            continue;
        cu_write_accounts(capture, &sample.accounts);
        cu_copy_line(&capture->pending, sample.line);
        capture->with_state += sample.accounts.count > 0;
        if (cu_store_failed(capture->store) || !cu_flush_some(capture))
            return false;
    }
    for (uint64_t i = 0; i < test->pending; i++) {
        cu_open_test_line(&capture->pending, test->name);
        cu_puts(&capture->pending,
                "\"cuLost\":\"the test process ended before the result came\"}\n");
    }
    return true;
}

static void put_opening(Writer *writer, const CuRecording *recording) {
    CuBuffer *out = &writer->capture.pending;
    cu_puts(out, "{\"cuCommand\":{\"argv\":[");
    for (size_t i = 0; i < recording->command->count; i++) {
        cu_puts(out, i ? "," : "");
        put_string(out, recording->command->items[i]);
    }
    cu_puts(out, "]}}\n{\"cuProvenance\":{");
    CuText runtimes = {0};
    CU_EACH (const CuText, runtime, writer->spool->runtimes)
        runtimes = cu_listed(&writer->arena, runtimes, *runtime);
    if (runtimes.length) {
        cu_puts(out, "\"runtime\":");
        put_string(out, runtimes);
        cu_putc(out, ',');
    }
    cu_puts(out, "\"seed\":");
    put_string(out, cu_or(recording->seed, CU_TEXT("none")));
    cu_puts(out, "}}\n");
    CU_EACH (const CuRecordedProgram, program, writer->spool->state.programs)
        cu_put_line(out, CU_LINE_PROGRAM, &cu_recorded_program_schema, program);
}

bool cu_write_capture(CuContext *context, const CuRecording *recording, const CuSpool *spool,
                      int output) {
    Writer writer = {.capture = {.context = context, .output = output, .store = spool->state.store},
                     .spool = spool};
    put_opening(&writer, recording);
    bool ok = true;
    for (size_t i = 0; ok && i < spool->tests.count; i++)
        ok = write_test(&writer, spool->tests.items[i]);
    cu_write_state_count(&writer.capture);
    cu_printf(&writer.capture.pending, "{\"cuCommand\":{\"exit\":%d}}\n", recording->exit_code);
    ok = ok && cu_flush_all(&writer.capture);
    cu_buffer_free(&writer.capture.pending);
    cu_buffer_free(&writer.bytes);
    cu_map_free(&writer.unsent);
    cu_arena_free(&writer.arena);
    return ok;
}
