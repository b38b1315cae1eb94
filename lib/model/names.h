/* Scenario names, and finding a scenario under a name that it once had. */
#ifndef CU_MODEL_NAMES_H
#define CU_MODEL_NAMES_H

#include "base/arena.h"

#include <cu/scenario.h>

#define CU_FAILED_SUFFIX "/failed"

/* Without letter case or underscores, so that `take_offer` and `TakeOffer` are the same. */
CuText cu_loose_name(CuArena *arena, CuText name);
bool cu_equal_loosely(CuText a, CuText b);

/* `0x02`, which stands in for an instruction's name. Absent when `data`, in hex, is empty. */
CuText cu_first_byte_name(CuArena *arena, CuText data);
bool cu_is_first_byte_name(CuText instruction);
/* That of the samples of one instruction. Absent unless they all show the same byte. */
CuText cu_first_byte_of(CuArena *arena, const CuSamples *samples);

/*
 * What an instruction may have been called before an IDL or a later release named it better, the
 * likeliest first: itself, each start of it that ends a word (`Enum` of `Enum::Variant`), its
 * `first_byte` if that is known, and "".
 */
CuTexts cu_former_instructions(CuArena *arena, CuText instruction, CuText first_byte);

/* Letters of one case and `_`, such as `fee` or `USDC`. */
bool cu_is_plain_word(CuText word);

/*
 * The one name that it shares with others in older files, and may still share with an instruction
 * of just that name: `Set` for `Set fee`, `Outer` for `Outer::Inner`, "" for `0x02`. Else itself.
 */
CuText cu_broader_instruction(CuText instruction);
/* The same for the name of an automatic scenario. */
CuText cu_broader_scenario(CuArena *arena, CuText name, CuText instruction);

/* `PROGRAM::Instruction/failed`, without the parts that do not apply. */
CuText cu_scenario_name(CuArena *arena, CuText program, CuText instruction, bool failed);

/* The program's part of an automatic scenario's name. */
CuText cu_program_part(CuText name, CuText instruction);

/* By its address, or by the label that it has with no config or IDL. */
bool cu_is_program_named(CuText program_id, CuText name);

/* Whether one of the `ignore` patterns is this program, or fits the name, which ends in NUL. */
bool cu_is_ignored(const CuTexts *patterns, CuText name, CuText program_id, CuText instruction);

#endif
