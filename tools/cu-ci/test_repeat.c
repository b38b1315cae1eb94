/* Holds a few sums for each test, and no transaction. */
#include "base/figures.h"
#include "base/map.h"
#include "base/number.h"
#include "cu-parse/parse.h"
#include "test.h"

#include <stdlib.h>

/* One test in one run. The hashes are added up, since concurrent sends come in any order. */
typedef struct Sums {
    uint64_t count;
    uint64_t units;
    uint64_t costs_hash;
    uint64_t accounts_hash;
    uint64_t data_hash;
} Sums;

typedef struct Test {
    CuText name;
    Sums first; /* of the first run */
    Sums latest;
    uint64_t least_units;
    uint64_t most_units;
    const char *cause; /* NULL while it has cost the same in every run */
} Test;

struct CuRepeats {
    CuStage stage;
    CuArena arena;
    CuMap by_name;
    CU_LIST(Test *) tests;
    uint64_t runs;
};

static bool push(CuStage *stage, CuRecord *record) {
    CuRepeats *repeats = (CuRepeats *)stage;
    if (record->type != CU_RECORD_CLOSE)
        return true;
    const CuCloseEvent *transaction = record->close;
    Test *test = cu_map_get(&repeats->by_name, transaction->test);
    if (!test) {
        test = CU_NEW(&repeats->arena, Test);
        test->name = cu_copy(&repeats->arena, transaction->test);
        cu_map_put(&repeats->by_name, test->name, test);
        *CU_APPEND(&repeats->arena, repeats->tests) = test;
    }
    Sums *sums = &test->latest;
    sums->count++;
    sums->units += transaction->units_consumed.value;
    sums->costs_hash += cu_hash(CU_TEXT(""), transaction->units_consumed.value);
    sums->accounts_hash += cu_hash(transaction->accounts_digest, 0);
    CU_EACH (const CuCall, call, transaction->calls)
        sums->data_hash += call->inner ? 0 : cu_hash(call->whole_data, 0);
    return true;
}

static const char *likely_cause(const Sums *first, const Sums *latest) {
    if (first->count != latest->count)
        return "It sends a varying number of transactions, as a loop on a clock or a retry does";
    if (first->accounts_hash != latest->accounts_hash)
        return "Its accounts differ, so it has keys from elsewhere: a wallet file, native code, "
               "or an address derived from the clock";
    if (first->data_hash != latest->data_hash)
        return "Its instruction data differs, so it probably passes a clock reading or a random "
               "number";
    return "Its accounts are the same, so the program probably reads the clock, or state that "
           "other tests change";
}

static void end_run(const CuRepeats *repeats, Test *test) {
    if (!repeats->runs) {
        test->first = test->latest;
        test->least_units = test->latest.units;
    }
    test->least_units = cu_min(test->least_units, test->latest.units);
    test->most_units = cu_max(test->most_units, test->latest.units);
    if (!test->cause && test->first.costs_hash != test->latest.costs_hash)
        test->cause = likely_cause(&test->first, &test->latest);
    test->latest = (Sums){0};
}

CuRepeats *cu_repeats_create(void) {
    return cu_allocate(1, sizeof(CuRepeats));
}

bool cu_add_repeat(CuContext *context, CuRepeats *repeats, CuText capture) {
    repeats->stage = (CuStage){.push = push, .context = context};
    CuTexts paths = {&capture, 1, 1};
    bool ok =
        cu_parse_files(context, &(CuParseSettings){0}, &paths, &repeats->stage, (CuParseHooks){0});
    for (size_t i = 0; i < repeats->tests.count; i++)
        end_run(repeats, repeats->tests.items[i]);
    repeats->runs++;
    return ok;
}

void cu_report_repeats(CuContext *context, const CuRepeats *repeats) {
    uint64_t moved = 0;
    for (size_t i = 0; i < repeats->tests.count; i++) {
        const Test *test = repeats->tests.items[i];
        if (!test->cause)
            continue;
        moved++;
        cu_note(context, CU_QUIET, "the cost of `%.*s` moves, from %s to %s CU in all. %s.",
                CU_SHOW(test->name), cu_grouped(test->least_units).text,
                cu_grouped(test->most_units).text, test->cause);
    }
    cu_note(context, CU_NOTE, "%s of %s tests cost the same in all %s runs",
            cu_grouped(repeats->tests.count - moved).text, cu_grouped(repeats->tests.count).text,
            cu_grouped(repeats->runs).text);
}

void cu_repeats_destroy(CuRepeats *repeats) {
    cu_map_free(&repeats->by_name);
    cu_arena_free(&repeats->arena);
    free(repeats);
}
