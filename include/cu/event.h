/* What cu-parse writes. schemas/ describes every field. */
#ifndef CU_EVENT_H
#define CU_EVENT_H

#include <cu/transaction.h>

/* Says where the events after it come from, and ends any transaction before it. */
typedef struct CuSourceEvent {
    CuText file;
    CuText test;
    CuText scenario;
    CuExpected expected;
    bool live;
    bool empty;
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
    CuText data;
    CuText parsed_type;
    bool inner;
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
    bool tail_only;
} CuCloseEvent;

#endif
