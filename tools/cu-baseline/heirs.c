#include "heirs.h"

#include "baseline_file.h"
#include "estate.h"
#include "model/names.h"

typedef struct Follower {
    CuArena *arena;
    const CuRunRows *run;
    const CuBaseline *baseline;
    CuMap rows;          /* by name */
    CuMap by_identity;   /* the entries whose names no row has */
    CuMap by_first_byte; /* the same, by the identity that they would have with no name */
    CuMap estates;       /* by the name of their entry */
    CuMap by_program;    /* the estates of all the entries that are named by a first byte */
    CU_LIST(CuEstate *) in_order;
} Follower;

static CuText identity(CuArena *arena, const CuBaselineEntry *entry, CuText instruction) {
    return cu_scenario_name(arena, entry->program_id, cu_loose_name(arena, instruction),
                            entry->expected == CU_EXPECT_FAILURE);
}

static void list_orphans(Follower *follower) {
    CuArena *arena = follower->arena;
    CU_EACH (CuBaselineEntry, entry, follower->baseline->records) {
        if (!entry->program_id.length || cu_map_get(&follower->rows, entry->name))
            continue;
        cu_map_put(&follower->by_identity, identity(arena, entry, entry->instruction), entry);
        if (entry->first_byte.length)
            cu_map_put(&follower->by_first_byte, identity(arena, entry, entry->first_byte), entry);
    }
}

/* NULL when no entry has lost its row to this one. */
static const CuBaselineEntry *find_orphan(const Follower *follower, const CuBaselineEntry *row) {
    CuArena *arena = follower->arena;
    if (!follower->by_identity.count)
        return NULL;
    CuTexts names = cu_former_instructions(arena, row->instruction, row->first_byte);
    CU_EACH (const CuText, name, names) {
        CuText key = identity(arena, row, *name);
        const CuBaselineEntry *entry = cu_map_get(&follower->by_identity, key);
        if (!entry && name == names.items)
            entry = cu_map_get(&follower->by_first_byte, key);
        if (entry)
            return entry;
    }
    return NULL;
}

static CuEstate *estate_named(Follower *follower, CuMap *estates, CuText name) {
    CuEstate *estate = cu_map_get(estates, name);
    if (!estate) {
        estate = CU_NEW(follower->arena, CuEstate);
        cu_map_put(estates, name, estate);
        *CU_APPEND(follower->arena, follower->in_order) = estate;
    }
    return estate;
}

static void add_heir(Follower *follower, const CuBaselineEntry *entry, CuHeir heir) {
    CuEstate *estate = estate_named(follower, &follower->estates, entry->name);
    if (!estate->entries.count)
        *CU_APPEND(follower->arena, estate->entries) = entry;
    *CU_APPEND(follower->arena, estate->heirs) = heir;
}

/* The entry of another name that may hold the row's samples. NULL when there is none. */
static const CuBaselineEntry *find_forebear(const Follower *follower, const CuBaselineEntry *row) {
    if (!row->program_id.length)
        return NULL;
    const CuBaselineEntry *entry = find_orphan(follower, row);
    CuText broader = cu_broader_scenario(follower->arena, row->name, row->instruction);
    if (!entry && broader.length < row->name.length)
        entry = cu_find_entry(follower->baseline, broader);
    return entry && entry->program_id.length ? entry : NULL;
}

/* A row is the heir of one estate at most, so that it gets one entry. */
static void keep_own_estate(Follower *follower, const CuBaselineEntry *row,
                            const CuBaselineEntry *own) {
    const CuBaselineEntry *forebear = find_forebear(follower, row);
    CuEstate *other = forebear ? cu_map_get(&follower->estates, forebear->name) : NULL;
    for (size_t i = 0; other && i < other->heirs.count; i++)
        if (other->heirs.items[i].row == row)
            other->heirs.items[i] = other->heirs.items[--other->heirs.count];
    add_heir(follower, own, (CuHeir){row, own});
}

