/* Instructions of the System, Token, Token-2022, Associated Token and Compute Budget programs. */
#ifndef CU_INSTRUCTIONS_H
#define CU_INSTRUCTIONS_H

#include "base/arena.h"

#include <cu/event.h>

/* From its data, or from jsonParsed's `type`; both give the same name. Absent when unknown. */
CuText cu_name_of_call(CuArena *arena, CuText program_id, const CuCall *call);

#endif
