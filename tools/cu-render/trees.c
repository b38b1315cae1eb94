#include "trees.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/costs.h"
#include "record/records.h"
#include "record/verdict.h"
#include "report/binary.h"
#include "table.h"
#include "wording.h"

#include <inttypes.h>

enum { INDENT = 2, DEEPEST_INDENT = 16 };

typedef struct TreeDrawing {
    CuGrid grid;
    const CuScopes *scopes;
    const CuPoints *points;
    CuTreePath at;
} TreeDrawing;

static void add_row(TreeDrawing *drawing, CuText total, CuText own, size_t level, CuText name,
                    CuColour colour) {
    CuArena *arena = drawing->grid.arena;
    cu_grid_cell(&drawing->grid, total);
    cu_grid_cell(&drawing->grid, own);
    CuText indent = cu_format(arena, "%*s", (int)(INDENT * cu_min(level, DEEPEST_INDENT)), "");
    cu_grid_coloured(&drawing->grid, cu_join(arena, indent, cu_shorten_addresses(arena, name)),
                     colour);
}

static CuText describe_frame(CuArena *arena, const CuFrame *frame) {
    CuText name = cu_frame_name(arena, frame);
    const CuNamedError *named = frame->named_error;
    CU_EACH (const CuText, event, frame->events)
        name = cu_format(arena, "%s%s%.*s", name.data,
                         event == frame->events.items ? "  emits " : ", ", CU_SHOW(*event));
    if (named && named->name.length)
        return cu_format(arena, "%s  failed: %.*s%s%.*s%s%.*s", name.data, CU_SHOW(named->name),
                         named->account.length ? " on " : "", CU_SHOW(named->account),
                         named->constraint.length ? ", constraint " : "",
                         CU_SHOW(named->constraint));
    if (frame->status == CU_OUTCOME_FAILED)
        return cu_format(arena, "%s  failed: %.*s", name.data, CU_SHOW(frame->error));
    return frame->damage ? cu_format(arena, "%s  (%s)", name.data,
                                     cu_enum_name(cu_damage_names, frame->damage))
                         : name;
}

static void add_frame(TreeDrawing *drawing, const CuFrame *frame, size_t index, size_t level);

static void add_children(TreeDrawing *drawing, const CuFrame *frame, size_t *next, uint64_t until,
                         size_t level) {
    for (; *next < cu_min(until, frame->children.count); ++*next) {
        size_t around = 0;
        CU_EACH (const CuScope, scope, *drawing->scopes)
            around += scope->first_call <= *next && *next - scope->first_call < scope->calls &&
                      cu_path_is(&scope->frame, &drawing->at, false);
        add_frame(drawing, &frame->children.items[*next], *next, level + around);
    }
}

static void add_frame(TreeDrawing *drawing, const CuFrame *frame, size_t index, size_t level) {
    CuArena *arena = drawing->grid.arena;
    add_row(drawing, cu_describe_units(arena, frame->units_consumed, frame->basis),
            cu_describe_units(arena, frame->self_units, frame->basis), level,
            describe_frame(arena, frame), frame->status == CU_OUTCOME_FAILED ? CU_RED : CU_PLAIN);
    if (drawing->at.depth == CU_MAX_CALL_DEPTH)
        return;
    drawing->at.steps[drawing->at.depth++] = index;
    size_t next = 0;
    CU_EACH (const CuScope, scope, *drawing->scopes) {
        if (!cu_path_is(&scope->frame, &drawing->at, false))
            continue;
        add_children(drawing, frame, &next, scope->first_call, level + 1);
        CuText units = cu_format(arena, "%s%s", scope->units_estimated.known ? "~" : "",
                                 cu_grouped_or_absent(scope->units_estimated).text);
        CuText why = scope->warnings.count ? scope->warnings.items[0] : (CuText){0};
        add_row(drawing, units, CU_TEXT(""), level + 1 + cu_min(scope->nesting, DEEPEST_INDENT),
                cu_format(arena, "[%.*s]%s%.*s", CU_SHOW(scope->name), why.length ? "  " : "",
                          CU_SHOW(why)),
                CU_DIM);
    }
    add_children(drawing, frame, &next, UINT64_MAX, level + 1);
    CU_EACH (const CuPoint, point, *drawing->points)
        if (cu_path_is(&point->frame, &drawing->at, false))
            add_row(drawing, CU_TEXT(""), CU_TEXT(""), level + 1,
                    cu_format(arena, "point %.*s, after %s CU", CU_SHOW(point->name),
                              cu_grouped_or_absent(point->units_so_far).text),
                    CU_DIM);
    drawing->at.depth--;
}

