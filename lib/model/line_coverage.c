#include "line_coverage.h"

#include "base/number.h"
#include "function_costs.h"

static int by_line(const void *a, const void *b) {
    const CuRunCount *left = a;
    const CuRunCount *right = b;
    int order = cu_order(left->line, right->line);
    return order ? order : cu_compare(left->name, right->name);
}

static void merge_counts(CuRunCounts *counts) {
    CU_SORT(*counts, by_line);
    size_t kept = 0;
    CU_EACH (const CuRunCount, count, *counts) {
        CuRunCount *last = kept ? &counts->items[kept - 1] : NULL;
        if (last && !by_line(last, count))
            last->runs = cu_add(last->runs, count->runs);
        else
            counts->items[kept++] = *count;
    }
    counts->count = kept;
}

static void append_counts(CuArena *arena, CuRunCounts *to, const CuRunCounts *from,
                          uint64_t times) {
    CU_EACH (const CuRunCount, count, *from)
        *CU_APPEND(arena, *to) =
            (CuRunCount){count->line, cu_multiply(count->runs, times), count->name};
}

static CuFileCoverage *file_named(CuArena *arena, CuFileCoverages *files, CuText name) {
    CU_EACH (CuFileCoverage, file, *files)
        if (cu_equal(file->file, name))
            return file;
    CuFileCoverage *added = CU_APPEND(arena, *files);
    *added = (CuFileCoverage){.file = name};
    return added;
}

static void add_files(CuArena *arena, CuFileCoverages *sum, const CuFileCoverages *files,
                      uint64_t times) {
    CU_EACH (const CuFileCoverage, file, *files) {
        CuFileCoverage *total = file_named(arena, sum, file->file);
        append_counts(arena, &total->lines, &file->lines, times);
        append_counts(arena, &total->functions, &file->functions, times);
        merge_counts(&total->lines);
        merge_counts(&total->functions);
    }
}

bool cu_has_line_coverage(const CuProfiles *profiles) {
    CU_EACH (const CuProfile, profile, *profiles)
        if (profile->source_files.count)
            return true;
    return false;
}

CuFileCoverages cu_line_coverage(CuArena *arena, const CuProfiles *profiles) {
    CuFileCoverages sum = {0};
    CU_EACH (const CuProfile, profile, *profiles)
        add_files(arena, &sum, &profile->source_files, 1);
    if (!sum.count)
        return sum;
    CU_EACH (const CuProfile, profile, *profiles)
        add_files(arena, &sum, &profile->source_runs, cu_profile_calls(profile));
    CU_SORT(sum, cu_order_by_name);
    return sum;
}

size_t cu_count_run(const CuRunCounts *counts) {
    size_t run = 0;
    CU_EACH (const CuRunCount, count, *counts)
        run += count->runs > 0;
    return run;
}
