/* The processes that a process has started, at any depth. */
#ifndef CU_DESCENDANTS_H
#define CU_DESCENDANTS_H

#include <sys/types.h>

/*
 * Signals `root` and each of them. A process group would do the same, but would cut them off from
 * the terminal, and from whoever kills our own group.
 */
void cu_signal_with_descendants(pid_t root, int number);

#endif
