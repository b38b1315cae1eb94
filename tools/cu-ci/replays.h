/*
 * Has cu-replay work out what a report needs and its captures lack. What it writes is read in their
 * place, under their names, until cu_end_replays.
 */
#ifndef CU_REPLAYS_H
#define CU_REPLAYS_H

#include "cli/options.h"

#include <cu/report.h>

typedef struct CuReplays {
    CuInvocation *invocation;
    CuTexts inputs;      /* the run's captures that have state */
    CuText reference;    /* that of --against, if it has state */
    bool can_read_again; /* no input is a pipe */
    CuPairs earlier_stand_ins;
    CuText folder;
    uint64_t files;  /* that have been written there */
    bool has_failed; /* cu-replay has said why, and is not tried again */
} CuReplays;

/* Nothing is run, or read beyond each input's first line. */
CuReplays cu_begin_replays(CuInvocation *invocation);
void cu_end_replays(CuReplays *replays);

/* Has the file at `path` read in place of the capture. */
void cu_stand_in(CuInvocation *invocation, CuText capture, CuText path);

/* The start of cu-replay's command line. */
CuTexts cu_replay_arguments(CuInvocation *invocation, CuText name);

/* For --cluster: the inputs are replayed on its programs. An input with no state is exit 3. */
bool cu_replay_on_cluster(CuReplays *replays);

/* Which transactions replay is to study. All zeros is all those of the run. */
typedef struct CuReplayChoice {
    CuTexts tests;  /* if there are any, only theirs */
    CuCounts costs; /* if there are any, only those in which something has one of them */
    bool reference_too;
} CuReplayChoice;

/* These are true when a capture has gained something. Where replay cannot run, a note says so. */
bool cu_add_luck(CuReplays *replays, CuReplayChoice choice);
bool cu_trace_captures(CuReplays *replays, CuReplayChoice choice);
/* Gives the reference a run of these tests on its own programs. */
bool cu_add_partners(CuReplays *replays, CuTexts tests);

#endif
