/* Runtime lines that do not stand whole at the end of a line: in a string, joined, or wrapped. */
#ifndef CU_REMNANTS_H
#define CU_REMNANTS_H

#include <cu/base.h>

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

#endif
