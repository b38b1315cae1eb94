#include "estate.h"

#include "base/number.h"
#include "baseline_file.h"
#include "matching.h"
#include "merge.h"
#include "model/digests.h"
#include "model/histogram.h"
#include "model/names.h"
#include "portions.h"

static bool lists_all_samples(const CuBaselineEntry *entry) {
    return entry->costs && cu_has_roster(entry) && cu_roster_has_all(&entry->roster, entry->costs);
}

bool cu_may_gain_tests(const CuBaselineEntry *own, const CuBaselineEntry *entry) {
    return lists_all_samples(own) && lists_all_samples(entry);
}

static CuBaselineEntry renamed(const CuBaselineEntry *entry, const CuBaselineEntry *row) {
    CuBaselineEntry copy = *entry;
    if (cu_equal(entry->name, row->name))
        return copy;
    copy.former_name = cu_or(entry->former_name, entry->name);
    copy.name = copy.scenario = row->name;
    copy.instruction = row->instruction;
    copy.first_byte = row->first_byte;
    return copy;
}

static CuPortions portions_of(CuArena *arena, const CuPortions *dealt, size_t heir) {
    CuPortions portions = {0};
    CU_EACH (const CuPortion, portion, *dealt)
        if (portion->heir == heir)
            *CU_APPEND(arena, portions) = *portion;
    return portions;
}

static void give_all(CuArena *arena, CuPortions portions, size_t heir, CuPortions *dealt) {
    CU_EACH (CuPortion, portion, portions) {
        portion->heir = heir;
        *CU_APPEND(arena, *dealt) = *portion;
    }
}

static void list_test(CuArena *arena, const CuBaselineEntry *entry, const CuTestSamples *test,
                      size_t heir, CuPortions *portions) {
    if (test)
        cu_list_sets(arena, &test->samples, (CuPortion){entry, test, .heir = heir}, portions);
}

static void list_unnamed(CuArena *arena, const CuBaselineEntry *entry, size_t heir,
                         CuPortions *portions) {
    cu_list_sets(arena, &entry->roster.unnamed, (CuPortion){entry, .heir = heir}, portions);
}

/* The index of the heir that has the entry's name, which is added with no samples if none has. */
static size_t keeper_of(CuArena *arena, CuEstate *estate, const CuBaselineEntry *entry) {
    CU_EACH (const CuHeir, heir, estate->heirs)
        if (heir->own == entry)
            return (size_t)(heir - estate->heirs.items);
    CuBaselineEntry *row = CU_NEW(arena, CuBaselineEntry);
    row->name = entry->name;
    *CU_APPEND(arena, estate->heirs) = (CuHeir){row, entry};
    return estate->heirs.count - 1;
}

/* A row that kept its name and has lost no call is what it was, and the others are new. */
static void deal(CuArena *arena, CuPortions old, CuPortions new, size_t keeper, CuPortions *dealt) {
    CuPortions kept = portions_of(arena, &new, keeper);
    if (!new.count || cu_count_portions(&kept) >= cu_count_portions(&old))
        give_all(arena, old, keeper, dealt);
    else
        cu_deal(arena, old, new, dealt);
}

/* The stored hashes are of the test's calls in all the rows. If those agree, so does each part. */
static void narrow_test(CuArena *arena, const CuEstate *estate, const CuBaselineEntry *row,
                        CuTestSamples *test) {
    const CuTestSamples *now = cu_find_test(row, test->name);
    if (!now)
        return;
    CuCounts digests = {0};
    uint32_t sends = 0;
    CU_EACH (const CuHeir, heir, estate->heirs) {
        const CuTestSamples *part = cu_find_test(heir->row, test->name);
        for (size_t i = 0; part && i < part->digests.count; i++)
            cu_add_digest(arena, &digests, part->digests.items[i]);
        sends += part ? (uint32_t)part->sends : 0;
    }
    if (digests.count && cu_equal(test->accounts, cu_hash_digests(arena, &digests)))
        test->accounts = now->accounts;
    else if (!digests.count && sends != now->sends) /* Entries to be saved have no digests. */
        test->accounts = (CuText){0};
    test->sends = test->sends == sends ? now->sends : test->sends;
    test->diverted = cu_min(test->diverted, now->diverted);
}

/* Returns the first of the new entries. */
static size_t settle(CuArena *arena, const CuEstate *estate, const CuPortions *dealt,
                     CuSettlement *settlement) {
    size_t first = settlement->entries.count;
    for (size_t i = 0; i < estate->entries.count; i++)
        *CU_APPEND(arena, settlement->dissolved) = estate->entries.items[i]->name;
    for (size_t i = 0; i < estate->heirs.count; i++) {
        const CuHeir *heir = &estate->heirs.items[i];
        CuPortions portions = portions_of(arena, dealt, i);
        if (!portions.count)
            continue;
        CuBaselineEntry entry = renamed(heir->own ? heir->own : portions.items->entry, heir->row);
        cu_fill_entry(arena, portions, &entry);
        CU_EACH (CuTestSamples, test, entry.roster.tests)
            if (estate->entries.count == 1 && cu_find_test(estate->entries.items[0], test->name))
                narrow_test(arena, estate, heir->row, test);
        entry.roster.unnamed_diverted =
            cu_min(entry.roster.unnamed_diverted, heir->row->roster.unnamed_diverted);
        *CU_APPEND(arena, settlement->entries) = entry;
    }
    return first;
}

