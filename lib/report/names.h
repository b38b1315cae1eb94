/* Names as people are shown them. Records, baselines and data formats keep the names as they are.
 */
#ifndef CU_NAMES_H
#define CU_NAMES_H

#include "base/arena.h"

/*
 * For a scenario, a call path or a sentence. The address of a well-known mainnet program becomes
 * its label, and any other address its first and last four characters. The result ends in NUL.
 */
CuText cu_display_name(CuArena *arena, CuText text);

#endif
