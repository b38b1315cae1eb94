#include "profile_uses.h"

#include "base/number.h"
#include "model/function_costs.h"
#include "record/records.h"

#include <inttypes.h>

struct CuHeldProfile {
    CuProfile profile;
    CuHeldProfile *same_cost; /* the next one with this program id and own CU */
    bool used;
};

typedef struct Sample {
    CuText scenario;
    const CuTransaction *transaction;
    CuTexts ids;
} Sample;

static CuText cost_key(CuArena *arena, CuText program_id, uint64_t units) {
    return cu_format(arena, "%" PRIu64 " %.*s", units, CU_SHOW(program_id));
}

static CuText frame_key(CuArena *arena, CuTracedFrame frame, CuText cost) {
    return cu_format(arena, "%" PRIu64 " %" PRIu64 " %s", frame.line, frame.remaining, cost.data);
}

void cu_hold_profile(CuProfileUses *uses, const CuProfile *profile) {
    CuArena *arena = &uses->arena;
    CuHeldProfile *held = *CU_APPEND(arena, uses->held) = CU_NEW(arena, CuHeldProfile);
    held->profile = *profile;
    cu_own(arena, &cu_profile_shape, &held->profile);
    held->profile.id = cu_profile_id(arena, &held->profile);
    CuText cost = cost_key(arena, profile->program_id, profile->total_units);
    CU_EACH (const CuTracedFrame, frame, profile->frames)
        cu_map_put(&uses->by_frame, frame_key(arena, *frame, cost), held);
    if (!profile->frames.count) {
        held->same_cost = cu_map_get(&uses->by_cost, cost);
        cu_map_put(&uses->by_cost, cost, held);
    }
}

/* Of the profiles with one cost, those that name `scenario`. NULL for none, or if they disagree. */
static CuHeldProfile *choose_by_cost(CuHeldProfile *first, CuText scenario) {
    CuHeldProfile *chosen = NULL;
    for (CuHeldProfile *held = first; held; held = held->same_cost) {
        if (!cu_equal(held->profile.scenario, scenario))
            continue;
        if (chosen && !cu_equal(chosen->profile.id, held->profile.id))
            return NULL;
        chosen = held;
    }
    for (CuHeldProfile *held = first; held && chosen; held = held->same_cost)
        if (cu_equal(held->profile.scenario, scenario))
            held->used = true;
    return chosen;
}

static CuHeldProfile *find_profile(CuProfileUses *uses, const Sample *sample,
                                   const CuFrame *frame) {
    if (!frame->self_units.known)
        return NULL;
    CuText cost = cost_key(&uses->scratch, frame->program_id, frame->self_units.value);
    CuTracedFrame place = {sample->transaction->source.line, frame->remaining.value};
    CuHeldProfile *held = cu_map_get(&uses->by_frame, frame_key(&uses->scratch, place, cost));
    if (held)
        return held;
    CuHeldProfile *first = cu_map_get(&uses->by_cost, cost);
    held = choose_by_cost(first, sample->scenario);
    return held ? held : choose_by_cost(first, CU_TEXT(""));
}

const CuProfile *cu_profile_of_call(void *uses, const CuTransaction *transaction,
                                    const CuFrame *call) {
    CuProfileUses *all = uses;
    if (!all->by_frame.count)
        return NULL;
    cu_arena_reset(&all->scratch);
    CuText cost = cost_key(&all->scratch, call->program_id, call->self_units.value);
    CuTracedFrame place = {transaction->source.line, call->remaining.value};
    const CuHeldProfile *held = cu_map_get(&all->by_frame, frame_key(&all->scratch, place, cost));
    return held ? &held->profile : NULL;
}

static void raise_peak(CuCount *peak, CuCount figure) {
    if (figure.known)
        *peak = cu_count(cu_max(peak->value, figure.value));
}

static void count_use(CuProfileUses *uses, const Sample *sample, const CuProfile *profile) {
    CuArena *arena = &uses->arena;
    CuText key = cu_format(&uses->scratch, "%.*s %.*s %.*s", CU_SHOW(profile->id),
                           CU_SHOW(profile->program_id), CU_SHOW(sample->scenario));
    CuProfile *use = cu_map_get(&uses->uses_by_key, key);
    if (!use) {
        use = *CU_APPEND(arena, uses->uses) = CU_NEW(arena, CuProfile);
        *use = *profile;
        use->scenario = cu_copy(arena, sample->scenario);
        use->test = cu_copy(arena, sample->transaction->test);
        use->calls = 0;
        use->frames.count = 0;
        cu_map_put(&uses->uses_by_key, cu_copy(arena, key), use);
    }
    use->calls++;
    raise_peak(&use->peak_heap_bytes, profile->peak_heap_bytes);
}

static void use_frames(CuProfileUses *uses, Sample *sample, const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames) {
        const CuHeldProfile *held = find_profile(uses, sample, frame);
        if (held) {
            count_use(uses, sample, &held->profile);
            *CU_APPEND(&uses->arena, sample->ids) = held->profile.id;
        }
        use_frames(uses, sample, &frame->children);
    }
}

CuTexts cu_use_profiles(CuProfileUses *uses, CuText scenario, const CuTransaction *transaction,
                        const CuFrames *frames) {
    if (!uses->held.count)
        return (CuTexts){0};
    Sample sample = {.scenario = scenario, .transaction = transaction};
    cu_arena_reset(&uses->scratch);
    use_frames(uses, &sample, frames);
    return sample.ids;
}

CuPeakUse cu_peak_use(const CuProfileUses *uses, CuText scenario) {
    CuPeakUse peak = {0};
    CU_EACH (CuProfile *const, use, uses->uses) {
        if (!cu_equal((*use)->scenario, scenario))
            continue;
        raise_peak(&peak.heap_bytes, (*use)->peak_heap_bytes);
        raise_peak(&peak.call_depth, (*use)->peak_call_depth);
    }
    return peak;
}

bool cu_emit_profiles(CuProfileUses *uses, CuStage *stage) {
    CU_EACH (CuProfile *, use, uses->uses)
        if (!cu_emit(stage, CU_RECORD_PROFILE, *use))
            return false;
    /* A recording's profile that no sample used is of calls that this run leaves out. */
    CU_EACH (CuHeldProfile *, held, uses->held)
        if (!(*held)->used && !(*held)->profile.frames.count &&
            !cu_emit(stage, CU_RECORD_PROFILE, &(*held)->profile))
            return false;
    return true;
}

void cu_free_profile_uses(CuProfileUses *uses) {
    cu_map_free(&uses->by_frame);
    cu_map_free(&uses->by_cost);
    cu_map_free(&uses->uses_by_key);
    cu_arena_free(&uses->scratch);
    cu_arena_free(&uses->arena);
}
