#include "parity.h"

#include "base/map.h"
#include "base/number.h"
#include "model/provenance.h"
#include "model/solana.h"
#include "record/records.h"
#include "record/verdict.h"

#include <inttypes.h>

/* The scenarios that make one row. */
typedef struct Match {
    CuText name;
    bool must_fail;
    const CuScenario **scenarios; /* by implementation; NULL where it lacks one */
} Match;

typedef struct Matcher {
    CuArena *arena;
    CuParityTable *table;
    CU_LIST(Match *) matches;
    CuMap by_name;
} Matcher;

static bool is_common_program(const CuScenario *scenario) {
    return cu_known_program(scenario->program_id) != NULL;
}

/* Beside a program of its own, a report's System or Token calls are not what it implements. */
static bool has_own_program(const CuReport *report) {
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (scenario->origin == CU_ORIGIN_AUTOMATIC && !is_common_program(scenario))
            return true;
    return false;
}

/* An automatic name without its program, which differs from one implementation to the next. */
static CuText shared_name(CuArena *arena, const CuScenario *scenario, bool own_program) {
    CuText name = scenario->name;
    if (scenario->origin != CU_ORIGIN_AUTOMATIC || (own_program && is_common_program(scenario)))
        return name;
    CuText instruction = cu_or(scenario->instruction, CU_TEXT("(unnamed)"));
    return cu_ends(name, "/failed") ? cu_join(arena, instruction, CU_TEXT("/failed")) : instruction;
}

static Match *match_named(Matcher *matcher, CuText name) {
    Match *match = cu_map_get(&matcher->by_name, name);
    if (match)
        return match;
    match = CU_NEW(matcher->arena, Match);
    match->name = name;
    match->scenarios = cu_arena_array(matcher->arena, matcher->table->implementations.count,
                                      sizeof *match->scenarios);
    *CU_APPEND(matcher->arena, matcher->matches) = match;
    cu_map_put(&matcher->by_name, name, match);
    return match;
}

/* A config that all reports share declares scenarios that only some of them ran. */
static bool is_another_programs(const CuScenario *scenario) {
    return scenario->declared && !scenario->origin && cu_contains(scenario->name, "::");
}

static void match_report(Matcher *matcher, const CuReport *report, size_t column) {
    CuArena *arena = matcher->arena;
    bool own_program = has_own_program(report);
    CuMap uses = {0};
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        CuText name = shared_name(arena, scenario, own_program);
        size_t *count = cu_map_get(&uses, name);
        if (!count)
            cu_map_put(&uses, name, count = CU_NEW(arena, size_t));
        if (++*count == 2)
            cu_add_text(arena, &matcher->table->remarks,
                        "%s has several scenarios called %.*s, which keep their full names.",
                        matcher->table->implementations.items[column].name.data, CU_SHOW(name));
    }
    CU_EACH (const CuScenario, scenario, report->scenarios) {
        CuText name = shared_name(arena, scenario, own_program);
        const size_t *count = cu_map_get(&uses, name);
        if (is_another_programs(scenario))
            continue;
        Match *match = match_named(matcher, *count > 1 ? scenario->name : name);
        match->scenarios[column] = scenario;
        match->must_fail |= scenario->about.expected == CU_EXPECT_FAILURE;
    }
    cu_map_free(&uses);
}

static void judge(CuArena *arena, CuParityTable *table, CuText row, const CuParityCell *cell) {
    const char *who = cell->implementation.data;
    if (cell->outcome == CU_PARITY_ACCEPTED)
        cu_add_verdict(arena, &table->verdicts, CU_EXIT_POLICY,
                       cu_format(arena,
                                 "%s accepted %.*s, which must fail, in %s samples. A program that "
                                 "skips a check has not won.",
                                 who, CU_SHOW(row), cell->reason.data));
    else if (cell->outcome == CU_PARITY_FAILED)
        cu_add_verdict(arena, &table->verdicts, CU_EXIT_UNMEASURED,
                       cu_format(arena,
                                 "%s failed %.*s in %s samples. If it should, declare it with "
                                 "expected: failure.",
                                 who, CU_SHOW(row), cell->reason.data));
    else if (cell->outcome == CU_PARITY_UNKNOWN)
        cu_add_verdict(arena, &table->verdicts, CU_EXIT_UNMEASURED,
                       cu_format(arena, "%s has no sound figure for %.*s: %.*s", who, CU_SHOW(row),
                                 CU_SHOW(cell->reason)));
}

