/* The parts of `cu-ci test`. */
#ifndef CU_TEST_H
#define CU_TEST_H

#include "cli/options.h"

/* Captures of other commits, and the lock that lets one `cu-ci test` run at a time. */
#define CU_TEST_CACHE ".cu/cache"

/* Runs a program to its end. Its output goes to stderr, unless `output` is another descriptor. */
int cu_run_unattended(const CuTexts *command, int output, int *exit_code);

/* The command that runs one line of shell. */
CuTexts cu_shell_command(CuArena *arena, CuText line);

/*
 * Records `command` in the current folder. True only if it wrote a capture, whatever the command's
 * exit code.
 */
bool cu_record_suite(CuInvocation *invocation, const CuTexts *command, const char *capture,
                     int *exit_code);

/* Exit 3 unless the capture holds a sample. cu-record has said why it does not. */
bool cu_check_recorded(CuContext *context, const char *capture, int exit_code);

/* The commit that HEAD and a ref last shared. */
typedef struct CuMergeBase {
    CuText ref;
    CuText commit;
    CuText prefix; /* the current folder in its repository, with a slash at the end; may be empty */
} CuMergeBase;

bool cu_find_merge_base(CuInvocation *invocation, CuText ref, CuMergeBase *base);

/* Gives the path of that commit's capture, which it records unless the cache has it. */
bool cu_record_merge_base(CuInvocation *invocation, const CuTexts *command, const CuMergeBase *base,
                          CuText *capture);

/* Compares the runs of --repeat, test by test. */
typedef struct CuRepeats CuRepeats;

CuRepeats *cu_repeats_create(void);
bool cu_add_repeat(CuContext *context, CuRepeats *repeats, CuText capture);
void cu_report_repeats(CuContext *context, const CuRepeats *repeats);
void cu_repeats_destroy(CuRepeats *repeats);

#endif
