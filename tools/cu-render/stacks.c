#include "stacks.h"

#include "base/escape.h"
#include "base/map.h"
#include "base/number.h"
#include "formats.h"
#include "model/costs.h"

#include <inttypes.h>

typedef struct Builder {
    CuArena *arena;
    const CuReport *report;
    CuMap frames;  /* by the caller's address and the name */
    bool compared; /* for the frames that are added next */
    CuFlameGraph graph;
} Builder;

static Builder start(CuArena *arena, const CuReport *report, CuText name) {
    Builder builder = {.arena = arena, .report = report, .graph.root = CU_NEW(arena, CuFlame)};
    builder.graph.root->name = name;
    return builder;
}

static uint64_t add_up(CuFlame *frame) {
    frame->total = frame->own;
    for (size_t i = 0; i < frame->children.count; i++) {
        frame->total = cu_add(frame->total, add_up(frame->children.items[i]));
        frame->lower_bound |= frame->children.items[i]->lower_bound;
    }
    return frame->total;
}

static CuFlameGraph finish(Builder *builder) {
    cu_map_free(&builder->frames);
    add_up(builder->graph.root);
    return builder->graph;
}

/* Finds or adds a frame under `caller`. */
static CuFlame *enter(Builder *builder, CuFlame *caller, CuText name) {
    if (caller->depth == CU_MAX_FLAME_DEPTH)
        return caller;
    CuText key = cu_join(builder->arena, (CuText){(const char *)&caller, sizeof caller}, name);
    CuFlame *frame = cu_map_get(&builder->frames, key);
    if (!frame) {
        frame = CU_NEW(builder->arena, CuFlame);
        *frame = (CuFlame){.name = name, .depth = caller->depth + 1, .compared = builder->compared};
        cu_map_put(&builder->frames, key, frame);
        *CU_APPEND(builder->arena, caller->children) = frame;
    }
    return frame;
}

static void spend(CuFlame *frame, uint64_t units) {
    frame->own = cu_add(frame->own, units);
}

static void set_change(Builder *builder, CuFlame *frame, int64_t change, CuCount before) {
    frame->change = change;
    frame->is_new = !before.known;
    builder->graph.compared = true;
}

static CuFlame *enter_stack(Builder *builder, CuFlame *frame, CuText stack) {
    while (stack.length)
        frame = enter(builder, frame, cu_take_until(&stack, ';'));
    return frame;
}

/* Blame names a function as `[PROGRAM: ]FUNCTION[ > SYSCALL]`. */
static CuText stack_ending(CuArena *arena, const CuProfile *profile, CuText path) {
    cu_take(&path, cu_join(arena, profile->program, CU_TEXT(": ")).data);
    const char *split = cu_find(path, CU_TEXT(CU_PATH_SEPARATOR));
    if (!split)
        return cu_join(arena, CU_TEXT(";"), path);
    return cu_format(arena, ";%.*s;%.*s", CU_SHOW(cu_span(path.data, split)),
                     CU_SHOW(cu_span(split + strlen(CU_PATH_SEPARATOR), cu_end(path))));
}

static bool ends_in(const CuStackCost *cost, CuText ending) {
    return cu_ends(cost->stack, ending.data) || cu_equal(cost->stack, cu_after(ending, 1));
}

/* The change is true of this profile only if the function costs here what it was found to. */
static void mark_function(Builder *builder, CuFlame *top, const CuProfile *profile,
                          const CuBlame *blame) {
    CuText ending = stack_ending(builder->arena, profile, blame->path);
    uint64_t units = 0;
    CU_EACH (const CuStackCost, cost, profile->stacks)
        units = cu_add(units, ends_in(cost, ending) ? cost->units : 0);
    CU_EACH (const CuStackCost, cost, profile->stacks)
        if (units == blame->current_units.value && ends_in(cost, ending))
            set_change(builder, enter_stack(builder, top, cost->stack), blame->delta_units,
                       blame->baseline_units);
}

