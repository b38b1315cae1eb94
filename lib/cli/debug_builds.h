/* What --profile needs of the programs that a test command builds. */
#ifndef CU_DEBUG_BUILDS_H
#define CU_DEBUG_BUILDS_H

/*
 * Tells every cargo that this process starts to keep debug information in release builds, unless
 * the user's own variables say otherwise. `anchor test` and `cargo test-sbf` always build again,
 * and would replace a file that has it.
 */
void cu_ask_for_debug_builds(void);

#endif
