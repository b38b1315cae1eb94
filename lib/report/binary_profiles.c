#include "binary_sheet.h"

#include "base/figures.h"
#include "base/number.h"

enum { PROFILES = 20, FUNCTION_ROWS = 20, LINE_ROWS = 10, BRIEF_PROFILES = 10 };

typedef CU_LIST(const CuProfile *) Ranking;

static int dearest_first(const void *a, const void *b) {
    const CuProfile *left = *(const CuProfile *const *)a;
    const CuProfile *right = *(const CuProfile *const *)b;
    int order = cu_order(right->total_units, left->total_units);
    return order ? order : (left > right) - (left < right);
}

static CuText title_of(CuArena *arena, const CuProfile *profile) {
    CuText program = cu_or(profile->program, cu_shorten_addresses(arena, profile->program_id));
    if (profile->scenario.length)
        return cu_format(arena, "%.*s in %.*s", CU_SHOW(program), CU_SHOW(profile->scenario));
    if (profile->trace.length)
        return cu_format(arena, "%.*s, trace %.*s", CU_SHOW(program), CU_SHOW(profile->trace));
    return program;
}

static const char *bound_of(const CuProfile *profile) {
    return profile->total_basis == CU_BASIS_LOWER_BOUND ? "at least " : "";
}

static void draw_overview(const CuBinarySheet *sheet, const Ranking *ranking) {
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, "Profile", CU_LEFT);
    cu_grid_column(&grid, "Own CU", CU_RIGHT);
    cu_grid_column(&grid, "Dearest function", CU_LEFT);
    cu_grid_column(&grid, "Share", CU_RIGHT);
    for (size_t i = 0; i < cu_min(ranking->count, BRIEF_PROFILES); i++) {
        const CuProfile *profile = ranking->items[i];
        const CuFunctionCost *top = profile->functions.count ? profile->functions.items : NULL;
        cu_grid_cell(&grid, title_of(sheet->arena, profile));
        cu_grid_printf(&grid, "%s%s", bound_of(profile), cu_grouped(profile->total_units).text);
        cu_grid_cell(&grid, top ? top->name : CU_TEXT("n/a"));
        cu_sheet_share(&grid, top ? top->self_units : 0, top ? profile->total_units : 0);
    }
    cu_sheet_table(sheet, &grid, cu_subtract(ranking->count, BRIEF_PROFILES));
}

static void draw_functions(const CuBinarySheet *sheet, const CuProfile *profile) {
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, "Function", CU_LEFT);
    cu_grid_column(&grid, "Own CU", CU_RIGHT);
    cu_grid_column(&grid, "Share", CU_RIGHT);
    cu_grid_column(&grid, "With callees", CU_RIGHT);
    cu_grid_column(&grid, "Calls", CU_RIGHT);
    for (size_t i = 0; i < cu_min(profile->functions.count, FUNCTION_ROWS); i++) {
        const CuFunctionCost *function = &profile->functions.items[i];
        cu_grid_printf(&grid, "%.*s%s", CU_SHOW(function->name),
                       function->syscall ? " (syscall)" : "");
        cu_grid_printf(&grid, "%s", cu_grouped(function->self_units).text);
        cu_sheet_share(&grid, function->self_units, profile->total_units);
        cu_grid_printf(&grid, "%s", cu_grouped(function->inclusive_units).text);
        cu_grid_printf(&grid, "%s", function->calls ? cu_grouped(function->calls).text : "n/a");
    }
    cu_sheet_table(sheet, &grid, cu_subtract(profile->functions.count, FUNCTION_ROWS));
}

static void draw_lines(const CuBinarySheet *sheet, const CuProfile *profile) {
    CuGrid grid = {.arena = sheet->arena};
    cu_grid_column(&grid, "Source line", CU_LEFT);
    cu_grid_column(&grid, "In", CU_LEFT);
    cu_grid_column(&grid, "CU", CU_RIGHT);
    cu_grid_column(&grid, "Share", CU_RIGHT);
    for (size_t i = 0; i < cu_min(profile->lines.count, LINE_ROWS); i++) {
        const CuLineCost *line = &profile->lines.items[i];
        cu_grid_printf(&grid, "%.*s:%llu", CU_SHOW(line->file), (unsigned long long)line->line);
        cu_grid_cell(&grid, line->function);
        cu_grid_printf(&grid, "%s", cu_grouped(line->units).text);
        cu_sheet_share(&grid, line->units, profile->total_units);
    }
    cu_sheet_table(sheet, &grid, 0);
}

static void draw_doubts(const CuBinarySheet *sheet, const CuProfile *profile) {
    CuText names = CU_TEXT("");
    CU_EACH (const CuText, name, profile->unpriced_syscalls)
        names = cu_format(sheet->arena, "%s%s%.*s", names.data, names.length ? ", " : "",
                          CU_SHOW(*name));
    if (names.length)
        cu_sheet_paragraph(
            sheet,
            cu_format(sheet->arena, "The trace does not show the whole price of %s.%s", names.data,
                      *bound_of(profile) ? " Give cu-trace the --log for the total." : ""));
    if (profile->stopped && profile->total_basis == CU_BASIS_DERIVED)
        cu_sheet_paragraph(sheet, CU_TEXT("It stopped early. If it ran out of CU, its last steps "
                                          "were not all charged: give cu-trace the --log."));
    if (profile->unattributed_units)
        cu_sheet_paragraph(sheet,
                           cu_format(sheet->arena, "The log shows %s CU more than the trace.",
                                     cu_grouped(profile->unattributed_units).text));
}

void cu_draw_profiles(const CuBinarySheet *sheet) {
    Ranking ranking = {0};
    CU_EACH (const CuProfile, profile, sheet->page->report->profiles)
        *CU_APPEND(sheet->arena, ranking) = profile;
    CU_SORT(ranking, dearest_first);
    if (sheet->brief) {
        draw_overview(sheet, &ranking);
        return;
    }
    for (size_t i = 0; i < cu_min(ranking.count, PROFILES); i++) {
        const CuProfile *profile = ranking.items[i];
        CuText title = title_of(sheet->arena, profile);
        cu_sheet_heading(sheet,
                         cu_format(sheet->arena, "%.*s: %s%s CU of its own", CU_SHOW(title),
                                   bound_of(profile), cu_grouped(profile->total_units).text));
        draw_doubts(sheet, profile);
        draw_functions(sheet, profile);
        draw_lines(sheet, profile);
    }
    if (ranking.count > PROFILES)
        cu_sheet_heading(sheet, cu_format(sheet->arena, "%s cheaper profiles are in --format json",
                                          cu_grouped(ranking.count - PROFILES).text));
}
