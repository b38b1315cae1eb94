/*
 * A capture may be traced long after it was recorded, when its programs have been built again and
 * their source has changed. So each recording leaves a copy of both in the cache.
 */
#ifndef CU_REPLAY_SOURCES_H
#define CU_REPLAY_SOURCES_H

#include "capture/outline.h"

/*
 * Copies those of the current folder's project to the cache of the project in `home`. A copy that
 * fails costs only the lines of a later profile.
 */
void cu_keep_sources(CuArena *arena, CuText home, const CuOutline *outline);

/*
 * The folder in which to trace a capture of that time: absent for the current one, if that is still
 * as it was. With no copy it is `empty`, which this makes, since today's source would give the
 * wrong lines.
 */
CuText cu_find_sources(CuArena *arena, int64_t recorded, const CuOutline *outline, CuText empty);

#endif
