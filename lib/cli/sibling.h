/* Our other programs and our data files, which are installed beside the running program. */
#ifndef CU_SIBLING_H
#define CU_SIBLING_H

#include "io/child.h"
#include "options.h"

/* The folder of the running executable, with no slash at its end. Absent when it is not known. */
CuText cu_own_folder(const CuInvocation *invocation);

/* The path of `name` among our data files. The build folder is laid out as an installation is. */
CuText cu_shared_path(const CuInvocation *invocation, const char *name);

/* The start of a command line: the program `name`, and flags for this run's verbosity. */
CuTexts cu_sibling_command(const CuInvocation *invocation, const char *name);

/* Appends the flags of `group` as this run was given them. */
void cu_pass_options(const CuInvocation *invocation, const CuOptionGroup *group, CuTexts *command);

/* A program that is not installed is exit 3. */
bool cu_start_sibling(CuContext *context, CuChild *child, const CuTexts *command,
                      CuChildStreams streams);

/* Waits, and makes its exit code this run's. It has printed its own error. */
bool cu_finish_sibling(CuContext *context, CuChild *child, const CuTexts *command);

/* Both steps, for a program whose standard output goes to the descriptor `output`. */
bool cu_run_sibling(CuContext *context, const CuTexts *command, int output);

#endif
