#include "http.h"

#include "base/number.h"
#include "io/input.h"
#include "secrets.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>

enum {
    FIRST_WAIT_MS = 500,
    MOST_DOUBLINGS = 6,
    NAP_MS = 100,
    SECONDARY_LIMIT_SECONDS = 60,
    CONNECT_SECONDS = 15,
    MAX_TIMEOUT_SECONDS = 86400,
    QUOTED_BYTES = 300,
};

/* What the headers of one response say. */
typedef struct Headers {
    bool has_next_page;
    bool quota_spent;
    CuCount quota_reset; /* seconds since 1970 */
    CuCount retry_after; /* seconds from now */
} Headers;

struct CuHttp {
    CuContext *context;
    CuArena arena;
    CURL *curl;
    struct curl_slist *request_headers;
    CuText url;
    CuText origin;
    CuTexts secrets;
    uint64_t retries;
    double timeout;
    bool has_answered;
    CuBuffer target;
    CuBuffer quoted;
    /* The attempt in hand. */
    CuHttpSink *sink;
    Headers headers;
    CuBuffer body;
};

static uint64_t seconds_until(uint64_t moment) {
    return cu_subtract(moment, (uint64_t)time(NULL));
}

static CuCount read_retry_after(CuHttp *http, CuText value) {
    uint64_t seconds = 0;
    if (cu_parse_count(value, &seconds))
        return cu_count(seconds);
    time_t moment = curl_getdate(cu_copy(&http->arena, value).data, NULL);
    return moment < 0 ? (CuCount){0} : cu_count(seconds_until((uint64_t)moment));
}

static size_t on_header(char *bytes, size_t size, size_t count, void *argument) {
    CuHttp *http = argument;
    Headers *headers = &http->headers;
    CuText value = {bytes, size * count};
    CuText name = cu_take_until(&value, ':');
    value = cu_trim(value);
    if (cu_equal_ignoring_case(name, CU_TEXT("link")))
        headers->has_next_page |= cu_contains(value, "rel=\"next\"");
    else if (cu_equal_ignoring_case(name, CU_TEXT("retry-after")))
        headers->retry_after = read_retry_after(http, value);
    else if (cu_equal_ignoring_case(name, CU_TEXT("x-ratelimit-remaining")))
        headers->quota_spent = cu_is(value, "0");
    else if (cu_equal_ignoring_case(name, CU_TEXT("x-ratelimit-reset")))
        headers->quota_reset.known = cu_parse_count(value, &headers->quota_reset.value);
    return size * count;
}

static long status_of(const CuHttp *http) {
    long status = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *argument) {
    CuHttp *http = argument;
    CuText part = {bytes, size * count};
    if (http->sink && cu_http_succeeded(status_of(http)))
        return http->sink->take(http->sink, part) ? part.length : 0;
    if (http->body.length + part.length > CU_HTTP_MAX_BODY_BYTES)
        return cu_fail(http->context, CU_EXIT_UNMEASURED, "%s sent a reply of more than %d MiB",
                       http->origin.data, CU_HTTP_MAX_BODY_BYTES >> 20);
    cu_put(&http->body, part);
    return part.length;
}

static int on_progress(__attribute__((unused)) void *argument,
                       __attribute__((unused)) curl_off_t to_receive,
                       __attribute__((unused)) curl_off_t received,
                       __attribute__((unused)) curl_off_t to_send,
                       __attribute__((unused)) curl_off_t sent) {
    return cu_interrupted();
}

/* Absent unless `url` is a valid http or https one. */
static CuText origin_of(CuArena *arena, const char *url) {
    CURLU *parts = curl_url();
    if (!parts)
        cu_out_of_memory();
    char *scheme = NULL;
    char *host = NULL;
    char *port = NULL;
    CuText origin = {0};
    if (curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
        curl_url_get(parts, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
        curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
        (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0)) {
        curl_url_get(parts, CURLUPART_PORT, &port, 0);
        origin = cu_format(arena, "%s://%s%s%s", scheme, host, port ? ":" : "", port ? port : "");
    }
    curl_free(scheme);
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(parts);
    return origin;
}

static void add_header(CuHttp *http, const char *line) {
    http->request_headers = curl_slist_append(http->request_headers, line);
    if (!http->request_headers)
        cu_out_of_memory();
}

static void configure(CuHttp *http, const CuHttpSettings *settings) {
    add_header(http, "Content-Type: application/json");
    add_header(http, "Expect:"); /* no round trip to ask leave for a long body */
    for (const char *const *line = settings->headers; line && *line; line++)
        add_header(http, *line);
    if (settings->token) {
        add_header(http, cu_format(&http->arena, "Authorization: Bearer %s", settings->token).data);
        CuText token = cu_copy(&http->arena, cu_text(settings->token));
        *CU_APPEND(&http->arena, http->secrets) = token;
    }
    CURL *curl = http->curl;
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, http->request_headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "cu-tools/" CU_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)cu_max(cu_round(http->timeout * 1000), 1));
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, http);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    /* curl(1) reads this variable, but its library does not. */
    const char *authorities = getenv("CURL_CA_BUNDLE");
    if (authorities && *authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
}

