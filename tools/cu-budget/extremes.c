#include "extremes.h"

#include "record/records.h"
#include "roster.h"
#include "slice_lines.h"

#include <stdlib.h>

/* Packed, since these are most of what a scenario holds. */
struct CuKept {
    uint64_t line;
    uint64_t line_offset; /* still to be taken from the lines in the packed sample */
    size_t file_length;
    size_t room;  /* of `bytes`, which the next sample in its place may use */
    char bytes[]; /* the file's name, then the sample */
};

static CuSource source_of(const CuKept *kept) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the first `count` are set. */
    return (CuSource){{kept->bytes, kept->file_length}, kept->line};
}

CuKept **cu_place_sample(CuExtremes *extremes, uint64_t cu, const CuSource *source) {
    uint64_t *costs = extremes->costs;
    CuKept **kept = extremes->kept;
    bool is_full = extremes->count == CU_LENGTH(extremes->kept);
    if (is_full && cu > costs[CU_KEPT_AT_EACH_END - 1] && cu < costs[CU_KEPT_AT_EACH_END])
        return NULL;
    size_t at = 0;
    /* With no branch, as the costs come in no order. */
    for (size_t i = 0; i < extremes->count; i++)
        at += costs[i] < cu ? 1 : 0;
    if (at < extremes->count && costs[at] == cu)
        return cu_comes_first(*source, source_of(kept[at])) ? &kept[at] : NULL;
    size_t gap = extremes->count;
    if (!is_full) {
        extremes->count++;
    } else if (at < CU_KEPT_AT_EACH_END) {
        gap = CU_KEPT_AT_EACH_END - 1; /* The highest of the low end makes way. */
    } else {
        gap = CU_KEPT_AT_EACH_END; /* The lowest of the high end does. */
        at--;
    }
    CuKept *displaced = kept[gap];
    for (size_t next = 0; gap != at; gap = next) {
        next = gap < at ? gap + 1 : gap - 1;
        costs[gap] = costs[next];
        kept[gap] = kept[next];
    }
    costs[at] = cu;
    kept[at] = displaced;
    return &kept[at];
}

void cu_keep_sample(CuKept **place, const CuSample *sample, CuBuffer *scratch) {
    CuSource source = sample->run.source;
    __builtin_prefetch(*place); /* while the sample is packed */
    scratch->length = 0;
    cu_put(scratch, source.file);
    cu_pack(scratch, &cu_sample_schema, sample);
    CuKept *kept = *place;
    if (!kept || kept->room < scratch->length) {
        kept = *place = cu_resize(kept, 1, sizeof *kept + scratch->length);
        kept->room = scratch->length;
    }
    *kept = (CuKept){.line = source.line, .file_length = source.file.length, .room = kept->room};
    memcpy(kept->bytes, scratch->data, scratch->length);
}

void cu_absorb_extremes(CuExtremes *extremes, CuExtremes *part, uint64_t line_offset) {
    for (size_t i = 0; i < part->count; i++) {
        CuKept *kept = part->kept[i];
        kept->line = cu_true_line(kept->line, line_offset);
        kept->line_offset = line_offset;
        CuSource source = source_of(kept);
        CuKept **place = cu_place_sample(extremes, part->costs[i], &source);
        if (!place)
            continue;
        part->kept[i] = *place;
        *place = kept;
    }
}

/* Under --focus, a sample's frame was a CPI where it was found. */
static void restate_frames(CuFrames *frames, uint64_t depth, uint64_t line_offset) {
    CU_EACH (CuFrame, frame, *frames) {
        frame->line = cu_true_line(frame->line, line_offset);
        frame->depth = depth;
        if (depth == 1)
            frame->log_index = 0;
        restate_frames(&frame->children, depth + 1, line_offset);
    }
}

CuSamples cu_list_extremes(CuArena *arena, const CuExtremes *extremes) {
    size_t count = extremes->count;
    CuSamples samples = {cu_arena_array(arena, count, sizeof(CuSample)), count, count};
    for (size_t i = 0; i < count; i++) {
        const CuKept *kept = extremes->kept[i];
        CuSample *sample = &samples.items[i];
        cu_unpack(arena, &cu_sample_schema, sample, kept->bytes + kept->file_length);
        sample->run.source.line = kept->line;
        restate_frames(&sample->run.instructions, 1, kept->line_offset);
        CU_EACH (CuWarning, warning, sample->run.warnings)
            warning->line = cu_true_line(warning->line, kept->line_offset);
    }
    return samples;
}

void cu_free_extremes(CuExtremes *extremes) {
    for (size_t i = 0; i < extremes->count; i++)
        free(extremes->kept[i]);
    *extremes = (CuExtremes){0};
}
