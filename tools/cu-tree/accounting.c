#include "accounting.h"

#include "base/number.h"
#include "boundary.h"
#include "frames.h"
#include "outcome.h"
#include "record/records.h"

/* What the Vote program adds to its price for each proof of a BLS key. */
enum { BLS_PROOF_COST = 34500 };

static inline void doubt_vote(CuFrame *frame) {
    if (frame->basis == CU_BASIS_DERIVED && cu_is(frame->program_id, CU_VOTE_PROGRAM))
        frame->basis = CU_BASIS_LOWER_BOUND;
}

static void make_builtins_free(CuFrames *frames) {
    CU_EACH (CuFrame, frame, *frames) {
        make_builtins_free(&frame->children);
        if (frame->basis != CU_BASIS_DERIVED)
            continue;
        frame->units_consumed.value = 0;
        CU_EACH (const CuFrame, child, frame->children)
            frame->units_consumed.value =
                cu_add(frame->units_consumed.value, child->units_consumed.value);
    }
}

static CuCount settle_calls(CuTransaction *transaction, CuFrame *caller);

/* Sets depths and own costs, and hands damage up to the top level. */
static inline void settle_frame(CuTransaction *transaction, CuFrame *frame, uint64_t depth) {
    frame->depth = depth;
    CuCount called = frame->children.count ? settle_calls(transaction, frame) : cu_count(0);
    if (frame->damage || !frame->units_consumed.known)
        return;
    if (called.value > frame->units_consumed.value)
        frame->damage = CU_DAMAGE_INCONSISTENT;
    else if (called.known)
        frame->self_units = cu_count(frame->units_consumed.value - called.value);
}

/* Returns what the calls cost. */
static CuCount settle_calls(CuTransaction *transaction, CuFrame *caller) {
    transaction->cpi_count += caller->children.count;
    transaction->cpi_depth = cu_max(transaction->cpi_depth, caller->depth);
    CuCount called = cu_count(0);
    CU_EACH (CuFrame, call, caller->children) {
        doubt_vote(call);
        settle_frame(transaction, call, caller->depth + 1);
        called = (CuCount){cu_add(called.value, call->units_consumed.value),
                           called.known && call->units_consumed.known};
        caller->damage = caller->damage ? caller->damage : call->damage;
    }
    return called;
}

typedef struct Sum {
    uint64_t units; /* with the heap */
    uint64_t logged;
    uint64_t builtins;
    size_t inexact_count;
    CuFrame *inexact;
} Sum;

static inline Sum add_up(CuFrames *instructions, uint64_t heap_cost) {
    Sum sum = {0};
    CU_EACH (CuFrame, frame, *instructions) {
        bool logged = cu_has_consumed_line(frame);
        uint64_t *part = logged ? &sum.logged : &sum.builtins;
        *part = cu_add(*part, frame->units_consumed.value);
        sum.units = cu_add(cu_add(sum.units, frame->units_consumed.value), logged ? heap_cost : 0);
        if (frame->basis == CU_BASIS_LOWER_BOUND || frame->damage) {
            sum.inexact_count++;
            sum.inexact = frame;
        }
    }
    return sum;
}

/* The first `of Y`, with what ran before it. */
static CuCount limit_in_log(const CuFrames *instructions) {
    uint64_t before = 0;
    CU_EACH (const CuFrame, frame, *instructions) {
        if (cu_has_consumed_line(frame) && (!frame->damage || frame->status == CU_OUTCOME_UNKNOWN))
            return cu_count(cu_add(before, frame->remaining.value));
        if (frame->basis != CU_BASIS_DERIVED)
            break;
        before = cu_add(before, frame->units_consumed.value);
    }
    return (CuCount){0};
}

/*
 * A builtin that runs out takes all that is left. If that would have paid for it, the limit was an
 * earlier transaction's.
 */
static bool ran_out_of(const CuFrame *frame, uint64_t left) {
    const CuKnownProgram *known = cu_known_program(frame->program_id);
    return known && !cu_has_consumed_line(frame) &&
           cu_is(frame->error, "Computational budget exceeded") && left < known->cost;
}

/* When one instruction alone is in doubt, a known total settles it. */
static void settle_remainder(const CuTransaction *transaction, Sum *sum, CuCount total) {
    CuFrame *frame = sum->inexact;
    if (sum->inexact_count != 1 || frame->damage || transaction->unseen)
        return;
    if (!total.known &&
        ran_out_of(frame, cu_subtract(transaction->requested_limit.value, sum->units)))
        total = transaction->requested_limit;
    if (!total.known || total.value < sum->units)
        return;
    uint64_t more = total.value - sum->units;
    /* Only the total shows that an error with an ordinary name was a fault. */
    if (more && cu_has_consumed_line(frame) && !cu_failed_in_callee(frame))
        frame->units_at_fault = frame->units_consumed;
    frame->units_consumed = cu_count(frame->units_consumed.value + more);
    frame->basis = !more && cu_has_consumed_line(frame) ? CU_BASIS_REPORTED : CU_BASIS_DERIVED;
    sum->units = total.value;
    sum->inexact_count = 0;
}

/* A validator's own votes hold no proof, and are sent alone. */
static bool may_hold_proof(const CuFrames *instructions, const Sum *sum, CuCount total) {
    if (!total.known)
        return instructions->count > 1;
    return !sum->inexact_count && total.value >= cu_add(sum->units, BLS_PROOF_COST);
}

