/* Runs cu-trace beside a program that makes a capture, to add what the traces show. */
#ifndef CU_TRACING_H
#define CU_TRACING_H

#include "io/child.h"
#include "options.h"

typedef struct CuPriceSettings {
    bool legacy_cpi_price;
} CuPriceSettings;

extern const CuOptionGroup cu_price_options;

/* --profile. */
extern const CuOptionGroup cu_profile_options;
bool cu_wants_profile(const CuInvocation *invocation);

typedef struct CuTracingJob {
    CuTexts programs; /* .so files, besides those that the project has */
    bool luck_only;
    int output; /* gets the finished capture, once all of it has come */
} CuTracingJob;

typedef struct CuTracing {
    CuText queue; /* the folder that traces pass through */
    CuTexts command;
    CuChild child; /* the capture is written to its `input` */
    bool started;
} CuTracing;

/*
 * Tells the processes that start from now on to queue their traces, and starts cu-trace with this
 * run's symbol and price flags, if it has any. cu_end_tracing must follow, whatever this returns.
 */
bool cu_begin_tracing(CuInvocation *invocation, const CuTracingJob *job, CuTracing *tracing);

/* Ends the capture, and waits until it has been written. */
bool cu_end_tracing(CuInvocation *invocation, CuTracing *tracing);

#endif
