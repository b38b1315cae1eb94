/*
 * Blame and baselines know a call by a path that leaves out the scopes it was made in. Here a scope
 * holds its calls, so one path may be several flames.
 */
#include "scenario.h"

#include "base/number.h"
#include "cu-render/wording.h"
#include "model/costs.h"
#include "profile.h"
#include "report/names.h"

/* The flames of one path. */
typedef struct PathFlames {
    CuText path;
    CuSpendings spendings;
} PathFlames;

typedef struct Sample {
    CuFlameBuilder *builder;
    const CuScenario *scenario;
    CuFlame *top; /* the scenario's flame, which stands for a top-level call of its name too */
    CuTreePath at;
    CuMap by_path;
    CU_LIST(PathFlames *) paths;
    CuTexts profiles; /* the ids that its baseline entry lists for it */
} Sample;

static void add_to_path(Sample *sample, CuText path, CuSpending spending) {
    CuArena *arena = sample->builder->arena;
    PathFlames *drawn = cu_map_get(&sample->by_path, path);
    if (!drawn) {
        drawn = CU_NEW(arena, PathFlames);
        drawn->path = path;
        cu_map_put(&sample->by_path, path, drawn);
        *CU_APPEND(arena, sample->paths) = drawn;
    }
    *CU_APPEND(arena, drawn->spendings) = spending;
}

static uint64_t units_in(const PathFlames *drawn) {
    uint64_t units = 0;
    CU_EACH (const CuSpending, spending, drawn->spendings)
        units = cu_add(units, spending->units);
    return units;
}

static uint64_t total_of(const Sample *sample) {
    uint64_t units = 0;
    for (size_t i = 0; i < sample->paths.count; i++)
        units = cu_add(units, units_in(sample->paths.items[i]));
    return units;
}

/* A flame, and the path that leads to it. */
typedef struct Step {
    CuFlame *flame;
    CuText path;
} Step;

static Step step_into(Sample *sample, Step from, CuText name) {
    CuFlameBuilder *builder = sample->builder;
    if (!from.path.length && cu_equal(name, sample->top->name))
        return (Step){sample->top, name};
    CuFlame *flame = cu_enter_flame(builder, from.flame, name);
    if (!from.path.length)
        return (Step){flame, name};
    CuText callers = cu_join(builder->arena, from.path, CU_TEXT(CU_PATH_SEPARATOR));
    return (Step){flame, cu_join(builder->arena, callers, name)};
}

/* A call's own cost, or a scope in it. A scope takes its units from the part around it. */
typedef struct Part {
    Step step;
    uint64_t units;
} Part;

/*
 * Puts the call's own cost in its scopes, and sets `holders` to the flame around each callee.
 * Unlike cu_path_costs, it takes whole calls from a scope, so that with them it is as wide as its
 * figure.
 */
static void add_own_cost(Sample *sample, Step step, const CuFrame *call, CuFlame **holders) {
    CuArena *arena = sample->builder->arena;
    CU_LIST(Part) parts = {0};
    *CU_APPEND(arena, parts) = (Part){step, call->self_units.value};
    size_t around[CU_MAX_CALL_DEPTH + 1] = {0}; /* the part that is open at each level */
    size_t levels = 1;
    CU_EACH (const CuScope, scope, sample->scenario->scopes) {
        if (!cu_path_is(&scope->frame, &sample->at, false) ||
            scope->nesting >= cu_min(levels, CU_MAX_CALL_DEPTH))
            continue;
        levels = scope->nesting + 2;
        around[levels - 1] = around[levels - 2];
        if (!scope->units_estimated.known)
            continue;
        Part *outer = &parts.items[around[levels - 2]];
        CuText name = cu_join(arena, CU_TEXT("["), scope->name, CU_TEXT("]"));
        Part part = {step_into(sample, outer->step, name), scope->units_estimated.value};
        uint64_t end = cu_min(cu_add(scope->first_call, scope->calls), call->children.count);
        for (uint64_t i = scope->first_call; i < end; i++) {
            holders[i] = part.step.flame;
            part.units = cu_subtract(part.units, call->children.items[i].units_consumed.value);
        }
        part.units = cu_min(part.units, outer->units);
        outer->units -= part.units;
        around[levels - 1] = parts.count;
        *CU_APPEND(arena, parts) = part;
    }
    CU_EACH (const Part, part, parts) {
        CuSpending spending = {.flame = part->step.flame, .units = part->units};
        /* A profile is of the whole of a call's own cost, and cannot be split among scopes. */
        if (part == parts.items && part->units == call->self_units.value)
            spending.profile = cu_annotation_of(call).profile;
        add_to_path(sample, part->step.path, spending);
    }
}

