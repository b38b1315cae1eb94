#include "frames.h"

#include <inttypes.h>

#define OUT_OF_UNITS "Computational budget exceeded"
#define DID_NOT_COMPLETE "Program failed to complete"

static CuText whole_line(CuArena *arena, CuRecordType type, const CuLineEvent *event) {
    switch (type) {
    case CU_RECORD_LOG:
        return cu_join(arena, CU_TEXT(CU_MESSAGE_PREFIX), event->text);
    case CU_RECORD_DATA:
        return cu_join(arena, CU_TEXT(CU_DATA_PREFIX), event->text);
    case CU_RECORD_RETURN:
        return cu_join(arena, CU_TEXT(CU_RETURN_PREFIX), event->program_id, CU_TEXT(" "),
                       event->text);
    case CU_RECORD_READING:
        return cu_format(arena, CU_READING_PREFIX "%" PRIu64 " units remaining", event->remaining);
    default:
        return cu_copy(arena, event->text);
    }
}

void cu_add_log(CuArena *arena, CuTexts *logs, CuRecordType type, const CuLineEvent *event) {
    enum { LONGEST_JOINED = 4096 };
    CuText *last = logs->count ? &logs->items[logs->count - 1] : NULL;
    if (event->continues && last && last->length < LONGEST_JOINED) {
        *last = cu_join(arena, *last, CU_TEXT("\n"), event->text);
        return;
    }
    CuText line = whole_line(arena, type, event);
    *CU_APPEND(arena, *logs) = line;
}

static uint64_t units_of_children(const CuFrame *frame) {
    uint64_t units = 0;
    CU_EACH (const CuFrame, child, frame->children)
        units = cu_add(units, child->units_consumed.value);
    return units;
}

static void set_lower_bound(CuFrame *frame, uint64_t units) {
    frame->units_consumed = (CuCount){units, units > 0};
    frame->basis = CU_BASIS_LOWER_BOUND;
}

/* The VM's own errors (solana-sbpf, src/error.rs) drain the meter after the `consumed` line. */
static bool drains_the_meter(CuText error) {
    static const CuText faults[] = {
        CU_LITERAL("Access violation"),
        CU_LITERAL("division by zero"),
        CU_LITERAL("divide by zero"),
        CU_LITERAL("division overflow"),
        CU_LITERAL("exceeded max BPF to BPF call depth"),
        CU_LITERAL("attempted to exit root call frame"),
        CU_LITERAL("attempted to execute past the end"),
        CU_LITERAL("callx attempted to call outside"),
        CU_LITERAL("Invalid memory region"),
        CU_LITERAL("Invalid virtual address"),
        CU_LITERAL("invalid BPF instruction"),
        CU_LITERAL("unsupported BPF instruction"),
    };
    for (size_t i = 0; i < CU_LENGTH(faults); i++)
        if (cu_has_prefix(error, faults[i]))
            return true;
    return false;
}

/*
 * Under SIMD-0460 an access violation in an account gets the name of an ordinary error. The same
 * text drains nothing on other runtimes, or when a callee gave it.
 */
static bool may_be_renamed_fault(const CuFrame *frame) {
    static const CuText errors[] = {
        CU_LITERAL("instruction modified data of a"),
        CU_LITERAL("instruction changed executable accounts data"),
        CU_LITERAL("Failed to reallocate account data"),
        CU_LITERAL("account data too small for instruction"),
    };
    for (size_t i = 0; i < CU_LENGTH(errors); i++)
        if (cu_has_prefix(frame->error, errors[i]))
            return !cu_failed_in_callee(frame);
    return false;
}

void cu_fail_frame(CuArena *arena, CuFrame *frame, CuText error) {
    frame->status = CU_OUTCOME_FAILED;
    /* From 2021 to 2023 the cause stood on a line of its own. */
    CuText cause = frame->logs.count && cu_is(error, DID_NOT_COMPLETE)
                       ? frame->logs.items[frame->logs.count - 1]
                       : (CuText){0};
    frame->error = cu_take(&cause, DID_NOT_COMPLETE ": ")
                       ? cause
                       : cu_copy(arena, cu_or(error, CU_TEXT("failed")));
    if (frame->units_consumed.value >= frame->remaining.value)
        return;
    bool is_fault = drains_the_meter(frame->error);
    if (is_fault || may_be_renamed_fault(frame))
        frame->basis = CU_BASIS_LOWER_BOUND;
    if (is_fault && !cu_failed_in_callee(frame))
        frame->units_at_fault = frame->units_consumed;
}

void cu_price_frame(CuFrame *frame, const CuKnownProgram *known) {
    if (cu_is_metered(known)) {
        set_lower_bound(frame, units_of_children(frame));
        if (frame->status == CU_OUTCOME_SUCCESS && !frame->damage)
            frame->damage = CU_DAMAGE_NOT_MEASURED;
    } else if (cu_is(frame->error, OUT_OF_UNITS)) {
        set_lower_bound(frame, units_of_children(frame));
    } else {
        frame->units_consumed = cu_count(cu_add(known->cost, units_of_children(frame)));
        frame->basis = known->metering == CU_FIXED_COST ? CU_BASIS_DERIVED : CU_BASIS_LOWER_BOUND;
    }
}

void cu_abandon_frame(CuFrame *frame, CuDamage damage) {
    frame->status = CU_OUTCOME_UNKNOWN;
    frame->damage = damage;
    if (cu_has_consumed_line(frame))
        return;
    uint64_t by_lines = units_of_children(frame);
    CuCount first = {0};
    uint64_t last = 0;
    CU_EACH (const CuText, log, frame->logs) {
        CuText line = *log;
        bool reading = cu_take(&line, CU_READING_PREFIX) && cu_take_count(&line, &last);
        if (reading && !first.known)
            first = cu_count(last);
        if (reading || cu_starts(line, CU_MESSAGE_PREFIX) || cu_starts(line, CU_DATA_PREFIX))
            by_lines = cu_add(by_lines, CU_LOG_COST);
    }
    set_lower_bound(frame, cu_max(by_lines, cu_subtract(first.value, last)));
}
