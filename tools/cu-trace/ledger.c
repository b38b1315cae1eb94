#include "ledger.h"

#include "base/number.h"
#include "cu-parse/parse.h"
#include "cu-tree/tree.h"
#include "record/config.h"

typedef struct Entry {
    CuText scenario;
    uint64_t units;
    bool failed;
    bool claimed;
    CuCallCount count;
} Entry;

typedef CU_LIST(Entry *) Entries;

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
    Entry *kept = cu_map_get(&ledger->seen, cu_buffer_text(&collector->key));
    if (kept) {
        kept->count.frames++;
        return;
    }
    kept = CU_NEW(&ledger->arena, Entry);
    cu_map_put(&ledger->seen, cu_copy(&ledger->arena, cu_buffer_text(&collector->key)), kept);
    Entries *entries = cu_map_get(&ledger->programs, frame->program_id);
    if (!entries) {
        entries = CU_NEW(&ledger->arena, Entries);
        cu_map_put(&ledger->programs, cu_copy(&ledger->arena, frame->program_id), entries);
    }
    entry.scenario = cu_copy(&ledger->arena, scenario);
    entry.count.frames = 1;
    *kept = entry;
    *CU_APPEND(&ledger->arena, *entries) = kept;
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

bool cu_read_transactions(CuContext *context, const CuTexts *paths, CuStage *sink) {
    /* Costs do not depend on names, so the user's config and IDLs are not read. */
    CuConfig no_config = {0};
    CuStage *tree = cu_tree_create(&(CuTreeSettings){.config = &no_config}, sink);
    bool ok = tree &&
              cu_parse_files(context, &(CuParseSettings){0}, paths, tree, (CuParseHooks){0}) &&
              tree->finish(tree);
    if (tree)
        tree->destroy(tree);
    return ok;
}

bool cu_read_ledger(CuContext *context, CuLedger *ledger, const CuTexts *paths) {
    Collector collector = {.stage = {.push = collect, .context = context}, .ledger = ledger};
    bool ok = cu_read_transactions(context, paths, &collector.stage);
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
    CU_EACH (Entry *, entry, entries)
        if ((*entry)->units == units && may_share_scenario(*entry, profile))
            found = (*entry)->claimed = true;
    return found;
}

CuCount cu_claim_only_fit(CuLedger *ledger, const CuTrace *trace) {
    const CuProfile *profile = &trace->profile;
    Entries entries = entries_of(ledger, profile);
    CuCount only = {0};
    CU_EACH (Entry *, item, entries) {
        const Entry *entry = *item;
        if (entry->claimed || !may_share_scenario(entry, profile) ||
            !cu_could_cost(trace, entry->units, entry->failed))
            continue;
        if (only.known && only.value != entry->units)
            return (CuCount){0};
        only = cu_count(entry->units);
    }
    if (only.known)
        cu_claim_frame(ledger, profile, only.value);
    return only;
}

const CuCallCount *cu_count_trace(CuLedger *ledger, const CuProfile *profile) {
    Entries entries = entries_of(ledger, profile);
    CU_EACH (Entry *, entry, entries)
        if ((*entry)->units == profile->total_units && may_share_scenario(*entry, profile)) {
            (*entry)->count.traces++;
            return &(*entry)->count;
        }
    return NULL;
}

void cu_free_ledger(CuLedger *ledger) {
    cu_map_free(&ledger->programs);
    cu_map_free(&ledger->seen);
    cu_arena_free(&ledger->arena);
}