static void find_heirs(Follower *follower) {
    const CuRunRows *run = follower->run;
    for (size_t i = 0; i < run->rows.count; i++) {
        const CuBaselineEntry *row = run->rows.items[i];
        const CuBaselineEntry *own = cu_find_entry(follower->baseline, row->name);
        const CuBaselineEntry *forebear = find_forebear(follower, row);
        if (forebear && (!own || cu_may_gain_tests(own, forebear)))
            add_heir(follower, forebear, (CuHeir){row, own});
    }
    for (size_t i = 0; i < run->rows.count; i++) {
        const CuBaselineEntry *row = run->rows.items[i];
        const CuEstate *estate = cu_map_get(&follower->estates, row->name);
        if (estate)
            keep_own_estate(follower, row, estate->entries.items[0]);
    }
}

/* NULL unless it is named by its first byte. */
static CuEstate *estate_of_program(Follower *follower, const CuBaselineEntry *entry) {
    if (!cu_is_first_byte_name(entry->instruction))
        return NULL;
    return estate_named(follower, &follower->by_program,
                        identity(follower->arena, entry, CU_TEXT("")));
}

static void group_first_bytes(Follower *follower) {
    CU_EACH (const CuBaselineEntry, entry, follower->baseline->records) {
        CuEstate *estate = estate_of_program(follower, entry);
        if (estate)
            *CU_APPEND(follower->arena, estate->entries) = entry;
    }
    for (size_t i = 0; i < follower->run->rows.count; i++) {
        const CuBaselineEntry *row = follower->run->rows.items[i];
        CuEstate *estate = estate_of_program(follower, row);
        if (estate)
            *CU_APPEND(follower->arena, estate->heirs) =
                (CuHeir){row, cu_find_entry(follower->baseline, row->name)};
    }
}

static void replace_entries(CuArena *arena, const CuSettlement *settlement, CuBaseline *baseline) {
    const CuBaseline old = *baseline;
    CuMap replaced = {0};
    memset(&baseline->records, 0, sizeof baseline->records);
    CU_EACH (const CuBaselineEntry, entry, settlement->entries) {
        cu_map_put(&replaced, entry->name, baseline);
        *CU_APPEND(arena, baseline->records) = *entry;
    }
    CU_EACH (const CuText, name, settlement->dissolved)
        cu_map_put(&replaced, *name, baseline);
    CU_EACH (const CuBaselineEntry, entry, old.records)
        if (!cu_map_get(&replaced, entry->name))
            *CU_APPEND(arena, baseline->records) = *entry;
    CU_SORT(baseline->records, cu_order_by_name);
    cu_map_free(&replaced);
}

typedef void Settler(CuArena *arena, CuEstate *estate, CuSettlement *settlement);

static void settle_all(Follower *follower, Settler *settle, CuBaseline *baseline) {
    CuSettlement settlement = {0};
    for (size_t i = 0; i < follower->in_order.count; i++) {
        follower->in_order.items[i]->keeps_absent = follower->run->keeps_absent;
        settle(follower->arena, follower->in_order.items[i], &settlement);
    }
    follower->in_order.count = 0;
    if (settlement.entries.count)
        replace_entries(follower->arena, &settlement, baseline);
}

void cu_follow_rows(CuArena *arena, const CuRunRows *run, CuBaseline *baseline) {
    Follower follower = {.arena = arena, .run = run, .baseline = baseline};
    for (size_t i = 0; i < run->rows.count; i++)
        cu_map_put(&follower.rows, run->rows.items[i]->name, baseline);
    list_orphans(&follower);
    find_heirs(&follower);
    settle_all(&follower, cu_divide_entry, baseline);
    group_first_bytes(&follower);
    settle_all(&follower, cu_follow_other_keys, baseline);
    cu_map_free(&follower.rows);
    cu_map_free(&follower.by_identity);
    cu_map_free(&follower.by_first_byte);
    cu_map_free(&follower.estates);
    cu_map_free(&follower.by_program);
}