static void add_call(Sample *sample, Step step, const CuFrame *call) {
    CuArena *arena = sample->builder->arena;
    CuFlame **holders = cu_arena_array(arena, call->children.count, sizeof(void *));
    if (sample->at.depth && call->self_units.known)
        add_own_cost(sample, step, call, holders);
    if (sample->at.depth == CU_MAX_CALL_DEPTH)
        return;
    size_t level = sample->at.depth++;
    for (size_t i = 0; i < call->children.count; i++) {
        const CuFrame *callee = &call->children.items[i];
        Step from = {holders[i] ? holders[i] : step.flame, step.path};
        sample->at.steps[level] = i;
        add_call(sample, step_into(sample, from, cu_frame_name(arena, callee)), callee);
    }
    sample->at.depth--;
}

static void add_most_expensive(Sample *sample) {
    const CuScenario *scenario = sample->scenario;
    if (!scenario->call_tree)
        return;
    Step top = {.flame = sample->top};
    add_call(sample, top, scenario->call_tree);
    CuCount whole = scenario->call_tree->units_consumed;
    uint64_t rest = cu_subtract(whole.known ? whole.value : scenario->measurement.total_cu.value,
                                total_of(sample));
    /* A cut log in an RPC reply has a total and no parts, as has a report of cu-profiler's. */
    if (rest) {
        Step step = step_into(sample, top, CU_TEXT(CU_UNATTRIBUTED));
        step.flame->lower_bound = sample->top->lower_bound;
        add_to_path(sample, step.path, (CuSpending){.flame = step.flame, .units = rest});
    }
}

/* A flame for a path, under its nearest caller that is drawn. */
static CuFlame *enter_path(Sample *sample, CuText path) {
    Step step = {.flame = sample->top};
    while (path.length) {
        step = step_into(sample, step, cu_take_path_step(&path));
        const PathFlames *drawn = cu_map_get(&sample->by_path, step.path);
        if (drawn && drawn->spendings.count && path.length)
            step.flame = drawn->spendings.items[0].flame;
    }
    return step.flame;
}

/* Only the paths of other samples are kept, so they borrow the most expensive one's nesting. */
static void change_to(Sample *sample, const CuCosts *paths) {
    CuMap wanted = {0};
    CU_EACH (CuCost, cost, *paths)
        cu_map_put(&wanted, cost->name, cost);
    for (size_t i = 0; i < sample->paths.count; i++) {
        PathFlames *drawn = sample->paths.items[i];
        const CuCost *cost = cu_map_get(&wanted, drawn->path);
        CU_EACH (CuSpending, spending, drawn->spendings)
            spending->profile = (CuText){0};
        if (cost && drawn->spendings.count == 1)
            drawn->spendings.items[0].units = cost->units;
        else if (!cost || cost->units != units_in(drawn))
            drawn->spendings.count = 0;
    }
    cu_map_free(&wanted);
    CU_EACH (const CuCost, cost, *paths) {
        const PathFlames *drawn = cu_map_get(&sample->by_path, cost->name);
        if (!drawn || !drawn->spendings.count)
            add_to_path(
                sample, cost->name,
                (CuSpending){.flame = enter_path(sample, cost->name), .units = cost->units});
    }
}

static CuCosts paths_of(CuArena *arena, const CuRoster *roster, const CuSampleSet *set) {
    CuCosts paths = {0};
    CU_EACH (const CuLegend, legend, roster->legends)
        if (cu_equal(legend->id, set->legend))
            for (size_t i = 0; i < cu_min(legend->paths.count, set->units.count); i++)
                *CU_APPEND(arena, paths) = (CuCost){legend->paths.items[i], set->units.items[i]};
    return paths;
}

/* The scenario's sample of that cost, in that test if it has one. Empty when none was kept. */
static CuBaselineSample find_kept(CuArena *arena, const CuBaselineEntry *entry, CuText test_name,
                                  uint64_t units) {
    if (!entry)
        return (CuBaselineSample){0};
    CU_EACH (const CuTestSamples, test, entry->roster.tests)
        if (cu_equal(test->name, test_name))
            CU_EACH (const CuSampleSet, set, test->samples)
                if (set->cu == units && set->legend.length)
                    return (CuBaselineSample){.paths = paths_of(arena, &entry->roster, set),
                                              .profiles = set->profiles};
    CU_EACH (const CuBaselineSample, kept, entry->samples)
        if (kept->cu == units)
            return *kept;
    return (CuBaselineSample){0};
}

/* False when the sample that was compared is not known by its parts. */
static bool choose_compared(Sample *sample, const CuComparison *comparison) {
    if (total_of(sample) == comparison->current_units)
        return true;
    CuBaselineSample kept = find_kept(sample->builder->arena, sample->scenario->baseline_entry,
                                      comparison->test, comparison->current_units);
    if (!kept.paths.count)
        return false;
    change_to(sample, &kept.paths);
    sample->profiles = kept.profiles;
    sample->builder->graph.cheaper_sample = true;
    return true;
}

