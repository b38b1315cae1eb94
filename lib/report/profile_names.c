#include "profile_names.h"

#include "base/figures.h"
#include "base/map.h"
#include "base/number.h"
#include "names.h"

#include <inttypes.h>

#define GAP "..."

CuText cu_profile_title(CuArena *arena, const CuProfile *profile) {
    CuText title = cu_or(profile->program, profile->program_id);
    if (profile->scenario.length)
        title = cu_format(arena, "%.*s in %.*s", CU_SHOW(title), CU_SHOW(profile->scenario));
    if (profile->test.length && !cu_equal(profile->test, profile->scenario))
        title = cu_format(arena, "%.*s (%.*s)", CU_SHOW(title), CU_SHOW(profile->test));
    if (!profile->scenario.length && !profile->test.length && profile->trace.length)
        title = cu_format(arena, "%.*s, trace %.*s", CU_SHOW(title), CU_SHOW(profile->trace));
    return cu_display_name(arena, title);
}

static CuProfiles tell_programs_apart(CuArena *arena, const CuProfiles *profiles) {
    CuMap first_of_file = {0};
    CuMap at_several = {0};
    CU_EACH (CuProfile, profile, *profiles) {
        if (!profile->program.length || !profile->program_id.length)
            continue;
        const CuProfile *first = cu_map_get(&first_of_file, profile->program);
        if (!first)
            cu_map_put(&first_of_file, profile->program, profile);
        else if (!cu_equal(first->program_id, profile->program_id))
            cu_map_put(&at_several, profile->program, profile);
    }
    CuProfiles copies = {0};
    CU_EACH (const CuProfile, profile, *profiles) {
        CuProfile *copy = CU_APPEND(arena, copies);
        *copy = *profile;
        if (profile->program_id.length && cu_map_get(&at_several, profile->program))
            copy->program = cu_format(arena, "%.*s at %s", CU_SHOW(profile->program),
                                      cu_display_name(arena, profile->program_id).data);
    }
    cu_map_free(&first_of_file);
    cu_map_free(&at_several);
    return copies;
}

static int most_expensive_first(const void *a, const void *b) {
    const CuProfile *left = *(const CuProfile *const *)a;
    const CuProfile *right = *(const CuProfile *const *)b;
    int order = cu_order(right->total_units, left->total_units);
    return order ? order : cu_order((uintptr_t)left, (uintptr_t)right);
}

CuProfileRanking cu_rank_profiles(CuArena *arena, const CuProfiles *profiles) {
    CuProfiles copies = tell_programs_apart(arena, profiles);
    CuProfileRanking ranking = {0};
    CU_EACH (const CuProfile, profile, copies)
        *CU_APPEND(arena, ranking) = profile;
    CU_SORT(ranking, most_expensive_first);
    return ranking;
}

static bool is_in_word(char c) {
    return cu_is_alnum(c) || c == '_' || (unsigned char)c > 127;
}

/* `<vault::state::Pool as borsh::Deserialize>::read` becomes `<Pool as Deserialize>::read`. */
static CuText without_paths_of_types(CuArena *arena, CuText name) {
    char *kept = cu_arena_bytes(arena, name.length + 1);
    size_t length = 0;
    size_t depth = 0;
    while (name.length) {
        if (depth && length && is_in_word(kept[length - 1]) && cu_take(&name, "::")) {
            while (length && is_in_word(kept[length - 1]))
                length--;
            continue;
        }
        if (name.data[0] == '<')
            depth++;
        else if (name.data[0] == '>' && depth)
            depth--;
        kept[length++] = name.data[0];
        name = cu_after(name, 1);
    }
    kept[length] = '\0';
    return (CuText){kept, length};
}

/* `invoke::<2, AccountView>` becomes `invoke`. */
static CuText without_arguments(CuText name) {
    const char *method = cu_find(name, CU_TEXT(">::"));
    CuText tail = cu_starts(name, "<") && method ? cu_span(method, cu_end(name)) : name;
    const char *arguments = cu_find(tail, CU_TEXT("::<"));
    return arguments && cu_ends(name, ">") ? cu_span(name.data, arguments) : name;
}

/* `<Pool as Deserialize>::read` becomes `Pool::read`. */
static CuText without_trait(CuArena *arena, CuText name) {
    const char *trait = cu_find(name, CU_TEXT(" as "));
    const char *method = trait ? cu_find(cu_span(trait, cu_end(name)), CU_TEXT(">::")) : NULL;
    if (!method || !cu_take(&name, "<"))
        return name;
    return cu_join(arena, cu_span(name.data, trait), cu_span(method + 1, cu_end(name)));
}

/* Drops the parts after the first, one at a time, until the text fits or `least` are left. */
static CuText without_middle(CuArena *arena, CuText text, const char *separator, size_t least,
                             size_t columns) {
    CuTexts tails = {0};
    CuText rest = text;
    for (const char *at; (at = cu_find(rest, cu_text(separator)));) {
        *CU_APPEND(arena, tails) = cu_span(at, cu_end(text));
        rest = cu_span(at + strlen(separator), cu_end(text));
    }
    CuText shortened = text;
    for (size_t i = 1; i + least <= tails.count && shortened.length > columns; i++) {
        CuText head = cu_span(text.data, tails.items[0].data);
        shortened = cu_format(arena, "%.*s%s" GAP "%.*s", CU_SHOW(head), separator,
                              CU_SHOW(tails.items[i]));
    }
    return shortened;
}

CuText cu_short_function(CuArena *arena, CuText name, size_t columns) {
    enum { TYPE_AND_METHOD = 2 };
    if (name.length > columns)
        name = without_paths_of_types(arena, name);
    if (name.length > columns)
        name = without_arguments(name);
    if (name.length > columns)
        name = without_trait(arena, name);
    return cu_elide(arena, without_middle(arena, name, "::", TYPE_AND_METHOD, columns), columns);
}

CuText cu_short_path(CuArena *arena, CuText path, size_t columns) {
    if (path.length <= columns || !cu_starts(path, "/"))
        return path;
    const char *crate = NULL;
    CuText rest = path;
    for (const char *at; (at = cu_find(rest, CU_TEXT("/src/")));
         rest = cu_span(at + 1, cu_end(path)))
        crate = at;
    while (crate && crate > path.data && crate[-1] != '/')
        crate--;
    if (crate)
        path = cu_span(crate, cu_end(path));
    return cu_elide(arena, without_middle(arena, path, "/", 1, columns), columns);
}

CuText cu_place(CuArena *arena, CuText file, uint64_t line) {
    return cu_format(arena, "%.*s:%" PRIu64, CU_SHOW(file), line);
}
