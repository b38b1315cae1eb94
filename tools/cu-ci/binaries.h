/* Programs and their traces. cu-elf and cu-trace read them. */
#ifndef CU_BINARIES_H
#define CU_BINARIES_H

#include "cli/symbol_options.h"
#include "cli/tracing.h"
#include "cu-elf/options.h"
#include "io/child.h"
#include "io/output.h"

/* The flags that are passed on to those two. */
#define CU_BINARY_READER_GROUPS &cu_size_options, &cu_symbol_options, &cu_price_options

/* --program and --traces, for the commands that read captures. */
extern const CuOptionGroup cu_binary_options;

/*
 * Before a bench writes `capture`: has it trace if --profile says so, and in any case disowns the
 * traces of the capture that it replaces.
 */
bool cu_prepare_profile(CuInvocation *invocation, CuText capture);

/* Appends to a cu-record command the flags that --profile needs, if it was given. */
void cu_pass_profile_options(CuInvocation *invocation, CuTexts *recorder);

/* Whether --program was given. */
bool cu_names_programs(const CuInvocation *invocation);

/* The run's programs: those of --program, and else the config's. */
CuTexts cu_list_programs(CuInvocation *invocation);

/*
 * Pushes a `program` record for each program, and a `profile` for each trace: those of --traces,
 * and else those that a bench or an older release left beside a capture.
 */
bool cu_push_binaries(CuInvocation *invocation, const CuTexts *captures, CuStage *sink);

#endif
