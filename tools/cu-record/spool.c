#include "spool.h"

#include "capture/writer.h"
#include "data/value.h"
#include "io/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define RECORD_KEY ",\"record\":"

typedef struct Reader {
    CuSpool *spool;
    CuArena line_arena;
    CuBuffer line;  /* of a sample, for the capture */
    CuBuffer bytes; /* the same sample, for the store */
} Reader;

/* In the store, a sample is this, then its accounts, and then its line. */
typedef struct Header {
    uint64_t kind;
    uint64_t id;
    uint64_t signature;
    uint64_t account_count;
} Header;

static uint64_t sample_key(const CuSpooledTest *test, uint64_t index) {
    return cu_store_key(index, cu_hash(test->name, test->attempt));
}

bool cu_read_sample(const CuSpool *spool, const CuSpooledTest *test, uint64_t index,
                    CuBuffer *bytes, CuSpooledSample *sample) {
    bytes->length = 0;
    if (!cu_store_get(spool->state.store, sample_key(test, index), bytes))
        return false;
    Header *header = (Header *)bytes->data;
    CuAccount *accounts = (CuAccount *)(header + 1);
    *sample = (CuSpooledSample){
        .kind = (CuSampleKind)header->kind,
        .id = header->id,
        .signature = header->signature,
        .accounts = {.items = accounts, .count = header->account_count},
        .line =
            cu_span((const char *)(accounts + header->account_count), bytes->data + bytes->length),
    };
    return true;
}

/* `record` is a JSON object, and `state` may be NULL. */
static void store_sample(Reader *reader, CuSpooledTest *test, Header header, CuText record,
                         const CuValue *state) {
    CuSpooledState *spooled = &reader->spool->state;
    reader->line.length = reader->bytes.length = 0;
    cu_open_test_line(&reader->line, test->name);
    CuAccounts accounts =
        cu_put_members(&reader->line, spooled, &reader->line_arena, record, state);
    cu_putc(&reader->line, '}');
    header.account_count = accounts.count;
    cu_put(&reader->bytes, (CuText){(const char *)&header, sizeof header});
    cu_put(&reader->bytes,
           (CuText){(const char *)accounts.items, accounts.count * sizeof(CuAccount)});
    cu_put(&reader->bytes, cu_buffer_text(&reader->line));
    cu_store_put(spooled->store, sample_key(test, test->samples++), cu_buffer_text(&reader->bytes));
    test->has_unsent |= header.kind == CU_SAMPLE_UNSENT;
}

/* NULL for an attempt that a later one has replaced. */
static CuSpooledTest *find_test(CuSpool *spool, CuText name, uint64_t attempt) {
    CuSpooledTest *test = cu_map_get(&spool->tests_by_name, name);
    if (!test) {
        test = CU_NEW(&spool->arena, CuSpooledTest);
        test->name = cu_copy(&spool->arena, name);
        cu_map_put(&spool->tests_by_name, test->name, test);
        *CU_APPEND(&spool->arena, spool->tests) = test;
    }
    if (attempt > test->attempt)
        *test = (CuSpooledTest){.name = test->name, .attempt = attempt};
    return attempt == test->attempt ? test : NULL;
}

static void remember(CuSpool *spool, CuTexts *texts, CuText text) {
    if (text.length && !cu_texts_contain(texts, text))
        *CU_APPEND(&spool->arena, *texts) = cu_copy(&spool->arena, text);
}

static void take_damage(Reader *reader) {
    store_sample(reader, find_test(reader->spool, CU_TEXT(CU_RECORDER_TEST), 0),
                 (Header){.kind = CU_SAMPLE_LOST},
                 CU_TEXT("{\"cuLost\":\"a test process could not write all that it saw\"}"), NULL);
}

static uint64_t hash_of(const CuValue *line, const char *key) {
    CuText text = cu_text_in(line, key);
    return text.length ? cu_hash(text, 0) : 0;
}

