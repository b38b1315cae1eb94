#include "headers.h"

#include "base/number.h"
#include "model/solana.h"

/* What follows `label`; absent when the text does not hold it. */
static CuText after(CuText text, const char *label) {
    const char *at = cu_find(text, cu_text(label));
    return at ? cu_trim(cu_span(at + strlen(label), cu_end(text))) : (CuText){0};
}

static void set_signature(CuEvents *events, CuText text) {
    if (text.length && !events->facts.signature.data)
        events->facts.signature = cu_keep_fact(events, cu_take_word(&text));
}

static void read_field(CuEvents *events, CuText text) {
    CuCloseEvent *facts = &events->facts;
    CuText status = after(text, "Status: ");
    CuText units = after(text, "Compute Units Consumed: ");
    set_signature(events, cu_or(after(text, "Signature: "), after(text, "Signature 0: ")));
    if (status.length && !cu_is(status, "Unavailable")) {
        facts->status = cu_is(status, "Ok") ? CU_OUTCOME_SUCCESS : CU_OUTCOME_FAILED;
        facts->error = cu_is(status, "Ok") ? (CuText){0} : cu_keep_fact(events, status);
    }
    uint64_t count = 0;
    if (cu_take_count(&units, &count))
        facts->units_consumed = cu_count(count);
}

static bool open_record(CuHeader *header, CuEvents *events, CuHeaderPart part) {
    header->part = part;
    return cu_open_envelope(events, false);
}

bool cu_leave_record(CuHeader *header, CuEvents *events) {
    bool open = header->part == CU_IN_BODY || header->part == CU_IN_HEAD;
    header->part = CU_OUTSIDE;
    return !open || cu_close_envelope(events);
}

bool cu_begin_body(CuHeader *header, CuEvents *events) {
    /* People print `Logs:` over whole logs too, and web3.js prints its ten as a list. */
    bool announced = header->part == CU_BEFORE_TAIL;
    bool tail = announced && header->tail != CU_TAIL_OF_TEN;
    header->part = announced && !tail ? CU_OUTSIDE : CU_IN_BODY;
    return !tail || cu_open_tail(events, header->tail);
}

static bool read_opening(CuHeader *header, CuEvents *events, CuText text, bool saw_logger,
                         bool *taken) {
    CuText slot = after(text, "Transaction executed in slot ");
    CuText signature = after(text, "Transaction processed ");
    uint64_t number = 0;
    *taken = true;
    if (cu_take_count(&slot, &number) && cu_is(slot, ":"))
        return open_record(header, events, CU_IN_HEAD);
    if (signature.length >= 64 && saw_logger) {
        bool ok = cu_leave_record(header, events);
        header->part = CU_IN_COPY;
        return ok;
    }
    if (signature.length >= 64) {
        bool ok = open_record(header, events, CU_IN_BODY);
        set_signature(events, signature);
        return ok;
    }
    if (cu_ends(text, "Log Messages:") && header->part != CU_IN_HEAD)
        return open_record(header, events, CU_IN_BODY);
    *taken = false;
    return true;
}

bool cu_read_header(CuHeader *header, CuEvents *events, CuText text, bool in_frame, bool saw_logger,
                    bool *taken) {
    text = cu_trim(text);
    if (!read_opening(header, events, text, saw_logger, taken) || *taken)
        return !events->context->exit;
    if (header->part == CU_IN_HEAD) {
        *taken = true;
        read_field(events, text);
        if (cu_ends(text, "Log Messages:"))
            header->part = CU_IN_BODY;
        return true;
    }
    if (in_frame)
        return true;
    const char *error = cu_find(text, CU_TEXT(CU_INSTRUCTION_ERROR));
    if (error)
        cu_note_error(events, cu_span(error, cu_end(text)));
    CuText failure = after(text, "Transaction failed: ");
    if (failure.length && header->part == CU_IN_BODY) {
        *taken = true;
        header->part = CU_OUTSIDE;
        return cu_fail_envelope(events, failure);
    }
    bool cut = cu_contains(text, "Logs (last ") && cu_ends(text, "):");
    bool whole = cu_ends(text, " log messages:");
    if (cut || whole || cu_ends(text, "Logs:")) {
        *taken = true;
        bool ok = cu_leave_record(header, events);
        *header = (CuHeader){CU_BEFORE_TAIL, cut     ? CU_TAIL_CUT
                                             : whole ? CU_TAIL_WHOLE
                                                     : CU_TAIL_OF_TEN};
        return ok;
    }
    /* The lines of a tail come straight after its heading, and end at the first other line. */
    if (header->part == CU_BEFORE_TAIL && text.length && !cu_ends(text, "["))
        header->part = CU_OUTSIDE;
    return !events->collecting || cu_leave_record(header, events);
}
