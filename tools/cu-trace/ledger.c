#include "ledger.h"

#include "base/number.h"
#include "cu-parse/parse.h"
#include "cu-tree/tree.h"
#include "model/solana.h"
#include "record/config.h"

typedef struct Entry {
    CuText scenario;
    uint64_t units;
    bool failed;
    bool claimed;
} Entry;

typedef CU_LIST(Entry) Entries;

typedef struct Collector {
    CuStage stage;
    CuLedger *ledger;
    CuBuffer key;
} Collector;

static void add_frame(Collector *collector, CuText scenario, const CuFrame *frame) {
    CuLedger *ledger = collector->ledger;
    Entry entry = {.units = frame->self_units.value, .failed = frame->status != CU_OUTCOME_SUCCESS};
    collector->key.length = 0;
    cu_put_count(&collector->key, entry.units);
    cu_printf(&collector->key, " %d %.*s %.*s", entry.failed, CU_SHOW(frame->program_id),
              CU_SHOW(scenario));
    if (cu_map_get(&ledger->seen, cu_buffer_text(&collector->key)))
        return;
    cu_map_put(&ledger->seen, cu_copy(&ledger->arena, cu_buffer_text(&collector->key)), ledger);
    Entries *entries = cu_map_get(&ledger->programs, frame->program_id);
    if (!entries) {
        entries = CU_NEW(&ledger->arena, Entries);
        cu_map_put(&ledger->programs, cu_copy(&ledger->arena, frame->program_id), entries);
    }
    entry.scenario = cu_copy(&ledger->arena, scenario);
    *CU_APPEND(&ledger->arena, *entries) = entry;
}

static void add_frames(Collector *collector, CuText scenario, const CuFrames *frames) {
    CU_EACH (const CuFrame, frame, *frames) {
        if (frame->self_units.known && !frame->damage)
            add_frame(collector, scenario, frame);
        add_frames(collector, scenario, &frame->children);
    }
}

static bool collect(CuStage *stage, CuRecord *record) {
    if (record->type == CU_RECORD_TRANSACTION)
        add_frames((Collector *)stage, record->transaction->scenario,
                   &record->transaction->instructions);
    return true;
}

bool cu_read_ledger(CuContext *context, CuLedger *ledger, const CuTexts *paths) {
    Collector collector = {.stage = {.push = collect, .context = context}, .ledger = ledger};
    /* Costs do not depend on names, so the user's config and IDLs are not read. */
    CuConfig no_config = {0};
    CuStage *tree = cu_tree_create(&(CuTreeSettings){.config = &no_config}, &collector.stage);
    bool ok = tree &&
              cu_parse_files(context, &(CuParseSettings){0}, paths, tree, (CuParseHooks){0}) &&
              tree->finish(tree);
    if (tree)
        tree->destroy(tree);
    cu_buffer_free(&collector.key);
    return ok;
}

static Entries entries_of(const CuLedger *ledger, const CuProfile *profile) {
    const Entries *entries = cu_map_get(&ledger->programs, profile->program_id);
    return entries ? *entries : (Entries){0};
}

static bool may_share_scenario(const Entry *entry, const CuProfile *profile) {
    return !entry->scenario.length || !profile->scenario.length ||
           cu_equal(entry->scenario, profile->scenario);
}

bool cu_claim_frame(CuLedger *ledger, const CuProfile *profile, uint64_t units) {
    Entries entries = entries_of(ledger, profile);
    bool found = false;
    CU_EACH (Entry, entry, entries)
        if (entry->units == units && may_share_scenario(entry, profile))
            found = entry->claimed = true;
    return found;
}

/* Whether the trace's doubts can account for the difference. */
static bool fits(const Entry *entry, const CuTraced *traced) {
    uint64_t units = traced->calls.units;
    if (traced->stopped && !entry->failed)
        return false;
    if (entry->units < units)
        return traced->stopped && units - entry->units <= traced->last_units;
    if (traced->unknown_price || entry->units == units)
        return true;
    /* The heap of a callee costs 8 CU for each 32 KiB, and a legacy CPI 54 more, within 64 CPIs. */
    enum { MOST_FOR_CPIS = CU_MAX_INSTRUCTIONS * (7 * 8 + 54) };
    uint64_t more = entry->units - units;
    return (traced->unknown_tries && more % CU_PDA_TRY_COST == 0) ||
           (traced->made_cpi && more <= MOST_FOR_CPIS);
}

CuCount cu_claim_only_fit(CuLedger *ledger, const CuProfile *profile, const CuTraced *traced) {
    Entries entries = entries_of(ledger, profile);
    CuCount only = {0};
    CU_EACH (const Entry, entry, entries) {
        if (entry->claimed || !may_share_scenario(entry, profile) || !fits(entry, traced))
            continue;
        if (only.known && only.value != entry->units)
            return (CuCount){0};
        only = cu_count(entry->units);
    }
    if (only.known)
        cu_claim_frame(ledger, profile, only.value);
    return only;
}

void cu_free_ledger(CuLedger *ledger) {
    cu_map_free(&ledger->programs);
    cu_map_free(&ledger->seen);
    cu_arena_free(&ledger->arena);
}
