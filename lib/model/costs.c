#include "costs.h"

#include "base/number.h"

typedef struct Splitter {
    CuArena *arena;
    const CuScopes *scopes;
    CuTreePath at;
    CuCosts rows;
} Splitter;

CuText cu_frame_name(CuArena *arena, const CuFrame *frame) {
    return cu_frame_path(arena, (CuText){0}, frame);
}

CuText cu_frame_path(CuArena *arena, CuText caller, const CuFrame *frame) {
    CuText arrow = caller.length ? CU_TEXT(CU_PATH_SEPARATOR) : (CuText){0};
    CuText colons = frame->instruction.length ? CU_TEXT("::") : (CuText){0};
    return cu_join(arena, caller, arrow, cu_program_name(frame), colons, frame->instruction);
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
        CuCost *outer = &splitter->rows.items[around[levels - 2]];
        CuCost row = {cu_join(splitter->arena, outer->name, CU_TEXT(CU_PATH_SEPARATOR "["),
                              scope->name, CU_TEXT("]")),
                      cu_min(work_in(scope, frame), outer->units)};
        outer->units -= row.units;
        around[levels - 1] = splitter->rows.count;
        *CU_APPEND(splitter->arena, splitter->rows) = row;
    }
}

static void split_frames(Splitter *splitter, const CuFrames *frames, CuText caller) {
    if (splitter->at.depth == CU_MAX_CALL_DEPTH)
        return;
    size_t level = splitter->at.depth++;
    for (size_t i = 0; i < frames->count; i++) {
        const CuFrame *frame = &frames->items[i];
        splitter->at.steps[level] = i;
        CuText path = cu_frame_path(splitter->arena, caller, frame);
        if (frame->self_units.known)
            *CU_APPEND(splitter->arena, splitter->rows) = (CuCost){path, frame->self_units.value};
        if (frame->self_units.known && splitter->scopes->count)
            split_scopes(splitter, frame);
        if (frame->children.count)
            split_frames(splitter, &frame->children, path);
    }
    splitter->at.depth--;
}

CuCosts cu_path_costs(CuArena *arena, const CuFrames *instructions, const CuScopes *scopes) {
    Splitter splitter; /* Its path is large, and is filled as it is used. */
    splitter.arena = arena;
    splitter.scopes = scopes;
    splitter.at.depth = 0;
    splitter.rows = (CuCosts){0};
    split_frames(&splitter, instructions, (CuText){0});
    cu_sum_by_name(&splitter.rows);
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