static void add_profile(Builder *builder, CuFlame *top, const CuProfile *profile,
                        const CuComparison *comparison) {
    top->lower_bound |= profile->total_basis == CU_BASIS_LOWER_BOUND;
    CU_EACH (const CuStackCost, cost, profile->stacks) {
        CuFlame *frame = enter_stack(builder, top, cost->stack);
        spend(frame, cost->units);
        frame->is_function = true;
        frame->lower_bound |= cu_texts_contain(&profile->unpriced_syscalls, frame->name);
    }
    if (comparison)
        CU_EACH (const CuBlame, blame, comparison->functions)
            mark_function(builder, top, profile, blame);
}

/* `top` is the scenario's frame, and stands for a top-level call of the same name too. */
static CuFlame *enter_steps(Builder *builder, CuFlame *top, const CuTexts *steps) {
    CuFlame *frame = top;
    CU_EACH (const CuText, step, *steps)
        if (step != steps->items || !cu_equal(*step, top->name))
            frame = enter(builder, frame, *step);
    return frame;
}

/* The name of a [scope] may hold the separator. */
static CuTexts steps_of(CuArena *arena, CuText path) {
    CuTexts steps = {0};
    while (path.length) {
        const char *bracket =
            cu_starts(path, "[") ? cu_find(path, CU_TEXT("]" CU_PATH_SEPARATOR)) : NULL;
        const char *end = bracket                ? bracket + 1
                          : cu_starts(path, "[") ? NULL
                                                 : cu_find(path, CU_TEXT(CU_PATH_SEPARATOR));
        CuText step = end ? cu_span(path.data, end) : path;
        *CU_APPEND(arena, steps) = step;
        path = cu_after(path, step.length);
        cu_take(&path, CU_PATH_SEPARATOR);
    }
    return steps;
}

static uint64_t sum_of(const CuPathCosts *rows) {
    uint64_t sum = 0;
    for (size_t i = 0; i < rows->count; i++)
        sum = cu_add(sum, rows->items[i].units);
    return sum;
}

static CuPathCosts dearest_paths(CuArena *arena, const CuScenario *scenario) {
    if (!scenario->call_tree)
        return (CuPathCosts){0};
    CuPathCosts rows =
        cu_split_costs(arena, &scenario->call_tree->children, &scenario->scopes, NULL);
    CuCount whole = scenario->call_tree->units_consumed;
    uint64_t rest = cu_subtract(whole.known ? whole.value : scenario->measurement.total_cu.value,
                                sum_of(&rows));
    /* A cut log in an envelope has a total and no parts, as has a report of cu-profiler's. */
    if (rest) {
        CuText path = CU_TEXT(CU_UNATTRIBUTED);
        *CU_APPEND(arena, rows) =
            (CuPathCost){.steps = steps_of(arena, path), .path = path, .units = rest};
    }
    return rows;
}

/* Empty when no sample of that cost was kept. */
static CuPathCosts kept_paths(CuArena *arena, const CuBaselineEntry *entry, uint64_t units) {
    CuPathCosts rows = {0};
    CU_EACH (const CuBaselineSample, sample, entry->samples)
        if (sample->cu == units && !rows.count)
            CU_EACH (const CuCost, cost, sample->paths)
                *CU_APPEND(arena, rows) = (CuPathCost){
                    .steps = steps_of(arena, cost->path), .path = cost->path, .units = cost->units};
    return rows;
}

static bool is_all_attributed(const CuComparison *comparison) {
    CU_EACH (const CuBlame, blame, comparison->blame)
        if (cu_is(blame->path, CU_UNATTRIBUTED))
            return false;
    return comparison->blame.count || !comparison->delta_units;
}

static bool has_call(CuArena *arena, const CuFrame *frame, CuText name, CuText program_id) {
    CU_EACH (const CuFrame, child, frame->children)
        if ((cu_equal(child->program_id, program_id) &&
             cu_equal(cu_frame_name(arena, child), name)) ||
            has_call(arena, child, name, program_id))
            return true;
    return false;
}

static bool same_stacks(const CuStackCosts *a, const CuStackCosts *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i].units == b->items[i].units &&
               cu_equal(a->items[i].stack, b->items[i].stack);
    return same;
}

