/* What a transaction cost. */
#ifndef CU_ACCOUNTING_H
#define CU_ACCOUNTING_H

#include "frames.h"

/* What the stream showed of where a transaction begins and ends. */
typedef struct CuBounds {
    bool stated;      /* the capture says so */
    bool mixed;       /* parallel tests hide it */
    CuText cut_cause; /* why lines of it are missing, when the reader knew */
    uint64_t cut_line;
} CuBounds;

/* Fills in every figure, the status and the warnings from the frames and the envelope's facts. */
void cu_account(CuArena *arena, CuTransaction *transaction, const CuCloseEvent *facts,
                const CuBounds *bounds);

#endif