void cu_draw_tree(const CuPage *page, const CuFrames *instructions, const CuScopes *scopes,
                  const CuPoints *points) {
    TreeDrawing drawing = {.grid.arena = page->arena, .scopes = scopes, .points = points};
    cu_grid_column(&drawing.grid, "Total", CU_RIGHT);
    cu_grid_column(&drawing.grid, "Own", CU_RIGHT);
    cu_grid_column(&drawing.grid,
                   scopes->count ? "Call or [scope]; ~ is an estimate without the markers" : "Call",
                   CU_LEFT);
    for (size_t i = 0; i < instructions->count; i++)
        add_frame(&drawing, &instructions->items[i], i, 0);
    if (instructions->count)
        cu_grid_to_text(&drawing.grid, page->out, INDENT, page->colour);
}

void cu_draw_transaction(const CuPage *page, const CuTransaction *transaction) {
    CuArena *arena = page->arena;
    CuText heading =
        cu_format(arena, "%.*s:%" PRIu64 "  %s  %s CU", CU_SHOW(transaction->source.file),
                  transaction->source.line, cu_enum_name(cu_outcome_names, transaction->status),
                  cu_describe_units(arena, transaction->total_cu, transaction->total_basis).data);
    if (transaction->requested_limit.known)
        heading = cu_format(arena, "%s of %s", heading.data,
                            cu_grouped(transaction->requested_limit.value).text);
    cu_put_wrapped(page->out, 0,
                   cu_format(arena, "%s (%s)", heading.data,
                             cu_enum_name(cu_basis_names, transaction->total_basis)));
    if (transaction->signature.length)
        cu_put_wrapped(page->out, INDENT, transaction->signature);
    cu_draw_tree(page, &transaction->instructions, &transaction->scopes, &transaction->points);
    if (transaction->error.length)
        cu_put_wrapped(page->out, INDENT, cu_join(arena, CU_TEXT("error: "), transaction->error));
    CU_EACH (const CuWarning, warning, transaction->warnings)
        cu_put_wrapped(
            page->out, INDENT,
            cu_format(arena, "%.*s: %.*s", CU_SHOW(warning->code), CU_SHOW(warning->message)));
    cu_putc(page->out, '\n');
}

void cu_render_tree(const CuPage *page) {
    CuArena *arena = page->arena;
    CuScenarioOrder order = cu_order_for_reading(arena, page->report);
    for (size_t i = 0; i < order.count; i++) {
        const CuScenario *scenario = order.items[i];
        CuText name = cu_shorten_addresses(arena, scenario->name);
        cu_puts(page->out, i ? "\n" : "");
        cu_put_wrapped(page->out, 0,
                       cu_format(arena, "%s  %s  %s CU", name.data,
                                 cu_status_word(scenario->status),
                                 cu_describe_units(arena, scenario->measurement.total_cu,
                                                   scenario->measurement.total_basis)
                                     .data));
        CuTexts reasons = cu_list_reasons(arena, scenario);
        CU_EACH (const CuText, reason, reasons)
            cu_put_wrapped(page->out, INDENT, *reason);
        if (scenario->call_tree)
            cu_draw_tree(page, &scenario->call_tree->children, &scenario->scopes,
                         &scenario->points);
        if (cu_deserves_blame(scenario))
            cu_draw_blame(page, scenario->baseline_comparison, INDENT, SIZE_MAX - 1);
    }
    cu_render_binaries_text(page);
    cu_draw_closing(page);
}
