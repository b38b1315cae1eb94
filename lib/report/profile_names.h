/* Profiles, functions and source files as people are shown them. */
#ifndef CU_PROFILE_NAMES_H
#define CU_PROFILE_NAMES_H

#include "base/arena.h"

#include <cu/binary.h>

/* `PROGRAM in SCENARIO (TEST)`, with as much of that as is known. */
CuText cu_profile_title(CuArena *arena, const CuProfile *profile);

typedef CU_LIST(const CuProfile *) CuProfileRanking;

/*
 * The most expensive first. A file that ran at several addresses is the program `FILE at ADDRESS`.
 */
CuProfileRanking cu_rank_profiles(CuArena *arena, const CuProfiles *profiles);

/* A name that is too long loses its modules first, and keeps its crate, type and method. */
CuText cu_short_function(CuArena *arena, CuText name, size_t columns);

/*
 * An absolute path that is too long keeps the folder of its crate and the name of its file. The
 * project's own are relative, and stay whole so that they can be clicked.
 */
CuText cu_short_path(CuArena *arena, CuText path, size_t columns);

/* `FILE:LINE`. */
CuText cu_place(CuArena *arena, CuText file, uint64_t line);

#endif
