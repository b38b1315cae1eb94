#include "spool.h"

#include "data/value.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RECORD_KEY ",\"record\":{"
/* The test of what cannot be given to any. */
#define RECORDER "(recorder)"

typedef struct Reader {
    CuContext *context;
    CuSpool *spool;
    CuArena line_arena;
    CuBuffer scratch;
    CuBuffer text; /* of a sample */
} Reader;

static bool fail_on_store(CuContext *context) {
    return cu_fail(context, CU_EXIT_DATA,
                   "cannot keep the recording in the temporary folder: %s; set TMPDIR to a "
                   "folder with more room",
                   errno ? strerror(errno) : "the disk is full");
}

static bool write_at(Reader *reader, uint64_t offset, const void *bytes, size_t length) {
    errno = 0;
    return pwrite(reader->spool->store, bytes, length, (off_t)offset) == (ssize_t)length ||
           fail_on_store(reader->context);
}

bool cu_read_sample(CuContext *context, const CuSpool *spool, uint64_t offset,
                    CuStoredSample *sample, CuBuffer *text) {
    if (pread(spool->store, sample, sizeof *sample, (off_t)offset) != sizeof *sample)
        return fail_on_store(context);
    if (!text)
        return true;
    char *room = cu_buffer_room(text, sample->length);
    text->length += sample->length;
    off_t start = (off_t)(offset + sizeof *sample);
    return pread(spool->store, room, sample->length, start) == (ssize_t)sample->length ||
           fail_on_store(context);
}

static bool store_sample(Reader *reader, CuSpooledTest *test, CuStoredSample sample, CuText text) {
    CuSpool *spool = reader->spool;
    uint64_t offset = spool->store_length;
    sample.length = text.length;
    reader->scratch.length = 0;
    cu_put(&reader->scratch, (CuText){(const char *)&sample, sizeof sample});
    cu_put(&reader->scratch, text);
    spool->store_length += reader->scratch.length;
    if (!write_at(reader, offset, reader->scratch.data, reader->scratch.length))
        return false;
    if (!test->first)
        test->first = offset;
    else if (!write_at(reader, test->last + offsetof(CuStoredSample, next), &offset, sizeof offset))
        return false;
    test->last = offset;
    test->has_unsent |= sample.kind == CU_SAMPLE_UNSENT;
    return true;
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

static bool take_damage(Reader *reader) {
    return store_sample(reader, find_test(reader->spool, CU_TEXT(RECORDER), 0),
                        (CuStoredSample){.kind = CU_SAMPLE_LOST},
                        CU_TEXT("\"cuLost\":\"a test process could not write all that it saw\"}"));
}

static CuText text_of(const CuValue *line, const char *key) {
    return cu_text_in(line, key);
}

static uint64_t hash_of(const CuValue *line, const char *key) {
    CuText text = text_of(line, key);
    return text.length ? cu_hash(text, 0) : 0;
}

static bool take_fields(Reader *reader, const CuValue *line, CuText record) {
    CuSpool *spool = reader->spool;
    remember(spool, &spool->loaded, text_of(line, "loaded"));
    remember(spool, &spool->problems, text_of(line, "problem"));
    cu_take_content(&spool->state, line);
    CuText name = text_of(line, "test");
    CuText kind = text_of(line, "kind");
    uint64_t attempt = cu_count_in(line, "attempt").value;
    CuSpooledTest *test = name.data ? find_test(spool, name, attempt) : NULL;
    if (!test)
        return true;
    if (cu_is(kind, "pending"))
        test->pending++;
    if (test->pending && cu_is(text_of(line, "settles"), "true"))
        test->pending--;
    if (!record.length)
        return true;
    remember(spool, &spool->runtimes, text_of(line, "runtime"));
    CuStoredSample sample = {.id = hash_of(line, "id"), .signature = hash_of(line, "signature")};
    if (cu_is(kind, "simulated") || cu_is(kind, "refused"))
        sample.kind = CU_SAMPLE_UNSENT;
    else if (cu_is(kind, "lost"))
        sample.kind = CU_SAMPLE_LOST;
    reader->text.length = 0;
    cu_take_state(&spool->state, &reader->line_arena, cu_value_get(line, "state"), record,
                  &reader->text);
    sample.state_length = reader->text.length;
    cu_put(&reader->text, record);
    return store_sample(reader, test, sample, cu_buffer_text(&reader->text));
}

/* The record is most of a line, and is left for cu-parse to read. */
static bool take_line(Reader *reader, CuText line) {
    cu_arena_reset(&reader->line_arena);
    if (!cu_take_suffix(&line, "}\n"))
        return take_damage(reader);
    const char *key = cu_find(line, CU_TEXT(RECORD_KEY));
    CuText record = {0};
    if (key) {
        record = cu_span(key + strlen(RECORD_KEY), cu_end(line));
        line = cu_span(line.data, key);
    }
    CuValue fields;
    CuText json = cu_join(&reader->line_arena, line, CU_TEXT("}"));
    if (!cu_parse_json(&(CuContext){0}, &reader->line_arena, json, "", CU_EXIT_DATA, &fields))
        return take_damage(reader);
    return take_fields(reader, &fields, record);
}

static bool take_file(Reader *reader, const char *path) {
    /* A hook gives its file this name when a write fails. */
    if (cu_ends(cu_text(path), ".broken"))
        return take_damage(reader);
    if (!cu_ends(cu_text(path), ".ndjson"))
        return true;
    FILE *file = fopen(path, "r");
    if (!file)
        return take_damage(reader);
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (ssize_t length = 0; ok && (length = getline(&line, &capacity, file)) > 0;)
        ok = take_line(reader, (CuText){line, (size_t)length});
    if (ok && !feof(file))
        ok = take_damage(reader);
    free(line);
    fclose(file);
    return ok;
}

static int order_tests(const void *a, const void *b) {
    return cu_order_by_name(*(CuSpooledTest *const *)a, *(CuSpooledTest *const *)b);
}

bool cu_read_spool(CuContext *context, const char *folder, CuSpool *spool) {
    CuArena *arena = &spool->arena;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    spool->store_length = 1; /* so that no sample is at 0 */
    spool->store =
        open(cu_format(arena, "%s/store", folder).data, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    bool ok = (count >= 0 && spool->store > 0) || fail_on_store(context);
    ok = ok && (spool->state.store = cu_store_open(context)) != NULL;
    Reader reader = {.context = context, .spool = spool};
    for (int i = 0; i < count; i++) {
        spool->state.file++;
        ok = ok && take_file(&reader, cu_format(arena, "%s/%s", folder, entries[i]->d_name).data);
        free(entries[i]);
    }
    free((void *)entries);
    cu_arena_free(&reader.line_arena);
    cu_buffer_free(&reader.scratch);
    cu_buffer_free(&reader.text);
    cu_find_program_files(&spool->state);
    CU_SORT(spool->tests, order_tests);
    CU_SORT(spool->runtimes, cu_order_by_name);
    CU_SORT(spool->problems, cu_order_by_name);
    return ok && !cu_store_failed(spool->state.store);
}

void cu_free_spool(CuSpool *spool) {
    if (spool->store > 0)
        close(spool->store);
    cu_free_spooled_state(&spool->state);
    cu_map_free(&spool->tests_by_name);
    cu_arena_free(&spool->arena);
}
