/* cmocka, after the headers that it needs. */
#ifndef CU_UNIT_H
#define CU_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

static inline void assert_text(CuText got, const char *wanted) {
    if (!cu_is(got, wanted))
        fail_msg("got `%.*s`, wanted `%s`", CU_SHOW(got), wanted);
}

/* xorshift64: seeded, so that a failure repeats. */
static inline uint64_t next_random(uint64_t *seed) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    return *seed ^= *seed << 17;
}

#endif
