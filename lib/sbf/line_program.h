/* Prepares .debug_line for libdw, which sorts all of a unit's rows by address. */
#ifndef CU_LINE_PROGRAM_H
#define CU_LINE_PROGRAM_H

#include <cu/base.h>

/*
 * lld keeps the rows of the functions that it dropped, and counts them from address 0, so that in
 * sBPF v0 they lie over real code. This moves each sequence that does not begin between `low` and
 * `high` far past both. False when the table is corrupt.
 */
bool cu_move_dropped_sequences(char *table, size_t size, uint64_t low, uint64_t high);

#endif
