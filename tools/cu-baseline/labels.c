#include "labels.h"

#include "base/buffer.h"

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
