#include "lab.h"

#include "base/figures.h"
#include "base/number.h"
#include "io/output.h"
#include "model/provenance.h"
#include "record/stored.h"
#include "record/verdict.h"

#define DEFAULT_LIMIT_PCT 5.0

typedef struct Gate {
    CuArena *arena;
    CuLabTable *table;
    CuReal max_pct;
    CuCount max_units;
    bool allow_missing;
} Gate;

static bool load_table(CuContext *context, CuArena *arena, const char *path, CuLabTable *table) {
    static const CuStoredFormat format = {.name = "table of primitives",
                                          .schema = &cu_lab_table_schema,
                                          .version_offset = offsetof(CuLabTable, version),
                                          .newest_version = CU_LAB_TABLE_VERSION,
                                          .fix = "save one with `cu-lab --format json`"};
    if (strcmp(path, "-") != 0 && !cu_file_exists(path))
        return cu_fail(context, CU_EXIT_BASELINE, "there is no baseline at %s; %s", path,
                       format.fix);
    return cu_load_stored(context, arena, &format, table, path);
}

/* A share of a figure that is at the resolution means nothing, until the figure leaves it. */
static bool is_over(const Gate *gate, uint64_t before, uint64_t now) {
    uint64_t rise = cu_subtract(now, before);
    return (gate->max_units.known && rise > gate->max_units.value) ||
           (gate->max_pct.known && now > CU_LAB_RESOLUTION &&
            cu_exceeds_percent((double)rise, before, gate->max_pct.value));
}

static CuLabChange *begin_change(CuArena *arena, const CuLabRow *old) {
    CuLabChange *change = CU_NEW(arena, CuLabChange);
    change->status = CU_LAB_NEW;
    if (old && (old->net_cu.known || old->whole_ix_cu.known)) {
        change->figure = old->net_cu.known ? CU_LAB_NET : CU_LAB_WHOLE;
        change->baseline_cu = old->net_cu.known ? old->net_cu : old->whole_ix_cu;
    }
    return change;
}

static void compare_row(const Gate *gate, CuLabRow *row, const CuLabRow *old) {
    CuArena *arena = gate->arena;
    CuLabChange *change = row->change = begin_change(arena, old);
    if (!change->figure)
        return;
    uint64_t before = change->baseline_cu.value;
    CuCount now = change->figure == CU_LAB_NET ? row->net_cu : row->whole_ix_cu;
    if (!now.known) {
        change->status = CU_LAB_UNMEASURED;
        cu_add_verdict(arena, &gate->table->verdicts, CU_EXIT_UNMEASURED,
                       cu_format(arena, "%.*s was %s CU, and now has no such figure (%.*s).",
                                 CU_SHOW(row->primitive), cu_grouped(before).text,
                                 CU_SHOW(cu_or(row->reason, CU_TEXT("no bracket")))));
        return;
    }
    change->delta_cu = cu_real((double)cu_change(before, now.value));
    change->delta_pct = cu_percent(change->delta_cu.value, before);
    change->status = is_over(gate, before, now.value) ? CU_LAB_OVER_LIMIT : CU_LAB_WITHIN_LIMIT;
    if (change->status == CU_LAB_OVER_LIMIT)
        cu_add_verdict(arena, &gate->table->verdicts, CU_EXIT_POLICY,
                       cu_format(arena, "%.*s rose from %s to %s CU %s.", CU_SHOW(row->primitive),
                                 cu_grouped(before).text, cu_grouped(now.value).text,
                                 change->figure == CU_LAB_NET ? "net" : "whole"));
}

