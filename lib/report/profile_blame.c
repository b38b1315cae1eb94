#include "profile_blame.h"

#include "base/number.h"
#include "binary_blocks.h"
#include "model/function_costs.h"
#include "names.h"
#include "profile_tables.h"

enum {
    FUNCTION_COLUMNS = 64,
    PATH_COLUMNS = 36,
    SOURCE_COLUMNS = 48,
    SAMPLE_PROFILES = 6,
    PROFILE_ROWS = 8
};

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

/* Of functions, or with CU_PATH of call paths. */
static void add_named_rows(CuDocument *document, const char *heading, CuAlignment kind,
                           const CuCodeBlames *blames, size_t rows) {
    CuGrid grid = {.arena = document->arena};
    cu_grid_column(&grid, "Change", CU_RIGHT);
    cu_grid_column(&grid, "Before", CU_RIGHT);
    cu_grid_column(&grid, "Now", CU_RIGHT);
    cu_grid_column(&grid, heading, kind);
    for (size_t i = 0; i < cu_min(blames->count, rows); i++) {
        const CuCodeBlame *blame = &blames->items[i];
        cu_grid_change(&grid, blame->delta_units);
        cu_grid_count(&grid, blame->baseline_units);
        cu_grid_count(&grid, blame->current_units);
        cu_grid_cell(&grid, kind == CU_PATH
                                ? cu_display_name(grid.arena, blame->name)
                                : cu_fit_function(document, blame->name, FUNCTION_COLUMNS));
    }
    add_rest(&grid, blames, rows);
    cu_table(document, &grid);
}

CuCodeBlames cu_as_code_blames(CuArena *arena, const CuBlames *blames) {
    CuCodeBlames rows = {0};
    CU_EACH (const CuBlame, blame, *blames)
        *CU_APPEND(arena, rows) = (CuCodeBlame){.name = blame->path,
                                                .delta_units = blame->delta_units,
                                                .baseline_units = blame->baseline_units,
                                                .current_units = blame->current_units};
    return rows;
}

void cu_add_path_blame(CuDocument *document, const CuBlames *paths, size_t rows) {
    CuCodeBlames blames = cu_as_code_blames(document->arena, paths);
    /* One last row takes no more room than a row that says so. */
    add_named_rows(document, "Call path (own CU)", CU_PATH, &blames,
                   cu_subtract(paths->count, rows) > 1 ? rows : paths->count);
}

static void add_line_rows(CuDocument *document, const CuCodeBlames *blames, size_t rows) {
    CuGrid grid = {.arena = document->arena};
    cu_grid_column(&grid, "Change", CU_RIGHT);
    cu_grid_column(&grid, "Line", CU_LEFT);
    cu_grid_column(&grid, "Source", CU_LEFT);
    for (size_t i = 0; i < cu_min(blames->count, rows); i++) {
        const CuCodeBlame *blame = &blames->items[i];
        cu_grid_change(&grid, blame->delta_units);
        if (blame->line) {
            cu_grid_cell(&grid, cu_fit_place(document, blame->file, blame->line, PATH_COLUMNS));
            cu_grid_cell(&grid, cu_fit_source(document, blame->text, SOURCE_COLUMNS));
        } else {
            cu_grid_cell(&grid, cu_fit_function(document, blame->name, PATH_COLUMNS));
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
        add_named_rows(document, "Function (own CU)", CU_LEFT, &code->functions,
                       rows_to_show(&code->functions, rows));
        add_line_rows(document, &code->lines, rows_to_show(&code->lines, rows));
        return;
    }
    if (code && is_of_stripped_build(functions))
        add_named_rows(document, "Spent on", CU_LEFT, &code->syscalls, rows);
    CuCodeBlames symbols = cu_as_code_blames(document->arena, functions);
    add_named_rows(document, "Function (own CU)", CU_LEFT, &symbols, rows);
}

const CuCodeBlame *cu_guilty_line(const CuCodeChange *code) {
    for (size_t i = 0; code && i < code->lines.count; i++)
        if (code->lines.items[i].line && code->lines.items[i].delta_units > 0)
            return &code->lines.items[i];
    return NULL;
}

typedef CU_LIST(const CuProfile *) Chosen;

static void choose_profiles(CuArena *arena, const CuProfiles *profiles, CuText scenario,
                            const CuFrames *frames, Chosen *chosen) {
    CU_EACH (const CuFrame, frame, *frames) {
        CuText id = cu_annotation_of(frame).profile;
        bool is_new = id.length;
        CU_EACH (const CuProfile *, earlier, *chosen)
            is_new &= !cu_equal((*earlier)->id, id);
        CU_EACH (const CuProfile, profile, *profiles)
            if (is_new && cu_equal(profile->id, id) && cu_equal(profile->scenario, scenario) &&
                cu_equal(profile->program_id, frame->program_id))
                *CU_APPEND(arena, *chosen) = profile;
        choose_profiles(arena, profiles, scenario, &frame->children, chosen);
    }
}

void cu_add_sample_profiles(CuDocument *document, const CuReport *report,
                            const CuScenario *scenario) {
    Chosen chosen = {0};
    choose_profiles(document->arena, &report->profiles, scenario->name,
                    &scenario->call_tree->children, &chosen);
    for (size_t i = 0; i < chosen.count && i < SAMPLE_PROFILES; i++) {
        /* A profile names the first test that made such a call, which may be another. */
        CuProfile profile = *chosen.items[i];
        profile.test = (CuText){0};
        cu_add_profile(document, &profile, PROFILE_ROWS);
    }
    if (chosen.count > SAMPLE_PROFILES)
        cu_say(document, "It has %zu more profile%s in --format json.",
               chosen.count - SAMPLE_PROFILES, cu_plural(chosen.count - SAMPLE_PROFILES));
}