/* One that has an entry of its own takes only whole tests, which that entry lacks. */
static bool is_late(const CuHeir *heir, const CuBaselineEntry *entry) {
    return heir->own && heir->own != entry;
}

static CuPortions list_calls_of_test(CuArena *arena, const CuEstate *estate, CuText name) {
    CuPortions portions = {0};
    for (size_t i = 0; i < estate->heirs.count; i++) {
        const CuHeir *heir = &estate->heirs.items[i];
        if (!is_late(heir, estate->entries.items[0]) || !cu_find_test(heir->own, name))
            list_test(arena, heir->row, cu_find_test(heir->row, name), i, &portions);
    }
    return portions;
}

/* The samples that no test of the entry accounts for. The others only mark their rows' costs. */
static CuPortions list_other_calls(CuArena *arena, const CuEstate *estate) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    CuPortions portions = {0};
    for (size_t i = 0; i < estate->heirs.count; i++) {
        const CuBaselineEntry *row = estate->heirs.items[i].row;
        if (!row->costs || is_late(&estate->heirs.items[i], entry))
            continue;
        *CU_APPEND(arena, portions) = (CuPortion){row, .cu = row->costs->max, .heir = i};
        list_unnamed(arena, row, i, &portions);
        CU_EACH (const CuTestSamples, test, row->roster.tests)
            if (!cu_has_samples(cu_find_test(entry, test->name)))
                list_test(arena, row, test, i, &portions);
    }
    return portions;
}

static void list_all(CuArena *arena, const CuBaselineEntry *entry, size_t heir,
                     CuPortions *portions) {
    list_unnamed(arena, entry, heir, portions);
    CU_EACH (const CuTestSamples, test, entry->roster.tests)
        list_test(arena, entry, test, heir, portions);
}

static void divide_by_test(CuArena *arena, CuEstate *estate, CuSettlement *settlement) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    size_t keeper = keeper_of(arena, estate, entry);
    CuPortions dealt = {0};
    CuPortions strays = {0};
    list_unnamed(arena, entry, keeper, &strays);
    CU_EACH (const CuTestSamples, test, entry->roster.tests) {
        CuPortions old = {0};
        CuPortions new = list_calls_of_test(arena, estate, test->name);
        bool stays = estate->keeps_absent && cu_outlives_run(estate->keeps_absent, test);
        list_test(arena, entry, test, keeper, new.count || stays ? &old : &strays);
        deal(arena, old, new, keeper, &dealt);
    }
    deal(arena, strays, list_other_calls(arena, estate), keeper, &dealt);
    for (size_t i = 0; i < estate->heirs.count; i++)
        if (is_late(&estate->heirs.items[i], entry) && portions_of(arena, &dealt, i).count)
            list_all(arena, estate->heirs.items[i].own, i, &dealt);
    settle(arena, estate, &dealt, settlement);
}

static const CuHistogram *histogram_of(const CuBaselineEntry *entry, bool own) {
    return own && entry->own ? entry->own : entry->costs;
}

static CuPortions deal_histogram(CuArena *arena, CuEstate *estate, bool own) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    size_t keeper = keeper_of(arena, estate, entry);
    CuPortions old = {0};
    CuPortions new = {0};
    CuPortions dealt = {0};
    cu_list_buckets(arena, histogram_of(entry, own), (CuPortion){.entry = entry}, &old);
    for (size_t i = 0; i < estate->heirs.count; i++) {
        const CuHeir *heir = &estate->heirs.items[i];
        if (heir->row->costs && !is_late(heir, entry))
            cu_list_buckets(arena, histogram_of(heir->row, own), (CuPortion){heir->row, .heir = i},
                            &new);
    }
    deal(arena, old, new, keeper, &dealt);
    return dealt;
}

static void divide_histograms(CuArena *arena, CuEstate *estate, CuSettlement *settlement) {
    CuPortions totals = deal_histogram(arena, estate, false);
    CuPortions own =
        estate->entries.items[0]->own ? deal_histogram(arena, estate, true) : (CuPortions){0};
    size_t next = settle(arena, estate, &totals, settlement);
    for (size_t i = 0; i < estate->heirs.count; i++) {
        CuPortions portions = portions_of(arena, &own, i);
        if (portions_of(arena, &totals, i).count)
            settlement->entries.items[next++].own = cu_histogram_of_portions(arena, &portions);
    }
}

