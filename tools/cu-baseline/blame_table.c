#include "blame_table.h"

#include "base/number.h"

static CuCodeBlame *row_named(CuBlameTable *table, CuText name) {
    CuCodeBlame *row = cu_map_get(&table->by_name, name);
    if (!row) {
        row = *CU_APPEND(table->arena, table->rows) = CU_NEW(table->arena, CuCodeBlame);
        row->name = name;
        cu_map_put(&table->by_name, name, row);
    }
    return row;
}

static void add_units(CuCount *total, CuCount units) {
    if (units.known)
        *total = cu_count(cu_add(total->value, units.value));
}

void cu_add_to_blame(CuBlameTable *table, CuText name, CuCodeBlame row) {
    CuCodeBlame *total = row_named(table, name);
    add_units(&total->baseline_units, row.baseline_units);
    add_units(&total->current_units, row.current_units);
}

static int largest_change_first(const void *a, const void *b) {
    const CuCodeBlame *left = a;
    const CuCodeBlame *right = b;
    int order = cu_order(cu_magnitude(right->delta_units), cu_magnitude(left->delta_units));
    if (!order && left->delta_units != right->delta_units)
        return left->delta_units > 0 ? -1 : 1;
    order = order ? order : cu_compare(left->name, right->name);
    return order ? order : cu_order(left->line, right->line);
}

CuCodeBlames cu_changed_rows(CuBlameTable *table) {
    CuCodeBlames changed = {0};
    CU_EACH (CuCodeBlame *, item, table->rows) {
        CuCodeBlame *row = *item;
        row->delta_units = cu_change(row->baseline_units.value, row->current_units.value);
        if (row->delta_units)
            *CU_APPEND(table->arena, changed) = *row;
    }
    cu_map_free(&table->by_name);
    CU_SORT(changed, largest_change_first);
    return changed;
}

CuBlames cu_plain_blames(CuArena *arena, CuCodeBlames rows) {
    CuBlames plain = {0};
    CU_SORT(rows, largest_change_first);
    CU_EACH (const CuCodeBlame, row, rows)
        *CU_APPEND(arena, plain) =
            (CuBlame){row->name, row->delta_units, row->baseline_units, row->current_units};
    return plain;
}
