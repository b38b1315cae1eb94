/* Other programs, started with posix_spawn and never through a shell. */
#ifndef CU_CHILD_H
#define CU_CHILD_H

#include "base/arena.h"

#include <sys/types.h>

/* In CuChildStreams: make a pipe, whose other end is then in the CuChild. */
enum { CU_PIPE = -1 };

/* The descriptor that each of the child's streams gets, or CU_PIPE. */
typedef struct CuChildStreams {
    int input;
    int output;
    int errors;
} CuChildStreams;

/* The ends of the pipes that were asked for; the others are -1. */
typedef struct CuChild {
    pid_t id;
    int input;
    int output;
    int errors;
} CuChild;

/* The first argument is the program. Each ends in NUL. Returns 0 or an errno value. */
int cu_spawn(CuChild *child, const CuTexts *arguments, CuChildStreams streams);

/* Closes the pipes and waits. Returns the exit code, or 128 and the signal that ended it. */
int cu_reap(CuChild *child);

enum { CU_SIGNAL_EXIT_BASE = 128 };

/*
 * While this is on, SIGHUP, SIGINT, SIGQUIT and SIGTERM do not end this process, which can then
 * clean up. They go to the child that cu_run_child waits for, and to all that it has started.
 */
void cu_relay_signals(bool on);
/* The last signal that was held in that way, or 0. */
int cu_relayed_signal(void);

/* cu_spawn and cu_reap, for streams that are no pipes. Returns 0 or an errno value. */
int cu_run_child(const CuTexts *arguments, CuChildStreams streams, int *exit_code);
/* The same for a child that relays signals itself, whose descendants would get each one twice. */
int cu_run_relaying_child(const CuTexts *arguments, CuChildStreams streams, int *exit_code);

#endif
