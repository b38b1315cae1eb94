#include "names.h"

#include <fnmatch.h>

CuText cu_loose_name(CuArena *arena, CuText name) {
    char *loose = cu_arena_array(arena, name.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] != '_')
            loose[length++] = cu_lower(name.data[i]);
    return (CuText){loose, length};
}

bool cu_equal_loosely(CuText a, CuText b) {
    for (;; a = cu_after(a, 1), b = cu_after(b, 1)) {
        while (cu_take(&a, "_") || cu_take(&b, "_"))
            continue;
        if (!a.length || !b.length)
            return a.length == b.length;
        if (cu_lower(a.data[0]) != cu_lower(b.data[0]))
            return false;
    }
}

static bool is_in_word(char c) {
    return cu_is_alnum(c) || c == '_';
}

CuTexts cu_former_instructions(CuArena *arena, CuText instruction) {
    CuTexts names = {0};
    for (size_t end = instruction.length; end > 0; end--)
        if (end == instruction.length ||
            (is_in_word(instruction.data[end - 1]) && !is_in_word(instruction.data[end])))
            *CU_APPEND(arena, names) = (CuText){instruction.data, end};
    *CU_APPEND(arena, names) = CU_TEXT("");
    return names;
}

CuText cu_scenario_name(CuArena *arena, CuText program, CuText instruction, bool failed) {
    return cu_format(arena, "%.*s%s%.*s%s", CU_SHOW(program), instruction.length ? "::" : "",
                     CU_SHOW(instruction), failed ? CU_FAILED_SUFFIX : "");
}

CuText cu_program_part(CuText name, CuText instruction) {
    size_t separator = strlen("::");
    cu_take_suffix(&name, CU_FAILED_SUFFIX);
    if (instruction.length && name.length >= instruction.length + separator)
        name.length -= instruction.length + separator;
    return name;
}

bool cu_is_ignored(const CuTexts *patterns, CuText name, CuText program_id, CuText instruction) {
    CU_EACH (const CuText, pattern, *patterns) {
        bool is_program =
            program_id.length && (cu_equal(*pattern, program_id) ||
                                  cu_equal(*pattern, cu_program_part(name, instruction)));
        if (is_program || cu_equal(*pattern, name) || fnmatch(pattern->data, name.data, 0) == 0)
            return true;
    }
    return false;
}