/* What makes a row less than a like-for-like comparison. */
static void remark_on_row(CuArena *arena, CuParityTable *table, const Match *match,
                          const CuParityRow *row) {
    CuTexts counts = {0};
    uint64_t first = 0;
    uint64_t resolution = 0;
    bool uneven = false;
    bool lacking = false;
    bool automatic = false;
    for (size_t i = 0; i < row->cells.count; i++) {
        const CuParityCell *cell = &row->cells.items[i];
        lacking |= cell->outcome == CU_PARITY_ABSENT;
        if (!cell->cu.known)
            continue;
        const CuSampleStats *stats = match->scenarios[i]->measurement.sample_stats;
        resolution = cu_max(resolution, stats ? stats->resolution : 0);
        automatic |= match->scenarios[i]->origin == CU_ORIGIN_AUTOMATIC;
        first = first ? first : cell->samples.value;
        uneven |= cell->samples.value != first;
        cu_add_text(arena, &counts, "%s %" PRIu64, cell->implementation.data, cell->samples.value);
    }
    if (uneven)
        cu_add_text(arena, &table->remarks, "The samples of %.*s differ in number: %s.",
                    CU_SHOW(row->name), cu_list_texts(arena, &counts).data);
    if (row->must_fail && automatic && lacking)
        cu_add_text(arena, &table->remarks,
                    "%.*s is no declared scenario, so n/a may mean that those calls succeeded.",
                    CU_SHOW(row->name));
    if (resolution > 1 &&
        (table->statistic == CU_STATISTIC_MEDIAN || table->statistic == CU_STATISTIC_P95))
        cu_add_text(arena, &table->remarks, "The figures of %.*s are good to %" PRIu64 " CU.",
                    CU_SHOW(row->name), resolution);
}

static CuParityRow row_of(CuArena *arena, CuParityTable *table, const Match *match) {
    CuParityRow row = {.name = match->name, .must_fail = match->must_fail};
    CuCount reference = {0};
    for (size_t i = 0; i < table->implementations.count; i++) {
        CuParityCell cell =
            cu_parity_cell(arena, match->scenarios[i], match->must_fail, table->statistic);
        cell.implementation = table->implementations.items[i].name;
        if (i == 0)
            reference = cell.cu;
        else if (reference.known && cell.cu.known)
            cell.delta_cu = cu_real((double)cu_change(reference.value, cell.cu.value));
        judge(arena, table, row.name, &cell);
        *CU_APPEND(arena, row.cells) = cell;
    }
    remark_on_row(arena, table, match, &row);
    return row;
}

static int in_table_order(const void *a, const void *b) {
    const Match *one = *(Match *const *)a;
    const Match *other = *(Match *const *)b;
    int order = cu_order(one->must_fail, other->must_fail);
    return order ? order : cu_compare(one->name, other->name);
}

static bool compares_anything(const CuParityTable *table) {
    CU_EACH (const CuParityRow, row, table->scenarios)
        CU_EACH (const CuParityCell, cell, row->cells)
            if (cell->delta_cu.known)
                return true;
    return false;
}

void cu_parity_add_rows(CuArena *arena, const CuReport *reports, CuParityTable *table) {
    const char *reference = table->implementations.items[0].name.data;
    cu_add_text(arena, &table->remarks,
                "Each figure is the %s of a scenario's samples, in CU. Differences are from %s, "
                "and n/a marks what an implementation lacks.",
                cu_enum_name(cu_statistic_names, table->statistic), reference);
    Matcher matcher = {.arena = arena, .table = table};
    for (size_t i = 0; i < table->implementations.count; i++)
        match_report(&matcher, &reports[i], i);
    cu_map_free(&matcher.by_name);
    CU_SORT(matcher.matches, in_table_order);
    for (size_t i = 0; i < matcher.matches.count; i++)
        *CU_APPEND(arena, table->scenarios) = row_of(arena, table, matcher.matches.items[i]);
    if (table->implementations.count > 1 && !compares_anything(table))
        cu_add_text(arena, &table->remarks,
                    "Nothing was compared: no other report has a figure for a scenario of %s. "
                    "Give the instructions or scenarios the same names.",
                    reference);
}
