/* What cu-parse writes. schemas/ describes every field. */
#ifndef CU_EVENT_H
#define CU_EVENT_H

#include <cu/transaction.h>

/* Says where the events after it come from, and ends any transaction before it. */
typedef struct CuSourceEvent {
    CuText file;
    CuText test;     /* the one that is running */
    CuText scenario; /* the name on the last CU_SCENARIO line */
    CuExpected expected;
    bool live;          /* the transactions are repeats of one scenario */
    bool empty;         /* the file has been read, and held no transaction */
    CuText test_binary; /* the Rust test binary that `test` is in */
    bool named;         /* with `empty`: it was asked for, and not just found in a folder */
    CuText problem;     /* the file has been read, and this is why no gate may pass on it */
} CuSourceEvent;

/* One log line, or `open`. The record's type says which members it uses. */
typedef struct CuLineEvent {
    uint64_t line;
    CuText program_id;
    CuText text;
    uint64_t depth;
    uint64_t units;
    uint64_t remaining;
    bool continues;
} CuLineEvent;

/* An instruction as the envelope lists it. */
typedef struct CuCall {
    CuText program_id;
    CuText data;        /* the first 32 bytes, in hex */
    CuText parsed_type; /* the name that jsonParsed gives in place of the data */
    bool inner;         /* it is a CPI of the last top-level call before it */
    CuCount data_bytes; /* the size of the whole data */
} CuCall;

typedef CU_LIST(CuCall) CuCalls;

typedef struct CuCloseEvent {
    CuText signature;
    CuOutcome status;
    CuText error;
    CuCount units_consumed;
    CuCount requested_limit;
    CuCount heap_bytes;
    CuCount unit_price;
    CuCount writable_accounts;
    CuCalls calls;
    bool tail_only;         /* only the last lines of the log were printed */
    CuText test;            /* a recording's `cuTest`, which overrides the source's test */
    CuText accounts_digest; /* as in CuTransaction */
    CuText lost;            /* why the recorder saw the transaction and has no result */
} CuCloseEvent;

#endif