/* A trace names no frame, so the program and the cost must fit. NULL when several could. */
static const CuProfile *profile_of(Builder *builder, const CuScenario *scenario, CuText frame_name,
                                   uint64_t units) {
    const CuProfile *found = NULL;
    CU_EACH (const CuProfile, profile, builder->report->profiles) {
        if (profile->total_units != units || !scenario->call_tree ||
            !cu_equal(cu_or(profile->scenario, scenario->name), scenario->name) ||
            !has_call(builder->arena, scenario->call_tree, frame_name, profile->program_id))
            continue;
        if (found && !same_stacks(&found->stacks, &profile->stacks))
            return NULL;
        found = profile;
    }
    return found;
}

static void add_scenario(Builder *builder, CuFlame *top, const CuScenario *scenario,
                         CuSampleChoice choice) {
    const CuComparison *comparison = scenario->baseline_comparison;
    CuPathCosts rows = dearest_paths(builder->arena, scenario);
    if (comparison && (comparison->legacy || choice == CU_DEAREST_SAMPLE))
        comparison = NULL;
    if (comparison && comparison->current_units != sum_of(&rows)) {
        CuPathCosts kept = {0};
        if (scenario->baseline_entry)
            kept = kept_paths(builder->arena, scenario->baseline_entry, comparison->current_units);
        builder->graph.cheaper_sample |= kept.count > 0;
        comparison = kept.count ? comparison : NULL;
        rows = kept.count ? kept : rows;
    }
    top->compared = comparison && is_all_attributed(comparison);
    builder->graph.compared |= top->compared;
    top->lower_bound = scenario->measurement.total_basis == CU_BASIS_LOWER_BOUND;
    CU_EACH (const CuPathCost, row, rows) {
        builder->compared = top->compared;
        CuFlame *frame = enter_steps(builder, top, &row->steps);
        frame->lower_bound |= top->lower_bound && cu_is(frame->name, CU_UNATTRIBUTED);
        const CuProfile *profile = profile_of(builder, scenario, frame->name, row->units);
        builder->compared = comparison && comparison->functions.count;
        if (profile)
            add_profile(builder, frame, profile, comparison);
        else
            spend(frame, row->units);
    }
    builder->compared = false;
    if (!comparison)
        return;
    CU_EACH (const CuBlame, blame, comparison->blame) {
        CuTexts steps = steps_of(builder->arena, blame->path);
        if (blame->current_units.known)
            set_change(builder, enter_steps(builder, top, &steps), blame->delta_units,
                       blame->baseline_units);
    }
}

CuFlameGraph cu_scenario_flames(CuArena *arena, const CuReport *report,
                                const CuScenario *scenario) {
    Builder builder = start(arena, report, scenario->name);
    add_scenario(&builder, builder.graph.root, scenario, CU_COMPARED_SAMPLE);
    return finish(&builder);
}

CuFlameGraph cu_profile_flames(CuArena *arena, const CuReport *report, const CuProfile *profile) {
    const CuComparison *comparison = NULL;
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (cu_equal(scenario->name, profile->scenario))
            comparison = scenario->baseline_comparison;
    Builder builder = start(arena, report, cu_or(profile->program, CU_TEXT("all")));
    builder.graph.nameless = true;
    add_profile(&builder, builder.graph.root, profile, comparison);
    return finish(&builder);
}

static CuMap growths_by_name(const CuGrowths *growths) {
    CuMap by_name = {0};
    CU_EACH (CuGrowth, growth, *growths)
        cu_map_put(&by_name, growth->name, growth);
    return by_name;
}

static CuFlame *enter_part(Builder *builder, CuFlame *whole, CuText name, const CuMap *growths) {
    CuFlame *part = enter(builder, whole, name);
    const CuGrowth *growth = cu_map_get(growths, name);
    if (growth)
        set_change(builder, part, growth->delta_bytes, growth->baseline_bytes);
    return part;
}