static bool set_up(CuHttp *http, const CuHttpSettings *settings) {
    http->url = cu_copy(&http->arena, cu_trim(cu_text(settings->url)));
    http->origin = origin_of(&http->arena, http->url.data);
    if (!http->origin.data)
        return cu_fail(http->context, CU_EXIT_USAGE,
                       "%s must be a URL that begins with http:// or https://",
                       settings->url_source);
    http->retries = settings->retries.known ? settings->retries.value : CU_HTTP_RETRIES;
    http->timeout = settings->timeout.known ? settings->timeout.value : CU_HTTP_TIMEOUT_SECONDS;
    if (http->timeout <= 0 || http->timeout > MAX_TIMEOUT_SECONDS)
        return cu_fail(http->context, CU_EXIT_USAGE,
                       "--timeout must be more than 0 seconds, and at most %d",
                       MAX_TIMEOUT_SECONDS);
    cu_find_url_secrets(&http->arena, http->url, &http->secrets);
    configure(http, settings);
    return true;
}

CuHttp *cu_http_open(CuContext *context, const CuHttpSettings *settings) {
    CuHttp *http = cu_allocate(1, sizeof *http);
    http->context = context;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK)
        http->curl = curl_easy_init();
    if (!http->curl)
        cu_set_error(context, CU_EXIT_DATA, "libcurl could not start");
    else if (set_up(http, settings))
        return http;
    cu_http_close(http);
    return NULL;
}

void cu_http_close(CuHttp *http) {
    if (!http)
        return;
    curl_easy_cleanup(http->curl);
    curl_slist_free_all(http->request_headers);
    curl_global_cleanup();
    cu_buffer_free(&http->target);
    cu_buffer_free(&http->quoted);
    cu_buffer_free(&http->body);
    cu_arena_free(&http->arena);
    free(http);
}

const char *cu_http_origin(const CuHttp *http) {
    return http->origin.data;
}

const char *cu_http_quote(CuHttp *http, CuText text) {
    http->quoted.length = 0;
    cu_put_redacted(&http->quoted, text, &http->secrets, QUOTED_BYTES);
    cu_putc(&http->quoted, '\0');
    return http->quoted.data;
}

static bool not_interrupted(CuHttp *http) {
    return !cu_interrupted() || cu_fail(http->context, CU_EXIT_INTERRUPTED, "interrupted");
}

/* GitHub may tell of this one in the body alone, under 403 or 429. */
static bool is_secondary_limit(const CuHttp *http) {
    return cu_contains(cu_buffer_text(&http->body), "secondary rate limit");
}

/* How long the last response asked us to stay away, in the order that GitHub documents. */
static CuCount seconds_asked(const CuHttp *http) {
    const Headers *headers = &http->headers;
    if (headers->retry_after.known)
        return headers->retry_after;
    if (headers->quota_spent && headers->quota_reset.known)
        return cu_count(cu_add(seconds_until(headers->quota_reset.value), 1));
    return is_secondary_limit(http) ? cu_count(SECONDARY_LIMIT_SECONDS) : (CuCount){0};
}

static bool give_up(CuHttp *http, const CuHttpRequest *request, CuText why) {
    CuText attempts = cu_format(&http->arena, " after %" PRIu64 " attempts", request->retried + 1);
    return cu_fail(http->context, CU_EXIT_UNMEASURED, "%s at %s failed%s: %s", request->what,
                   http->origin.data, request->retried ? attempts.data : "",
                   cu_http_quote(http, why));
}

