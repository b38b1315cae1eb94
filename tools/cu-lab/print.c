#include "lab.h"

#include "base/escape.h"
#include "base/figures.h"
#include "base/number.h"

/* On a terminal a longer reason may be elided, so it is given again under the table. */
enum { SHORT_REASON = 24 };

/* The columns that only some tables have. */
typedef struct Columns {
    bool disc;
    bool notes;
    bool change;
    bool reason;
} Columns;

static void add_csv_columns(CuGrid *grid, Columns columns) {
    const struct {
        const char *heading;
        bool shown;
    } all[] = {
        {"disc", true},
        {"primitive", true},
        {"whole_ix_cu", true},
        {"bracketed_cu", true},
        {"net_cu", true},
        {"category", columns.notes},
        {"notes", columns.notes},
        {"baseline_cu", columns.change},
        {"delta_cu", columns.change},
        {"status", columns.change},
        {"reason", columns.reason},
    };
    for (size_t i = 0; i < CU_LENGTH(all); i++)
        if (all[i].shown)
            cu_grid_column(grid, all[i].heading, CU_LEFT);
}

static void add_disc(CuGrid *grid, CuCount disc) {
    if (disc.known)
        cu_grid_plain_count(grid, disc);
    else
        cu_grid_cell(grid, CU_TEXT(""));
}

static void add_csv_row(CuGrid *grid, Columns columns, const CuLabRow *row) {
    add_disc(grid, row->disc);
    cu_grid_cell(grid, row->primitive);
    cu_grid_plain_count(grid, row->whole_ix_cu);
    cu_grid_plain_count(grid, row->bracketed_cu);
    cu_grid_plain_count(grid, row->net_cu);
    if (columns.notes) {
        cu_grid_cell(grid, row->category);
        cu_grid_cell(grid, row->notes);
    }
    if (columns.change) {
        cu_grid_plain_count(grid, row->change->baseline_cu);
        if (row->change->delta_cu.known)
            cu_grid_printf(grid, "%.0f", row->change->delta_cu.value);
        else
            cu_grid_cell(grid, CU_TEXT("n/a"));
        cu_grid_cell(grid, cu_text(cu_enum_name(cu_lab_trend_names, row->change->status)));
    }
    if (columns.reason)
        cu_grid_cell(grid, row->reason);
}

static void add_text_columns(CuGrid *grid, Columns columns) {
    if (columns.disc)
        cu_grid_column(grid, "Disc", CU_RIGHT);
    cu_grid_column(grid, "Primitive", CU_LEFT);
    cu_grid_column(grid, "Net CU", CU_RIGHT);
    cu_grid_column(grid, "Bracketed", CU_RIGHT);
    cu_grid_column(grid, "Whole-ix", CU_RIGHT);
    if (columns.change)
        cu_grid_column(grid, "Change", CU_RIGHT);
    if (columns.notes) {
        cu_grid_column(grid, "Category", CU_LEFT);
        cu_grid_column(grid, "Notes", CU_LEFT);
    }
    if (columns.reason)
        cu_grid_column(grid, "Remark", CU_LEFT);
}

static void add_change(CuGrid *grid, const CuLabChange *change) {
    if (!change->delta_cu.known) {
        cu_grid_cell(grid, cu_text(change->status == CU_LAB_NEW ? "new" : "n/a"));
        return;
    }
    bool over = change->status == CU_LAB_OVER_LIMIT;
    double delta = change->delta_cu.value;
    CuText text = cu_format(grid->arena, "%s%s%s", over ? "FAIL " : "", delta < 0 ? "-" : "+",
                            cu_grouped(cu_round(delta < 0 ? -delta : delta)).text);
    if (delta != 0 && change->delta_pct.known)
        text = cu_format(grid->arena, "%s (%s)", text.data,
                         cu_signed_percent(change->delta_pct.value).text);
    cu_grid_coloured(grid, text, over ? CU_RED : delta < 0 ? CU_GREEN : CU_PLAIN);
}

static void add_text_row(CuGrid *grid, Columns columns, const CuLabRow *row) {
    if (columns.disc)
        add_disc(grid, row->disc);
    cu_grid_cell(grid, row->primitive);
    cu_grid_count(grid, row->net_cu);
    cu_grid_count(grid, row->bracketed_cu);
    cu_grid_count(grid, row->whole_ix_cu);
    if (columns.change)
        add_change(grid, row->change);
    if (columns.notes) {
        cu_grid_cell(grid, row->category);
        cu_grid_cell(grid, row->notes);
    }
    if (columns.reason)
        cu_grid_coloured(grid, row->reason, CU_YELLOW);
}

static CuTexts with_long_reasons(CuArena *arena, const CuLabTable *table) {
    CuTexts remarks = {0};
    CU_EACH (const CuLabRow, row, table->primitives)
        if (cu_display_width(row->reason) > SHORT_REASON)
            cu_add_text(arena, &remarks, "%.*s: %.*s", CU_SHOW(row->primitive),
                        CU_SHOW(row->reason));
    CU_EACH (const CuText, remark, table->remarks)
        *CU_APPEND(arena, remarks) = *remark;
    return remarks;
}

bool cu_lab_print(CuContext *context, CuArena *arena, const CuLabSettings *settings,
                  const CuLabTable *table) {
    CuTableFormat format = settings->format ? settings->format : CU_TABLE_TERMINAL;
    CuFigureTable printed = {
        .grid = {.arena = arena},
        .verdicts = table->verdicts,
        .remarks = format == CU_TABLE_TERMINAL ? with_long_reasons(arena, table) : table->remarks,
        .provenance = table->provenance,
        .schema = &cu_lab_table_schema,
        .record = table,
    };
    Columns columns = {.notes = settings->notes.data != NULL,
                       .change = table->baseline.data != NULL};
    CU_EACH (const CuLabRow, row, table->primitives) {
        columns.disc |= row->disc.known;
        columns.reason |= row->reason.length > 0;
    }
    if (format == CU_TABLE_CSV) {
        add_csv_columns(&printed.grid, columns);
        CU_EACH (const CuLabRow, row, table->primitives)
            add_csv_row(&printed.grid, columns, row);
    } else {
        add_text_columns(&printed.grid, columns);
        CU_EACH (const CuLabRow, row, table->primitives)
            add_text_row(&printed.grid, columns, row);
    }
    return cu_print_figure_table(context, &printed, format);
}
