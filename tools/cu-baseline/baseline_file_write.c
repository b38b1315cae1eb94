/* Writes a baseline so that its diff in a review is the list of what changed. */
#include "baseline_file.h"
#include "data/json_writer.h"
#include "io/output.h"
#include "model/histogram.h"
#include "record/records.h"

/* Begins a member of an object, or with no key an item of a list, on a line of its own. */
static void begin_line(CuBuffer *out, size_t depth, CuText key) {
    char last = out->data[out->length - 1];
    cu_puts(out, last == '{' || last == '[' ? "\n" : ",\n");
    cu_put_repeated(out, ' ', 2 * depth);
    if (key.data) {
        cu_put_json_string(out, key);
        cu_puts(out, ": ");
    }
}

static void end_block(CuBuffer *out, size_t depth, char bracket) {
    cu_putc(out, '\n');
    cu_put_repeated(out, ' ', 2 * depth);
    cu_putc(out, bracket);
}

/* Writes the list or map that is the member `key` of `value`, with one item on each line. */
static void put_rows(CuBuffer *out, size_t depth, const CuSchema *schema, const void *value,
                     CuText key) {
    size_t offset = 0;
    const CuField *field = cu_find_field(schema, key, &offset);
    bool is_map = field->kind == CU_KIND_MAP;
    CuAnyList list;
    memcpy(&list, (const char *)value + offset, sizeof list);
    if (!list.count)
        return;
    begin_line(out, depth, key);
    cu_putc(out, is_map ? '{' : '[');
    for (size_t i = 0; i < list.count; i++) {
        const void *item = list.items + i * field->schema->size;
        begin_line(out, depth + 1, is_map ? *(const CuText *)item : (CuText){0});
        cu_encode(out, field->schema, item);
    }
    end_block(out, depth, is_map ? '}' : ']');
}

static void put_histogram(CuBuffer *out, CuText key, const CuHistogram *histogram) {
    if (!histogram)
        return;
    begin_line(out, 3, key);
    cu_encode(out, &cu_histogram_schema, histogram);
}

/* Absent when it is the shared one, and empty when it is none and the others have one. */
static CuText unless_shared(CuText part, CuText shared) {
    return cu_equal(part, shared) ? (CuText){0} : cu_or(part, CU_TEXT(""));
}

/* A copy without what reading the file works out again. */
static CuBaselineEntry *trimmed(CuArena *arena, const CuBaseline *head,
                                const CuBaselineEntry *whole) {
    const CuFingerprint *shared = &head->fingerprint;
    CuBaselineEntry *entry = cu_clone(arena, &cu_baseline_entry_schema, whole);
    CuFingerprint *fingerprint = &entry->fingerprint;
    CuRoster *roster = &entry->roster;
    entry->scenario = (CuText){0};
    fingerprint->runtime = unless_shared(fingerprint->runtime, shared->runtime);
    fingerprint->program_binary_hash =
        unless_shared(fingerprint->program_binary_hash, shared->program_binary_hash);
    entry->labels = (CuPairs){0};
    CU_EACH (const CuPair, label, whole->labels)
        if (!cu_equal(label->key, label->value))
            *CU_APPEND(arena, entry->labels) = *label;
    CU_EACH (CuTestSamples, test, roster->tests) {
        test->build = unless_shared(test->build, head->build);
        CU_EACH (CuSampleSet, set, test->samples)
            if (cu_find_legend(roster, set->legend))
                set->shape = 0;
    }
    if (roster->tests.count && !roster->unnamed.count && !roster->too_many_unnamed) {
        entry->costs = entry->own = NULL;
        entry->samples.count = 0;
    }
    return entry;
}

static void put_entry(CuBuffer *out, const CuBaselineEntry *entry) {
    const CuSchema *schema = &cu_baseline_entry_schema;
    CuBaselineEntry head = *entry;
    head.costs = head.own = NULL;
    head.samples.count = head.roster.unnamed.count = 0;
    head.roster.legends.count = head.roster.tests.count = 0;
    cu_encode(out, schema, &head);
    out->length--; /* The object stays open for the rest. */
    put_histogram(out, CU_TEXT("costs"), entry->costs);
    put_histogram(out, CU_TEXT("own"), entry->own);
    put_rows(out, 3, schema, entry, CU_TEXT("unnamed"));
    put_rows(out, 3, schema, entry, CU_TEXT("samples"));
    put_rows(out, 3, schema, entry, CU_TEXT("legends"));
    put_rows(out, 3, schema, entry, CU_TEXT("tests"));
    end_block(out, 2, '}');
}