static void take_fields(Reader *reader, const CuValue *line, CuText record) {
    CuSpool *spool = reader->spool;
    remember(spool, &spool->loaded, cu_text_in(line, "loaded"));
    remember(spool, &spool->problems, cu_text_in(line, "problem"));
    cu_take_content(&spool->state, &reader->line_arena, line);
    CuText name = cu_text_in(line, "test");
    CuText kind = cu_text_in(line, "kind");
    uint64_t attempt = cu_count_in(line, "attempt").value;
    CuSpooledTest *test = name.data ? find_test(spool, name, attempt) : NULL;
    if (!test)
        return;
    if (cu_is(kind, "pending"))
        test->pending++;
    if (test->pending && cu_is(cu_text_in(line, "settles"), "true"))
        test->pending--;
    if (!record.length)
        return;
    remember(spool, &spool->runtimes, cu_text_in(line, "runtime"));
    Header header = {.id = hash_of(line, "id"), .signature = hash_of(line, "signature")};
    if (cu_is(kind, "simulated") || cu_is(kind, "refused"))
        header.kind = CU_SAMPLE_UNSENT;
    else if (cu_is(kind, "lost"))
        header.kind = CU_SAMPLE_LOST;
    store_sample(reader, test, header, record, cu_value_get(line, "state"));
}

/* False for a line that is cut. The record is most of a line, and is left for cu-parse to read. */
static bool take_line(Reader *reader, CuText line) {
    cu_arena_reset(&reader->line_arena);
    if (!cu_take_suffix(&line, "}\n"))
        return false;
    const char *key = cu_find(line, CU_TEXT(RECORD_KEY "{"));
    CuText record = {0};
    if (key) {
        record = cu_span(key + strlen(RECORD_KEY), cu_end(line));
        line = cu_span(line.data, key);
    }
    CuValue fields;
    CuText json = cu_join(&reader->line_arena, line, CU_TEXT("}"));
    if (!cu_parse_json(&(CuContext){0}, &reader->line_arena, json, "", CU_EXIT_DATA, &fields))
        return false;
    take_fields(reader, &fields, record);
    return true;
}

static void take_file(Reader *reader, const char *path) {
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; file && (length = getline(&line, &capacity, file)) > 0;)
        if (!take_line(reader, (CuText){line, (size_t)length}))
            take_damage(reader);
    if (!file || !feof(file))
        take_damage(reader);
    free(line);
    if (file)
        fclose(file);
}

static int order_tests(const void *a, const void *b) {
    return cu_order_by_name(*(CuSpooledTest *const *)a, *(CuSpooledTest *const *)b);
}

bool cu_read_spool(CuContext *context, const char *folder, CuSpool *spool) {
    spool->state.store = cu_store_open(context);
    if (!spool->state.store)
        return false;
    CuTexts names;
    if (!cu_list_folder(&spool->arena, folder, &names))
        return cu_fail(
            context, CU_EXIT_DATA,
            "cannot read the recording in %s: %s; the tests must leave that folder alone", folder,
            strerror(errno));
    Reader reader = {.spool = spool};
    CU_EACH (const CuText, name, names) {
        CuText path = cu_format(&spool->arena, "%s/%s", folder, name->data);
        spool->state.file++;
        if (cu_ends(path, ".ndjson"))
            take_file(&reader, path.data);
        else if (cu_ends(path, ".broken")) /* a hook gives its file this name when a write fails */
            take_damage(&reader);
    }
    cu_arena_free(&reader.line_arena);
    cu_buffer_free(&reader.line);
    cu_buffer_free(&reader.bytes);
    cu_find_program_files(&spool->state);
    CU_SORT(spool->tests, order_tests);
    CU_SORT(spool->runtimes, cu_order_by_name);
    CU_SORT(spool->problems, cu_order_by_name);
    return !cu_store_failed(spool->state.store);
}

void cu_free_spool(CuSpool *spool) {
    cu_free_spooled_state(&spool->state);
    cu_map_free(&spool->tests_by_name);
    cu_arena_free(&spool->arena);
}
