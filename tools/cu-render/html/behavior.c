/* What a replayed build does differently: a table for each instruction and set of tests. */
#include "html.h"

#include "cu-render/behavior.h"

const CuBehavior *cu_behavior_of(const CuReport *report, const CuScenario *scenario) {
    CU_EACH (const CuBehavior, change, report->behavior)
        if (cu_equal(change->instruction, scenario->name))
            return change;
    return NULL;
}

static void put_instruction(CuDocument *document, const CuBehavior *change) {
    CuCellDetail verdict = {.status = change->allowed ? CU_STATUS_NONE : CU_STATUS_FAIL,
                            .remark = cu_text(change->allowed ? "allowed" : NULL)};
    cu_html_header(document, change->instruction, verdict);
}

static CuGrid grid_of_changes(CuArena *arena) {
    CuGrid grid = cu_grid_of_names(arena, "What", NULL);
    cu_grid_column(&grid, "Before", CU_LEFT);
    cu_grid_column(&grid, "Now", CU_LEFT);
    return grid;
}

static void add_change(CuGrid *grid, const CuBehavior *change) {
    CuText place = cu_describe_changed_bytes(grid->arena, change);
    if (change->address.length)
        place = cu_listed(grid->arena, place, change->address);
    cu_grid_cell(grid, cu_name_behavior_subject(grid->arena, change, ""));
    cu_detail_last_cell(grid)->remark = place;
    cu_grid_cell(grid, change->before);
    cu_grid_cell(grid, change->after);
}

void cu_html_behavior(const CuPage *page) {
    const CuBehaviors *changes = &page->report->behavior;
    if (!changes->count)
        return;
    CuDocument document = cu_document_on(page, &cu_html_writer);
    cu_puts(page->out, "<section class=\"card behavior\">");
    cu_title(&document, CU_TEXT("Changes of behaviour"));
    CuGrid grid = grid_of_changes(page->arena);
    CU_EACH (const CuBehavior, change, *changes) {
        if (change == changes->items || !cu_equal(change->instruction, change[-1].instruction))
            put_instruction(&document, change);
        add_change(&grid, change);
        if (cu_next_behavior_shares_tests(page->arena, changes, change))
            continue;
        cu_table(&document, &grid);
        cu_paragraph(&document, cu_describe_behavior_tests(page->arena, change));
        grid = grid_of_changes(page->arena);
    }
    cu_puts(page->out, "</section>\n");
}
