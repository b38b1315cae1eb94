/* Pairs each primitive with the baseline's of its name, for the regression limits to judge. */
#include "lab.h"

#include "base/figures.h"
#include "base/number.h"
#include "io/output.h"
#include "model/policy.h"
#include "model/provenance.h"
#include "model/regression.h"
#include "record/stored.h"
#include "record/verdict.h"

typedef struct Gate {
    CuArena *arena;
    CuLabTable *table;
    CuRegressionLimits limits;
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

static CuLabTrend hold_to_limits(const Gate *gate, const CuLabRow *row, const CuCostPair *pair) {
    CuArena *arena = gate->arena;
    CU_EACH (const CuLimit, limit, gate->limits) {
        /* A share of a figure that is at the resolution means nothing. */
        if (limit->is_percent && pair->after.cu <= CU_LAB_RESOLUTION)
            continue;
        CuPolicyResult result = cu_check_pair(arena, limit, CU_STATISTIC_NONE, pair);
        if (result.status != CU_STATUS_FAIL)
            continue;
        cu_add_verdict(arena, &gate->table->verdicts, CU_EXIT_POLICY,
                       cu_format(arena, "%.*s, %s: %s.", CU_SHOW(row->primitive),
                                 row->change->figure == CU_LAB_NET ? "net" : "whole",
                                 result.message.data));
        return CU_LAB_OVER_LIMIT;
    }
    return CU_LAB_WITHIN_LIMIT;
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
    CuCostPair pair = cu_pair_of_figures(before, now.value);
    change->delta_cu = cu_real((double)pair.change);
    change->delta_pct = cu_percent(change->delta_cu.value, before);
    change->status = hold_to_limits(gate, row, &pair);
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
    CuTexts limits = {0};
    CU_EACH (const CuLimit, limit, gate->limits)
        *CU_APPEND(arena, limits) = cu_describe_limit(arena, limit);
    cu_add_text(arena, &table->remarks,
                "Changes are against %s, with a limit of %s. They are of the net, or of the "
                "whole instruction where it had none.",
                table->baseline.data, cu_list_texts(arena, &limits).data);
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
    CuPolicy policy = settings->policy;
    cu_use_default_limit(&policy);
    Gate gate = {arena, table, cu_regression_limits(arena, &policy), settings->allow_missing};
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
    } else if (cu_has_regression_limit(&settings->policy)) {
        cu_add_text(arena, &table->remarks, "Not gated: a regression limit needs --baseline.");
    }
    cu_remark_on_mixed(arena, &table->remarks, &table->mixed_provenance);
    return true;
}
