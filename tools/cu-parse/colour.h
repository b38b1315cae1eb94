/* The terminal's escape sequences, as they are left in a saved log. */
#ifndef CU_COLOUR_H
#define CU_COLOUR_H

#include "base/buffer.h"

/*
 * Removes those that set colours or erase lines; any other is left as text. Gives
 * `text` itself when it has none, and else a text in `out`. `painted` says whether one ended it.
 */
CuText cu_remove_colour(CuBuffer *out, CuText text, bool *painted);

#endif
