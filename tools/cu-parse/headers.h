/*
 * The text around a transaction's lines in `solana logs`, `solana confirm -v`, Anchor's
 * program-logs and Surfpool, and the heading over the last lines in a web3.js or Kit error.
 */
#ifndef CU_HEADERS_H
#define CU_HEADERS_H

#include "events.h"

typedef enum CuHeaderPart {
    CU_OUTSIDE,
    CU_IN_HEAD,
    CU_IN_BODY,
    CU_IN_COPY,     /* Surfpool repeats lines that have been read already */
    CU_BEFORE_TAIL, /* the line before was `Logs:` */
} CuHeaderPart;

typedef struct CuHeader {
    CuHeaderPart part;
    CuTailKind tail;
} CuHeader;

/* Reads a line that is not the runtime's. Sets `taken` when it belongs to a header. */
bool cu_read_header(CuHeader *header, CuEvents *events, CuText text, bool in_frame, bool saw_logger,
                    bool *taken);

/* The first runtime line after a header has come. */
bool cu_begin_body(CuHeader *header, CuEvents *events);

/* A line of another source has come. */
bool cu_leave_record(CuHeader *header, CuEvents *events);

#endif
