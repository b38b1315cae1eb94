/*
 * The parts of a test's name, which is `FILE > GROUP > TITLE` or `BINARY > module::title`. The
 * hooks add ` (2)` to the second test of one name, and ` > (before each)` for its set-up.
 */
#ifndef CU_TEST_NAMES_H
#define CU_TEST_NAMES_H

#include "base/arena.h"

/* Empty for a name of one part. */
CuText cu_file_of_test(CuText name);

/* All but the file. */
CuText cu_titles_of_test(CuText name);

/* The test that a `(before each)` or the like belongs to; any other name as it is. */
CuText cu_test_without_set_up(CuText name);

/* With the set-up that follows it, if any. */
CuText cu_last_title_of_test(CuText name);

/* The name that it shares with its namesakes, and that name with a number of 2 or more. */
CuText cu_unnumbered_test(CuArena *arena, CuText name);
CuText cu_numbered_test(CuArena *arena, CuText name, size_t number);

/* How many parts of the first are also parts of the second. */
size_t cu_shared_titles(CuText name, CuText other);

CuText cu_without_digits(CuArena *arena, CuText name);

#endif
