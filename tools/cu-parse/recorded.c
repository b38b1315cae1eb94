#include "recorded.h"

#include "record/records.h"

#include <inttypes.h>

bool cu_begin_side_line(CuSideLine *line, CuText text) {
    CuLineKind kind = cu_line_kind(text);
    if (kind != CU_LINE_ACCOUNT && kind != CU_LINE_DATA && kind != CU_LINE_PROFILE &&
        kind != CU_LINE_BEHAVIOR && kind != CU_LINE_NUMBER)
        return false;
    line->kind = kind;
    line->text.length = 0;
    return true;
}

static bool emit_record(CuSideLine *line, CuEvents *events, CuRecordType type) {
    const CuSchema *schema = cu_record_schema(type);
    cu_arena_reset(&line->arena);
    void *body = cu_arena_array(&line->arena, 1, schema->size);
    events->has_memory = true;
    return cu_decode_line(events->context, &line->arena, schema, body, cu_buffer_text(&line->text),
                          cu_copy(&line->arena, events->file).data, events->line) &&
           cu_push(events->sink, type, body);
}

bool cu_read_side_line(CuSideLine *line, CuEvents *events, CuText text, bool ends_line) {
    CuLineKind kind = line->kind;
    if (ends_line)
        line->kind = CU_LINE_OTHER;
    if (kind == CU_LINE_NUMBER && cu_line_kind(text) == kind)
        events->line = cu_renumber(text, events->line);
    if (kind == CU_LINE_ACCOUNT || kind == CU_LINE_DATA || kind == CU_LINE_NUMBER)
        return true;
    cu_put(&line->text, text);
    if (line->text.length > CU_MAX_CAPTURE_LINE_BYTES)
        return cu_fail(events->context, CU_EXIT_DATA,
                       "%.*s:%" PRIu64 ": the line is longer than the limit of %d MiB; record the "
                       "tests again",
                       CU_SHOW(events->file), events->line, CU_MAX_CAPTURE_LINE_BYTES >> 20);
    return !ends_line ||
           emit_record(line, events,
                       kind == CU_LINE_PROFILE ? CU_RECORD_PROFILE : CU_RECORD_BEHAVIOR);
}

void cu_side_line_free(CuSideLine *line) {
    cu_buffer_free(&line->text);
    cu_arena_free(&line->arena);
}

static bool add_annotation(CuFacts *facts) {
    if (facts->close.annotations.count == CU_MAX_LISTED)
        return false;
    *CU_APPEND(&facts->arena, facts->close.annotations) = (CuAnnotation){0};
    return true;
}

/* NULL when the facts were cleared in the middle of the list. */
static CuAnnotation *last_annotation(CuFacts *facts) {
    CuAnnotations *all = &facts->close.annotations;
    return all->count ? &all->items[all->count - 1] : NULL;
}

bool cu_enter_annotation(CuFacts *facts, CuRole role) {
    if (role == CU_ROLE_ANNOTATION)
        return add_annotation(facts);
    if (role != CU_ROLE_SEARCH)
        return true;
    CuAnnotation *call = last_annotation(facts);
    if (!call || call->searches.count == CU_MAX_LISTED)
        return false;
    *CU_APPEND(&facts->arena, call->searches) = (CuSearch){0};
    return true;
}

void cu_read_annotation_value(CuFacts *facts, CuRole role, CuScalar value) {
    CuAnnotation *call = last_annotation(facts);
    CuCount count = {0};
    count.known = cu_parse_count(value.text, &count.value);
    if (role == CU_ROLE_PROGRAMS && facts->map_key.length && value.quoted &&
        facts->close.programs.count < CU_MAX_LISTED) {
        CuPair program = {facts->map_key, cu_or(cu_keep_text(facts, value.text), CU_TEXT(""))};
        *CU_APPEND(&facts->arena, facts->close.programs) = program;
    } else if (role == CU_ROLE_ANNOTATIONS) {
        add_annotation(facts); /* null */
    } else if (role == CU_ROLE_ANNOTATION && call) {
        if (value.key == CU_KEY_PROFILE && value.quoted)
            call->profile = cu_keep_text(facts, value.text);
        else if (value.key == CU_KEY_LUCK)
            call->luck = count;
    } else if (role == CU_ROLE_SEARCH && call && call->searches.count) {
        CuSearch *search = &call->searches.items[call->searches.count - 1];
        if (value.key == CU_KEY_COUNT)
            search->count = count.value;
        else if (value.key == CU_KEY_TRY_COST)
            search->try_cu = count.value;
    }
}
