#include "outcome.h"

#include "base/number.h"

static const CuFrame *innermost_failure(const CuFrames *frames) {
    const CuFrame *last = frames->count ? &frames->items[frames->count - 1] : NULL;
    const CuFrame *inner = last ? innermost_failure(&last->children) : NULL;
    return inner || !last || last->status != CU_OUTCOME_FAILED ? inner : last;
}

/* The index in `InstructionError 2 CAUSE` or `Error processing Instruction 2: CAUSE`. */
static CuCount take_failed_index(CuText *error) {
    const char *text = cu_find(*error, CU_TEXT(CU_INSTRUCTION_ERROR));
    const char *at = text ? text : cu_find(*error, CU_TEXT("InstructionError"));
    *error = at ? cu_span(at, cu_end(*error)) : (CuText){0};
    for (CuText word; (word = cu_take_word(error)).length;) {
        uint64_t index = 0;
        cu_take_suffix(&word, ":");
        if (cu_parse_count(word, &index))
            return cu_count(index);
    }
    return (CuCount){0};
}

/* Precompiles log nothing. */
static bool is_silent(const CuCall *call) {
    const CuKnownProgram *known = cu_known_program(call->program_id);
    return known && known->metering == CU_PRECOMPILE;
}

static uint64_t count_unrun(const CuTransaction *transaction, const CuCalls *calls) {
    uint64_t listed = 0;
    CU_EACH (const CuCall, call, *calls)
        listed += call->inner || is_silent(call) ? 0 : 1;
    return transaction->unseen ? 0 : cu_subtract(listed, transaction->instructions.count);
}

/* How many instructions the log shows once the one at `index` has run. */
static uint64_t logged_through(const CuCalls *calls, uint64_t index) {
    uint64_t position = 0;
    uint64_t logged = 0;
    CU_EACH (const CuCall, call, *calls) {
        if (call->inner)
            continue;
        if (position++ == index)
            return is_silent(call) ? 0 : logged + 1;
        if (!is_silent(call))
            logged++;
    }
    return cu_add(index, 1);
}

/* Older runtimes check an instruction's writes after its success line, and may log nothing more. */
static void blame_last_instruction(CuTransaction *transaction, const CuCloseEvent *facts) {
    CuFrames *instructions = &transaction->instructions;
    CuText cause = facts->error;
    CuCount index = take_failed_index(&cause);
    if (!index.known || !instructions->count)
        return;
    CuFrame *last = &instructions->items[instructions->count - 1];
    bool is_named = logged_through(&facts->calls, index.value) == instructions->count;
    if (is_named && last->status == CU_OUTCOME_SUCCESS &&
        transaction->unseen != CU_DAMAGE_TRUNCATED) {
        last->status = CU_OUTCOME_FAILED;
        last->error = cu_or(cu_trim(cause), facts->error);
    }
}

static CuOutcome outcome_in_log(const CuTransaction *transaction, const CuCloseEvent *facts) {
    const CuFrames *instructions = &transaction->instructions;
    bool has_end = instructions->count && (!transaction->unseen || facts->tail_only);
    if (has_end && instructions->items[instructions->count - 1].status == CU_OUTCOME_SUCCESS)
        return CU_OUTCOME_SUCCESS;
    return CU_OUTCOME_UNKNOWN;
}

void cu_settle_outcome(CuTransaction *transaction, const CuCloseEvent *facts) {
    const CuFrame *failure = innermost_failure(&transaction->instructions);
    if (facts->status)
        transaction->status = facts->status;
    else
        transaction->status = failure ? CU_OUTCOME_FAILED : outcome_in_log(transaction, facts);
    if (transaction->status != CU_OUTCOME_FAILED)
        return;
    transaction->unrun_instructions = count_unrun(transaction, &facts->calls);
    if (!failure) {
        transaction->error = facts->error;
        blame_last_instruction(transaction, facts);
    } else if (cu_starts(failure->error, CU_LATE_FAILURE)) {
        transaction->error = cu_or(facts->error, failure->error);
    } else {
        transaction->error = failure->error;
    }
}
