#include "loose_profiles.h"

#include "function_costs.h"

#include <inttypes.h>

static CuText cost_key(CuArena *arena, CuText program_id, uint64_t units) {
    return cu_format(arena, "%" PRIu64 " %.*s", units, CU_SHOW(program_id));
}

static CuText in_scenario(CuArena *arena, CuText cost, CuText scenario) {
    return cu_format(arena, "%s in %.*s", cost.data, CU_SHOW(scenario));
}

static CuText at_frame(CuArena *arena, CuText cost, CuTracedFrame frame) {
    return cu_format(arena, "%s at %" PRIu64 " %" PRIu64, cost.data, frame.line, frame.remaining);
}

/* An id of "" marks a disagreement. */
static void put_id(CuLooseProfiles *loose, CuText key, CuText id) {
    const char *other = cu_map_get(&loose->ids, key);
    cu_map_put(&loose->ids, key, (void *)(other && !cu_is(id, other) ? "" : id.data));
}

bool cu_admit_profile(CuLooseProfiles *loose, CuRecord *record, CuStage *sink) {
    CuArena *arena = &loose->arena;
    CuProfile *profile = record->profile;
    if (profile->id.length && !profile->trace.length && !profile->frames.count)
        return sink->push(sink, record);
    profile->id = cu_profile_id(arena, profile);
    CuText cost = cost_key(arena, profile->program_id, profile->total_units);
    CU_EACH (const CuTracedFrame, frame, profile->frames)
        put_id(loose, at_frame(arena, cost, *frame), profile->id);
    if (!profile->frames.count) {
        put_id(loose, in_scenario(arena, cost, profile->scenario), profile->id);
        put_id(loose, cost, profile->id);
    }
    profile->frames.count = 0;
    return cu_push(sink, CU_RECORD_PROFILE, profile);
}

static CuText find_id(const CuLooseProfiles *loose, CuArena *arena,
                      const CuTransaction *transaction, const CuFrame *frame) {
    CuText cost = cost_key(arena, frame->program_id, frame->self_units.value);
    CuTracedFrame place = {transaction->source.line, frame->remaining.value};
    CuText keys[] = {at_frame(arena, cost, place), in_scenario(arena, cost, transaction->scenario),
                     transaction->scenario.length ? in_scenario(arena, cost, CU_TEXT("")) : cost};
    const char *id = NULL;
    for (size_t i = 0; !id && i < CU_LENGTH(keys); i++)
        id = cu_map_get(&loose->ids, keys[i]);
    return cu_text(id);
}

static void name_frames(const CuLooseProfiles *loose, CuArena *arena,
                        const CuTransaction *transaction, CuFrames *frames) {
    CU_EACH (CuFrame, frame, *frames) {
        CuAnnotation annotation = cu_annotation_of(frame);
        if (!annotation.profile.length && frame->self_units.known)
            annotation.profile = find_id(loose, arena, transaction, frame);
        if (annotation.profile.length) {
            frame->annotation = CU_NEW(arena, CuAnnotation);
            *frame->annotation = annotation;
        }
        name_frames(loose, arena, transaction, &frame->children);
    }
}

void cu_name_profiles(const CuLooseProfiles *loose, CuArena *arena, CuTransaction *transaction) {
    if (loose->ids.count)
        name_frames(loose, arena, transaction, &transaction->instructions);
}

void cu_free_loose_profiles(CuLooseProfiles *loose) {
    cu_map_free(&loose->ids);
    cu_arena_free(&loose->arena);
}
