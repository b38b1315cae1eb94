/* The parts of `cu-ci test`. */
#ifndef CU_TEST_H
#define CU_TEST_H

#include "capture/outline.h"
#include "cli/options.h"

/* Runs a line of shell to its end, with its output on stderr. Returns 0 or an errno value. */
int cu_run_line(CuArena *arena, CuText line, int *exit_code);

/* The start of cu-record's command line, which holds in any folder. */
CuTexts cu_recorder_command(CuInvocation *invocation);

/*
 * Records `command` in the current folder. True only if it wrote a capture, whatever the command's
 * exit code. A command that cannot start is exit 2, with cu-record's message already printed.
 */
bool cu_record_suite(CuInvocation *invocation, const CuTexts *recorder, const CuTexts *command,
                     const char *capture, CuOutline *outline);

/* The commit that HEAD and a ref last shared. */
typedef struct CuMergeBase {
    CuText ref;
    CuText commit;
    CuText prefix; /* the current folder in its repository, with a slash at the end; may be empty */
} CuMergeBase;

bool cu_find_merge_base(CuInvocation *invocation, CuText ref, CuMergeBase *base);

/*
 * Gives the path of that commit's capture, which it records unless the cache has it. `branch` is
 * the recording that it will be compared with.
 */
bool cu_record_merge_base(CuInvocation *invocation, const CuTexts *command, const CuMergeBase *base,
                          const CuOutline *branch, CuText *capture);

/* Compares the runs of --repeat, test by test. */
typedef struct CuRepeats CuRepeats;

CuRepeats *cu_repeats_create(void);
bool cu_add_repeat(CuContext *context, CuRepeats *repeats, CuText capture);
void cu_report_repeats(CuContext *context, const CuRepeats *repeats);
void cu_repeats_destroy(CuRepeats *repeats);

#endif
