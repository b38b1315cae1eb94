#include "test_names.h"

#include "costs.h"

CuText cu_file_of_test(CuText name) {
    const char *end = cu_find(name, CU_TEXT(CU_PATH_SEPARATOR));
    return end ? cu_span(name.data, end) : CU_TEXT("");
}

CuText cu_titles_of_test(CuText name) {
    const char *end = cu_find(name, CU_TEXT(CU_PATH_SEPARATOR));
    return end ? cu_span(end + strlen(CU_PATH_SEPARATOR), cu_end(name)) : name;
}

/* All before a last ` (...)`; all of it when there is none. */
static CuText before_brackets(CuText name) {
    CuText head = name;
    if (!cu_ends(name, ")"))
        return name;
    while (head.length && !cu_ends(head, " ("))
        head.length--;
    return cu_take_suffix(&head, " (") ? head : name;
}

CuText cu_test_without_set_up(CuText name) {
    CuText head = before_brackets(name);
    return head.length < name.length && cu_take_suffix(&head, " >") ? head : name;
}

CuText cu_last_title_of_test(CuText name) {
    CuText head = cu_test_without_set_up(name);
    while (head.length && !cu_ends(head, CU_PATH_SEPARATOR) && !cu_ends(head, "::"))
        head.length--;
    return cu_after(name, head.length);
}

CuText cu_unnumbered_test(CuArena *arena, CuText name) {
    CuText test = cu_test_without_set_up(name);
    CuText shared = before_brackets(test);
    CuText suffix = cu_after(test, shared.length);
    uint64_t number = 0;
    if (!cu_take(&suffix, " (") || !cu_take_count(&suffix, &number) || !cu_is(suffix, ")") ||
        number < 2)
        return name;
    return cu_join(arena, shared, cu_after(name, test.length));
}

CuText cu_numbered_test(CuArena *arena, CuText name, size_t number) {
    CuText shared = cu_unnumbered_test(arena, name);
    CuText test = cu_test_without_set_up(shared);
    return cu_format(arena, "%.*s (%zu)%.*s", CU_SHOW(test), number,
                     CU_SHOW(cu_after(shared, test.length)));
}

static CuText take_part(CuText *name) {
    CuText part = {name->data, 0};
    while (name->length && !cu_take(name, CU_PATH_SEPARATOR) && !cu_take(name, "::")) {
        *name = cu_after(*name, 1);
        part.length++;
    }
    return part;
}

static bool has_part(CuText name, CuText part) {
    while (name.length)
        if (cu_equal(take_part(&name), part))
            return true;
    return false;
}

size_t cu_shared_titles(CuText name, CuText other) {
    size_t shared = 0;
    while (name.length)
        shared += has_part(other, take_part(&name)) ? 1 : 0;
    return shared;
}

CuText cu_without_digits(CuArena *arena, CuText name) {
    char *rest = cu_arena_bytes(arena, name.length);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++)
        if (!cu_is_digit(name.data[i]))
            rest[length++] = name.data[i];
    return (CuText){rest, length};
}
