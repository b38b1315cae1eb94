#include "profile_uses.h"

#include "base/number.h"
#include "record/records.h"

struct CuHeldProfile {
    CuProfile profile;
    bool used;
};

typedef struct Sample {
    CuText scenario;
    const CuTransaction *transaction;
    CuTexts ids;
} Sample;

void cu_hold_profile(CuProfileUses *uses, const CuProfile *profile) {
    CuArena *arena = &uses->arena;
    CuHeldProfile *held = *CU_APPEND(arena, uses->held) = CU_NEW(arena, CuHeldProfile);
    held->profile = *profile;
    cu_own(arena, &cu_profile_schema, &held->profile);
    cu_map_put(&uses->by_id, cu_join(arena, profile->id, profile->program_id), held);
}

static CuHeldProfile *find_profile(CuProfileUses *uses, CuText id, CuText program_id) {
    return id.length ? cu_map_get(&uses->by_id, cu_join(&uses->scratch, id, program_id)) : NULL;
}

const CuProfile *cu_profile_of_call(void *uses, const CuFrame *call) {
    const CuHeldProfile *held =
        find_profile(uses, cu_annotation_of(call).profile, call->program_id);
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
        use->source_files.count = 0;
        cu_map_put(&uses->uses_by_key, cu_copy(arena, key), use);
    }
    use->calls++;
}

static void use_frames(CuProfileUses *uses, Sample *sample, const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames) {
        CuHeldProfile *held =
            find_profile(uses, cu_annotation_of(frame).profile, frame->program_id);
        if (held) {
            held->used = true;
            count_use(uses, sample, &held->profile);
            *CU_APPEND(&uses->scratch, sample->ids) = held->profile.id;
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

/* The profile that has the lines of its whole program may be of no sample. */
static void move_source_files(CuProfileUses *uses, CuProfile *profile) {
    CU_EACH (CuProfile *, use, uses->uses)
        if (cu_equal((*use)->program, profile->program) && !(*use)->source_files.count) {
            (*use)->source_files = profile->source_files;
            profile->source_files.count = 0;
            return;
        }
}

bool cu_emit_profiles(CuProfileUses *uses, CuStage *stage) {
    CU_EACH (CuHeldProfile *, held, uses->held)
        if ((*held)->profile.source_files.count)
            move_source_files(uses, &(*held)->profile);
    CU_EACH (CuProfile *, use, uses->uses)
        if (!cu_emit(stage, CU_RECORD_PROFILE, *use))
            return false;
    /* A recording's profile that no sample used is of calls that this run leaves out. */
    CU_EACH (CuHeldProfile *, held, uses->held) {
        CuProfile *profile = &(*held)->profile;
        const CuHeldProfile *equal = find_profile(uses, profile->id, profile->program_id);
        if (profile->trace.length && !(equal && equal->used) &&
            !cu_emit(stage, CU_RECORD_PROFILE, profile))
            return false;
    }
    return true;
}

void cu_free_profile_uses(CuProfileUses *uses) {
    cu_map_free(&uses->by_id);
    cu_map_free(&uses->uses_by_key);
    cu_arena_free(&uses->scratch);
    cu_arena_free(&uses->arena);
}