static void add_vanished(const Gate *gate, const CuLabRow *old) {
    CuArena *arena = gate->arena;
    CuLabRow row = {.primitive = old->primitive,
                    .disc = old->disc,
                    .reason = CU_TEXT("did not run"),
                    .change = begin_change(arena, old)};
    if (!row.change->figure)
        return;
    row.change->status = CU_LAB_VANISHED;
    *CU_APPEND(arena, gate->table->primitives) = row;
    if (!gate->allow_missing)
        cu_add_verdict(arena, &gate->table->verdicts, CU_EXIT_UNMEASURED,
                       cu_format(arena,
                                 "%.*s is in the baseline and did not run; if it was removed, save "
                                 "the table again or pass --allow-missing.",
                                 CU_SHOW(row.primitive)));
}

static void compare_rows(const Gate *gate, const CuLabTable *baseline) {
    CuMap old_rows = {0};
    CuMap present = {0};
    CU_EACH (CuLabRow, old, baseline->primitives)
        cu_map_put(&old_rows, old->primitive, old);
    for (size_t i = 0; i < gate->table->primitives.count; i++) {
        CuLabRow *row = &gate->table->primitives.items[i];
        compare_row(gate, row, cu_map_get(&old_rows, row->primitive));
        cu_map_put(&present, row->primitive, row->change);
    }
    CU_EACH (const CuLabRow, old, baseline->primitives)
        if (!cu_map_get(&present, old->primitive))
            add_vanished(gate, old);
    cu_map_free(&old_rows);
    cu_map_free(&present);
}

static void remark_on_gate(const Gate *gate, const CuLabTable *baseline) {
    CuArena *arena = gate->arena;
    CuLabTable *table = gate->table;
    CuText limits =
        gate->max_pct.known ? cu_format(arena, "%g%%", gate->max_pct.value) : (CuText){0};
    if (gate->max_units.known)
        limits = cu_format(arena, "%.*s%s%s CU", CU_SHOW(limits), limits.length ? " and " : "",
                           cu_grouped(gate->max_units.value).text);
    cu_add_text(arena, &table->remarks,
                "Changes are against %s, with a limit of %s. They are of the net, or of the "
                "whole instruction where it had none.",
                table->baseline.data, limits.data);
    if (baseline->overhead_cu != table->overhead_cu)
        cu_add_text(arena, &table->remarks, "The empty bracket was %s CU in the baseline.",
                    cu_grouped(baseline->overhead_cu).text);
    CuTexts unknown = cu_missing_provenance(arena, &baseline->provenance, cu_lab_guarded_keys);
    if (unknown.count)
        cu_add_text(arena, &table->remarks, "Provenance not recorded in the baseline: %s.",
                    cu_list_texts(arena, &unknown).data);
}

static bool hold_to_baseline(CuContext *context, CuArena *arena, const CuLabSettings *settings,
                             CuLabTable *table) {
    CuLabTable baseline = {0};
    if (!load_table(context, arena, settings->baseline.data, &baseline))
        return false;
    CuMeasuredOn sides[] = {{settings->baseline, baseline.provenance},
                            {CU_LITERAL("this run"), table->provenance}};
    if (!cu_require_same_provenance(context, arena, sides, CU_LENGTH(sides), cu_lab_guarded_keys,
                                    settings->allow_mixed, &table->mixed_provenance))
        return false;
    Gate gate = {arena, table, settings->max_regression_pct, settings->max_regression_units,
                 settings->allow_missing};
    if (!gate.max_pct.known && !gate.max_units.known)
        gate.max_pct = cu_real(DEFAULT_LIMIT_PCT);
    table->baseline = settings->baseline;
    compare_rows(&gate, &baseline);
    remark_on_gate(&gate, &baseline);
    return true;
}

bool cu_lab_compare(CuContext *context, CuArena *arena, const CuLabSettings *settings,
                    CuLabTable *table) {
    if (settings->baseline.data) {
        if (!hold_to_baseline(context, arena, settings, table))
            return false;
    } else if (settings->max_regression_pct.known || settings->max_regression_units.known) {
        cu_add_text(arena, &table->remarks, "Not gated: a regression limit needs --baseline.");
    }
    cu_remark_on_mixed(arena, &table->remarks, &table->mixed_provenance);
    return true;
}
