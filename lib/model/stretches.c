#include "stretches.h"

#include "base/number.h"
#include "costs.h"
#include "solana.h"

static CuText call_name(CuArena *arena, const CuFrame *frame, const CuFrame *call) {
    size_t ordinal = 1;
    for (const CuFrame *earlier = frame->children.items; earlier < call; earlier++)
        if (cu_equal(cu_program_name(earlier), cu_program_name(call)) &&
            cu_equal(earlier->instruction, call->instruction))
            ordinal++;
    CuText name = cu_frame_name(arena, call);
    if (ordinal == 1)
        return name;
    return cu_join(arena, name, CU_TEXT(" #"), cu_digits(arena, ordinal, 10, 1));
}

static CuText stretch_name(CuArena *arena, CuText previous, CuText next, CuText builtin) {
    CuText name;
    if (!previous.data)
        name = cu_join(arena, CU_TEXT("before "), next);
    else if (!next.data)
        name = cu_join(arena, CU_TEXT("after "), previous);
    else
        name = cu_join(arena, CU_TEXT("between "), previous, CU_TEXT(" and "), next);
    if (!builtin.length)
        return name;
    return cu_join(arena, name, CU_TEXT(" (and around its call to "), builtin, CU_TEXT(")"));
}

CuStretches cu_find_stretches(CuArena *arena, const CuFrame *frame) {
    CuStretches stretches = {0};
    if (frame->damage || !frame->remaining.known || !frame->self_units.known)
        return stretches;
    uint64_t left = frame->remaining.value; /* at the start of the stretch, less its builtins */
    uint64_t placed = 0;
    CuText previous = {0};
    CuText builtin = {0}; /* the first that the stretch calls */
    for (size_t i = 0; i < frame->children.count; i++) {
        const CuFrame *call = &frame->children.items[i];
        if (!call->remaining.known) {
            left = cu_subtract(left, call->units_consumed.value);
            builtin = cu_or(builtin, cu_program_name(call));
            continue;
        }
        if (call->remaining.value > left)
            return (CuStretches){0};
        CuText name = call_name(arena, frame, call);
        uint64_t units = left - call->remaining.value;
        *CU_APPEND(arena, stretches) =
            (CuStretch){stretch_name(arena, previous, name, builtin), units, i, builtin.length > 0};
        placed += units;
        left = cu_subtract(call->remaining.value, call->units_consumed.value);
        previous = name;
        builtin = (CuText){0};
    }
    if (!stretches.count || placed > frame->self_units.value)
        return (CuStretches){0};
    *CU_APPEND(arena, stretches) =
        (CuStretch){stretch_name(arena, previous, (CuText){0}, builtin),
                    frame->self_units.value - placed, frame->children.count, builtin.length > 0};
    return stretches;
}

static void add_costs(CuArena *arena, const CuFrames *frames, CuText parent, CuCosts *costs) {
    bool is_sole_top_level = !parent.length && frames->count == 1;
    CU_EACH (const CuFrame, frame, *frames) {
        if (!frame->children.count || (parent.length && cu_known_program(frame->program_id)))
            continue;
        CuText path = cu_frame_path(arena, parent, frame);
        CuStretches stretches = cu_find_stretches(arena, frame);
        CU_EACH (const CuStretch, stretch, stretches) {
            CuText name = stretch->name;
            if (!is_sole_top_level)
                name = cu_join(arena, path, CU_TEXT(": "), name);
            *CU_APPEND(arena, *costs) = (CuCost){name, stretch->units};
        }
        add_costs(arena, &frame->children, path, costs);
    }
}

CuCosts cu_stretch_costs(CuArena *arena, const CuFrames *instructions) {
    CuCosts costs = {0};
    add_costs(arena, instructions, (CuText){0}, &costs);
    cu_sum_by_name(&costs);
    return costs;
}
