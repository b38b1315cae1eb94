#include "profile_tables.h"

#include "base/map.h"
#include "base/number.h"
#include "binary_blocks.h"
#include "model/function_costs.h"
#include "profile_names.h"

#include <inttypes.h>

enum { PROFILES = 20, ROWS = 20, LINE_ROWS = 10, SPLIT_HELPERS = 3, SPLIT_HELPER_PCT = 2 };
enum { FUNCTION_COLUMNS = 56, PATH_COLUMNS = 32, SOURCE_COLUMNS = 44 };

static const char *bound_of(const CuProfile *profile) {
    return profile->total_basis == CU_BASIS_LOWER_BOUND ? "at least " : "";
}

/* The syscalls, and one more row for all the functions. */
static CuFunctionCosts by_syscall(CuArena *arena, const CuProfile *profile) {
    CuFunctionCost steps = {.name = CU_TEXT(CU_VM_STEPS)};
    CuFunctionCosts rows = {0};
    CU_EACH (const CuFunctionCost, function, profile->functions) {
        if (function->syscall || cu_is(function->name, CU_UNATTRIBUTED))
            *CU_APPEND(arena, rows) = *function;
        else
            steps.self_units = cu_add(steps.self_units, function->self_units);
    }
    CuFunctionCost *place = CU_APPEND(arena, rows);
    for (; place > rows.items && place[-1].self_units < steps.self_units; place--)
        *place = place[-1];
    *place = steps;
    return rows;
}

void cu_add_profile_warnings(CuDocument *document, const CuProfiles *profiles) {
    CuArena *arena = document->arena;
    CuDiagnostics warnings = {0};
    CuMap seen = {0};
    CU_EACH (const CuProfile, profile, *profiles)
        CU_EACH (CuDiagnostic, diagnostic, profile->diagnostics) {
            if (diagnostic->severity < CU_SEVERITY_WARNING)
                continue;
            CuText key = cu_join(arena, diagnostic->id, profile->scenario);
            if (cu_map_get(&seen, key))
                continue;
            cu_map_put(&seen, key, diagnostic);
            CuDiagnostic *warning = CU_APPEND(arena, warnings);
            *warning = *diagnostic;
            warning->title = cu_format(arena, "%s: %.*s", cu_profile_title(arena, profile).data,
                                       CU_SHOW(diagnostic->title));
        }
    cu_map_free(&seen);
    cu_add_advice(document, &warnings);
}

static void add_calls(CuGrid *grid, const CuFunctionCost *function) {
    cu_grid_count(grid, (CuCount){function->calls, function->calls > 0});
}

static void add_syscalls(CuDocument *document, const CuProfile *profile) {
    CuFunctionCosts rows = by_syscall(document->arena, profile);
    CuGrid grid = cu_grid_of_names(document->arena, "Spent on", "CU", "Share", "Calls", NULL);
    CU_EACH (const CuFunctionCost, row, rows) {
        cu_grid_cell(&grid, row->name);
        cu_grid_count(&grid, cu_count(row->self_units));
        cu_grid_share(&grid, row->self_units, profile->total_units);
        add_calls(&grid, row);
    }
    cu_table(document, &grid);
}

/* The calls of inlined functions are not known. */
static void add_functions(CuDocument *document, const CuProfile *profile, size_t rows) {
    bool by_source = profile->source_functions.count > 0;
    const CuFunctionCosts *functions = by_source ? &profile->source_functions : &profile->functions;
    CuGrid grid =
        cu_grid_of_names(document->arena, "Function", "Own CU", "Share", "With callees", NULL);
    if (!by_source)
        cu_grid_column(&grid, "Calls", CU_RIGHT);
    for (size_t i = 0; i < cu_min(functions->count, rows); i++) {
        const CuFunctionCost *function = &functions->items[i];
        CuText name = cu_fit_function(document, function->name, FUNCTION_COLUMNS);
        cu_grid_printf(&grid, "%.*s%s", CU_SHOW(name), function->syscall ? " (syscall)" : "");
        cu_grid_count(&grid, cu_count(function->self_units));
        cu_grid_share(&grid, function->self_units, profile->total_units);
        cu_grid_count(&grid, cu_count(function->inclusive_units));
        if (!by_source)
            add_calls(&grid, function);
    }
    cu_add_cut_table(document, &grid, functions->count);
}

/* When the project's source was not found, the lines are those of the debug information. */
static void add_lines(CuDocument *document, const CuProfile *profile, size_t rows) {
    bool by_source = profile->source_lines.count > 0;
    const CuLineCosts *lines = by_source ? &profile->source_lines : &profile->lines;
    CuGrid grid = cu_grid_of_names(document->arena, "Line", "CU", "Share", NULL);
    cu_grid_column(&grid, by_source ? "Source" : "In", CU_LEFT);
    for (size_t i = 0; i < cu_min(lines->count, rows); i++) {
        const CuLineCost *line = &lines->items[i];
        cu_grid_cell(&grid, cu_fit_place(document, line->file, line->line, PATH_COLUMNS));
        cu_grid_count(&grid, cu_count(line->units));
        cu_grid_share(&grid, line->units, profile->total_units);
        if (by_source)
            cu_grid_cell(&grid, cu_fit_source(document, line->text, SOURCE_COLUMNS));
        else
            cu_grid_cell(&grid, cu_fit_function(document, line->function, SOURCE_COLUMNS));
    }
    cu_table(document, &grid);
}

