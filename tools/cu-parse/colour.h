/* The terminal's escape sequences, as they are left in a saved log. */
#ifndef CU_COLOUR_H
#define CU_COLOUR_H

#include "base/buffer.h"

/*
 * Leaves out the sequences that set colours or erase lines; any other stays as text. `out` has room
 * for all of `text`. `painted` says whether a sequence ended it.
 */
CuText cu_copy_without_colour(char *out, CuText text, bool *painted);

/* The same in the room of a buffer, but a text with no escape is given back as it is. */
CuText cu_remove_colour(CuBuffer *out, CuText text, bool *painted);

#endif
