#include "search_room.h"

#include "base/memory.h"
#include "base/number.h"
#include "solana.h"

#include <math.h>
#include <stdlib.h>

/* Prices that differ are rounded up to a step, of which the dearest address has this many. */
enum { ODDS = 30000, MAX_STEPS = 64 };

static int dearest_first(const void *a, const void *b) {
    return cu_order(*(const uint64_t *)b, *(const uint64_t *)a);
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static uint64_t divide_up(uint64_t a, uint64_t b) {
    return (a + b - 1) / cu_max(b, 1);
}

/* `chances[x]` is that of x steps. One more address accepts its bump, or adds a try and goes on. */
static void add_address(double *chances, size_t length, size_t try_steps) {
    for (size_t x = 0; x < length; x++)
        chances[x] = (chances[x] + (x >= try_steps ? chances[x - try_steps] : 0)) / 2;
}

uint64_t cu_room_for_searches(uint64_t *prices, size_t count, uint64_t repeats) {
    if (!count)
        return 0;
    /* The worst case is that the dearest searches are those of one address. */
    qsort(prices, count, sizeof *prices, dearest_first);
    uint64_t addresses[CU_MAX_COUNTED_SEARCHES] = {0};
    size_t address_count = divide_up(count, repeats);
    for (size_t i = 0; i < count; i++)
        addresses[i / repeats] += prices[i];
    uint64_t step = 0;
    for (size_t i = 0; i < address_count; i++)
        step = common_divisor(step, addresses[i]);
    step = cu_max(step, divide_up(addresses[0], MAX_STEPS));

    /* N addresses reject over 2 N + 32 bumps far more rarely than the odds allow. */
    size_t length = (2 * address_count + 32) * divide_up(addresses[0], step);
    double *chances = cu_allocate(length, sizeof *chances);
    chances[0] = 1;
    for (size_t i = 0; i < address_count; i++)
        add_address(chances, length, divide_up(addresses[i], step));
    size_t steps = 0;
    for (double risk = 1 - chances[0]; risk >= 1.0 / ODDS && steps + 1 < length;)
        risk -= chances[++steps];
    free(chances);
    return steps * step;
}

/*
 * The dearest try that fits is the worst case. The tries of two sets of keys differ with a mean of
 * 0, and a variance that is about their sum times the repeats. This gives the difference that is
 * four standard deviations: it solves more = 4 * sqrt(repeats * (tries + (tries + more))).
 */
uint64_t cu_room_for_unknown_work(uint64_t units, uint64_t repeats) {
    if (units < CU_CHEAPEST_TRY)
        return 0;
    uint64_t price = cu_min(units, CU_PDA_TRY_COST);
    uint64_t tries = cu_max(units / CU_PDA_TRY_COST, 1);
    double times = (double)cu_min(tries, repeats);
    double more = 8 * times + sqrt(64 * times * times + 32 * times * (double)tries);
    /* Every instruction of a log comes here, and without SSE4.1 ceil is a call. */
    int64_t whole = (int64_t)more;
    return cu_multiply((uint64_t)(whole + ((double)whole < more)), price);
}
