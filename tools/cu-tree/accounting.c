#include "accounting.h"

#include "base/number.h"
#include "record/records.h"

/* Each SBF frame pays 8 CU for each 32 KiB of heap after the first, outside its `consumed` line. */
enum { HEAP_PAGE_BYTES = 32 * 1024, HEAP_PAGE_COST = 8, MAX_HEAP_COST = 56, ROUND_LIMIT = 1000 };

/* How one metered instruction's `of Y` follows from the one before. */
typedef struct Link {
    size_t first_builtin; /* of those between them */
    bool has_previous;
    bool holds;
    bool builtins_are_free; /* as they were until 2023 */
    uint64_t heap_cost;
} Link;

static bool is_compute_budget(const CuFrame *frame) {
    return cu_is(frame->program_id, CU_COMPUTE_BUDGET_PROGRAM);
}

static Link link_to(const CuFrame *frames, size_t index) {
    Link link = {.first_builtin = index};
    uint64_t between = 0;
    bool exact = true;
    for (; link.first_builtin && !cu_has_consumed_line(&frames[link.first_builtin - 1]);
         link.first_builtin--) {
        between = cu_add(between, frames[link.first_builtin - 1].units_consumed.value);
        exact &= frames[link.first_builtin - 1].basis == CU_BASIS_DERIVED;
    }
    if (!(link.has_previous = link.first_builtin > 0))
        return link;
    const CuFrame *previous = &frames[link.first_builtin - 1];
    int64_t spent =
        cu_change(frames[index].remaining.value,
                  cu_subtract(previous->remaining.value, previous->units_consumed.value));
    int64_t extra = spent < 0 ? -1 : cu_change(between, (uint64_t)spent);
    link.builtins_are_free = spent == 0 && between > 0;
    if (exact && extra > 0 && extra <= MAX_HEAP_COST && extra % HEAP_PAGE_COST == 0)
        link.heap_cost = (uint64_t)extra;
    link.holds = extra == 0 || link.builtins_are_free || link.heap_cost || (!exact && extra > 0);
    return link;
}

size_t cu_find_boundary(const CuFrames *instructions) {
    const CuFrame *frames = instructions->items;
    size_t last = instructions->count - 1;
    Link link = link_to(frames, last);
    if (!link.has_previous || link.holds)
        return 0;
    /*
     * The builtins between may be of either side. Compute Budget instructions mostly lead, and
     * limits are mostly round.
     */
    size_t budget = last;
    while (budget > link.first_builtin && !is_compute_budget(&frames[budget - 1]))
        budget--;
    bool has_budget = budget > link.first_builtin;
    uint64_t limit = frames[last].remaining.value;
    for (size_t start = last; start >= link.first_builtin; start--) {
        if ((!has_budget || start < budget) && limit % ROUND_LIMIT == 0)
            return start;
        limit += frames[start - 1].units_consumed.value;
    }
    while (budget > link.first_builtin && is_compute_budget(&frames[budget - 1]))
        budget--;
    return has_budget ? budget : last;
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

/* Sets depths and own costs, and hands damage up to the top level. */
static void settle_frame(CuTransaction *transaction, CuFrame *frame, uint64_t depth) {
    frame->depth = depth;
    transaction->cpi_count += depth > 1;
    transaction->cpi_depth = cu_max(transaction->cpi_depth, depth - 1);
    CuCount called = cu_count(0);
    CU_EACH (CuFrame, child, frame->children) {
        settle_frame(transaction, child, depth + 1);
        called = (CuCount){cu_add(called.value, child->units_consumed.value),
                           called.known && child->units_consumed.known};
        frame->damage = frame->damage ? frame->damage : child->damage;
    }
    if (!frame->damage && frame->units_consumed.known && called.value > frame->units_consumed.value)
        frame->damage = CU_DAMAGE_INCONSISTENT;
    if (!frame->damage && frame->units_consumed.known && called.known)
        frame->self_units = cu_count(frame->units_consumed.value - called.value);
}

typedef struct Sum {
    uint64_t units; /* with the heap */
    uint64_t logged;
    uint64_t builtins;
    size_t inexact_count;
    CuFrame *inexact;
} Sum;

static Sum add_up(CuFrames *instructions, uint64_t heap_cost) {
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

/* When one instruction alone is in doubt, a known total settles it. */
static void settle_remainder(const CuTransaction *transaction, Sum *sum, CuCount total) {
    CuFrame *frame = sum->inexact;
    if (sum->inexact_count != 1 || frame->damage || transaction->unseen)
        return;
    /* A builtin that runs out takes all that is left. */
    if (!total.known && !cu_has_consumed_line(frame) &&
        cu_is(frame->error, "Computational budget exceeded"))
        total = transaction->requested_limit;
    if (!total.known || total.value < sum->units)
        return;
    frame->units_consumed = cu_count(frame->units_consumed.value + (total.value - sum->units));
    frame->basis = CU_BASIS_DERIVED;
    sum->units = total.value;
    sum->inexact_count = 0;
}

static Sum price(CuTransaction *transaction, const CuCloseEvent *facts) {
    CuFrames *instructions = &transaction->instructions;
    uint64_t heap_cost = cu_subtract(facts->heap_bytes.value, 1) / HEAP_PAGE_BYTES * HEAP_PAGE_COST;
    bool builtins_are_free = false;
    for (size_t i = 1; i < instructions->count; i++)
        if (cu_has_consumed_line(&instructions->items[i])) {
            Link link = link_to(instructions->items, i);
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
            "lines of parallel tests are mixed; run the tests with --test-threads=1",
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

static const CuFrame *innermost_failure(const CuFrames *frames) {
    const CuFrame *last = frames->count ? &frames->items[frames->count - 1] : NULL;
    const CuFrame *inner = last ? innermost_failure(&last->children) : NULL;
    return inner || !last || last->status != CU_OUTCOME_FAILED ? inner : last;
}

static void set_status(CuTransaction *transaction, const CuCloseEvent *facts) {
    const CuFrames *instructions = &transaction->instructions;
    const CuFrame *failure = innermost_failure(instructions);
    bool ended = instructions->count &&
                 instructions->items[instructions->count - 1].status == CU_OUTCOME_SUCCESS &&
                 (!transaction->unseen || facts->tail_only);
    transaction->status = facts->status ? facts->status
                          : failure     ? CU_OUTCOME_FAILED
                          : ended       ? CU_OUTCOME_SUCCESS
                                        : CU_OUTCOME_UNKNOWN;
    if (transaction->status == CU_OUTCOME_FAILED)
        transaction->error = failure ? failure->error : facts->error;
}

void cu_account(CuArena *arena, CuTransaction *transaction, const CuCloseEvent *facts, bool mixed) {
    Sum sum = price(transaction, facts);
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
    set_status(transaction, facts);
    transaction->logged_cu = (CuCount){sum.logged, transaction->instructions.count > 0};
    transaction->unit_price = facts->unit_price;
    transaction->writable_accounts = facts->writable_accounts;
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
                 "the envelope reports less than the log shows, as older nodes do for a failed "
                 "simulation; the log's figure is used",
                 transaction->source.line);
    }
    if (sum.inexact_count && !damaged)
        warn(arena, transaction, "lower_bound",
             "the log does not show all that an instruction was charged, as after a VM fault; "
             "capture the RPC reply, which has the total",
             sum.inexact->line);
}
