#include "parity.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/provenance.h"
#include "report/names.h"

static CuText with_difference(CuArena *arena, CuCount figure, CuReal delta) {
    if (!delta.known)
        return cu_format(arena, "%s", cu_grouped_or_absent(figure).text);
    return cu_format(arena, "%s (%s%s)", cu_grouped(figure.value).text, delta.value < 0 ? "-" : "+",
                     cu_grouped(cu_round(delta.value < 0 ? -delta.value : delta.value)).text);
}

/* Absent when every sample cost the same. */
static CuText range_of(CuArena *arena, const CuParityCell *cell) {
    if (cell->min_cu.value == cell->max_cu.value)
        return (CuText){0};
    return cu_format(arena, "%s to %s", cu_grouped(cell->min_cu.value).text,
                     cu_grouped(cell->max_cu.value).text);
}

static void add_cell(CuGrid *grid, const CuParityCell *cell, bool with_range) {
    CuArena *arena = grid->arena;
    const char *outcome = cu_enum_name(cu_parity_outcome_names, cell->outcome);
    if (cell->outcome == CU_PARITY_ACCEPTED || cell->outcome == CU_PARITY_FAILED) {
        cu_grid_coloured(grid, cu_format(arena, "%s %s", outcome, cell->reason.data), CU_RED);
        return;
    }
    if (cell->outcome == CU_PARITY_UNKNOWN) {
        cu_grid_coloured(grid, cu_text(outcome), CU_MAGENTA);
        return;
    }
    CuText range = with_range ? range_of(arena, cell) : (CuText){0};
    cu_grid_printf(grid, "%s%s%s%.*s", cell->outcome == CU_PARITY_REJECTED ? "rejected " : "",
                   with_difference(arena, cell->cu, cell->delta_cu).data,
                   range.length ? ", range " : "", CU_SHOW(range));
}

/* A terminal has no room for the range beside the figure. */
static void add_range_row(CuGrid *grid, const CuParityRow *row) {
    bool any = false;
    CU_EACH (const CuParityCell, cell, row->cells)
        any |= cell->min_cu.value != cell->max_cu.value;
    if (!any)
        return;
    cu_grid_coloured(grid, CU_TEXT("  range"), CU_DIM);
    CU_EACH (const CuParityCell, cell, row->cells)
        cu_grid_coloured(grid, range_of(grid->arena, cell), CU_DIM);
}

static void fill_text(CuGrid *grid, const CuParityTable *table, bool markdown) {
    cu_grid_column(grid, "Scenario", CU_NAME);
    CU_EACH (const CuImplementation, implementation, table->implementations)
        cu_grid_column(grid, implementation->name.data, CU_RIGHT);
    CU_EACH (const CuParityRow, row, table->scenarios) {
        cu_grid_cell(grid, cu_display_name(grid->arena, row->name));
        CU_EACH (const CuParityCell, cell, row->cells)
            add_cell(grid, cell, markdown);
        if (!markdown)
            add_range_row(grid, row);
    }
    cu_grid_cell(grid, CU_TEXT("Binary size (bytes)"));
    CU_EACH (const CuImplementation, implementation, table->implementations)
        cu_grid_cell(grid, with_difference(grid->arena, implementation->size_bytes,
                                           implementation->delta_bytes));
}

static void add_csv_cell(CuGrid *grid, const CuParityCell *cell) {
    cu_grid_plain_count(grid, cell->cu);
    if (cell->delta_cu.known)
        cu_grid_printf(grid, "%.0f", cell->delta_cu.value);
    else
        cu_grid_cell(grid, CU_TEXT("n/a"));
    cu_grid_plain_count(grid, cell->min_cu);
    cu_grid_plain_count(grid, cell->max_cu);
    cu_grid_cell(grid, cu_text(cu_enum_name(cu_parity_outcome_names, cell->outcome)));
}

/* The warning is on every row, since a CSV file travels without what went to stderr. */
static void end_csv_row(CuGrid *grid, CuText mixed) {
    if (mixed.length)
        cu_grid_cell(grid, mixed);
}

static void fill_csv(CuGrid *grid, const CuParityTable *table) {
    static const char *const suffixes[] = {"", "_delta", "_min", "_max", "_outcome"};
    CuText mixed = cu_list_texts(grid->arena, &table->mixed_provenance);
    cu_grid_column(grid, "scenario", CU_LEFT);
    CU_EACH (const CuImplementation, implementation, table->implementations)
        for (size_t i = 0; i < CU_LENGTH(suffixes); i++)
            cu_grid_column(grid,
                           cu_join(grid->arena, implementation->name, cu_text(suffixes[i])).data,
                           CU_LEFT);
    if (mixed.length)
        cu_grid_column(grid, "mixed_provenance", CU_LEFT);
    CU_EACH (const CuParityRow, row, table->scenarios) {
        cu_grid_cell(grid, row->name);
        CU_EACH (const CuParityCell, cell, row->cells)
            add_csv_cell(grid, cell);
        end_csv_row(grid, mixed);
    }
    cu_grid_cell(grid, CU_TEXT("binary_size_bytes"));
    CU_EACH (const CuImplementation, implementation, table->implementations) {
        CuCount size = implementation->size_bytes;
        add_csv_cell(grid,
                     &(CuParityCell){.outcome = size.known ? CU_PARITY_MEASURED : CU_PARITY_ABSENT,
                                     .cu = size,
                                     .delta_cu = implementation->delta_bytes});
    }
    end_csv_row(grid, mixed);
}

static bool is_shared(const CuParityTable *table, const CuPair *item) {
    CU_EACH (const CuImplementation, implementation, table->implementations)
        if (!cu_equal(cu_pairs_get(&implementation->provenance, item->key), item->value))
            return false;
    return true;
}

/* What all reports share comes once, and the rest as `key (NAME)`. */
static CuPairs merged_provenance(CuArena *arena, const CuParityTable *table) {
    CuPairs merged = {0};
    CU_EACH (const CuImplementation, implementation, table->implementations)
        CU_EACH (const CuPair, item, implementation->provenance) {
            CuPair shown = *item;
            if (!is_shared(table, item))
                shown.key =
                    cu_format(arena, "%.*s (%s)", CU_SHOW(item->key), implementation->name.data);
            else if (implementation != table->implementations.items)
                continue;
            *CU_APPEND(arena, merged) = shown;
        }
    CU_SORT(merged, cu_order_by_name);
    return merged;
}

bool cu_parity_print(CuContext *context, CuArena *arena, const CuParityTable *table,
                     CuTableFormat format) {
    CuFigureTable printed = {.grid = {.arena = arena},
                             .verdicts = table->verdicts,
                             .remarks = table->remarks,
                             .provenance = merged_provenance(arena, table),
                             .schema = &cu_parity_table_schema,
                             .record = table};
    if (format == CU_TABLE_CSV)
        fill_csv(&printed.grid, table);
    else
        fill_text(&printed.grid, table, format == CU_TABLE_MARKDOWN);
    return cu_print_figure_table(context, &printed, format);
}
