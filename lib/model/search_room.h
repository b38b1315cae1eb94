/*
 * The CU to leave for rejected bumps, so that under 1 in 30,000 sets of keys need more. Each try is
 * a fair coin. `repeats` is how often one address may be searched for, with the same luck each
 * time.
 */
#ifndef CU_SEARCH_ROOM_H
#define CU_SEARCH_ROOM_H

#include <cu/base.h>

enum {
    CU_CHEAPEST_TRY = 85 + 159, /* sol_sha256 of nothing, and sol_curve_validate_point */
    CU_MAX_COUNTED_SEARCHES = 256,
};

/*
 * Over what the searches cost when each first bump is accepted. `prices` has each one's price for a
 * try, from CU_CHEAPEST_TRY to the runtime's ceiling, and is sorted in place.
 */
uint64_t cu_room_for_searches(uint64_t *prices, size_t count, uint64_t repeats);

/* Over `units` of work, any of which may be one draw of searches of either kind. */
uint64_t cu_room_for_unknown_work(uint64_t units, uint64_t repeats);

#endif
