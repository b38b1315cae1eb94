/* Programs and their traces. cu-elf and cu-trace read them, as they need libelf and libdw. */
#ifndef CU_BINARIES_H
#define CU_BINARIES_H

#include "cli/symbol_options.h"
#include "cu-elf/options.h"
#include "cu-trace/options.h"
#include "io/child.h"
#include "io/output.h"

/* The flags that are passed on to those two. */
#define CU_BINARY_READER_GROUPS &cu_size_options, &cu_symbol_options, &cu_price_options

/* --program and --traces, for the commands that read captures. */
extern const CuOptionGroup cu_binary_options;

/* --profile, for `cu-ci bench` and `cu-ci test`. */
extern const CuOptionGroup cu_profile_options;
bool cu_wants_profile(const CuInvocation *invocation);

/*
 * Before a bench writes `capture`: has it trace if --profile says so, and in any case disowns the
 * traces of the capture that it replaces.
 */
bool cu_prepare_profile(CuInvocation *invocation, CuText capture);

/* A recording whose traces are being folded. */
typedef struct CuProfiling {
    CuText queue; /* the folder that traces pass through */
    bool started;
    CuChild child;
    CuTexts command;
    CuNewFile file; /* where the profiles go */
} CuProfiling;

/*
 * Before cu-record writes `capture`: removes the profiles of the capture that it replaces. Under
 * --profile it also tells the hooks to trace, and starts cu-trace, which looks for programs and
 * sources in the folder `project`. cu_end_profiling must follow, whatever this returns.
 */
bool cu_begin_profiling(CuInvocation *invocation, CuText capture, CuText project,
                        CuProfiling *profiling);
/* Once the capture is written: waits for its profiles, which go to cu_profiles_path. */
bool cu_end_profiling(CuInvocation *invocation, CuProfiling *profiling);

CuText cu_profiles_path(CuArena *arena, CuText capture);

/* The run's programs: those of --program, and else the config's. */
CuTexts cu_list_programs(CuInvocation *invocation);

/*
 * Pushes a `program` record for each program, and a `profile` for each trace: those of --traces,
 * and else those that --profile left beside a capture.
 */
bool cu_push_binaries(CuInvocation *invocation, const CuTexts *captures, CuStage *sink);

#endif
