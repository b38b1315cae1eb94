/* The names that an instruction's data gives it with no IDL. */
#ifndef CU_INSTRUCTIONS_H
#define CU_INSTRUCTIONS_H

#include "base/arena.h"

#include <cu/event.h>

/*
 * For the System, Token, Token-2022, Associated Token and Compute Budget programs, from the data or
 * from jsonParsed's `type`. Absent when unknown.
 */
CuText cu_name_of_call(CuArena *arena, CuText program_id, const CuCall *call);

/* For any program: its first byte, which most use as a tag. Absent for a memo or no data. */
CuText cu_name_of_data(CuArena *arena, const CuFrame *frame);

#endif
