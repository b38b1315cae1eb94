#include "behavior.h"

#include "base/codec.h"
#include "base/figures.h"
#include "differences.h"
#include "verify.h"

/* The data of the call that emit_cpi! makes begins with this. */
#define EVENT_CALL_TAG "\xe4\x45\xa5\x2e\x51\xcb\x9a\x1d"

typedef struct Comparer {
    CuArena *arena;
    CuStore *store;
    const CuLayoutOwners *layouts;
    const CuRecordedTransaction *transaction;
    const CuSide *old;
    const CuSide *now;
    CuAddresses addresses;
    CuCounts frames;   /* the index of each top-level call that has a frame in the log */
    CuCounts replaced; /* for each of those, whether it reaches a program that differs */
    CuBehaviors changes;
} Comparer;

static bool is_replaced(const Comparer *comparer, uint8_t program) {
    const CuAccount *accounts[2] = {0};
    const CuSide *sides[] = {comparer->old, comparer->now};
    for (size_t i = 0; i < 2 && program < comparer->addresses.count; i++) {
        const CuAccounts *before = &sides[i]->before;
        const CuAccount *account = cu_find_account(before, &comparer->addresses.items[program]);
        accounts[i] = account ? cu_code_of(comparer->store, before, account).holder : NULL;
    }
    return accounts[0] && accounts[1] && accounts[0]->data != accounts[1]->data;
}

static void list_frames(Comparer *comparer) {
    const CuWire *wire = &comparer->transaction->wire;
    for (size_t i = 0; i < wire->calls.count; i++) {
        uint8_t program = wire->calls.items[i].program;
        const CuKnownProgram *known =
            program < wire->key_count
                ? cu_known_program(cu_address_text(comparer->arena, &wire->keys[program]))
                : NULL;
        if (known && known->metering == CU_PRECOMPILE)
            continue;
        bool replaced = is_replaced(comparer, program);
        CU_EACH (const CuInnerCall, inner, comparer->now->result.calls)
            replaced =
                replaced || (inner->parent == i && is_replaced(comparer, inner->call.program));
        *CU_APPEND(comparer->arena, comparer->frames) = i;
        *CU_APPEND(comparer->arena, comparer->replaced) = replaced;
    }
}

static CuCount place_in(const Comparer *comparer, size_t frame, const CuAddress *address) {
    CuText indexes =
        comparer->transaction->wire.calls.items[comparer->frames.items[frame]].accounts;
    for (size_t i = 0; address && i < indexes.length; i++)
        if ((uint8_t)indexes.data[i] < comparer->addresses.count &&
            cu_same_address(&comparer->addresses.items[(uint8_t)indexes.data[i]], address))
            return (CuCount){i, true};
    return (CuCount){0};
}

/* Blames the first instruction that reaches a changed program and has the account, if any does. */
static CuBehavior new_change(const Comparer *comparer, CuBehaviorKind kind,
                             const CuAddress *address) {
    CuBehavior change = {.kind = kind, .test = comparer->transaction->test};
    uint64_t best = 0;
    for (size_t frame = 0; frame < comparer->frames.count; frame++) {
        CuCount place = place_in(comparer, frame, address);
        uint64_t fit = 2 * (uint64_t)place.known + comparer->replaced.items[frame];
        if (fit > best) {
            best = fit;
            change.instruction_index = frame;
            change.account_index = place;
        }
    }
    if (address)
        change.address = cu_address_text(comparer->arena, address);
    return change;
}

static void add_change(Comparer *comparer, CuBehavior change, CuText before, CuText after) {
    change.before = before;
    change.after = after;
    *CU_APPEND(comparer->arena, comparer->changes) = change;
}

static CuText grouped(const Comparer *comparer, uint64_t count) {
    return cu_copy(comparer->arena, cu_text(cu_grouped(count).text));
}

/* The top-level frame that a line of the log is in, counting from 1. */
static void count_frame(CuText line, uint64_t *frames) {
    *frames += cu_take(&line, "Program ") && !cu_ends(cu_take_word(&line), ":") &&
               cu_is(line, " invoke [1]");
}

static uint64_t frames_begun(const CuResult *result) {
    uint64_t frames = 0;
    CU_EACH (const CuText, line, result->logs)
        count_frame(*line, &frames);
    return frames;
}

static void add_outcome(Comparer *comparer) {
    const CuResult *old = &comparer->old->result;
    const CuResult *now = &comparer->now->result;
    CuBehavior change = new_change(comparer, CU_BEHAVIOR_OUTCOME, NULL);
    const CuResult *failed = now->error.data ? now : old;
    if (cu_logged_failure(&failed->logs).data && frames_begun(failed))
        change.instruction_index = frames_begun(failed) - 1;
    add_change(comparer, change, cu_describe_outcome(old), cu_describe_outcome(now));
}

typedef struct Event {
    uint64_t frame;
    CuText data;
} Event;

typedef CU_LIST(Event) Events;

