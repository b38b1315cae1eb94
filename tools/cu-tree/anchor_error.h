/* The errors of Anchor programs, by name. */
#ifndef CU_TREE_ANCHOR_ERROR_H
#define CU_TREE_ANCHOR_ERROR_H

#include "base/arena.h"

#include <cu/transaction.h>

/*
 * Sets a failed frame's `named_error` from the last AnchorError or ProgramError line that it
 * logged, unless it then failed with another code. The texts point into that line.
 */
void cu_read_anchor_error(CuArena *arena, CuFrame *frame);

/* The number in `custom program error: 0x1770`. */
CuCount cu_custom_error_code(CuText error);

/* One of the errors that Anchor itself raises, which no IDL lists. Any other code has no name. */
CuNamedError cu_anchor_framework_error(uint64_t code);

#endif
