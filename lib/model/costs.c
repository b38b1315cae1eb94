#include "costs.h"

#include "base/number.h"

typedef struct Splitter {
    CuArena *arena;
    const CuScopes *scopes;
    CuText top_program;
    CuTreePath at;
    CuPathCosts rows;
} Splitter;

CuText cu_frame_name(CuArena *arena, const CuFrame *frame) {
    if (!frame->instruction.length)
        return cu_copy(arena, cu_program_name(frame));
    return cu_join(arena, cu_join(arena, cu_program_name(frame), CU_TEXT("::")),
                   frame->instruction);
}

bool cu_path_is(const CuCounts *frame, const CuTreePath *path, bool or_beneath) {
    return (or_beneath ? frame->count >= path->depth : frame->count == path->depth) &&
           (!path->depth ||
            memcmp(frame->items, path->steps, path->depth * sizeof *path->steps) == 0);
}

uint64_t cu_marker_units(const CuFrame *frames, size_t count) {
    uint64_t units = 0;
    for (size_t i = 0; i < count; i++)
        units = cu_add(cu_add(units, frames[i].marker_cu),
                       cu_marker_units(frames[i].children.items, frames[i].children.count));
    return units;
}

static CuCount units_of_program(const CuFrame *frame, CuText program_id) {
    CuCount units = cu_equal(frame->program_id, program_id) ? frame->self_units : cu_count(0);
    CU_EACH (const CuFrame, child, frame->children) {
        CuCount inner = units_of_program(child, program_id);
        units = (CuCount){cu_add(units.value, inner.value), units.known && inner.known};
    }
    return units;
}

CuCount cu_own_units(const CuFrames *instructions) {
    CuCount units = cu_count(0);
    CU_EACH (const CuFrame, frame, *instructions) {
        CuCount own = units_of_program(frame, frame->program_id);
        units = (CuCount){cu_add(units.value, own.value), units.known && own.known};
    }
    return units;
}

static CuPathCost extend(CuArena *arena, const CuPathCost *parent, CuText step) {
    CuPathCost row = {.own = parent->own};
    CU_EACH (const CuText, earlier, parent->steps)
        *CU_APPEND(arena, row.steps) = *earlier;
    *CU_APPEND(arena, row.steps) = step;
    row.path = parent->steps.count
                   ? cu_join(arena, cu_join(arena, parent->path, CU_TEXT(CU_PATH_SEPARATOR)), step)
                   : step;
    return row;
}

/* A scope's figure without its CPIs, whose markers have been taken out of it already. */
static uint64_t work_in(const CuScope *scope, const CuFrame *frame) {
    uint64_t called = 0;
    for (uint64_t i = scope->first_call;
         i < frame->children.count && i - scope->first_call < scope->calls; i++) {
        const CuFrame *child = &frame->children.items[i];
        called =
            cu_add(called, cu_subtract(child->units_consumed.value, cu_marker_units(child, 1)));
    }
    return cu_subtract(scope->units_estimated.value, called);
}

/* Each scope takes its units from the row around it, so the rows still add up. */
static void split_scopes(Splitter *splitter, const CuFrame *frame) {
    size_t around[CU_MAX_CALL_DEPTH + 1] = {splitter->rows.count - 1};
    size_t levels = 1;
    CU_EACH (const CuScope, scope, *splitter->scopes) {
        if (!cu_path_is(&scope->frame, &splitter->at, false) ||
            scope->nesting >= cu_min(levels, CU_MAX_CALL_DEPTH))
            continue;
        levels = scope->nesting + 2;
        around[levels - 1] = around[levels - 2];
        if (!scope->units_estimated.known)
            continue;
        CuPathCost *outer = &splitter->rows.items[around[levels - 2]];
        CuText step = cu_join(splitter->arena, cu_join(splitter->arena, CU_TEXT("["), scope->name),
                              CU_TEXT("]"));
        CuPathCost row = extend(splitter->arena, outer, step);
        row.units = cu_min(work_in(scope, frame), outer->units);
        outer->units -= row.units;
        around[levels - 1] = splitter->rows.count;
        *CU_APPEND(splitter->arena, splitter->rows) = row;
    }
}

static void split_frames(Splitter *splitter, const CuFrames *frames, const CuPathCost *parent) {
    if (splitter->at.depth == CU_MAX_CALL_DEPTH)
        return;
    size_t level = splitter->at.depth++;
    for (size_t i = 0; i < frames->count; i++) {
        CuFrame frame = frames->items[i];
        splitter->at.steps[level] = i;
        if (level == 0)
            splitter->top_program = frame.program_id;

        CuPathCost row = extend(splitter->arena, parent, cu_frame_name(splitter->arena, &frame));
        row.own = cu_equal(frame.program_id, splitter->top_program);
        row.units = frame.self_units.value;
        if (frame.self_units.known) {
            *CU_APPEND(splitter->arena, splitter->rows) = row;
            split_scopes(splitter, &frame);
        }
        split_frames(splitter, &frame.children, &row);
    }
    splitter->at.depth--;
}

CuPathCosts cu_split_costs(CuArena *arena, const CuFrames *instructions, const CuScopes *scopes) {
    Splitter splitter = {.arena = arena, .scopes = scopes};
    split_frames(&splitter, instructions, &(CuPathCost){0});
    return splitter.rows;
}

void cu_sum_by_name(CuCosts *costs) {
    CU_SORT(*costs, cu_order_by_name);
    size_t kept = 0;
    CU_EACH (const CuCost, cost, *costs)
        if (kept && cu_equal(costs->items[kept - 1].name, cost->name))
            costs->items[kept - 1].units = cu_add(costs->items[kept - 1].units, cost->units);
        else
            costs->items[kept++] = *cost;
    costs->count = kept;
}

CuCosts cu_merge_costs(CuArena *arena, const CuPathCosts *rows) {
    CuCosts costs = {0};
    CU_EACH (const CuPathCost, row, *rows)
        *CU_APPEND(arena, costs) = (CuCost){row->path, row->units};
    cu_sum_by_name(&costs);
    return costs;
}
