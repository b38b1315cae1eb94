#include "lab.h"

#include "base/figures.h"
#include "base/number.h"
#include "model/provenance.h"

#include <inttypes.h>

const char *const cu_lab_guarded_keys[] = {"runtime", "toolchain", NULL};
static const char *const checklist[] = {"commit", "toolchain", "runtime", "command", NULL};

/* Runs that give one key two values are compared as two sides would be. */
static bool gather_provenance(CuContext *context, const CuLabReadings *readings,
                              const CuLabSettings *settings, CuLabTable *table) {
    CuArena *arena = readings->arena;
    CuMeasuredOn sides[] = {{.name = CU_LITERAL("one run")}, {.name = CU_LITERAL("another")}};
    CU_EACH (const CuPair, item, readings->provenance) {
        CuText earlier = cu_provenance_get(&table->provenance, item->key);
        cu_provenance_set(arena, &sides[earlier.length > 0].provenance, item->key, item->value);
        cu_provenance_set(arena, &table->provenance, item->key,
                          cu_listed(arena, earlier, item->value));
    }
    CU_EACH (const CuPair, item, settings->provenance)
        cu_provenance_set(arena, &table->provenance, item->key, item->value);
    table->missing_provenance = cu_missing_provenance(arena, &table->provenance, checklist);
    return cu_require_same_provenance(context, arena, sides, CU_LENGTH(sides), cu_lab_guarded_keys,
                                      settings->allow_mixed, &table->mixed_provenance);
}

static bool find_overhead(CuContext *context, const CuLabReadings *readings,
                          const CuLabSettings *settings, CuLabTable *table) {
    CuArena *arena = readings->arena;
    CuText name = cu_or(settings->probe, CU_TEXT("measurement_overhead"));
    const CuLabPrimitive *probe = cu_map_get(&readings->by_name, name);
    CuLabReading reading = probe ? probe->runs.items[0] : (CuLabReading){0};
    if (reading.bracketed.known) {
        table->probe = name;
        table->overhead_cu = reading.bracketed.value;
        cu_add_text(arena, &table->remarks,
                    "Net is the bracket minus the empty bracket, which %.*s measured at %s CU%s.",
                    CU_SHOW(name), cu_grouped(table->overhead_cu).text,
                    settings->overhead.known ? "; --overhead was not needed" : "");
        return true;
    }
    CuText lack = probe ? cu_format(arena, "the probe %.*s has no figure (%.*s)", CU_SHOW(name),
                                    CU_SHOW(cu_or(reading.trouble, CU_TEXT("no bracket"))))
                        : cu_format(arena, "the run has no probe named %.*s", CU_SHOW(name));
    if (!settings->overhead.known)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "%s, so no net cost is known; add a scope of that name with nothing in it, "
                       "name yours with --probe, or pass --overhead 101",
                       lack.data);
    table->overhead_cu = settings->overhead.value;
    cu_add_text(arena, &table->remarks,
                "Net is the bracket minus %s CU, which is assumed from --overhead and not "
                "measured: %s.",
                cu_grouped(table->overhead_cu).text, lack.data);
    return true;
}

static CuLabRow row_of(CuArena *arena, const CuLabPrimitive *primitive, uint64_t overhead) {
    const CuLabReading *reading = &primitive->runs.items[0];
    CuLabRow row = {.primitive = primitive->name,
                    .whole_ix_cu = reading->whole,
                    .bracketed_cu = reading->bracketed,
                    .reason = reading->trouble};
    CU_EACH (const CuLabReading, run, primitive->runs)
        row.disc = row.disc.known ? row.disc : run->disc;
    if (reading->whole_varies)
        row.reason = cu_listed(arena, row.reason, CU_TEXT("its instructions differ in cost"));
    if (!row.bracketed_cu.known)
        return row;
    uint64_t shortfall = cu_subtract(overhead, row.bracketed_cu.value);
    if (shortfall <= CU_LAB_RESOLUTION)
        row.net_cu = cu_count(cu_subtract(row.bracketed_cu.value, overhead));
    if (shortfall)
        row.reason = cu_listed(
            arena, row.reason,
            cu_format(arena, "%s CU below the empty bracket", cu_grouped(shortfall).text));
    if (reading->holds_scopes)
        row.reason = cu_listed(arena, row.reason, CU_TEXT("includes the markers of inner scopes"));
    return row;
}

static uint64_t disc_rank(const CuLabPrimitive *primitive) {
    CU_EACH (const CuLabReading, run, primitive->runs)
        if (run->disc.known)
            return run->disc.value;
    return UINT64_MAX;
}

static int by_disc(const void *a, const void *b) {
    const CuLabPrimitive *one = *(CuLabPrimitive *const *)a;
    const CuLabPrimitive *other = *(CuLabPrimitive *const *)b;
    int order = cu_order(disc_rank(one), disc_rank(other));
    return order ? order : cu_order(one->order, other->order);
}

static void remark_on_method(const CuLabReadings *readings, CuLabTable *table) {
    CuArena *arena = readings->arena;
    CuTexts *remarks = &table->remarks;
    cu_add_text(arena, remarks,
                "A net of 0 to %d CU is at the resolution of the method, and cannot be told from "
                "zero. Net costs do not add up to an instruction's.",
                CU_LAB_RESOLUTION);
    if (table->confirmed)
        cu_add_text(arena, remarks, "%zu runs gave the same figures.", table->runs.count);
    else
        cu_add_text(arena, remarks,
                    "These figures are unconfirmed: they come from a single run. Give a second "
                    "run as another file.");
    if (readings->damaged)
        cu_add_text(arena, remarks,
                    "Primitives may be missing: the log of %" PRIu64 " transaction%s is damaged.",
                    readings->damaged, cu_plural(readings->damaged));
    if (readings->nameless_failures)
        cu_add_text(arena, remarks,
                    "Primitives may be missing: %" PRIu64
                    " instruction%s failed before logging a name or a marker.",
                    readings->nameless_failures, cu_plural(readings->nameless_failures));
    if (table->missing_provenance.count)
        cu_add_text(arena, remarks, "Provenance not recorded: %s.",
                    cu_list_texts(arena, &table->missing_provenance).data);
}

bool cu_lab_tabulate(CuContext *context, CuLabReadings *readings, const CuLabSettings *settings,
                     CuLabTable *table) {
    CuArena *arena = readings->arena;
    *table = (CuLabTable){.version = CU_LAB_TABLE_VERSION,
                          .runs = readings->runs,
                          .confirmed = readings->runs.count > 1,
                          .resolution_cu = CU_LAB_RESOLUTION};
    if (!readings->transactions)
        return cu_fail(context, CU_EXIT_DATA,
                       "the input holds no transaction; give cu-parse the logs of a lab run");
    if (!readings->primitives.count)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "the input holds no scope and no named instruction; put each primitive "
                       "between the markers of <cu/marker.h>");
    if (!gather_provenance(context, readings, settings, table) ||
        !cu_lab_require_agreement(context, readings) ||
        !find_overhead(context, readings, settings, table))
        return false;
    CU_SORT(readings->primitives, by_disc);
    for (size_t i = 0; i < readings->primitives.count; i++)
        *CU_APPEND(arena, table->primitives) =
            row_of(arena, readings->primitives.items[i], table->overhead_cu);
    remark_on_method(readings, table);
    return true;
}
