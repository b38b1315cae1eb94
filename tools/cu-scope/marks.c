#include "marks.h"

#include "base/number.h"
#include "model/solana.h"

/* `CU_PROFILER_BEGIN name=NAME [cu=N]`, as cu-profiler reads it. */
static void read_own_dialect(CuMark *mark, CuText text) {
    CuMarkKind kind = CU_MARK_NONE;
    if (cu_take(&text, "BEGIN"))
        kind = CU_MARK_BEGIN;
    else if (cu_take(&text, "END"))
        kind = CU_MARK_END;
    else if (cu_take(&text, "POINT"))
        kind = CU_MARK_POINT;
    text = cu_trim(text);
    if (!kind || !cu_take(&text, "name=") || !text.length)
        return;
    mark->kind = kind;
    mark->name = cu_take_word(&text);
    for (CuText word; (word = cu_take_word(&text)).length;)
        if (cu_take(&word, "cu=")) {
            mark->remaining.known = cu_take_count(&word, &mark->remaining.value) && !word.length;
            return;
        }
}

/* compute_fn!'s `NAME {` and `} // NAME`; and `BEGIN NAME` and `END NAME`. */
static void read_other_dialects(CuMark *mark, CuText text) {
    if (cu_take(&text, "} // ") || cu_take(&text, "END "))
        mark->kind = CU_MARK_END;
    else if (cu_take(&text, "BEGIN ") || cu_take_suffix(&text, " {"))
        mark->kind = CU_MARK_BEGIN;
    mark->borrowed = mark->kind != CU_MARK_NONE;
    mark->name = cu_trim(text);
}

static CuMark read_mark(CuText line) {
    CuMark mark = {0};
    if (cu_take(&line, CU_READING_PREFIX) && cu_take_count(&line, &mark.remaining.value)) {
        mark = (CuMark){CU_MARK_READING, .remaining = cu_count(mark.remaining.value)};
    } else if (cu_take(&line, CU_MESSAGE_PREFIX)) {
        /* A marker is one line; in bare text, what a test printed next looks like its second. */
        line = cu_take_until(&line, '\n');
        mark.cost = cu_max(line.length, CU_LOG_COST);
        mark.name = line = cu_trim(line);
        if (cu_take(&line, "CU_PROFILER_"))
            read_own_dialect(&mark, line);
        else
            read_other_dialects(&mark, line);
    }
    return mark;
}

static CuMark *reading_before(const CuMarks *marks, CuMark *mark) {
    return mark > marks->first && mark->adjoins && mark[-1].kind == CU_MARK_READING ? mark - 1
                                                                                    : NULL;
}

static CuMark *reading_after(const CuMarks *marks, CuMark *mark) {
    return mark + 1 < marks->end && mark[1].adjoins && mark[1].kind == CU_MARK_READING ? mark + 1
                                                                                       : NULL;
}

static bool claim(CuMark *marker, CuMark *reading) {
    if (!reading || reading->partner)
        return false;
    marker->partner = reading;
    reading->partner = marker;
    return true;
}

/*
 * In `reading BEGIN reading END`, BEGIN has taken the reading that END needs. If a run of markers
 * can each move to the reading before, they do.
 */
static void claim_by_shifting(const CuMarks *marks, CuMark *marker) {
    CuMark *reading = reading_before(marks, marker);
    while (reading && reading->partner)
        reading = reading->partner == reading - 1 ? reading_before(marks, reading - 1) : NULL;
    for (; reading && reading < marker; reading += 2) {
        reading->partner = NULL;
        claim(reading + 1, reading);
    }
}

/* A reading is of no use to an END whose BEGIN has none, and may be the next marker's. */
static bool wants_reading(const CuMarks *marks, const CuMark *mark) {
    if (mark->kind != CU_MARK_END || mark->remaining.known)
        return mark->kind == CU_MARK_BEGIN && !mark->remaining.known;
    for (const CuMark *begin = mark; begin > marks->first;)
        if ((--begin)->kind == CU_MARK_BEGIN && cu_equal(begin->name, mark->name))
            return begin->partner || begin->remaining.known;
    return true;
}

static void claim_readings(const CuMarks *marks) {
    for (CuMark *mark = marks->first; mark < marks->end; mark++) {
        CuMark *before = reading_before(marks, mark);
        CuMark *after = reading_after(marks, mark);
        bool begins = mark->kind == CU_MARK_BEGIN;
        if (wants_reading(marks, mark) && !claim(mark, begins ? after : before) &&
            !claim(mark, begins ? before : after))
            claim_by_shifting(marks, mark);
    }
    for (CuMark *mark = marks->first; mark < marks->end; mark++)
        if (mark->kind == CU_MARK_POINT && !mark->remaining.known &&
            !claim(mark, reading_after(marks, mark)))
            claim(mark, reading_before(marks, mark));
}

/* `Pool {` is also how Rust prints a struct: it is a marker only when something ends it. */
static void drop_unpaired_borrowed(const CuMarks *marks, bool frame_ended) {
    for (CuMark *mark = marks->first; mark < marks->end; mark++) {
        if (!mark->borrowed)
            continue;
        bool begins = mark->kind == CU_MARK_BEGIN;
        bool paired = begins && !frame_ended;
        for (CuMark *other = begins ? mark + 1 : marks->first;
             !paired && other < (begins ? marks->end : mark); other++)
            paired = other->borrowed && other->kind == (begins ? CU_MARK_END : CU_MARK_BEGIN) &&
                     cu_equal(other->name, mark->name);
        if (!paired || !(reading_before(marks, mark) || reading_after(marks, mark)))
            mark->kind = CU_MARK_NONE;
    }
}

/* Any other line is the runtime's or a test runner's, and parts no marker from its reading. */
static bool is_the_programs(CuText line) {
    return cu_starts(line, CU_MESSAGE_PREFIX) || cu_starts(line, CU_READING_PREFIX) ||
           cu_starts(line, CU_DATA_PREFIX);
}

CuMarks cu_read_marks(CuArena *arena, CuFrame *frame) {
    CuMark *first = cu_arena_array(arena, frame->logs.count, sizeof *first);
    CuMarks marks = {first, first};
    size_t calls = 0;
    for (size_t i = 0; i < frame->logs.count; i++) {
        if (!is_the_programs(frame->logs.items[i]))
            continue;
        size_t before = calls;
        while (calls < frame->children.count && frame->children.items[calls].log_index <= i)
            calls++;
        CuMark *mark = marks.end++;
        *mark = read_mark(frame->logs.items[i]);
        mark->adjoins = calls == before;
        mark->calls_before = calls;
    }
    drop_unpaired_borrowed(&marks, frame->status == CU_OUTCOME_SUCCESS);
    claim_readings(&marks);
    frame->markers = frame->marker_cu = 0;
    for (CuMark *mark = first; mark < marks.end; mark++) {
        bool marker = mark->kind != CU_MARK_NONE && mark->kind != CU_MARK_READING;
        /* A marker with `cu=` has taken a reading of its own, just before it was logged. */
        mark->cost_before =
            frame->marker_cu + (marker && mark->remaining.known ? CU_READING_COST : 0);
        mark->cost_before += mark->kind == CU_MARK_READING ? CU_READING_COST : 0;
        frame->marker_cu = mark->cost_before + (marker ? mark->cost : 0);
        if (marker)
            frame->markers++;
    }
    return marks;
}
