/* Programs and their traces. cu-elf and cu-trace read them, as they need libelf and libdw. */
#ifndef CU_BINARIES_H
#define CU_BINARIES_H

#include "cli/symbol_options.h"
#include "cu-elf/options.h"
#include "cu-trace/options.h"

/* The flags that are passed on to those two. */
#define CU_BINARY_READER_GROUPS &cu_size_options, &cu_symbol_options, &cu_price_options

/* --program and --traces, for the commands that read captures. */
extern const CuOptionGroup cu_binary_options;

/* --profile, for `cu-ci bench`. */
extern const CuOptionGroup cu_profile_options;
bool cu_wants_profile(const CuInvocation *invocation);

/*
 * Before a bench writes `capture`: has it trace if --profile says so, and in any case disowns the
 * traces of the capture that it replaces.
 */
bool cu_prepare_profile(CuInvocation *invocation, CuText capture);

/* The run's programs: those of --program, and else the config's. */
CuTexts cu_list_programs(CuInvocation *invocation);

/*
 * Pushes a `program` record for each program, and a `profile` for each trace: those of --traces,
 * and else those that --profile left in NAME.traces beside a capture NAME.log.
 */
bool cu_push_binaries(CuInvocation *invocation, const CuTexts *captures, CuStage *sink);

#endif
