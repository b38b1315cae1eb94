#include "labels.h"

#include "base/buffer.h"
#include "model/costs.h"
#include "model/names.h"

/* The label that `rest` begins with, if that program has another now. */
static const CuPair *renaming_at(const CuPairs *renamings, CuText rest) {
    CU_EACH (const CuPair, renaming, *renamings) {
        if (!cu_has_prefix(rest, renaming->key))
            continue;
        CuText next = cu_after(rest, renaming->key.length);
        if (!next.length || cu_starts(next, ":") || cu_starts(next, " "))
            return renaming;
    }
    return NULL;
}

CuPairs cu_find_relabelling(CuArena *arena, const CuBaselineEntry *old,
                            const CuBaselineEntry *new) {
    CuPairs renamings = {0};
    CU_EACH (const CuPair, label, new->labels) {
        CuText former = cu_or(cu_pairs_get(&old->labels, label->key), label->key);
        if (former.length && !cu_equal(former, label->value))
            *CU_APPEND(arena, renamings) = (CuPair){former, label->value};
    }
    return renamings;
}

CuText cu_relabel(CuArena *arena, const CuPairs *renamings, CuText path) {
    if (!renamings->count)
        return path;
    CuBuffer out = {0};
    while (path.length) {
        bool begins_word = !out.length || out.data[out.length - 1] == ' ';
        const CuPair *renaming = begins_word ? renaming_at(renamings, path) : NULL;
        cu_put(&out, renaming ? renaming->value : (CuText){path.data, 1});
        path = cu_after(path, renaming ? renaming->key.length : 1);
    }
    CuText relabelled = cu_copy(arena, cu_buffer_text(&out));
    cu_buffer_free(&out);
    return relabelled;
}

/* Removes what is up to the next separator, and that too. */
static CuText take_step(CuText *path) {
    static const char *const separators[] = {CU_PATH_SEPARATOR, ": ", " and "};
    for (CuText rest = *path; rest.length; rest = cu_after(rest, 1))
        for (size_t i = 0; i < CU_LENGTH(separators); i++) {
            CuText step = cu_span(path->data, rest.data);
            if (cu_take(&rest, separators[i])) {
                *path = rest;
                return step;
            }
        }
    CuText step = *path;
    *path = cu_after(*path, path->length);
    return step;
}

/* Removes the program's part, and returns it. */
static CuText take_program(CuText *step) {
    const char *colons = cu_find(*step, CU_TEXT("::"));
    CuText program = colons ? cu_span(step->data, colons) : *step;
    *step = cu_after(*step, program.length);
    cu_take(step, "::");
    return program;
}

static bool is_former_step(CuText old, CuText new) {
    if (!cu_equal(take_program(&old), take_program(&new)))
        return false;
    return !old.length || cu_equal(old, new) || cu_equal(old, cu_broader_instruction(new)) ||
           cu_is_first_byte_name(old) != cu_is_first_byte_name(new);
}

/* What a stretch says of the builtins in it has had other words. */
static CuText without_remark(CuText path) {
    const char *remark = cu_find(path, CU_TEXT(" ("));
    return remark ? cu_span(path.data, remark) : path;
}

bool cu_is_former_path(CuText old, CuText new) {
    old = without_remark(old);
    new = without_remark(new);
    while (old.length && new.length)
        if (!is_former_step(take_step(&old), take_step(&new)))
            return false;
    return !old.length && !new.length;
}
