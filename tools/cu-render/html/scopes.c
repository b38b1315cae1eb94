/* The scopes of a scenario's panel. One that ran several times, as in a loop, is one row. */
#include "html.h"

#include "base/number.h"
#include "model/costs.h"
#include "report/names.h"

#include <inttypes.h>

/* The runs of one scope, inside the same scopes and on the same call path. */
typedef struct Total Total;
struct Total {
    CuText name;
    CuText call;
    uint64_t runs;
    uint64_t measured; /* the runs that have a figure */
    uint64_t units;
    uint64_t least;
    uint64_t most;
    CuReal share;
    CuTexts warnings;
    CU_LIST(Total *) inner;
};

typedef struct Totals {
    CuArena *arena;
    Total root;
    CuMap by_place;   /* by the scope around it, its call path and its name */
    CuMap by_nesting; /* the newest at each nesting of each call path */
    bool repeats;
} Totals;

/* Gives the last call's name, which is absent when a stored report's path leads nowhere. */
static CuText follow_path(CuArena *arena, const CuFrame *call, const CuCounts *steps,
                          uint64_t *hash) {
    CuText name = {0};
    CU_EACH (const uint64_t, step, *steps) {
        if (!call || *step >= call->children.count)
            return (CuText){0};
        call = &call->children.items[*step];
        name = cu_frame_name(arena, call);
        *hash = cu_hash(name, *hash);
    }
    return name;
}

static Total *total_for(Totals *totals, const CuFrame *tree, const CuScope *scope) {
    CuArena *arena = totals->arena;
    uint64_t path = 0;
    CuText call = follow_path(arena, tree, &scope->frame, &path);
    uint64_t nesting = cu_min(scope->nesting, CU_MAX_CALL_DEPTH);
    Total *around =
        cu_map_get(&totals->by_nesting, cu_format(arena, "%" PRIx64 " %" PRIu64, path, nesting));
    if (!around)
        around = &totals->root;
    CuText place =
        cu_format(arena, "%p %" PRIx64 " %.*s", (void *)around, path, CU_SHOW(scope->name));
    Total *total = cu_map_get(&totals->by_place, place);
    if (!total) {
        total = *CU_APPEND(arena, around->inner) = CU_NEW(arena, Total);
        *total = (Total){.name = scope->name, .call = call, .least = UINT64_MAX};
        cu_map_put(&totals->by_place, place, total);
    }
    cu_map_put(&totals->by_nesting, cu_format(arena, "%" PRIx64 " %" PRIu64, path, nesting + 1),
               total);
    return total;
}

static void add_run(CuArena *arena, Total *total, const CuScope *scope) {
    total->runs++;
    CU_EACH (const CuText, warning, scope->warnings)
        if (!cu_texts_contain(&total->warnings, *warning))
            *CU_APPEND(arena, total->warnings) = *warning;
    if (scope->percentage_of_total.known)
        total->share = cu_real(total->share.value + scope->percentage_of_total.value);
    if (!scope->units_estimated.known)
        return;
    total->measured++;
    total->units = cu_add(total->units, scope->units_estimated.value);
    total->least = cu_min(total->least, scope->units_estimated.value);
    total->most = cu_max(total->most, scope->units_estimated.value);
}

static void add_runs_and_each(CuGrid *grid, const Total *total) {
    cu_grid_count(grid, cu_count(total->runs));
    if (total->least < total->most)
        cu_grid_printf(grid, "%s to %s", cu_grouped(total->least).text,
                       cu_grouped(total->most).text);
    else
        cu_grid_units(grid, (CuCount){total->most, total->measured > 0}, CU_BASIS_NONE);
}

static void add_rows(CuGrid *grid, const Total *around, size_t indent, bool repeats) {
    CuArena *arena = grid->arena;
    for (size_t i = 0; i < around->inner.count; i++) {
        const Total *total = around->inner.items[i];
        bool is_partial = total->measured < total->runs;
        CuText remark = {0};
        if (total->call.length)
            remark = cu_join(arena, CU_TEXT("in "), cu_display_name(arena, total->call));
        CU_EACH (const CuText, warning, total->warnings)
            remark = cu_listed(arena, remark, *warning);
        cu_grid_cell(grid, total->name);
        *cu_detail_last_cell(grid) = (CuCellDetail){.indent = indent, .remark = remark};
        if (repeats)
            add_runs_and_each(grid, total);
        cu_grid_units(grid, (CuCount){total->units, total->measured > 0},
                      is_partial ? CU_BASIS_LOWER_BOUND : CU_BASIS_NONE);
        if (total->share.known)
            cu_grid_printf(grid, "%s%.1f%%", is_partial ? "≥\u00a0" : "", total->share.value);
        else
            cu_grid_absent(grid, "n/a");
        add_rows(grid, total, indent + 1, repeats);
    }
}

void cu_html_scopes(CuDocument *document, const CuScenario *scenario) {
    CuArena *arena = document->arena;
    Totals totals = {.arena = arena};
    CU_EACH (const CuScope, scope, scenario->scopes) {
        Total *total = total_for(&totals, scenario->call_tree, scope);
        add_run(arena, total, scope);
        totals.repeats |= total->runs > 1;
    }
    cu_map_free(&totals.by_place);
    cu_map_free(&totals.by_nesting);
    CuGrid grid = totals.repeats
                      ? cu_grid_of_names(arena, "Scope", "Runs", "Each", "Total", "Share", NULL)
                      : cu_grid_of_names(arena, "Scope", "CU", "Share", NULL);
    add_rows(&grid, &totals.root, 0, totals.repeats);
    cu_html_table_part(document, "Scopes",
                       CU_TEXT("estimated, with their calls and without their markers"), &grid);
}
