#include "code_blame.h"

#include "base/buffer.h"
#include "base/number.h"
#include "blame_table.h"
#include "model/function_costs.h"

#include <inttypes.h>

#define OUTSIDE_THE_PROJECT "(outside your source)"

enum { LINE_HASH_DIGITS = 6 };

/* By symbol and by syscall. */

/* The functions of any program but the sample's first start with `PROGRAM: `. */
static CuText in_program(CuArena *arena, CuText name, CuText program, CuText first_program) {
    if (!program.length || cu_equal(program, first_program))
        return name;
    return cu_format(arena, "%.*s: %.*s", CU_SHOW(program), CU_SHOW(name));
}

static CuBlameTable tabulate_symbols(CuArena *arena, const CuKeptProfiles *before,
                                     const CuProfiles *after) {
    CuBlameTable table = {.arena = arena};
    CuText first = after->items[0].program;
    CU_EACH (const CuKeptProfile, kept, *before)
        CU_EACH (const CuCost, cost, kept->functions)
            cu_add_before(&table, in_program(arena, cost->name, kept->program, first), cost->units);
    CU_EACH (const CuProfile, profile, *after) {
        CuCosts costs = cu_costs_by_function(arena, profile);
        CU_EACH (const CuCost, cost, costs)
            cu_add_after(&table, in_program(arena, cost->name, profile->program, first),
                         cost->units);
    }
    return table;
}

/* An unnamed function is named by its code, so one that was edited is in one of the builds only. */
static bool is_unmatched(const CuBlameTable *symbols, CuText function) {
    const CuCodeBlame *row = cu_map_get(&symbols->by_name, function);
    const char *program_end = cu_find(function, CU_TEXT(": "));
    CuText name = program_end ? cu_span(program_end + strlen(": "), cu_end(function)) : function;
    return cu_is_unnamed(name) && row && row->baseline_units.known != row->current_units.known;
}

static CuCodeBlames blame_symbols(CuArena *arena, const CuBlameTable *symbols) {
    CuBlameTable folded = {.arena = arena};
    CU_EACH (CuCodeBlame *, row, symbols->rows) {
        CuText name = (*row)->name;
        CuText function = name;
        CuText syscall = cu_take_syscall(&function);
        if (is_unmatched(symbols, function))
            name = syscall.length ? cu_join(arena, CU_TEXT(CU_UNMATCHED CU_CALLS), syscall)
                                  : CU_TEXT(CU_UNMATCHED);
        cu_add_to_blame(&folded, name, **row);
    }
    return cu_changed_rows(&folded);
}

static CuCodeBlames blame_syscalls(CuArena *arena, const CuBlameTable *symbols) {
    CuBlameTable syscalls = {.arena = arena};
    CU_EACH (CuCodeBlame *, row, symbols->rows) {
        CuText function = (*row)->name;
        CuText name = cu_or(cu_take_syscall(&function), CU_TEXT(CU_VM_STEPS));
        if (cu_ends(function, CU_UNATTRIBUTED))
            name = CU_TEXT(CU_UNATTRIBUTED);
        cu_add_to_blame(&syscalls, name, **row);
    }
    return cu_changed_rows(&syscalls);
}

/* By source line. */

typedef struct Line {
    CuLineCost cost; /* of a kept line, only the function and the units */
    CuText hash;
    const struct Line *was; /* of today's line, the kept one that it is matched to */
    bool taken;             /* of a kept line, that it has been matched */
} Line;

typedef CU_LIST(Line) Lines;

static int in_source_order(const void *a, const void *b) {
    const CuLineCost *left = &((const Line *)a)->cost;
    const CuLineCost *right = &((const Line *)b)->cost;
    int order = cu_compare(left->function, right->function);
    order = order ? order : cu_compare(left->file, right->file);
    return order ? order : cu_order(left->line, right->line);
}

