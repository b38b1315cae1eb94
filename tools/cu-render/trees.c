#include "trees.h"

#include "base/number.h"
#include "behavior.h"
#include "blame.h"
#include "model/costs.h"
#include "model/stretches.h"
#include "record/records.h"
#include "record/verdict.h"
#include "report/binary.h"
#include "report/names.h"
#include "summary.h"
#include "test_changes.h"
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
    cu_grid_coloured(&drawing->grid, cu_join(arena, indent, cu_display_name(arena, name)), colour);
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
    if (frame->units_at_fault.known)
        return cu_format(arena, "%s  faulted after %s CU: %.*s", name.data,
                         cu_grouped(frame->units_at_fault.value).text, CU_SHOW(frame->error));
    if (frame->status == CU_OUTCOME_FAILED)
        return cu_format(arena, "%s  failed: %.*s", name.data, CU_SHOW(frame->error));
    if (frame->damage)
        return cu_format(arena, "%s  (%s)", name.data,
                         cu_enum_name(cu_damage_names, frame->damage));
    return name;
}

static void add_frame(TreeDrawing *drawing, const CuFrame *frame, size_t index, size_t level);

/* How far the rows of one frame's calls have come. */
typedef struct Calls {
    const CuFrame *frame;
    size_t next;
    CuStretches stretches;
    size_t next_stretch;
    bool has_scopes; /* then the stretches come last, or they would seem to be inside a scope */
} Calls;

/* The parts of the frame's own cost that end by its next call. */
static void add_stretches(TreeDrawing *drawing, Calls *calls, size_t level) {
    for (; calls->next_stretch < calls->stretches.count; calls->next_stretch++) {
        const CuStretch *stretch = &calls->stretches.items[calls->next_stretch];
        if (stretch->next_call > calls->next)
            return;
        add_row(drawing, CU_TEXT(""), cu_text(cu_grouped(stretch->units).text), level,
                cu_format(drawing->grid.arena, "(%.*s)", CU_SHOW(stretch->name)), CU_DIM);
    }
}

static void add_calls(TreeDrawing *drawing, Calls *calls, uint64_t until, size_t level) {
    for (; calls->next < cu_min(until, calls->frame->children.count); calls->next++) {
        size_t index = calls->next;
        size_t scopes_around = 0;
        CU_EACH (const CuScope, scope, *drawing->scopes)
            if (scope->first_call <= index && index - scope->first_call < scope->calls &&
                cu_path_is(&scope->frame, &drawing->at, false))
                scopes_around++;
        if (!calls->has_scopes)
            add_stretches(drawing, calls, level);
        add_frame(drawing, &calls->frame->children.items[index], index, level + scopes_around);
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
    Calls calls = {.frame = frame, .stretches = cu_find_stretches(arena, frame)};
    CU_EACH (const CuScope, scope, *drawing->scopes) {
        if (!cu_path_is(&scope->frame, &drawing->at, false))
            continue;
        calls.has_scopes = true;
        add_calls(drawing, &calls, scope->first_call, level + 1);
        CuText units = cu_format(arena, "%s%s", scope->units_estimated.known ? "~" : "",
                                 cu_grouped_or_absent(scope->units_estimated).text);
        CuText why = scope->warnings.count ? scope->warnings.items[0] : (CuText){0};
        add_row(drawing, units, CU_TEXT(""), level + 1 + cu_min(scope->nesting, DEEPEST_INDENT),
                cu_format(arena, "[%.*s]%s%.*s", CU_SHOW(scope->name), why.length ? "  " : "",
                          CU_SHOW(why)),
                CU_DIM);
    }
    add_calls(drawing, &calls, UINT64_MAX, level + 1);
    add_stretches(drawing, &calls, level + 1);
    CU_EACH (const CuPoint, point, *drawing->points)
        if (cu_path_is(&point->frame, &drawing->at, false))
            add_row(drawing, CU_TEXT(""), CU_TEXT(""), level + 1,
                    cu_format(arena, "point %.*s, after %s CU", CU_SHOW(point->name),
                              cu_grouped_or_absent(point->units_so_far).text),
                    CU_DIM);
    drawing->at.depth--;
}

void cu_add_tree(CuDocument *document, const CuFrames *instructions, const CuScopes *scopes,
                 const CuPoints *points) {
    TreeDrawing drawing = {.grid.arena = document->arena, .scopes = scopes, .points = points};
    cu_grid_column(&drawing.grid, "Total", CU_RIGHT);
    cu_grid_column(&drawing.grid, "Own", CU_RIGHT);
    cu_grid_column(&drawing.grid,
                   scopes->count ? "Call or [scope]; ~ is an estimate without the markers" : "Call",
                   CU_LEFT);
    for (size_t i = 0; i < instructions->count; i++)
        add_frame(&drawing, &instructions->items[i], i, 0);
    cu_table(document, &drawing.grid);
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
    CuDocument document = cu_document_on(page, &cu_terminal_writer);
    cu_heading(&document, cu_format(arena, "%s (%s)", heading.data,
                                    cu_enum_name(cu_basis_names, transaction->total_basis)));
    if (transaction->test.length)
        cu_say(&document, "test: %.*s", CU_SHOW(transaction->test));
    if (transaction->signature.length)
        cu_paragraph(&document, transaction->signature);
    cu_add_tree(&document, &transaction->instructions, &transaction->scopes, &transaction->points);
    if (transaction->error.length)
        cu_say(&document, "error: %.*s", CU_SHOW(transaction->error));
    CU_EACH (const CuWarning, warning, transaction->warnings)
        cu_say(&document, "%.*s: %.*s", CU_SHOW(warning->code), CU_SHOW(warning->message));
    cu_putc(page->out, '\n');
}

static void add_scenario(CuDocument *document, const CuScenario *scenario) {
    CuArena *arena = document->arena;
    const CuMeasurement *measurement = &scenario->measurement;
    CuText units = cu_describe_units(arena, measurement->total_cu, measurement->total_basis);
    cu_heading(document,
               cu_format(arena, "%s  %s  %s CU", cu_display_name(arena, scenario->name).data,
                         cu_status_word(scenario->status), units.data));
    cu_items(document, cu_list_reasons(arena, scenario));
    if (scenario->call_tree)
        cu_add_tree(document, &scenario->call_tree->children, &scenario->scopes, &scenario->points);
    if (cu_deserves_blame(scenario)) {
        cu_items(document, cu_name_failing_tests(arena, scenario));
        cu_add_blame(document, scenario->baseline_comparison, SIZE_MAX);
    }
}

void cu_render_tree(const CuPage *page) {
    CuArena *arena = page->arena;
    const CuReport *report = page->report;
    CuDocument document = cu_document_on(page, &cu_terminal_writer);
    CuScenarioOrder order = cu_order_for_reading(arena, report);
    for (size_t i = 0; i < order.count; i++)
        add_scenario(&document, order.items[i]);
    cu_end_section(&document);
    cu_add_behavior(&document, report, SIZE_MAX);
    cu_add_binaries(&document, report);
    cu_end_section(&document);
    CuTestChanges tests = cu_find_test_changes(arena, report);
    CuTexts names = cu_describe_test_changes(arena, &tests, SIZE_MAX);
    if (names.count && report->summary.exit)
        cu_paragraph(&document, cu_describe_failure(arena, report));
    cu_items(&document, names);
    cu_items(&document, cu_list_background(arena, report));
    cu_items(&document, cu_list_warnings(arena, report));
    if (order.count || report->summary.exit)
        cu_paragraph(&document, cu_describe_verdict(arena, report));
}