static bool blame_is_whole(const CuComparison *comparison) {
    uint64_t units = comparison->baseline_units;
    CU_EACH (const CuBlame, blame, comparison->blame) {
        if (cu_is(blame->path, CU_UNATTRIBUTED))
            return false;
        units += (uint64_t)blame->delta_units;
    }
    return units + (uint64_t)comparison->noise_units == comparison->current_units;
}

static void compare_all(CuFlame *flame) {
    flame->compared = true;
    for (size_t i = 0; i < flame->children.count; i++)
        compare_all(flame->children.items[i]);
}

/* Nothing says which of its caller's scopes held a call that has gone. */
static void doubt_scopes(CuFlame *caller) {
    for (size_t i = 0; i < caller->children.count; i++) {
        CuFlame *child = caller->children.items[i];
        if (cu_starts(child->name, "[")) {
            child->compared = false;
            doubt_scopes(child);
        }
    }
}

static void add_blame(Sample *sample, const CuBlame *blame) {
    const PathFlames *drawn = cu_map_get(&sample->by_path, blame->path);
    if (drawn && drawn->spendings.count) {
        cu_blame_flames(&drawn->spendings, sample->top->caller, blame->delta_units,
                        !blame->baseline_units.known);
        return;
    }
    CuSpending gone = {.flame = enter_path(sample, blame->path)};
    cu_blame_flames(&(CuSpendings){&gone, 1, 1}, sample->top->caller, blame->delta_units, false);
    if (gone.flame != sample->top && !cu_starts(gone.flame->name, "["))
        doubt_scopes(gone.flame->caller);
}

static void add_changes(Sample *sample, const CuComparison *comparison) {
    if (!blame_is_whole(comparison)) {
        sample->top->compared = true;
        sample->top->change = comparison->delta_units;
        return;
    }
    compare_all(sample->top);
    CU_EACH (const CuBlame, blame, comparison->blame)
        add_blame(sample, blame);
}

/*
 * A baseline entry lists a sample's profiles without their calls, and is all that there is of a
 * cheaper sample, or in a report of 1.0.0. Gives the only one that fits the call, or NULL.
 */
static const CuProfile *listed_profile(const Sample *sample, const CuSpending *call) {
    CuText name = call->flame->name;
    const char *separator = cu_find(name, CU_TEXT("::"));
    CuText program = separator ? cu_span(name.data, separator) : name;
    const CuProfile *found = NULL;
    CU_EACH (const CuProfile, profile, sample->builder->report->profiles) {
        if (profile->total_units != call->units ||
            !cu_texts_contain(&sample->profiles, profile->id) ||
            !cu_equal(cu_pairs_get(&sample->scenario->baseline_entry->labels, profile->program_id),
                      program))
            continue;
        if (found && !cu_equal(found->id, profile->id))
            return NULL;
        found = profile;
    }
    return found;
}

static const CuProfile *profile_of(const Sample *sample, const CuSpending *call) {
    if (!call->profile.length)
        return listed_profile(sample, call);
    CU_EACH (const CuProfile, profile, sample->builder->report->profiles)
        if (cu_equal(profile->id, call->profile))
            return profile;
    return NULL;
}

static void spend(Sample *sample, const CuSpending *spending, const CuComparison *comparison) {
    const CuProfile *profile = profile_of(sample, spending);
    /* One that was priced on another runtime may cost less than the call did. */
    uint64_t drawn = profile && profile->total_units <= spending->units ? profile->total_units : 0;
    if (drawn)
        cu_add_profile_flames(sample->builder, spending->flame, profile, 1, comparison);
    cu_spend_in_flame(spending->flame, spending->units - drawn);
}

void cu_add_scenario_flames(CuFlameBuilder *builder, CuFlame *top, const CuScenario *scenario,
                            CuSampleChoice choice) {
    Sample sample = {.builder = builder, .scenario = scenario, .top = top};
    top->lower_bound = scenario->measurement.total_basis == CU_BASIS_LOWER_BOUND;
    add_most_expensive(&sample);
    sample.profiles =
        find_kept(builder->arena, scenario->baseline_entry, (CuText){0}, total_of(&sample))
            .profiles;
    const CuComparison *comparison = scenario->baseline_comparison;
    bool compared = choice == CU_COMPARED_SAMPLE && cu_change_is_known(scenario) &&
                    !comparison->legacy && choose_compared(&sample, comparison);
    if (compared)
        add_changes(&sample, comparison);
    for (size_t i = 0; i < sample.paths.count; i++)
        CU_EACH (const CuSpending, spending, sample.paths.items[i]->spendings)
            spend(&sample, spending, compared ? comparison : NULL);
    cu_map_free(&sample.by_path);
}

CuFlameGraph cu_scenario_flames(CuArena *arena, const CuReport *report,
                                const CuScenario *scenario) {
    CuFlameBuilder builder = cu_start_flames(arena, report, scenario->name);
    cu_add_scenario_flames(&builder, builder.graph.root, scenario, CU_COMPARED_SAMPLE);
    return cu_finish_flames(&builder);
}
