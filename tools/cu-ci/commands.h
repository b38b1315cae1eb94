/* The commands of cu-ci. main.c lists them. */
#ifndef CU_COMMANDS_H
#define CU_COMMANDS_H

#include "cli/options.h"

extern const CuCommand cu_replay_command;
extern const CuCommand cu_run_command, cu_compare_command, cu_ci_command, cu_inspect_command;
extern const CuCommand cu_save_command, cu_approve_command, cu_prune_command;
bool cu_run_ci(CuInvocation *invocation);

extern const CuCommand cu_test_command, cu_init_command, cu_explain_command, cu_bench_command;
extern const CuCommand cu_import_command, cu_comment_command, cu_trend_command;

#endif
