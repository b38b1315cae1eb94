/* The baseline file. */
#ifndef CU_BASELINE_FILE_H
#define CU_BASELINE_FILE_H

#include "base/arena.h"
#include "base/context.h"

#include <cu/report.h>

/* Any version, sorted, with what the file leaves out. Missing is exit 4, malformed exit 5. */
bool cu_load_baseline(CuContext *context, CuArena *arena, const char *path, CuBaseline *baseline);

/* Sorts it, and replaces the file by rename. A test takes one line. */
bool cu_write_baseline(CuContext *context, const char *path, CuBaseline *baseline);

/* NULL when there is none. `entry` may be NULL. */
CuBaselineEntry *cu_find_entry(const CuBaseline *baseline, CuText name);
const CuTestSamples *cu_find_test(const CuBaselineEntry *entry, CuText name);
CuProgramEntry *cu_find_program_entry(const CuBaseline *baseline, CuText name);

/* False for an entry that was saved before version 3. */
static inline bool cu_has_roster(const CuBaselineEntry *entry) {
    const CuRoster *roster = &entry->roster;
    return roster->tests.count || roster->unnamed.count || roster->too_many_unnamed;
}

/* Adds these samples to a copy of its histograms, which may be NULL. Returns the highest cost. */
uint64_t cu_add_to_histograms(CuArena *arena, CuBaselineEntry *entry, const CuTests *tests,
                              const CuSampleSets *unnamed);

/* Whether the run's --scenario, --tag and --ignore leave it in. */
bool cu_run_selects(const CuRun *run, const CuBaselineEntry *entry);

#endif