bool cu_http_back_off(CuHttp *http, CuHttpRequest *request, CuText why) {
    CuCount asked = seconds_asked(http);
    if (asked.value > CU_HTTP_MAX_WAIT_SECONDS)
        return give_up(http, request,
                       cu_format(&http->arena, "%.*s; the server asks for a wait of %" PRIu64 " s",
                                 CU_SHOW(why), asked.value));
    if (request->retried >= http->retries)
        return give_up(http, request, why);
    uint64_t wait = asked.known
                        ? asked.value * 1000
                        : (uint64_t)FIRST_WAIT_MS << cu_min(request->retried, MOST_DOUBLINGS);
    request->retried++;
    cu_note(http->context, CU_NOTE, "%s: %s; trying again in %g s", request->what,
            cu_http_quote(http, why), (double)wait / 1000);
    for (; wait && !cu_interrupted(); wait = cu_subtract(wait, NAP_MS))
        poll(NULL, 0, (int)cu_min(wait, NAP_MS));
    return not_interrupted(http);
}

static CURLcode attempt(CuHttp *http, const CuHttpRequest *request) {
    CuText base = http->url;
    if (request->path)
        cu_take_suffix(&base, "/");
    http->target.length = 0;
    cu_printf(&http->target, "%.*s%s", CU_SHOW(base), request->path ? request->path : "");
    curl_easy_setopt(http->curl, CURLOPT_URL, http->target.data);
    curl_easy_setopt(http->curl, CURLOPT_HTTPGET, 1L);
    if (request->body.data) {
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, request->body.data);
    }
    curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, request->method);
    http->headers = (Headers){0};
    http->body.length = 0;
    http->sink = request->sink;
    if (http->sink)
        http->sink->restart(http->sink);
    CURLcode code = cu_interrupted() ? CURLE_ABORTED_BY_CALLBACK : curl_easy_perform(http->curl);
    http->has_answered |= status_of(http) != 0;
    cu_note(http->context, CU_DEBUG, "%s at %s: HTTP %ld", request->what, http->origin.data,
            status_of(http));
    return code;
}

/* GitHub reports its limits as 403 too, and then the reply tells them from a lack of rights. */
static bool is_rate_limit(const CuHttp *http, long status) {
    return status == 429 ||
           (status == 403 && (http->headers.retry_after.known || http->headers.quota_spent ||
                              is_secondary_limit(http)));
}

static bool is_passing_status(long status) {
    return status == 408 || status == 500 || (status >= 502 && status <= 504) ||
           (status >= 520 && status <= 524); /* Cloudflare's, in front of most providers */
}

static bool is_passing_fault(const CuHttp *http, CURLcode code) {
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return http->has_answered; /* on the first request, the URL is likely wrong */
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_BAD_CONTENT_ENCODING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

static CuText describe_fault(CuHttp *http, CURLcode code, long status) {
    if (code == CURLE_OK)
        return cu_format(&http->arena, "%s (HTTP %ld)",
                         is_rate_limit(http, status) ? "rate limited" : "server error", status);
    if (code == CURLE_OPERATION_TIMEDOUT)
        return cu_format(&http->arena, "timed out (--timeout is %g s)", http->timeout);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return CU_TEXT("its certificate could not be verified; check the host name, or name its "
                       "authority's PEM file in CURL_CA_BUNDLE");
    return cu_text(code == CURLE_PARTIAL_FILE ? "the reply was cut short"
                                              : curl_easy_strerror(code));
}

bool cu_http_send(CuHttp *http, CuHttpRequest *request, CuHttpResponse *response) {
    for (;;) {
        CURLcode code = attempt(http, request);
        if ((code == CURLE_WRITE_ERROR && http->context->exit) || !not_interrupted(http))
            return false;
        long status = status_of(http);
        bool limited = code == CURLE_OK && is_rate_limit(http, status);
        if (code == CURLE_OK && !limited && !is_passing_status(status)) {
            *response =
                (CuHttpResponse){status, http->headers.has_next_page, cu_buffer_text(&http->body)};
            return true;
        }
        bool passing = code == CURLE_OK || is_passing_fault(http, code);
        CuText why = describe_fault(http, code, status);
        if (!limited && (!passing || request->at_most_once))
            return give_up(http, request, why);
        if (!cu_http_back_off(http, request, why))
            return false;
    }
}