static void add_functions(Builder *builder, CuFlame *code, const CuProgram *program,
                          const CuSizeChange *change) {
    CuMap crates = growths_by_name(&change->crates);
    CuMap functions = growths_by_name(&change->functions);
    bool by_crate = program->crates.count > 1;
    for (size_t i = 0; by_crate && i < program->crates.count; i++)
        enter_part(builder, code, program->crates.items[i].name, &crates);
    CU_EACH (const CuFunction, function, program->functions) {
        CuText crate = cu_or(function->crate, CU_TEXT("(other)"));
        CuFlame *group = by_crate ? enter(builder, code, crate) : code;
        uint64_t bytes = cu_min(function->size, code->own);
        spend(enter_part(builder, group, function->name, &functions), bytes);
        code->own -= bytes;
    }
    cu_map_free(&crates);
    cu_map_free(&functions);
}

static void add_program(Builder *builder, CuFlame *top, const CuProgram *program) {
    static const CuSizeChange none = {0};
    const CuSizeChange *change =
        program->baseline_comparison ? program->baseline_comparison : &none;
    builder->graph.in_bytes = true;
    builder->compared = top->compared = change != &none;
    builder->graph.compared |= top->compared;
    top->change = change->delta_bytes;
    top->own = program->size;
    CuMap sections = growths_by_name(&change->sections);
    CU_EACH (const CuSize, section, program->sections) {
        CuFlame *part = enter_part(builder, top, section->name, &sections);
        uint64_t bytes = cu_min(section->size, top->own);
        spend(part, bytes);
        top->own -= bytes;
        if (cu_is(section->name, ".text"))
            add_functions(builder, part, program, change);
    }
    cu_map_free(&sections);
}

CuFlameGraph cu_program_flames(CuArena *arena, const CuProgram *program) {
    Builder builder = start(arena, NULL, program->name);
    add_program(&builder, builder.graph.root, program);
    return finish(&builder);
}

static void add_profiles(Builder *builder, const CuProfiles *profiles) {
    bool one_program = true;
    CU_EACH (const CuProfile, profile, *profiles)
        one_program &= cu_equal(profile->program, profiles->items->program);
    CuFlame *root = builder->graph.root;
    CU_EACH (const CuProfile, profile, *profiles)
        add_profile(builder, one_program ? root : enter(builder, root, profile->program), profile,
                    NULL);
}

CuFlameGraph cu_report_flames(CuArena *arena, const CuReport *report, CuSampleChoice choice) {
    Builder builder = start(arena, report, CU_TEXT("all"));
    CuFlame *root = builder.graph.root;
    builder.graph.nameless = true;
    if (report->scenarios.count)
        CU_EACH (const CuScenario, scenario, report->scenarios)
            add_scenario(&builder, enter(&builder, root, scenario->name), scenario, choice);
    else if (report->profiles.count)
        add_profiles(&builder, &report->profiles);
    else
        CU_EACH (const CuProgram, program, report->programs)
            add_program(&builder, enter(&builder, root, program->name), program);
    return finish(&builder);
}

/* `stack` holds the callers' names, each with its `;`. */
static void put_folded(CuBuffer *out, CuBuffer *stack, const CuFlame *frame) {
    size_t callers = stack->length;
    cu_put_terminal(stack, frame->name);
    for (size_t i = callers; i < stack->length; i++)
        if (stack->data[i] == ';')
            stack->data[i] = ',';
    if (frame->own)
        cu_printf(out, "%.*s %" PRIu64 "\n", CU_SHOW(*stack), frame->own);
    cu_putc(stack, ';');
    for (size_t i = 0; i < frame->children.count; i++)
        put_folded(out, stack, frame->children.items[i]);
    stack->length = callers;
}

void cu_render_folded(const CuPage *page) {
    CuFlameGraph graph = cu_report_flames(page->arena, page->report, CU_DEAREST_SAMPLE);
    CuBuffer stack = {0};
    for (size_t i = 0; i < graph.root->children.count; i++)
        put_folded(page->out, &stack, graph.root->children.items[i]);
    cu_buffer_free(&stack);
}
