#include "provenance.h"
#include "base/buffer.h"
#include "base/map.h"

CuText cu_provenance_get(const CuPairs *provenance, CuText key) {
    CU_EACH (const CuPair, item, *provenance)
        if (cu_equal_ignoring_case(item->key, key))
            return cu_trim(item->value);
    return (CuText){0};
}

void cu_provenance_set(CuArena *arena, CuPairs *provenance, CuText key, CuText value) {
    key = cu_trim(key);
    value = cu_copy(arena, cu_trim(value));
    for (size_t i = 0; i < provenance->count; i++)
        if (cu_equal_ignoring_case(provenance->items[i].key, key)) {
            provenance->items[i].value = value;
            return;
        }
    char *lower = cu_arena_array(arena, key.length + 1, 1);
    for (size_t i = 0; i < key.length; i++)
        lower[i] = cu_lower(key.data[i]);
    *CU_APPEND(arena, *provenance) = (CuPair){{lower, key.length}, value};
    CU_SORT(*provenance, cu_order_by_name);
}

static CuText join_runtimes(CuArena *arena, CuText known, CuText more) {
    CuTexts names = {0};
    const CuText lists[] = {known, more};
    for (size_t i = 0; i < CU_LENGTH(lists); i++)
        for (CuText rest = lists[i]; rest.length;) {
            CuText name = cu_trim(cu_take_until(&rest, ','));
            if (name.length && !cu_texts_contain(&names, name))
                *CU_APPEND(arena, names) = name;
        }
    CU_SORT(names, cu_order_by_name);
    return cu_list_texts(arena, &names);
}

void cu_provenance_add(CuArena *arena, CuPairs *provenance, const CuPair *pair) {
    CU_EACH (CuPair, known, *provenance) {
        if (!cu_equal(known->key, pair->key))
            continue;
        if (cu_equal(known->value, pair->value))
            return;
        if (cu_is(pair->key, "runtime"))
            known->value = join_runtimes(arena, known->value, pair->value);
        else
            known->value = cu_copy(arena, pair->value);
        return;
    }
    CuPair copy = {cu_copy(arena, pair->key), cu_copy(arena, pair->value)};
    *CU_APPEND(arena, *provenance) = copy;
}

/* The program that --focus names is in the scenario's name, and may be given by its label. */
CuText cu_picking_hash(CuArena *arena, const char *way, bool focused) {
    return cu_hash_text(arena,
                        cu_hash(cu_format(arena, "%s%s", way, focused ? " focused" : ""), 0));
}

bool cu_provenance_differs(CuText a, CuText b) {
    return a.length && b.length && !cu_equal(cu_trim(a), cu_trim(b));
}

/* The first side that differs from an earlier one, which is then in `*earlier`. */
static const CuMeasuredOn *find_differing(const CuMeasuredOn *sides, size_t count, CuText key,
                                          const CuMeasuredOn **earlier) {
    CuText first = {0};
    for (const CuMeasuredOn *side = sides; side < sides + count; side++) {
        CuText value = cu_provenance_get(&side->provenance, key);
        if (!first.length) {
            first = value;
            *earlier = side;
        } else if (cu_provenance_differs(first, value)) {
            return side;
        }
    }
    return NULL;
}

bool cu_require_same_provenance(CuContext *context, CuArena *arena, const CuMeasuredOn *sides,
                                size_t count, const char *const *keys, bool allow_mixed,
                                CuTexts *mixed) {
    CuText differences = {0};
    for (; *keys; keys++) {
        CuText key = cu_text(*keys);
        const CuMeasuredOn *one = sides;
        const CuMeasuredOn *other = find_differing(sides, count, key, &one);
        if (!other)
            continue;
        if (!cu_texts_contain(mixed, key))
            *CU_APPEND(arena, *mixed) = key;
        differences = cu_listed(
            arena, differences,
            cu_format(arena, "%s is `%.*s` for %.*s but `%.*s` for %.*s", *keys,
                      CU_SHOW(cu_provenance_get(&one->provenance, key)), CU_SHOW(one->name),
                      CU_SHOW(cu_provenance_get(&other->provenance, key)), CU_SHOW(other->name)));
    }
    return allow_mixed || !differences.length ||
           cu_fail(context, CU_EXIT_BASELINE,
                   "figures of different provenance do not compare; measure them in one way, or "
                   "pass --allow-mixed: %.*s",
                   CU_SHOW(differences));
}

CuText cu_list_texts(CuArena *arena, const CuTexts *texts) {
    CuBuffer list = {0};
    CU_EACH (const CuText, text, *texts) {
        cu_puts(&list, text == texts->items ? "" : ", ");
        cu_put(&list, *text);
    }
    CuText copy = cu_copy(arena, cu_buffer_text(&list));
    cu_buffer_free(&list);
    return copy;
}

void cu_remark_on_mixed(CuArena *arena, CuTexts *remarks, const CuTexts *mixed) {
    if (mixed->count)
        cu_add_text(arena, remarks,
                    "Mixed provenance (--allow-mixed): the figures differ in %s, so a difference "
                    "may not come from the programs.",
                    cu_list_texts(arena, mixed).data);
}

CuTexts cu_missing_provenance(CuArena *arena, const CuPairs *provenance, const char *const *keys) {
    CuTexts missing = {0};
    for (; *keys; keys++)
        if (!cu_provenance_get(provenance, cu_text(*keys)).length)
            *CU_APPEND(arena, missing) = cu_text(*keys);
    return missing;
}