/* Lines of one function that have the same text, such as `}`, are told apart by their order. */
static Lines hashed_lines(CuArena *arena, const CuProfile *profile) {
    Lines lines = {0};
    CU_EACH (const CuLineCost, cost, profile->source_lines)
        *CU_APPEND(arena, lines) = (Line){.cost = *cost};
    CU_SORT(lines, in_source_order);
    for (size_t i = 0; i < lines.count; i++) {
        const CuLineCost *cost = &lines.items[i].cost;
        uint64_t repeats = 0;
        for (size_t j = i; j-- > 0 && cu_equal(lines.items[j].cost.function, cost->function);)
            if (cu_equal(lines.items[j].cost.text, cost->text))
                repeats++;
        CuText digits = cu_hash_text(arena, cu_hash(cost->text, repeats));
        lines.items[i].hash = (CuText){digits.data, LINE_HASH_DIGITS};
    }
    return lines;
}

CuPairs cu_keep_lines(CuArena *arena, const CuProfile *profile) {
    Lines lines = hashed_lines(arena, profile);
    CuPairs kept = {0};
    CuBuffer words = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const Line *line = &lines.items[i];
        cu_printf(&words, "%s%.*s:%" PRIu64, words.length ? " " : "", CU_SHOW(line->hash),
                  line->cost.units);
        if (i + 1 < lines.count && cu_equal(line[1].cost.function, line->cost.function))
            continue;
        *CU_APPEND(arena, kept) =
            (CuPair){line->cost.function, cu_copy(arena, cu_buffer_text(&words))};
        words.length = 0;
    }
    cu_buffer_free(&words);
    return kept;
}

static bool is_same_line(const Line *a, const Line *b) {
    return cu_equal(a->hash, b->hash) && cu_equal(a->cost.function, b->cost.function);
}

/* A sample may call one program twice, and then a line's costs add up. */
static void add_line(CuArena *arena, Lines *lines, Line line) {
    CU_EACH (Line, other, *lines)
        if (is_same_line(other, &line)) {
            other->cost.units = cu_add(other->cost.units, line.cost.units);
            return;
        }
    *CU_APPEND(arena, *lines) = line;
}

/* A word that is not `HASH:CU` is passed over, and its cost then counts as outside the project. */
static void add_kept_lines(CuArena *arena, Lines *lines, const CuKeptProfile *kept) {
    CU_EACH (const CuPair, function, kept->lines) {
        CuText words = function->value;
        for (CuText word; (word = cu_take_word(&words)).length;) {
            /* Older releases kept a closure's lines apart. */
            Line line = {.cost.function = cu_enclosing_function(function->key),
                         .hash = cu_take_until(&word, ':')};
            if (cu_parse_count(word, &line.cost.units))
                add_line(arena, lines, line);
        }
    }
}

static size_t count_unmatched(const Lines *lines, CuText function) {
    size_t count = 0;
    CU_EACH (const Line, line, *lines)
        if (!line->was && !line->taken && cu_equal(line->cost.function, function))
            count++;
    return count;
}

typedef enum Likeness {
    SAME_LINE,
    SAME_TEXT, /* its function was renamed, or it moved to another */
    EDITED,    /* its function lost as many lines as it gained, so they pair in order */
} Likeness;

static bool is_like(const Lines *before, const Lines *after, const Line *old, const Line *line,
                    Likeness likeness) {
    CuText function = line->cost.function;
    if (likeness == SAME_LINE)
        return is_same_line(old, line);
    if (likeness == SAME_TEXT)
        return cu_equal(old->hash, line->hash);
    return cu_equal(old->cost.function, function) &&
           count_unmatched(before, function) == count_unmatched(after, function);
}

static void match_lines(Lines *before, Lines *after, Likeness likeness) {
    CU_EACH (Line, line, *after)
        for (size_t i = 0; i < before->count && !line->was; i++) {
            Line *old = &before->items[i];
            if (!old->taken && is_like(before, after, old, line, likeness)) {
                old->taken = true;
                line->was = old;
            }
        }
}

