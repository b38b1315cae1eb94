#include "capture.h"

#include "base/codec.h"
#include "base/utf8.h"
#include "capture/footprint.h"
#include "capture/state_lines.h"
#include "data/json_reader.h"
#include "data/json_writer.h"
#include "io/output.h"

enum { FLUSH_BYTES = 1 << 16 };

/* A transaction that was simulated or refused. */
typedef struct Unsent {
    uint64_t key;
    uint64_t last_sent; /* the offset of the last sample that sent it, or 0 */
} Unsent;

typedef struct Writer {
    CuContext *context;
    const CuSpool *spool;
    bool keeps_state;
    CuStateCount states;
    int output;
    CuBuffer out;
    CuBuffer text;   /* of one sample */
    CuArena scratch; /* for the same */
    CuArena arena;
    CuMap unsent; /* of the test that is being written */
} Writer;

static void put_string(CuBuffer *out, CuText text) {
    CuBuffer repaired = {0};
    cu_put_repaired(&repaired, text);
    cu_put_json_string(out, cu_buffer_text(&repaired));
    cu_buffer_free(&repaired);
}

static bool flush(Writer *writer) {
    CuText bytes = cu_buffer_text(&writer->out);
    writer->out.length = 0;
    return cu_write(writer->context, writer->output, "the capture", bytes);
}

static CuText key_text(const uint64_t *key) {
    return (CuText){(const char *)key, sizeof *key};
}

/* A refusal that has a signature has run, and only that very transaction replaces it. */
static uint64_t key_of_unsent(const CuStoredSample *sample) {
    return sample->signature ? sample->signature : sample->id;
}

static void note_sent(Writer *writer, uint64_t key, uint64_t offset) {
    Unsent *unsent = key ? cu_map_get(&writer->unsent, key_text(&key)) : NULL;
    if (unsent)
        unsent->last_sent = offset;
}

static bool find_unsent(Writer *writer, const CuSpooledTest *test) {
    CuStoredSample sample;
    for (uint64_t offset = test->first; offset; offset = sample.next) {
        if (!cu_read_sample(writer->context, writer->spool, offset, &sample, NULL))
            return false;
        uint64_t key = key_of_unsent(&sample);
        if (sample.kind == CU_SAMPLE_SENT) {
            note_sent(writer, sample.id, offset);
            note_sent(writer, sample.signature, offset);
        } else if (sample.kind == CU_SAMPLE_UNSENT) {
            /* The transaction was sent, though the node refused it. */
            if (sample.signature)
                note_sent(writer, sample.id, offset);
            if (!cu_map_get(&writer->unsent, key_text(&key))) {
                Unsent *unsent = CU_NEW(&writer->arena, Unsent);
                unsent->key = key;
                cu_map_put(&writer->unsent, key_text(&unsent->key), unsent);
            }
        }
    }
    return true;
}

static bool is_replaced(const Writer *writer, const CuStoredSample *sample, uint64_t offset) {
    if (sample->kind != CU_SAMPLE_UNSENT)
        return false;
    uint64_t key = key_of_unsent(sample);
    const Unsent *unsent = cu_map_get(&writer->unsent, key_text(&key));
    return unsent && unsent->last_sent > offset;
}

static void open_line(CuBuffer *out, const CuSpooledTest *test) {
    cu_puts(out, "{\"cuTest\":");
    cu_put_json_string(out, test->name);
    cu_putc(out, ',');
}

/* False when the sample's members hold no message. */
static bool read_message(CuArena *arena, CuText members, CuWire *wire) {
    CuJsonReader json = cu_json_reader(cu_join(arena, CU_TEXT("{"), members), arena);
    CuText key;
    CuText value;
    cu_json_open(&json, '{');
    while (cu_json_next_key(&json, &key) && !cu_is(key, "transaction"))
        cu_json_skip(&json, &value);
    return cu_json_open(&json, '[') && cu_json_next(&json, ']') && cu_json_string(&json, &value) &&
           cu_read_wire(arena, cu_decoded_base64(arena, value), wire);
}

static bool put_sample(Writer *writer, const CuSpooledTest *test, size_t state_length) {
    CuBuffer *out = &writer->out;
    CuArena *arena = &writer->scratch;
    CuStore *store = writer->spool->state.store;
    CuText members = cu_after(cu_buffer_text(&writer->text), state_length);
    CuText json = {writer->text.data, state_length};
    CuTransactionState state = {0};
    CuAccounts before = {0};
    CuAccounts after = {0};
    cu_arena_reset(arena);
    if (json.length &&
        !cu_decode(writer->context, arena, &cu_transaction_state_schema, &state, json, "", 1))
        return false;
    cu_look_up_accounts(arena, store, &state.before, &before);
    cu_look_up_accounts(arena, store, &state.after, &after);
    bool has_state = json.length && writer->keeps_state;
    if (has_state) {
        cu_put_account_lines(out, arena, (CuStateWriter){.store = store}, &before);
        cu_put_account_lines(out, arena, (CuStateWriter){.store = store}, &after);
        writer->states.transactions++;
    }
    open_line(out, test);
    cu_take_suffix(&members, "}");
    cu_put(out, members);
    cu_put_programs(out, arena, store, &before);
    CuWire wire;
    if (json.length && read_message(arena, members, &wire))
        cu_put_footprint(out, arena, store, &wire, &before, &state);
    if (has_state)
        cu_printf(out, ",\"cuState\":%.*s", CU_SHOW(json));
    cu_puts(out, "}\n");
    return !cu_store_failed(store);
}

static bool write_test(Writer *writer, const CuSpooledTest *test) {
    CuBuffer *out = &writer->out;
    cu_map_free(&writer->unsent);
    cu_arena_reset(&writer->arena);
    if (test->has_unsent && !find_unsent(writer, test))
        return false;
    CuStoredSample sample;
    for (uint64_t offset = test->first; offset; offset = sample.next) {
        writer->text.length = 0;
        if (!cu_read_sample(writer->context, writer->spool, offset, &sample, &writer->text))
            return false;
        if (!is_replaced(writer, &sample, offset) && !put_sample(writer, test, sample.state_length))
            return false;
        if (out->length >= FLUSH_BYTES && !flush(writer))
            return false;
    }
    for (uint64_t i = 0; i < test->pending; i++) {
        open_line(out, test);
        cu_puts(out, "\"cuLost\":\"the test process ended before the result came\"}\n");
    }
    return true;
}

static void put_opening(Writer *writer, const CuRecording *recording) {
    CuBuffer *out = &writer->out;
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
    Writer writer = {.context = context,
                     .spool = spool,
                     .keeps_state = recording->keeps_state,
                     .output = output};
    put_opening(&writer, recording);
    bool ok = true;
    for (size_t i = 0; ok && i < spool->tests.count; i++)
        ok = write_test(&writer, spool->tests.items[i]);
    if (writer.states.transactions)
        cu_put_line(&writer.out, CU_LINE_STATES, &cu_state_count_schema, &writer.states);
    cu_printf(&writer.out, "{\"cuCommand\":{\"exit\":%d}}\n", recording->exit_code);
    ok = ok && flush(&writer);
    cu_buffer_free(&writer.out);
    cu_buffer_free(&writer.text);
    cu_arena_free(&writer.scratch);
    cu_map_free(&writer.unsent);
    cu_arena_free(&writer.arena);
    return ok;
}
