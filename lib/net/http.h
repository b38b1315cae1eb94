/*
 * HTTP to one server over one kept connection, with gzip, a time-out and bounded retries.
 * Redirects are not followed, so a secret goes only where the user sent it. Programs that use
 * this link with -lcurl.
 */
#ifndef CU_HTTP_H
#define CU_HTTP_H

#include "base/buffer.h"
#include "base/context.h"

enum {
    CU_HTTP_TIMEOUT_SECONDS = 60,
    CU_HTTP_RETRIES = 4,
    CU_HTTP_MAX_WAIT_SECONDS = 120, /* a server that asks for more is given up on at once */
    CU_HTTP_MAX_BODY_BYTES = 64 << 20,
};

typedef struct CuHttp CuHttp;

typedef struct CuHttpSettings {
    const char *url;
    const char *url_source;     /* where the user gave it, for errors: "--rpc" */
    const char *token;          /* sent as a bearer token; may be NULL */
    const char *const *headers; /* more of them, ending in NULL; may be NULL */
    CuReal timeout;             /* seconds for one attempt */
    CuCount retries;
} CuHttpSettings;

/* Takes the body of a 2xx response as it arrives. */
typedef struct CuHttpSink CuHttpSink;
struct CuHttpSink {
    void (*restart)(CuHttpSink *self);           /* before each attempt */
    bool (*take)(CuHttpSink *self, CuText part); /* false after filling the context */
};

typedef struct CuHttpRequest {
    const char *what;   /* for messages: "getBlock" */
    const char *method; /* NULL is POST */
    const char *path;   /* appended to the URL; may be NULL */
    CuText body;        /* JSON; absent for none */
    CuHttpSink *sink;   /* NULL keeps the body in the response */
    bool at_most_once;  /* repeat it only when the server is known not to have acted */
    uint64_t retried;   /* starts at 0 */
} CuHttpRequest;

typedef struct CuHttpResponse {
    long status;
    bool has_next_page; /* a Link header says so */
    CuText body;        /* valid until the next request */
} CuHttpResponse;

/* NULL after an error, which is exit 2 and does not quote the URL. */
CuHttp *cu_http_open(CuContext *context, const CuHttpSettings *settings);
/* Takes NULL. */
void cu_http_close(CuHttp *http);

/*
 * True with a response of any status that another attempt would not change. Rate limits, 5xx,
 * time-outs and cut replies are retried, and are exit 3 when the retries run out.
 */
bool cu_http_send(CuHttp *http, CuHttpRequest *request, CuHttpResponse *response);

/* For a fault that only the caller can see: waits to send again, or fails with exit 3 and `why`. */
bool cu_http_back_off(CuHttp *http, CuHttpRequest *request, CuText why);

/* Scheme, host and port: the parts of the URL that hold no key. */
const char *cu_http_origin(const CuHttp *http);

/* The start of a server's text, less the token and the URL's keys. Valid until the next call. */
const char *cu_http_quote(CuHttp *http, CuText text);

static inline bool cu_http_succeeded(long status) {
    return status >= 200 && status < 300;
}

#endif