static void blame_lines(CuArena *arena, const Lines *before, const Lines *after,
                        CuCodeBlame outside, CuCodeChange *change) {
    CuBlameTable lines = {.arena =
                              arena}; /* only the rows for lines that are gone are found by name */
    CU_EACH (const Line, line, *after) {
        CuCodeBlame *row = *CU_APPEND(arena, lines.rows) = CU_NEW(arena, CuCodeBlame);
        *row = (CuCodeBlame){line->cost.function, line->cost.file, line->cost.line, line->cost.text,
                             .current_units = cu_count(line->cost.units)};
        if (line->was)
            row->baseline_units = cu_count(line->was->cost.units);
        outside.current_units.value = cu_subtract(outside.current_units.value, line->cost.units);
    }
    CU_EACH (const Line, old, *before) {
        if (!old->taken)
            cu_add_before(&lines, old->cost.function, old->cost.units);
        outside.baseline_units.value = cu_subtract(outside.baseline_units.value, old->cost.units);
    }
    cu_add_to_blame(&lines, CU_TEXT(OUTSIDE_THE_PROJECT), outside);
    CuBlameTable functions = {.arena = arena};
    CU_EACH (CuCodeBlame *, row, lines.rows)
        cu_add_to_blame(&functions, (*row)->name, **row);
    change->lines = cu_changed_rows(&lines);
    change->functions = cu_changed_rows(&functions);
}

static void blame_source(CuArena *arena, const CuKeptProfiles *before, const CuProfiles *after,
                         CuCodeChange *change) {
    uint64_t old_total = 0;
    uint64_t new_total = 0;
    Lines old_lines = {0};
    Lines new_lines = {0};
    CU_EACH (const CuKeptProfile, kept, *before) {
        add_kept_lines(arena, &old_lines, kept);
        CU_EACH (const CuCost, cost, kept->functions)
            old_total = cu_add(old_total, cost->units);
    }
    CU_EACH (const CuProfile, profile, *after) {
        Lines lines = hashed_lines(arena, profile);
        CU_EACH (const Line, line, lines)
            add_line(arena, &new_lines, *line);
        new_total = cu_add(new_total, profile->total_units);
    }
    if (!old_lines.count || !new_lines.count)
        return;
    match_lines(&old_lines, &new_lines, SAME_LINE);
    match_lines(&old_lines, &new_lines, SAME_TEXT);
    match_lines(&old_lines, &new_lines, EDITED);
    CuCodeBlame whole = {.baseline_units = cu_count(old_total),
                         .current_units = cu_count(new_total)};
    blame_lines(arena, &old_lines, &new_lines, whole, change);
}

static void note_lack(CuArena *arena, const CuKeptProfiles *before, const CuProfiles *after,
                      CuTexts *notes) {
    if (before->count && !after->count)
        cu_add_text(arena, notes,
                    "no functions: this run has no trace that is certain to be of this sample");
    else if (after->count && !before->count)
        cu_add_text(arena, notes,
                    "no functions: the baseline was saved without a trace of this sample");
    else if (after->count && !before->items->lines.count != !after->items->source_lines.count)
        cu_add_text(arena, notes,
                    "no lines: %s has no source lines for this sample; build both sides with "
                    "debug information",
                    before->items->lines.count ? "this run" : "the baseline");
}

void cu_blame_code(CuArena *arena, const CuKeptProfiles *before, const CuProfiles *after,
                   CuComparison *comparison) {
    if (comparison->delta_units > 0)
        note_lack(arena, before, after, &comparison->notes);
    if (!before->count || !after->count)
        return;
    CuBlameTable symbols = tabulate_symbols(arena, before, after);
    comparison->functions = cu_plain_blames(arena, blame_symbols(arena, &symbols));
    comparison->code = CU_NEW(arena, CuCodeChange);
    comparison->code->syscalls = blame_syscalls(arena, &symbols);
    cu_map_free(&symbols.by_name);
    blame_source(arena, before, after, comparison->code);
}
