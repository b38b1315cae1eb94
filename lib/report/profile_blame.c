#include "profile_blame.h"

#include "base/number.h"
#include "binary_blocks.h"
#include "model/function_costs.h"
#include "profile_names.h"
#include "profile_tables.h"

enum { FUNCTION_COLUMNS = 64, PATH_COLUMNS = 36, SOURCE_COLUMNS = 48, PROFILE_ROWS = 8 };

/* An edit moves a few CU on many other lines, so rows under 1% of the largest are not shown. */
static size_t rows_to_show(const CuCodeBlames *blames, size_t most) {
    size_t rows = 0;
    while (rows < cu_min(blames->count, most) &&
           cu_magnitude(blames->items[rows].delta_units) >=
               cu_magnitude(blames->items[0].delta_units) / 100)
        rows++;
    return rows;
}

/* The rows past `rows` become one, so that the table still adds up. */
static void add_rest(CuGrid *grid, const CuCodeBlames *blames, size_t rows) {
    if (blames->count <= rows)
        return;
    uint64_t rest = 0; /* unsigned, so that no input overflows it */
    for (size_t i = rows; i < blames->count; i++)
        rest += (uint64_t)blames->items[i].delta_units;
    cu_grid_change(grid, (int64_t)rest);
    for (size_t column = 1; column + 1 < grid->columns.count; column++)
        cu_grid_cell(grid, CU_TEXT(""));
    cu_grid_printf(grid, "and %s more", cu_grouped(blames->count - rows).text);
}

static void add_named_rows(CuDocument *document, const char *heading, const CuCodeBlames *blames,
                           size_t rows) {
    CuGrid grid = {.arena = document->arena};
    cu_grid_column(&grid, "Change", CU_RIGHT);
    cu_grid_column(&grid, "Before", CU_RIGHT);
    cu_grid_column(&grid, "Now", CU_RIGHT);
    cu_grid_column(&grid, heading, CU_LEFT);
    for (size_t i = 0; i < cu_min(blames->count, rows); i++) {
        const CuCodeBlame *blame = &blames->items[i];
        cu_grid_change(&grid, blame->delta_units);
        cu_grid_count(&grid, blame->baseline_units);
        cu_grid_count(&grid, blame->current_units);
        cu_grid_cell(&grid, cu_short_function(document->arena, blame->name,
                                              cu_columns_in(document, FUNCTION_COLUMNS)));
    }
    add_rest(&grid, blames, rows);
    cu_table(document, &grid);
}

static void add_line_rows(CuDocument *document, const CuCodeBlames *blames, size_t rows) {
    CuArena *arena = document->arena;
    CuGrid grid = {.arena = arena};
    cu_grid_column(&grid, "Change", CU_RIGHT);
    cu_grid_column(&grid, "Line", CU_LEFT);
    cu_grid_column(&grid, "Source", CU_LEFT);
    for (size_t i = 0; i < cu_min(blames->count, rows); i++) {
        const CuCodeBlame *blame = &blames->items[i];
        cu_grid_change(&grid, blame->delta_units);
        if (blame->line) {
            cu_grid_cell(&grid, cu_short_place(arena, blame->file, blame->line,
                                               cu_columns_in(document, PATH_COLUMNS)));
            cu_grid_cell(&grid,
                         cu_elide_end(arena, blame->text, cu_columns_in(document, SOURCE_COLUMNS)));
        } else {
            cu_grid_cell(&grid, cu_short_function(arena, blame->name,
                                                  cu_columns_in(document, PATH_COLUMNS)));
            cu_grid_cell(&grid,
                         cu_text(blame->current_units.known ? "" : "(lines that no longer run)"));
        }
    }
    add_rest(&grid, blames, rows);
    cu_table(document, &grid);
}

static bool is_of_stripped_build(const CuBlames *functions) {
    CU_EACH (const CuBlame, blame, *functions) {
        CuText name = blame->path;
        cu_take_syscall(&name);
        if (cu_is_unnamed(name) || cu_is(name, CU_UNMATCHED))
            return true;
    }
    return false;
}

void cu_add_code_blame(CuDocument *document, const CuBlames *functions, const CuCodeChange *code,
                       size_t rows) {
    if (code && code->lines.count) {
        add_named_rows(document, "Function (own CU)", &code->functions,
                       rows_to_show(&code->functions, rows));
        add_line_rows(document, &code->lines, rows_to_show(&code->lines, rows));
        return;
    }
    if (code && is_of_stripped_build(functions))
        add_named_rows(document, "Spent on", &code->syscalls, rows);
    CuCodeBlames symbols = {0};
    CU_EACH (const CuBlame, blame, *functions)
        *CU_APPEND(document->arena, symbols) =
            (CuCodeBlame){.name = blame->path,
                          .delta_units = blame->delta_units,
                          .baseline_units = blame->baseline_units,
                          .current_units = blame->current_units};
    add_named_rows(document, "Function (own CU)", &symbols, rows);
}

const CuCodeBlame *cu_guilty_line(const CuCodeChange *code) {
    for (size_t i = 0; code && i < code->lines.count; i++)
        if (code->lines.items[i].line && code->lines.items[i].delta_units > 0)
            return &code->lines.items[i];
    return NULL;
}

void cu_add_scenario_profile(CuDocument *document, const CuReport *report,
                             const CuScenario *scenario) {
    CU_LIST(const CuProfile *) chosen = {0};
    CU_EACH (const CuProfile, profile, report->profiles) {
        if (!cu_equal(profile->scenario, scenario->name))
            continue;
        size_t i = 0;
        while (i < chosen.count && !cu_equal(chosen.items[i]->program, profile->program))
            i++;
        if (i == chosen.count)
            *CU_APPEND(document->arena, chosen) = profile;
        else if (profile->total_units > chosen.items[i]->total_units)
            chosen.items[i] = profile;
    }
    CU_EACH (const CuProfile *, profile, chosen)
        cu_add_profile(document, *profile, PROFILE_ROWS);
}