static Sum price(CuTransaction *transaction, const CuCloseEvent *facts) {
    CuFrames *instructions = &transaction->instructions;
    uint64_t heap_cost =
        cu_subtract(facts->footprint.heap_bytes.value, 1) / CU_HEAP_PAGE_BYTES * CU_HEAP_PAGE_COST;
    bool builtins_are_free = false;
    for (size_t i = 0, metered = 0; i < instructions->count; i++)
        if (cu_has_consumed_line(&instructions->items[i]) && metered++) {
            CuLink link = cu_link_to(instructions->items, i);
            heap_cost = heap_cost ? heap_cost : link.heap_cost;
            builtins_are_free |= link.builtins_are_free;
        }
    Sum sum = add_up(instructions, heap_cost);
    bool all_logged = facts->units_consumed.known && facts->units_consumed.value == sum.logged &&
                      sum.logged && sum.builtins && !sum.inexact_count;
    if (builtins_are_free || all_logged) {
        make_builtins_free(instructions);
        sum = add_up(instructions, heap_cost);
    }
    if (sum.builtins && may_hold_proof(instructions, &sum, facts->units_consumed)) {
        CU_EACH (CuFrame, frame, *instructions)
            doubt_vote(frame);
        sum = add_up(instructions, heap_cost);
    }
    transaction->requested_limit = facts->requested_limit.known || facts->tail_only
                                       ? facts->requested_limit
                                       : limit_in_log(instructions);
    settle_remainder(transaction, &sum, facts->units_consumed);
    return sum;
}

static void warn(CuArena *arena, CuTransaction *transaction, const char *code, const char *message,
                 uint64_t line) {
    CU_EACH (const CuWarning, warning, transaction->warnings)
        if (cu_is(warning->code, code))
            return;
    *CU_APPEND(arena, transaction->warnings) = (CuWarning){cu_text(code), cu_text(message), line};
}

static void warn_of_damage(CuArena *arena, CuTransaction *transaction, CuDamage damage,
                           uint64_t line) {
    static const char *const messages[] = {
        [CU_DAMAGE_TRUNCATED] =
            "the runtime stopped logging at its cap of 10,000 bytes; log less, raise the cap "
            "(LiteSVM: with_log_bytes_limit), or capture RUST_LOG output, which has none",
        [CU_DAMAGE_INCOMPLETE] = "the log lacks some of this transaction's lines; capture the "
                                 "whole output, not its start, its end or an error's last lines",
        [CU_DAMAGE_INTERLEAVED] =
            "lines of parallel tests are mixed; record the tests with `cu-ci test`, or run them "
            "one at a time (cargo: -- --test-threads=1 --nocapture)",
        [CU_DAMAGE_NO_LOGS] =
            "the transaction has no log lines; fetch it from a node that keeps them",
        [CU_DAMAGE_NOT_MEASURED] =
            "a program ran with no `consumed` line, as under processor!, which measures nothing; "
            "build it for SBF and run `cargo test-sbf`",
        [CU_DAMAGE_INCONSISTENT] =
            "the figures contradict each other, so the log was edited or a message imitates the "
            "runtime; capture it again, as JSON if you can",
    };
    if (damage)
        warn(arena, transaction, cu_enum_name(cu_damage_names, damage), messages[damage], line);
}

void cu_account(CuArena *arena, CuTransaction *transaction, const CuCloseEvent *facts,
                const CuBounds *bounds) {
    Sum sum = price(transaction, facts);
    if (!bounds->stated)
        cu_doubt_edges(transaction);
    if (bounds->cut_cause.length)
        warn(arena, transaction, cu_enum_name(cu_damage_names, CU_DAMAGE_INCOMPLETE),
             bounds->cut_cause.data, bounds->cut_line);
    bool mixed = bounds->mixed;
    bool damaged = transaction->unseen || mixed;
    warn_of_damage(arena, transaction, mixed ? CU_DAMAGE_INTERLEAVED : CU_DAMAGE_NONE,
                   transaction->source.line);
    CU_EACH (CuFrame, frame, transaction->instructions) {
        settle_frame(transaction, frame, 1);
        warn_of_damage(arena, transaction, frame->damage, frame->line);
        damaged |= frame->damage != CU_DAMAGE_NONE;
    }
    if (facts->lost.length)
        warn(arena, transaction, cu_enum_name(cu_damage_names, CU_DAMAGE_NO_LOGS),
             cu_format(arena, "a transaction was sent and not recorded: %.*s", CU_SHOW(facts->lost))
                 .data,
             transaction->source.line);
    warn_of_damage(arena, transaction, transaction->unseen, transaction->source.line);
    cu_settle_outcome(transaction, facts);
    transaction->logged_cu = (CuCount){sum.logged, transaction->instructions.count > 0};
    transaction->unit_price = facts->unit_price;
    transaction->writable_accounts = facts->writable_accounts;
    transaction->footprint = facts->footprint;
    /* Older nodes left the failing instruction out of a simulation's total. */
    if (facts->units_consumed.known && facts->units_consumed.value >= sum.logged) {
        transaction->total_cu = facts->units_consumed;
        transaction->total_basis = CU_BASIS_REPORTED;
        if (!sum.inexact_count && sum.units == facts->units_consumed.value)
            transaction->unseen = CU_DAMAGE_NONE; /* Nothing that cost anything is hidden. */
    } else {
        bool exact = !damaged && !sum.inexact_count;
        transaction->total_cu = (CuCount){sum.units, exact || sum.units};
        transaction->total_basis = exact ? CU_BASIS_DERIVED : CU_BASIS_LOWER_BOUND;
        if (facts->units_consumed.known)
            warn(arena, transaction, "envelope_too_low",
                 "the reply reports less than the log shows, as older nodes do for a failed "
                 "simulation; the log's figure is used",
                 transaction->source.line);
    }
    if (sum.inexact_count && !damaged)
        warn(arena, transaction, "lower_bound",
             "the log does not show all that an instruction was charged, as after a VM fault; "
             "capture the RPC reply, which has the total",
             sum.inexact->line);
}
