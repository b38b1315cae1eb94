#include "coverage.h"

#include "base/number.h"

#include <stdlib.h>

/* A line or a function of one file. */
typedef struct Entry {
    const CuSourceFile *file;
    CuRunCount count;
} Entry;

typedef struct Tally {
    CuPlaces *places;
    CuArena arena;
    CuMap by_key;
    CU_LIST(Entry *) entries;
} Tally;

static void note(Tally *tally, const CuSourceFile *file, CuRunCount count) {
    if (!file || !count.line || count.line > file->lines.count)
        return;
    uint64_t words[] = {(uintptr_t)file, count.line, cu_hash(count.name, 0)};
    CuText key = {(const char *)words, sizeof words};
    Entry *entry = cu_map_get(&tally->by_key, key);
    if (!entry) {
        entry = *CU_APPEND(&tally->arena, tally->entries) = CU_NEW(&tally->arena, Entry);
        *entry = (Entry){file, count};
        cu_map_put(&tally->by_key, cu_copy(&tally->arena, key), entry);
    }
    entry->count.runs = cu_max(entry->count.runs, count.runs);
}

static void note_slot(Tally *tally, size_t slot, uint64_t runs) {
    CuPlaces *places = tally->places;
    CuSourcePlace innermost = cu_source_at(places->debug_info, slot);
    for (const CuSourcePlace *at = &innermost; at; at = at->caller) {
        CuSourcePlace source = *at;
        if (!source.caller)
            source.function = cu_routine_at(&places->build->image, slot)->name;
        note(tally, cu_find_own_source(places->own_source, &source, source.file),
             (CuRunCount){.line = source.line, .runs = runs});
        note(tally, cu_find_own_source(places->own_source, &source, source.declared_file),
             (CuRunCount){source.declared_line, runs > 0, source.function});
    }
}

static int by_place(const void *a, const void *b) {
    const Entry *left = *(Entry *const *)a;
    const Entry *right = *(Entry *const *)b;
    int order = cu_compare(left->file->shown, right->file->shown);
    order = order ? order : cu_order(left->count.line, right->count.line);
    return order ? order : cu_compare(left->count.name, right->count.name);
}

static CuFileCoverages end_tally(CuArena *arena, Tally *tally) {
    CuFileCoverages files = {0};
    CU_SORT(tally->entries, by_place);
    CU_EACH (Entry *const, item, tally->entries) {
        const Entry *entry = *item;
        if (!files.count || !cu_equal(files.items[files.count - 1].file, entry->file->shown))
            *CU_APPEND(arena, files) = (CuFileCoverage){.file = entry->file->shown};
        CuFileCoverage *file = &files.items[files.count - 1];
        CuRunCounts *counts = entry->count.name.length ? &file->functions : &file->lines;
        *CU_APPEND(arena, *counts) = entry->count;
    }
    cu_map_free(&tally->by_key);
    cu_arena_free(&tally->arena);
    return files;
}

CuFileCoverages cu_list_source(CuArena *arena, CuPlaces *places) {
    const CuImage *image = &places->build->image;
    Tally tally = {.places = places};
    for (size_t slot = 0; slot < image->slot_count;
         slot += cu_slots_of(cu_instruction_at(image, slot)))
        note_slot(&tally, slot, 0);
    return end_tally(arena, &tally);
}

CuFileCoverages cu_count_runs(CuArena *arena, CuPlaces *places, const CuSites *sites) {
    Tally tally = {.places = places};
    uint64_t *runs = cu_allocate(places->build->image.slot_count, sizeof *runs);
    CU_EACH (CuSite *const, site, sites->all)
        runs[(*site)->slot] += (*site)->steps;
    CU_EACH (CuSite *const, site, sites->all) {
        if (runs[(*site)->slot])
            note_slot(&tally, (*site)->slot, runs[(*site)->slot]);
        runs[(*site)->slot] = 0;
    }
    free(runs);
    return end_tally(arena, &tally);
}
