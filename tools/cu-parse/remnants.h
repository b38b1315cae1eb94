/*
 * Runtime lines that do not stand whole at the end of a line: quoted, joined, wrapped or respaced.
 */
#ifndef CU_REMNANTS_H
#define CU_REMNANTS_H

#include "base/buffer.h"

/* Whether `at` lies in a string of JSON or of a dump. */
bool cu_is_quoted(CuText line, const char *at);

/* Where a log begins whose lines are joined by commas, or by a spelled-out `\n`; or NULL. */
const char *cu_find_joined_log(CuText text);

/* Removes and returns the next line of such a log. The last loses the text that follows it. */
CuText cu_take_joined_line(CuText *log);

/*
 * Whether text that is no runtime line holds an `invoke` or `consumed` line outside any string:
 * with more text behind it, or as one half of a wrapped line.
 */
bool cu_holds_unread_line(CuText text);

/* Whether it may be a runtime line from a web page, which made its spaces no-break ones. */
bool cu_has_hard_spaces(CuText text);
/* The text with plain spaces, in `out`. */
CuText cu_soften_spaces(CuBuffer *out, CuText text);

#endif