static Events events_of(const Comparer *comparer, const CuResult *result) {
    CuArena *arena = comparer->arena;
    Events events = {0};
    uint64_t frames = 0;
    CU_EACH (const CuText, line, result->logs) {
        CuText fields = *line;
        count_frame(*line, &frames);
        if (!frames || !cu_take(&fields, CU_DATA_PREFIX))
            continue;
        CuText data = CU_TEXT("");
        while (fields.length)
            data = cu_join(arena, data, cu_decoded_base64(arena, cu_take_until(&fields, ' ')));
        *CU_APPEND(arena, events) = (Event){frames - 1, data};
    }
    for (size_t frame = 0; frame < comparer->frames.count; frame++)
        CU_EACH (const CuInnerCall, inner, result->calls) {
            CuText data = inner->call.data;
            if (inner->parent == comparer->frames.items[frame] && cu_take(&data, EVENT_CALL_TAG))
                *CU_APPEND(arena, events) = (Event){frame, data};
        }
    return events;
}

static CuText list_events(const Comparer *comparer, const Events *events) {
    CuText names = {0};
    CU_EACH (const Event, event, *events)
        names =
            cu_listed(comparer->arena, names,
                      cu_or(cu_event_layout(comparer->layouts, event->data).name, CU_TEXT("?")));
    CuText count =
        cu_format(comparer->arena, "%zu event%s", events->count, cu_plural(events->count));
    return !events->count || cu_contains(names, "?")
               ? count
               : cu_format(comparer->arena, "%s: %.*s", count.data, CU_SHOW(names));
}

static void compare_events(Comparer *comparer) {
    Events old = events_of(comparer, &comparer->old->result);
    Events now = events_of(comparer, &comparer->now->result);
    CuBehavior change = new_change(comparer, CU_BEHAVIOR_EVENT, NULL);
    if (old.count != now.count) {
        add_change(comparer, change, list_events(comparer, &old), list_events(comparer, &now));
        return;
    }
    for (size_t i = 0; i < now.count; i++) {
        CuText data = now.items[i].data;
        change.instruction_index = now.items[i].frame;
        if (!cu_equal(old.items[i].data, data))
            cu_add_differences(comparer->arena, &comparer->changes, change,
                               cu_event_layout(comparer->layouts, data), old.items[i].data, data);
    }
}

static void compare_data(Comparer *comparer, const CuAccount *old, const CuAccount *now) {
    CuBuffer before = {0};
    CuBuffer after = {0};
    cu_store_get(comparer->store, old->data, &before);
    cu_store_get(comparer->store, now->data, &after);
    if (before.length != after.length) {
        add_change(comparer, new_change(comparer, CU_BEHAVIOR_SIZE, &now->address),
                   grouped(comparer, before.length), grouped(comparer, after.length));
        before.length = after.length = before.length < after.length ? before.length : after.length;
    }
    CuDataLayout layout = cu_account_layout(
        comparer->layouts, cu_address_text(comparer->arena, &now->owner), cu_buffer_text(&after));
    cu_add_differences(comparer->arena, &comparer->changes,
                       new_change(comparer, CU_BEHAVIOR_DATA, &now->address), layout,
                       cu_buffer_text(&before), cu_buffer_text(&after));
    cu_buffer_free(&before);
    cu_buffer_free(&after);
}

static void compare_account(Comparer *comparer, const CuAccount *old, const CuAccount *now) {
    CuArena *arena = comparer->arena;
    if (old->lamports != now->lamports)
        add_change(comparer, new_change(comparer, CU_BEHAVIOR_LAMPORTS, &now->address),
                   grouped(comparer, old->lamports), grouped(comparer, now->lamports));
    if (!cu_same_address(&old->owner, &now->owner))
        add_change(comparer, new_change(comparer, CU_BEHAVIOR_OWNER, &now->address),
                   cu_address_text(arena, &old->owner), cu_address_text(arena, &now->owner));
    if (old->data != now->data)
        compare_data(comparer, old, now);
}

static void compare_accounts(Comparer *comparer) {
    CU_EACH (const CuAccount, now, comparer->now->result.after) {
        const CuAccount *old = cu_find_account(&comparer->old->result.after, &now->address);
        const CuAccount *old_start = cu_find_account(&comparer->old->before, &now->address);
        const CuAccount *start = cu_find_account(&comparer->now->before, &now->address);
        /* One that differs from the start holds the program itself. */
        if (old && (!start || !old_start || cu_same_account(start, old_start)))
            compare_account(comparer, old, now);
    }
}

CuBehaviors cu_compare_behavior(CuArena *arena, CuStore *store, const CuLayoutOwners *layouts,
                                const CuRecordedTransaction *transaction, const CuSide *old,
                                const CuSide *now) {
    Comparer comparer = {
        .arena = arena,
        .store = store,
        .layouts = layouts,
        .transaction = transaction,
        .old = old,
        .now = now,
        .addresses = cu_addresses_of(arena, store, &transaction->wire, &transaction->before)};
    list_frames(&comparer);
    if (!cu_equal(old->result.error, now->result.error)) {
        add_outcome(&comparer);
    } else if (!now->result.error.data) {
        cu_add_differences(arena, &comparer.changes,
                           new_change(&comparer, CU_BEHAVIOR_RETURN_DATA, NULL), (CuDataLayout){0},
                           old->result.return_data, now->result.return_data);
        compare_events(&comparer);
        compare_accounts(&comparer);
    }
    return comparer.changes;
}