static void add_part(CuGrid *grid, CuText name, uint64_t units, const CuProfile *profile) {
    cu_grid_cell(grid, name);
    cu_grid_count(grid, cu_count(units));
    cu_grid_share(grid, units, profile->total_units);
}

static CuGrid grid_of_parts(CuArena *arena, CuText heading) {
    return cu_grid_of_names(arena, heading.data, "CU", "Share", NULL);
}

/* As `#[derive(Accounts)]` does, one line may hide most of a call. */
static void add_dominant_line(CuDocument *document, const CuProfile *profile) {
    CuArena *arena = document->arena;
    const CuLineCost *line = profile->source_lines.items;
    if (!profile->source_lines.count || line->units * 2 <= profile->total_units)
        return;
    CuGrid grid = grid_of_parts(
        arena, cu_format(arena, "What %.*s:%" PRIu64 " calls", CU_SHOW(line->file), line->line));
    uint64_t rest = line->units;
    CU_EACH (const CuLineCost, call, profile->library_calls) {
        if (call->line != line->line || !cu_equal(call->file, line->file) ||
            cu_grid_rows(&grid) == LINE_ROWS)
            continue;
        add_part(&grid, cu_fit_function(document, call->function, FUNCTION_COLUMNS), call->units,
                 profile);
        rest = cu_subtract(rest, call->units);
    }
    if (rest && cu_grid_rows(&grid))
        add_part(&grid, CU_TEXT("(the rest of the line)"), rest, profile);
    if (cu_grid_rows(&grid) > 1)
        cu_table(document, &grid);
}

static void add_callers(CuDocument *document, const CuProfile *profile, CuText helper) {
    CuArena *arena = document->arena;
    CuText name = cu_fit_function(document, helper, FUNCTION_COLUMNS);
    CuGrid grid = grid_of_parts(arena, cu_format(arena, "Lines that call %.*s", CU_SHOW(name)));
    size_t callers = 0;
    CU_EACH (const CuLineCost, call, profile->helper_calls)
        if (cu_equal(call->function, helper) && callers++ < LINE_ROWS)
            add_part(&grid, cu_place(arena, call->file, call->line), call->units, profile);
    cu_add_cut_table(document, &grid, callers);
}

void cu_add_line_splits(CuDocument *document, const CuProfile *profile) {
    add_dominant_line(document, profile);
    CuTexts helpers = {0};
    CU_EACH (const CuLineCost, call, profile->helper_calls) {
        if (helpers.count == SPLIT_HELPERS || cu_texts_contain(&helpers, call->function) ||
            !cu_exceeds_percent((double)call->units, profile->total_units, SPLIT_HELPER_PCT))
            continue;
        *CU_APPEND(document->arena, helpers) = call->function;
        add_callers(document, profile, call->function);
    }
}

static void add_doubts(CuDocument *document, const CuProfile *profile) {
    CuText names = {0};
    CU_EACH (const CuText, name, profile->unpriced_syscalls)
        names = cu_listed(document->arena, names, *name);
    if (names.length)
        cu_say(document, "The trace does not show the whole price of %.*s.%s", CU_SHOW(names),
               profile->total_basis == CU_BASIS_LOWER_BOUND
                   ? " Give cu-trace the --log for the total."
                   : "");
    if (profile->stopped && profile->total_basis == CU_BASIS_DERIVED)
        cu_say(document, "It stopped early. If it ran out of CU, its last steps were not all "
                         "charged: give cu-trace the --log.");
    if (profile->priced_on.length)
        cu_say(document,
               "The call was replayed on %.*s, whose prices may differ from those of the runtime "
               "that the tests ran on.",
               CU_SHOW(profile->priced_on));
    if (profile->unattributed_units)
        cu_say(document, "The log shows %s CU more than the trace.",
               cu_grouped(profile->unattributed_units).text);
}

void cu_add_profile(CuDocument *document, const CuProfile *profile, size_t rows) {
    CuArena *arena = document->arena;
    cu_heading(document,
               cu_format(arena, "%s: %s%s CU of its own", cu_profile_title(arena, profile).data,
                         bound_of(profile), cu_grouped(profile->total_units).text));
    if (profile->calls > 1)
        cu_say(document, "%s calls cost exactly this.", cu_grouped(profile->calls).text);
    if (profile->peak_heap_bytes.known && profile->peak_call_depth.known)
        cu_say(document, "It used %s bytes of heap, and a call depth of %s.",
               cu_grouped(profile->peak_heap_bytes.value).text,
               cu_grouped(profile->peak_call_depth.value).text);
    add_doubts(document, profile);
    if (profile->stripped)
        add_syscalls(document, profile);
    add_functions(document, profile, rows);
    add_lines(document, profile, cu_min(rows, LINE_ROWS));
    cu_add_line_splits(document, profile);
    if (profile->source_functions.count)
        add_syscalls(document, profile);
    cu_add_advice(document, &profile->diagnostics);
    cu_end_section(document);
}

void cu_add_profiles(CuDocument *document, const CuProfiles *profiles) {
    CuProfileRanking ranking = cu_rank_profiles(document->arena, profiles);
    for (size_t i = 0; i < cu_min(ranking.count, PROFILES); i++)
        cu_add_profile(document, ranking.items[i], ROWS);
    if (ranking.count > PROFILES)
        cu_say(document, "%s cheaper profile%s in --format json",
               cu_grouped(ranking.count - PROFILES).text,
               ranking.count == PROFILES + 1 ? " is" : "s are");
}
