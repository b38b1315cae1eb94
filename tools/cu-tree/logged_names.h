/* The name that an instruction gives itself in its messages. */
#ifndef CU_LOGGED_NAMES_H
#define CU_LOGGED_NAMES_H

#include "base/arena.h"

/*
 * `Instruction: NAME` or `IX: NAME`. As a frame's first message, also `Word: CamelName`,
 * `Enum::Variant` or one CamelCase word. Absent for any other.
 */
CuText cu_name_in_message(CuText message, bool first);

/*
 * `Instruction: ` wins wherever it stands, and then the earliest message that is a name. When the
 * next message names a variant of an inner enum, the name is `Outer::Variant`.
 */
CuText cu_name_in_logs(CuArena *arena, const CuTexts *logs);

#endif
