/* A conversation with a jq process: lines go in, and lines come out. */
#ifndef CU_JQ_H
#define CU_JQ_H

#include "base/buffer.h"
#include "io/child.h"

/* No rule needs this long, and a CI job should not hang on one that loops. */
enum { CU_JQ_PATIENCE_SECONDS = 30 };

/* A zeroed one is stopped. */
typedef struct CuJq {
    bool running;
    CuChild child;
    int input[2];    /* the read end stays open here too, so that no write can raise SIGPIPE */
    CuText unsent;   /* the caller sets it; cu_jq_listen sends it as jq takes it */
    CuBuffer heard;  /* from its standard output */
    size_t answered; /* how much of that has been handed out */
    CuBuffer errors; /* the start of its standard error */
} CuJq;

typedef enum CuJqReply { CU_JQ_LINE, CU_JQ_ENDED, CU_JQ_SILENT } CuJqReply;

/* `program` ends in NUL. Returns 0 or an errno value. */
int cu_jq_start(CuJq *jq, CuText program);

/* Waits for the next line of output, which is valid until the next call. */
CuJqReply cu_jq_listen(CuJq *jq, CuText *line);

/* jq's first line on standard error, less its talk of shells and of our program's lines. */
CuText cu_jq_complaint(const CuJq *jq);

void cu_jq_stop(CuJq *jq);

#endif
