/* Names as people are shown them. Records, baselines and data formats keep them whole. */
#ifndef CU_NAMES_H
#define CU_NAMES_H

#include "base/arena.h"
#include "base/context.h"

/*
 * For a scenario, a call path or a sentence. The address of a well-known mainnet program becomes
 * its label, and any other address its first and last four characters. The result ends in NUL.
 */
CuText cu_display_name(CuArena *arena, CuText text);

/* Removes and returns the first call or [scope] of a call path. */
CuText cu_take_path_step(CuText *path);

/* `a, b and c`. Past `most` names it is `a, b and 7 more`. */
CuText cu_list_names(CuArena *arena, const CuTexts *names, size_t most);

/*
 * Finds the scenario that a person means: by its whole name, as it is kept or as it is shown, or
 * else by the end of it. No match, or several, is exit 2 with the candidates in the message.
 */
bool cu_select_name(CuContext *context, CuArena *arena, const CuTexts *names, CuText wanted,
                    size_t *index);

#endif
