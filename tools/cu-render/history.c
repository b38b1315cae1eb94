#include "history.h"

#include "base/map.h"
#include "data/json_reader.h"
#include "io/input.h"
#include "io/output.h"
#include "record/records.h"
#include "record/stored.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SHA1_DIGITS = 40, SHORT_COMMIT_DIGITS = 7 };

/* How every line that --history writes begins. */
#define RUN_OPENING "{\"version\":"

static bool is_whole_json(CuArena *arena, CuText text) {
    CuJsonReader reader = cu_json_reader(text, arena);
    CuText value = {0};
    return cu_json_skip(&reader, &value) && cu_json_end(&reader);
}

/* A write that was cut off leaves the start of a run, and a crash may leave zeros in its place. */
static bool is_torn(CuArena *arena, CuText line) {
    CuText rest = line;
    CuText written = cu_take_until(&rest, '\0');
    bool opens_a_run =
        cu_starts(written, RUN_OPENING) || cu_has_prefix(CU_TEXT(RUN_OPENING), written);
    return opens_a_run && !is_whole_json(arena, line);
}

/* Removes and returns all before the next run, which `cat` glues to a line that has no end. */
static CuText take_piece(CuText *line) {
    const char *next = cu_find(cu_after(*line, 1), CU_TEXT(RUN_OPENING));
    CuText piece = next ? cu_span(line->data, next) : *line;
    *line = cu_after(*line, piece.length);
    return piece;
}

static bool add_run(CuContext *context, CuArena *arena, const char *path, uint64_t number,
                    CuText json, CuHistory *history) {
    static const CuStoredFormat format = {"run", &cu_history_entry_schema,
                                          offsetof(CuHistoryEntry, version), CU_HISTORY_VERSION,
                                          "delete that line, or name a file that --history wrote"};
    CuHistoryEntry entry = {0};
    if (!cu_parse_stored(context, arena, &format, &entry, json, path, number))
        return false;
    *CU_APPEND(arena, *history) = entry;
    return true;
}

bool cu_parse_history(CuContext *context, CuArena *arena, const char *path, CuText text,
                      CuHistory *history) {
    *history = (CuHistory){0};
    for (uint64_t number = 1; text.length; number++) {
        CuText line = cu_trim(cu_take_until(&text, '\n'));
        if (!line.length)
            continue;
        if (!is_torn(arena, line)) {
            if (!add_run(context, arena, path, number, line, history))
                return false;
            continue;
        }
        while (line.length) {
            CuText piece = take_piece(&line);
            if (!is_whole_json(arena, piece))
                cu_note(context, CU_NOTE,
                        "%s:%" PRIu64 ": skipped a run that was cut short as it was written; "
                        "delete it to silence this",
                        path, number);
            else if (!add_run(context, arena, path, number, piece, history))
                return false;
        }
    }
    return true;
}

bool cu_load_history(CuContext *context, CuArena *arena, const char *path, CuHistory *history) {
    CuText text = {0};
    return cu_read_text_file(context, arena, path, CU_MAX_HISTORY_BYTES, &text) &&
           cu_parse_history(context, arena, path, text, history);
}

static bool is_exact(const CuScenario *scenario) {
    return scenario->measurement.total_cu.known &&
           scenario->measurement.total_basis != CU_BASIS_LOWER_BOUND &&
           scenario->status != CU_STATUS_UNKNOWN;
}

static CuHistoryEntry entry_of(CuArena *arena, const CuReport *report) {
    CuText github_commit = cu_or(cu_text(getenv("GITHUB_SHA")), (CuText){0});
    CuHistoryEntry entry = {.version = CU_HISTORY_VERSION,
                            .commit = cu_or(report->metadata.git_commit, github_commit),
                            .timestamp = report->metadata.generated_at};
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (is_exact(scenario))
            *CU_APPEND(arena, entry.scenarios) =
                (CuTrendPoint){scenario->name, scenario->measurement.total_cu.value};
    return entry;
}

/* Reading inflates gzip unasked, and a plain line after that would spoil the file. */
static bool check_uncompressed(CuContext *context, const char *path) {
    CuInput *input = cu_input_open(context, path);
    if (!input)
        return false;
    char start[64];
    size_t length = 0;
    bool ok = cu_input_read(context, input, start, sizeof start, &length);
    if (ok && cu_input_is_compressed(input))
        ok = cu_fail(context, CU_EXIT_USAGE, "cannot add to %s, which is compressed: gunzip it",
                     path);
    cu_input_close(input);
    return ok;
}

bool cu_append_history(CuContext *context, CuArena *arena, const char *path, const CuReport *report,
                       CuHistory *whole) {
    *whole = (CuHistory){0};
    if (strcmp(path, "-") == 0)
        return cu_fail(context, CU_EXIT_USAGE, "--history needs a file to add to, not `-`");
    if (cu_file_exists(path) &&
        !(check_uncompressed(context, path) && cu_load_history(context, arena, path, whole)))
        return false;
    CuHistoryEntry entry = entry_of(arena, report);
    *CU_APPEND(arena, *whole) = entry;
    CuBuffer line = {0};
    cu_encode(&line, &cu_history_entry_schema, &entry);
    cu_putc(&line, '\n');
    bool ok = cu_append_file(context, path, cu_buffer_text(&line));
    cu_buffer_free(&line);
    return ok;
}

CuSeriesList cu_history_series(CuArena *arena, const CuHistory *history) {
    CuMap by_name = {0};
    for (size_t run = 0; run < history->count; run++)
        CU_EACH (const CuTrendPoint, point, history->items[run].scenarios) {
            CuSeries *series = cu_map_get(&by_name, point->name);
            if (!series) {
                series = CU_NEW(arena, CuSeries);
                series->name = point->name;
                cu_map_put(&by_name, point->name, series);
            }
            *CU_APPEND(arena, series->points) = (CuSeriesPoint){run, point->cu};
        }
    CuSeriesList all = {0};
    for (size_t i = 0; i < by_name.capacity; i++)
        if (by_name.slots[i].value)
            *CU_APPEND(arena, all) = *(CuSeries *)by_name.slots[i].value;
    cu_map_free(&by_name);
    CU_SORT(all, cu_order_by_name);
    return all;
}

static bool is_whole_hash(CuText text) {
    for (size_t i = 0; i < text.length; i++)
        if (!cu_is_digit(text.data[i]) && (text.data[i] < 'a' || text.data[i] > 'f'))
            return false;
    return text.length >= SHA1_DIGITS;
}

static CuText run_label(CuArena *arena, const CuHistory *history, size_t run) {
    const CuHistoryEntry *entry = &history->items[run];
    if (is_whole_hash(entry->commit))
        return (CuText){entry->commit.data, SHORT_COMMIT_DIGITS};
    CuText label = cu_or(entry->commit, entry->timestamp);
    return label.length ? label : cu_format(arena, "run %zu", run + 1);
}

CuTexts cu_run_labels(CuArena *arena, const CuHistory *history, size_t first) {
    CuTexts labels = {0};
    for (size_t run = first; run < history->count; run++)
        *CU_APPEND(arena, labels) = run_label(arena, history, run);
    return labels;
}
