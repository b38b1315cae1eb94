/* What cu-parse writes. schemas/ gives their JSON form. */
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
    uint64_t line; /* of the input, counted from 1 */
    CuText program_id;
    CuText text;        /* a message, a failure's cause, or base64 data */
    uint64_t depth;     /* the N of `invoke [N]`; 0 in logs of 2020 */
    uint64_t units;     /* the X of `consumed X of Y` */
    uint64_t remaining; /* its Y, or what a reading printed */
    bool continues;     /* it is a further line of the last message */
} CuLineEvent;

/* An instruction as the transaction's message lists it. */
typedef struct CuCall {
    CuText program_id;
    CuText data;        /* the first 32 bytes, in hex */
    CuText whole_data;  /* its bytes, for a stage in cu-parse's own process; not in a record */
    CuText parsed_type; /* the name that jsonParsed gives in place of the data */
    bool inner;         /* it is a CPI of the last top-level call before it */
    CuCount data_bytes; /* the size of the whole data */
} CuCall;

typedef CU_LIST(CuCall) CuCalls;

/* Ends a transaction, with what the capture says of it besides its log lines. */
typedef struct CuCloseEvent {
    CuText signature;
    CuOutcome status;
    CuText error;
    CuCount units_consumed;    /* what the runtime charged */
    CuCount requested_limit;   /* the compute limit that the message sets */
    CuCount unit_price;        /* in micro-lamports for each CU requested */
    CuCount writable_accounts; /* how many it locks for writing */
    CuFootprint footprint;
    CuCalls calls;             /* in the order they run */
    bool tail_only;            /* only the last lines of the log were printed */
    CuText test;               /* a recording's `cuTest`, which overrides the source's test */
    CuText accounts_digest;    /* as in CuTransaction */
    CuText sends_digest;       /* likewise */
    CuText lost;               /* why the recorder saw the transaction and has no result */
    CuText unverified;         /* as in CuTransaction */
    CuPairs programs;          /* the hash of each, by its address */
    CuAnnotations annotations; /* one for each `invoke` line, or none */
} CuCloseEvent;

#endif
