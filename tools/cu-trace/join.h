/* The one place where a trace is tied to a call in a log. All that follows goes by an id. */
#ifndef CU_JOIN_H
#define CU_JOIN_H

#include "trace.h"

/* A trace that calls may take. Invocations that ran alike share one CuTrace. */
typedef struct CuOffer {
    CuTrace *trace;
    CuText scenario; /* absent when it may be of any */
    size_t files;    /* how many traces on disk it stands for */
    bool in_order;   /* its file was numbered as the calls ended, and not named by a hash */
    bool taken;
} CuOffer;

typedef CU_LIST(CuOffer) CuOffers;

/* Adds to the files of an equal offer, if there is one. */
void cu_offer_trace(CuArena *arena, CuOffers *offers, CuOffer offer);

typedef struct CuLoggedCall {
    CuText program_id;
    CuText scenario;
    uint64_t units; /* its own */
    bool failed;
    bool drained;    /* it was charged all that the transaction had left */
    uint64_t times;  /* for the caller to count equal calls */
    CuOffer *offer;  /* NULL while it has no trace */
    bool has_rivals; /* other traces fit it as well, and agree with that one only on its searches */
} CuLoggedCall;

typedef CU_LIST(CuLoggedCall *) CuLoggedCalls;

/* False when the log does not show the frame's own cost. */
bool cu_read_call(const CuTransaction *transaction, const CuFrame *frame, CuLoggedCall *call);

/* The calls are in the order that they ended. One that several traces fit alike gets no profile. */
void cu_join_calls(const CuLoggedCalls *calls, CuOffers *offers);

/* Pushes the transactions of whatever cu-parse reads. */
bool cu_read_transactions(CuContext *context, const CuTexts *paths, CuStage *sink);

#endif