/* Each row is then held to all of it. */
static void copy_whole(CuArena *arena, const CuEstate *estate, CuSettlement *settlement) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    CU_EACH (const CuHeir, heir, estate->heirs)
        if (!is_late(heir, entry)) {
            *CU_APPEND(arena, settlement->dissolved) = entry->name;
            *CU_APPEND(arena, settlement->entries) = renamed(entry, heir->row);
        }
}

/* Whether the entry is of one instruction, whose row has a new label or name. */
static bool is_only_renamed(const CuEstate *estate) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    const CuHeir *heir = estate->heirs.items;
    return estate->heirs.count == 1 && !heir->own &&
           (cu_equal_loosely(entry->instruction, heir->row->instruction) ||
            cu_is_first_byte_name(entry->instruction) || entry->first_byte.length);
}

static bool has_exact_histogram(const CuBaselineEntry *entry) {
    return entry->costs && !entry->costs->dropped_bits && !histogram_of(entry, true)->dropped_bits;
}

/* Whether a test of the entry has a call in a row whose own entry lacks that test. */
static bool any_gains_tests(CuArena *arena, const CuEstate *estate) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    CU_EACH (const CuTestSamples, test, entry->roster.tests) {
        CuPortions calls = list_calls_of_test(arena, estate, test->name);
        CU_EACH (const CuPortion, call, calls)
            if (is_late(&estate->heirs.items[call->heir], entry))
                return true;
    }
    return false;
}

void cu_divide_entry(CuArena *arena, CuEstate *estate, CuSettlement *settlement) {
    const CuBaselineEntry *entry = estate->entries.items[0];
    bool by_test = lists_all_samples(entry);
    bool by_cost = has_exact_histogram(entry) && !entry->roster.tests.count;
    bool any_new = false;
    CU_EACH (const CuHeir, heir, estate->heirs) {
        by_test &= lists_all_samples(heir->row);
        by_cost &= has_exact_histogram(heir->row);
        any_new |= !heir->own;
    }
    if (!any_new && !any_gains_tests(arena, estate))
        return;
    if (by_test && !is_only_renamed(estate))
        divide_by_test(arena, estate, settlement);
    else if (by_cost && !is_only_renamed(estate))
        divide_histograms(arena, estate, settlement);
    else
        copy_whole(arena, estate, settlement);
}

/* Whether each call may have another byte: all are still made, and none with the keys it had. */
static bool has_other_keys(const CuPortions *old, const CuPortions *new) {
    CU_EACH (const CuPortion, before, *old)
        CU_EACH (const CuPortion, after, *new)
            if (!before->test->accounts.length || !after->test->accounts.length ||
                cu_equal(before->test->accounts, after->test->accounts))
                return false;
    return cu_count_portions(old) == cu_count_portions(new);
}

static uint64_t count_for(const CuPortions *portions, size_t heir) {
    uint64_t count = 0;
    CU_EACH (const CuPortion, portion, *portions)
        count = cu_add(count, portion->heir == heir ? portion->count : 0);
    return count;
}

static bool changed_rows(const CuPortions *old, const CuPortions *new) {
    CU_EACH (const CuPortion, portion, *old)
        if (count_for(old, portion->heir) != count_for(new, portion->heir))
            return true;
    return false;
}

/* Returns whether any of the test's calls moved. */
static bool follow_test(CuArena *arena, const CuEstate *estate, CuText name, CuPortions *dealt) {
    CuPortions old = {0};
    CuPortions new = {0};
    for (size_t i = 0; i < estate->heirs.count; i++) {
        const CuHeir *heir = &estate->heirs.items[i];
        list_test(arena, heir->own, cu_find_test(heir->own, name), i, &old);
        list_test(arena, heir->row, cu_find_test(heir->row, name), i, &new);
    }
    bool moved = has_other_keys(&old, &new) && changed_rows(&old, &new);
    if (moved)
        cu_deal(arena, old, new, dealt);
    for (size_t i = 0; !moved && i < old.count; i++)
        *CU_APPEND(arena, *dealt) = old.items[i];
    return moved;
}

void cu_follow_other_keys(CuArena *arena, CuEstate *estate, CuSettlement *settlement) {
    for (size_t i = 0; i < estate->entries.count; i++)
        if (!lists_all_samples(estate->entries.items[i]))
            return;
    CuPortions dealt = {0};
    for (size_t i = 0; i < estate->entries.count; i++)
        list_unnamed(arena, estate->entries.items[i],
                     keeper_of(arena, estate, estate->entries.items[i]), &dealt);
    CuMap seen = {0};
    bool any_moved = false;
    for (size_t i = 0; i < estate->entries.count; i++)
        CU_EACH (const CuTestSamples, test, estate->entries.items[i]->roster.tests)
            if (!cu_map_get(&seen, test->name)) {
                cu_map_put(&seen, test->name, estate);
                any_moved |= follow_test(arena, estate, test->name, &dealt);
            }
    cu_map_free(&seen);
    if (any_moved)
        settle(arena, estate, &dealt, settlement);
}
