#include "grammar.h"

#include "base/scan.h"
#include "base/text.h"

static bool found(CuLogLine *line, CuRecordType type) {
    line->type = type;
    return true;
}

static bool with_text(CuLogLine *line, CuRecordType type, CuText text) {
    cu_take(&text, " ");
    line->event.text = text;
    return found(line, type);
}

static inline bool at_end(CuText text) {
    return !text.length || !cu_trim(text).length;
}

static inline bool take_id(CuText *text, CuLogLine *line) {
    CuText id = cu_span(text->data, cu_scan_word(text->data, cu_end(*text)));
    line->event.program_id = id;
    *text = cu_after(*text, id.length);
    return id.length > 0 && id.length <= CU_LONGEST_ID;
}

/* The Explorer, and people, write thousands with commas. */
static inline bool take_figure(CuText *text, uint64_t *figure) {
    if (!cu_take_count(text, figure))
        return false;
    while (cu_take(text, ",")) {
        uint64_t group = 0;
        size_t before = text->length;
        if (!cu_take_count(text, &group) || before - text->length != 3 ||
            __builtin_mul_overflow(*figure, 1000U, figure) ||
            __builtin_add_overflow(*figure, group, figure))
            return false;
    }
    return true;
}

bool cu_parse_consumed(CuText text, CuLogLine *line) {
    if (!take_figure(&text, &line->event.units) || !cu_take(&text, " of ") ||
        !take_figure(&text, &line->event.remaining))
        return false;
    if (!cu_take(&text, " compute units"))
        cu_take(&text, " units");
    return at_end(text) && found(line, CU_RECORD_CONSUMED);
}

static bool parse_after_id(CuText text, CuLogLine *line) {
    if (cu_take(&text, " success")) /* `Program returned success` is an explorer's. */
        return at_end(text) && !cu_is(line->event.program_id, "returned") &&
               found(line, CU_RECORD_SUCCESS);
    if (cu_take(&text, " invoke ["))
        return cu_take_count(&text, &line->event.depth) && cu_take(&text, "]") && at_end(text) &&
               found(line, CU_RECORD_INVOKE);
    if (cu_take(&text, " consumed "))
        return cu_parse_consumed(text, line);
    return cu_take(&text, " failed") && (cu_take(&text, ":") || at_end(text)) &&
           with_text(line, CU_RECORD_FAILED, cu_trim(text));
}

static bool parse_labelled(CuText label, CuText text, CuLogLine *line) {
    if (cu_is(label, "data"))
        return with_text(line, CU_RECORD_DATA, text);
    if (!cu_take(&text, " "))
        return false;
    if (cu_is(label, "return"))
        return take_id(&text, line) && with_text(line, CU_RECORD_RETURN, text);
    return cu_is(label, "consumption") && take_figure(&text, &line->event.remaining) &&
           cu_take(&text, " units remaining") && at_end(text) && found(line, CU_RECORD_READING);
}

static bool parse_old_spelling(CuText text, CuLogLine *line) {
    if (cu_take(&text, "Call BPF program "))
        return take_id(&text, line) && at_end(text) && found(line, CU_RECORD_INVOKE);
    if (cu_take(&text, "BPF program consumed "))
        return cu_parse_consumed(text, line);
    return cu_take(&text, "BPF program ") && take_id(&text, line) && parse_after_id(text, line);
}

bool cu_parse_log_line(CuText text, CuLogLine *line) {
    *line = (CuLogLine){0};
    if (cu_take(&text, "Program ")) {
        if (cu_take(&text, "log:"))
            return with_text(line, CU_RECORD_LOG, text);
        if (!take_id(&text, line))
            return false;
        CuText word = line->event.program_id;
        if (!cu_take(&text, ":"))
            return parse_after_id(text, line);
        line->event.program_id = (CuText){0};
        return parse_labelled(word, text, line);
    }
    if (cu_take(&text, "Log truncated"))
        return at_end(text) && found(line, CU_RECORD_TRUNCATED);
    return parse_old_spelling(text, line);
}

/* Where a line would begin that has this `P`: in `Program`, `BPF` or `Call BPF`. */
static const char *start_around(CuText text, const char *letter) {
    CuText before = cu_span(text.data, letter);
    if (cu_starts(cu_span(letter, cu_end(text)), "PF ") && cu_take_suffix(&before, "B"))
        cu_take_suffix(&before, "Call ");
    return cu_end(before);
}

const char *cu_find_log_line(CuText text, CuLogLine *line) {
    const char *end = cu_end(text);
    for (const char *at = text.data; at < end && (at = memchr(at, 'P', (size_t)(end - at))); at++) {
        const char *start = start_around(text, at);
        if (cu_parse_log_line(cu_span(start, end), line))
            return start;
    }
    CuText rest = cu_trim(text);
    if (cu_take_suffix(&rest, "Log truncated") &&
        cu_parse_log_line(cu_span(cu_end(rest), end), line))
        return cu_end(rest);
    line->type = CU_RECORD_OTHER;
    return NULL;
}