/* Boyer and Moore's vote, which elects the value that most entries have if there is one. */
typedef struct Vote {
    CuText leader;
    size_t lead;
} Vote;

static void cast(Vote *vote, CuText value) {
    if (!vote->lead)
        vote->leader = value;
    if (cu_equal(vote->leader, value))
        vote->lead++;
    else
        vote->lead--;
}

/* Every build has other hashes, which would otherwise change a line of every entry and test. */
static CuBaseline shared_parts(const CuBaseline *baseline) {
    Vote runtime = {0};
    Vote program = {0};
    Vote build = {0};
    CU_EACH (const CuBaselineEntry, entry, baseline->records) {
        cast(&runtime, entry->fingerprint.runtime);
        cast(&program, entry->fingerprint.program_binary_hash);
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            cast(&build, test->build);
    }
    return (CuBaseline){
        .fingerprint = {.runtime = runtime.leader, .program_binary_hash = program.leader},
        .build = build.leader};
}

static bool is_in_use(const CuBaseline *baseline, const CuMeasuredBuild *build) {
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        CU_EACH (const CuTestSamples, test, entry->roster.tests)
            if (cu_equal(test->build, build->id))
                return true;
    return false;
}

static void put_builds(CuBuffer *out, const CuBaseline *baseline, CuText usual) {
    if (usual.length) {
        begin_line(out, 1, CU_TEXT("build"));
        cu_put_json_string(out, usual);
    }
    CuArena arena = {0};
    CuBaseline used = {0};
    CU_EACH (const CuMeasuredBuild, build, baseline->builds)
        if (is_in_use(baseline, build))
            *CU_APPEND(&arena, used.builds) = *build;
    CU_SORT(used.builds, cu_order_by_name);
    put_rows(out, 1, &cu_baseline_schema, &used, CU_TEXT("builds"));
    cu_arena_free(&arena);
}

static void put_indented(CuBuffer *out, CuText key, const CuSchema *schema, const void *value,
                         size_t depth) {
    begin_line(out, depth, key);
    cu_encode_indented(out, schema, value, depth);
}

static void put_baseline(CuBuffer *out, const CuBaseline *baseline) {
    CuBaseline shared = shared_parts(baseline);
    CuArena scratch = {0};
    cu_printf(out, "{\n  \"version\": %d", CU_BASELINE_VERSION);
    if (baseline->by) {
        begin_line(out, 1, CU_TEXT("by"));
        cu_put_json_string(out, cu_text(cu_enum_name(cu_grouping_names, baseline->by)));
    }
    if (baseline->focus.length) {
        begin_line(out, 1, CU_TEXT("focus"));
        cu_put_json_string(out, baseline->focus);
    }
    if (shared.fingerprint.runtime.length || shared.fingerprint.program_binary_hash.length)
        put_indented(out, CU_TEXT("fingerprint"), &cu_fingerprint_schema, &shared.fingerprint, 1);
    put_builds(out, baseline, shared.build);
    begin_line(out, 1, CU_TEXT("records"));
    cu_putc(out, '{');
    CU_EACH (const CuBaselineEntry, entry, baseline->records) {
        cu_arena_reset(&scratch);
        begin_line(out, 2, entry->name);
        put_entry(out, trimmed(&scratch, &shared, entry));
    }
    end_block(out, 1, '}');
    if (baseline->programs.count) {
        begin_line(out, 1, CU_TEXT("programs"));
        cu_putc(out, '{');
        CU_EACH (const CuProgramEntry, program, baseline->programs)
            put_indented(out, program->name, &cu_program_entry_schema, program, 2);
        end_block(out, 1, '}');
    }
    put_rows(out, 1, &cu_baseline_schema, baseline, CU_TEXT("profiles"));
    cu_put(out, baseline->extra);
    cu_puts(out, "\n}\n");
    cu_arena_free(&scratch);
}

bool cu_write_baseline(CuContext *context, const char *path, CuBaseline *baseline) {
    CuBuffer text = {0};
    CU_SORT(baseline->records, cu_order_by_name);
    CU_SORT(baseline->programs, cu_order_by_name);
    put_baseline(&text, baseline);
    bool ok = cu_write_file(context, path, cu_buffer_text(&text));
    cu_buffer_free(&text);
    return ok;
}
