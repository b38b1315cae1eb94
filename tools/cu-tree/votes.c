#include "votes.h"

/* Such a frame points to nothing in the builder's arena. */
static bool is_plain_vote(const CuFrame *frame) {
    return cu_is_vote(frame->program_id) && frame->status == CU_OUTCOME_SUCCESS &&
           frame->basis == CU_BASIS_DERIVED && !frame->logs.count && !frame->children.count &&
           !frame->instruction.length && !frame->annotation;
}

void cu_offer_as_model(CuVotes *votes, const CuTransaction *transaction) {
    const CuFrames *frames = &transaction->instructions;
    if (frames->count != 1 || !is_plain_vote(frames->items) || transaction->warnings.count)
        return;
    votes->has_model = true;
    votes->model = *transaction;
    votes->model_frame = *frames->items;
    votes->model.instructions = (CuFrames){&votes->model_frame, 1, 1};
    votes->model.boundary_inferred = true;
}

/* The model itself is lent. Only cu-scope amends a transaction, and only one that has logs. */
bool cu_emit_held_vote(CuVotes *votes, CuStage *sink) {
    votes->model.source.line = votes->model_frame.line = votes->held_line;
    votes->held = CU_NO_VOTE;
    return cu_push(sink, CU_RECORD_TRANSACTION, &votes->model);
}

void cu_release_vote(CuVotes *votes, CuBuilder *builder) {
    CuLineEvent line = {
        .line = votes->held_line, .program_id = CU_TEXT(CU_VOTE_PROGRAM), .depth = 1};
    if (votes->held >= CU_VOTE_INVOKED)
        cu_build_invoke(builder, &line);
    if (votes->held == CU_VOTE_SUCCEEDED)
        cu_build_outcome(builder, CU_RECORD_SUCCESS, &line);
    votes->held = CU_NO_VOTE;
}
