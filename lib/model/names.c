#include "names.h"

#include "base/codec.h"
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

CuText cu_first_byte_name(CuArena *arena, CuText data) {
    return data.length < 2 ? (CuText){0} : cu_join(arena, CU_TEXT("0x"), (CuText){data.data, 2});
}

bool cu_is_first_byte_name(CuText instruction) {
    return cu_take(&instruction, "0x") && instruction.length == 2 &&
           cu_hex_digit(instruction.data[0]) >= 0 && cu_hex_digit(instruction.data[1]) >= 0;
}

CuText cu_first_byte_of(CuArena *arena, const CuSamples *samples) {
    CuText shared = {0};
    CU_EACH (const CuSample, sample, *samples) {
        const CuFrames *frames = &sample->run.instructions;
        CuText name = frames->count ? cu_first_byte_name(arena, frames->items->data) : (CuText){0};
        if (!name.length || (shared.length && !cu_equal(name, shared)))
            return (CuText){0};
        shared = name;
    }
    return shared;
}

static bool is_in_word(char c) {
    return cu_is_alnum(c) || c == '_';
}

CuTexts cu_former_instructions(CuArena *arena, CuText instruction, CuText first_byte) {
    CuTexts names = {0};
    for (size_t end = instruction.length; end > 0; end--)
        if (end == instruction.length ||
            (is_in_word(instruction.data[end - 1]) && !is_in_word(instruction.data[end])))
            *CU_APPEND(arena, names) = (CuText){instruction.data, end};
    if (first_byte.length)
        *CU_APPEND(arena, names) = first_byte;
    *CU_APPEND(arena, names) = CU_TEXT("");
    return names;
}

bool cu_is_plain_word(CuText word) {
    enum { LONGEST_WORD = 24 };
    size_t lower = 0;
    size_t upper = 0;
    for (size_t i = 0; i < word.length; i++)
        if (cu_is_lower(word.data[i]))
            lower++;
        else if (cu_is_upper(word.data[i]))
            upper++;
        else if (word.data[i] != '_')
            return false;
    return word.length <= LONGEST_WORD && (lower > 0) != (upper > 0);
}

CuText cu_broader_instruction(CuText instruction) {
    if (cu_is_first_byte_name(instruction))
        return CU_TEXT("");
    size_t outer = instruction.length;
    for (size_t at = 1; at < instruction.length; at++) {
        CuText rest = cu_after(instruction, at);
        if (cu_starts(rest, "::"))
            outer = at;
        else if (cu_take(&rest, "-") ||
                 (cu_take(&rest, " ") && cu_is_plain_word(cu_take_until(&rest, ' '))))
            return (CuText){instruction.data, at};
    }
    return (CuText){instruction.data, outer};
}

CuText cu_broader_scenario(CuArena *arena, CuText name, CuText instruction) {
    CuText broader = cu_broader_instruction(instruction);
    if (broader.length == instruction.length)
        return name;
    return cu_scenario_name(arena, cu_program_part(name, instruction), broader,
                            cu_ends(name, CU_FAILED_SUFFIX));
}

CuText cu_scenario_name(CuArena *arena, CuText program, CuText instruction, bool failed) {
    return cu_join(arena, program, cu_text(instruction.length ? "::" : ""), instruction,
                   cu_text(failed ? CU_FAILED_SUFFIX : ""));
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
    CuText broader = patterns->count ? cu_broader_scenario(&arena, name, instruction) : name;
    CuText usual_broader = known ? cu_broader_scenario(&arena, usual, instruction) : broader;
    bool ignored = false;
    CU_EACH (const CuText, pattern, *patterns)
        ignored |= fits(*pattern, name) || fits(*pattern, usual) || fits(*pattern, broader) ||
                   fits(*pattern, usual_broader) ||
                   (program_id.length &&
                    (cu_equal(*pattern, program) || cu_is_program_named(program_id, *pattern)));
    cu_arena_free(&arena);
    return ignored;
}
