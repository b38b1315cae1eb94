#include "names.h"

#include "solana.h"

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

bool cu_is_program_named(CuText program_id, CuText name) {
    const CuKnownProgram *known = cu_known_program(program_id);
    return cu_equal(program_id, name) || (known && cu_equal(known->label, name));
}

static bool fits(CuText pattern, CuText name) {
    return cu_equal(pattern, name) || fnmatch(pattern.data, name.data, 0) == 0;
}

bool cu_is_ignored(const CuTexts *patterns, CuText name, CuText program_id, CuText instruction) {
    const CuKnownProgram *known = patterns->count ? cu_known_program(program_id) : NULL;
    CuText program = cu_program_part(name, instruction);
    CuArena arena = {0};
    CuText usual = known ? cu_join(&arena, known->label, cu_after(name, program.length)) : name;
    bool ignored = false;
    CU_EACH (const CuText, pattern, *patterns)
        ignored |= fits(*pattern, name) || fits(*pattern, usual) ||
                   (program_id.length &&
                    (cu_equal(*pattern, program) || cu_is_program_named(program_id, *pattern)));
    cu_arena_free(&arena);
    return ignored;
}
