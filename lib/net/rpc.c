#include "rpc.h"

#include "compact.h"
#include "http.h"
#include "io/output.h"
#include "io/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A reply that is streamed goes to the spool file each time this much of it is in memory. */
enum { SPILL_BYTES = 1 << 20 };

typedef enum Treatment { FAIL, RETRY, SKIP } Treatment;

typedef struct KnownError {
    const char *code;
    Treatment treatment;
    const char *advice;
} KnownError;

#define NEEDS_ARCHIVE "; use a node that keeps the full history"

static const KnownError known_errors[] = {
    {"-32001", FAIL, NEEDS_ARCHIVE}, /* block cleaned up */
    {"-32004", RETRY, ""},           /* block not available yet */
    {"-32005", RETRY, ""},           /* node is behind */
    {"-32007", SKIP, ""},            /* slot skipped */
    {"-32009", SKIP, ""},            /* the same, in long-term storage */
    {"-32011", FAIL, NEEDS_ARCHIVE}, /* no transaction history */
    {"-32014", RETRY, ""},           /* block status not ready */
    {"-32015", FAIL, "; cu-tools reads transactions up to version 1"},
    {"-32016", RETRY, ""}, /* minimum slot not reached */
    {"-32019", RETRY, ""}, /* long-term storage unreachable */
    /* The node that is asked for the next page may not have the last one's signature yet. */
    {"-32020", RETRY, NEEDS_ARCHIVE},
    {"-32021", RETRY, ""}, /* no slot history, as just after a restart */
    {"-32429", RETRY, ""}, /* providers' rate limits */
    {"429", RETRY, ""},
};

struct CuRpc {
    CuHttpSink sink;
    CuContext *context;
    CuHttp *http;
    CuCommitment commitment;
    CuArena scratch;
    int spool; /* an unlinked file, or -1 until one is needed */
    /* The reply in hand: `spooled` bytes in the file, then `held`. */
    bool streaming;
    CuCompactor compactor;
    uint64_t spooled;
    CuBuffer held;
};

/* A reply, judged. One that was spooled has a result, but is not parsed. */
typedef struct Answer {
    const CuValue *result;
    Treatment treatment; /* when there is a fault */
    CuText fault;
} Answer;

static void restart(CuHttpSink *sink) {
    CuRpc *rpc = (CuRpc *)sink;
    rpc->compactor = (CuCompactor){0};
    rpc->spooled = 0;
    rpc->held.length = 0;
}

static bool spool_failed(CuRpc *rpc) {
    return cu_fail(rpc->context, CU_EXIT_DATA,
                   "cannot keep a large reply in a temporary file: %s; check $TMPDIR",
                   strerror(errno));
}

static bool spill(CuRpc *rpc) {
    if (rpc->spool < 0 && (rpc->spool = cu_open_temporary_file(rpc->context)) < 0)
        return false;
    if (lseek(rpc->spool, (off_t)rpc->spooled, SEEK_SET) < 0)
        return spool_failed(rpc);
    CuText bytes = cu_buffer_text(&rpc->held);
    rpc->spooled += bytes.length;
    rpc->held.length = 0;
    return cu_write(rpc->context, rpc->spool, "a temporary file in $TMPDIR", bytes);
}

static bool take(CuHttpSink *sink, CuText part) {
    CuRpc *rpc = (CuRpc *)sink;
    cu_compact(&rpc->compactor, part, &rpc->held);
    unsigned limit = rpc->streaming ? CU_RPC_MAX_STREAMED_BYTES : CU_RPC_MAX_HELD_BYTES;
    if (rpc->spooled + rpc->held.length > limit)
        return cu_fail(rpc->context, CU_EXIT_UNMEASURED, "%s sent a reply of more than %u MiB",
                       cu_rpc_origin(rpc), limit >> 20);
    if (rpc->held.length < SPILL_BYTES)
        return true;
    if (rpc->compactor.outline == CU_OUTLINE_FOREIGN)
        return cu_fail(rpc->context, CU_EXIT_UNMEASURED, "%s sent a reply that is not JSON-RPC",
                       cu_rpc_origin(rpc));
    return !rpc->streaming || spill(rpc);
}

CuRpc *cu_rpc_open(CuContext *context, const CuRpcSettings *settings) {
    CuText fallback = cu_or(cu_text(getenv(CU_RPC_URL_VARIABLE)), CU_TEXT(CU_DEFAULT_RPC_URL));
    CuHttpSettings server = {.url = settings->url.data ? settings->url.data : fallback.data,
                             .url_source = settings->url.data ? "--rpc" : CU_RPC_URL_VARIABLE,
                             .timeout = settings->timeout,
                             .retries = settings->retries};
    CuHttp *http = cu_http_open(context, &server);
    if (!http)
        return NULL;
    CuRpc *rpc = cu_allocate(1, sizeof *rpc);
    *rpc = (CuRpc){.sink = {restart, take}, .context = context, .http = http, .spool = -1};
    rpc->commitment = settings->commitment ? settings->commitment : CU_CONFIRMED;
    return rpc;
}

void cu_rpc_close(CuRpc *rpc) {
    if (!rpc)
        return;
    if (rpc->spool >= 0)
        close(rpc->spool);
    cu_http_close(rpc->http);
    cu_buffer_free(&rpc->held);
    cu_arena_free(&rpc->scratch);
    free(rpc);
}

const char *cu_rpc_origin(const CuRpc *rpc) {
    return cu_http_origin(rpc->http);
}

const char *cu_rpc_commitment(const CuRpc *rpc) {
    return cu_enum_name(cu_commitment_names, rpc->commitment);
}

CuContext *cu_rpc_context(const CuRpc *rpc) {
    return rpc->context;
}

/* The root is null when `text` is not JSON. */
static const CuValue *parse(CuArena *arena, CuText text) {
    CuContext ignored = {0};
    CuValue *root = CU_NEW(arena, CuValue);
    if (!cu_parse_json(&ignored, arena, cu_copy(arena, text), "reply", CU_EXIT_DATA, root))
        *root = (CuValue){0};
    return root;
}

static Answer judge_error(CuArena *arena, const CuValue *error) {
    CuText code = cu_or(cu_text_in(error, "code"), CU_TEXT("with no code"));
    CuText message = cu_or(cu_text_in(error, "message"), cu_value_text(error));
    KnownError known = {.treatment = FAIL, .advice = ""};
    for (size_t i = 0; i < CU_LENGTH(known_errors); i++)
        if (cu_is(code, known_errors[i].code))
            known = known_errors[i];
    return (Answer){.treatment = known.treatment,
                    .fault = cu_format(arena, "%.*s (error %.*s)%s", CU_SHOW(message),
                                       CU_SHOW(code), known.advice)};
}

static Answer judge_refusal(CuArena *arena, const CuHttpResponse *response) {
    const CuValue *error = cu_value_get(parse(arena, response->body), "error");
    CuText said = cu_trim(response->body);
    if (error)
        said = judge_error(arena, error).fault;
    const char *advice = "";
    if (response->status / 100 == 3)
        advice = ", a redirect: give the final URL";
    else if (response->status == 401 || response->status == 403)
        advice = ": check the key in the URL";
    return (Answer){.fault = cu_format(arena, "HTTP %ld%s%s%.*s", response->status, advice,
                                       said.length ? "; the server said: " : "", CU_SHOW(said))};
}

static Answer judge_reply(CuRpc *rpc, CuArena *arena) {
    CuReplyOutline outline = rpc->compactor.outline;
    if (outline == CU_OUTLINE_EMPTY || outline == CU_OUTLINE_OPEN)
        return (Answer){.treatment = RETRY, .fault = CU_TEXT("the reply was cut short")};
    bool sound = outline == CU_OUTLINE_WHOLE && rpc->compactor.has_result;
    if (rpc->spooled)
        return (Answer){.fault = sound ? (CuText){0} : CU_TEXT("the reply is not JSON-RPC")};
    CuText text = cu_buffer_text(&rpc->held);
    const CuValue *root = parse(arena, text);
    const CuValue *error = cu_value_get(root, "error");
    if (error)
        return judge_error(arena, error);
    if (!sound || root->kind != CU_VALUE_MAP)
        return (Answer){.fault = cu_join(arena, CU_TEXT("the reply is not JSON-RPC: "), text)};
    return (Answer){.result = cu_value_get(root, "result")};
}

/* Retries what may pass. The answer may still have a fault of another kind. */
static bool ask(CuRpc *rpc, CuArena *arena, const CuRpcQuery *query, Answer *answer) {
    CuHttpRequest request = {
        .what = query->method,
        .body = cu_format(arena, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%.*s}",
                          query->method, CU_SHOW(query->params)),
        .sink = &rpc->sink,
        .at_most_once = query->at_most_once,
    };
    cu_note(rpc->context, CU_TRACE, "%s", request.body.data);
    for (CuHttpResponse response; cu_http_send(rpc->http, &request, &response);) {
        if (cu_http_succeeded(response.status))
            *answer = judge_reply(rpc, arena);
        else
            *answer = judge_refusal(arena, &response);
        if (query->if_null.data && !answer->fault.data && !answer->result && !rpc->spooled)
            *answer = (Answer){.treatment = RETRY, .fault = query->if_null};
        if (!answer->fault.data || answer->treatment != RETRY)
            return true;
        if (!cu_http_back_off(rpc->http, &request, answer->fault))
            break;
    }
    return false;
}

static bool fail(CuRpc *rpc, const char *method, CuText fault) {
    return cu_fail(rpc->context, CU_EXIT_UNMEASURED, "%s at %s failed: %s", method,
                   cu_rpc_origin(rpc), cu_http_quote(rpc->http, fault));
}

bool cu_rpc_call(CuRpc *rpc, CuArena *arena, const char *method, CuText params,
                 const CuValue **result) {
    Answer answer = {0};
    rpc->streaming = false;
    bool answered = ask(rpc, arena, &(CuRpcQuery){.method = method, .params = params}, &answer);
    *result = answer.result;
    return answered && (!answer.fault.data || fail(rpc, method, answer.fault));
}

const CuValue *cu_rpc_probe(CuRpc *rpc, CuArena *arena, const char *method, CuText params) {
    Answer answer = {0};
    CuContext before = *rpc->context;
    rpc->streaming = false;
    CuRpcQuery query = {.method = method, .params = params, .at_most_once = true};
    if (!ask(rpc, arena, &query, &answer))
        *rpc->context = before; /* A node that is really down fails the next request too. */
    return answer.result;
}

static bool write_part(CuRpc *rpc, CuRpcOutput output, CuText part) {
    return cu_write(rpc->context, output.descriptor, output.name, part);
}

static bool copy_spool(CuRpc *rpc, CuRpcOutput output, uint64_t at) {
    char *block = cu_arena_bytes(&rpc->scratch, SPILL_BYTES);
    while (at < rpc->spooled) {
        size_t wanted = rpc->spooled - at < SPILL_BYTES ? (size_t)(rpc->spooled - at) : SPILL_BYTES;
        ssize_t length = pread(rpc->spool, block, wanted, (off_t)at);
        if (length <= 0)
            return spool_failed(rpc);
        if (!write_part(rpc, output, (CuText){block, (size_t)length}))
            return false;
        at += (uint64_t)length;
    }
    return true;
}

static bool write_reply(CuRpc *rpc, CuRpcOutput output, CuText member) {
    size_t written = 0; /* of the reply's own bytes: its opening brace, or none */
    if (member.length) {
        if (!write_part(rpc, output, cu_format(&rpc->scratch, "{%.*s,", CU_SHOW(member))))
            return false;
        written = 1;
    }
    cu_putc(&rpc->held, '\n');
    CuText held = cu_buffer_text(&rpc->held);
    if (rpc->spooled)
        return copy_spool(rpc, output, written) && write_part(rpc, output, held);
    return write_part(rpc, output, cu_after(held, written));
}

bool cu_rpc_stream(CuRpc *rpc, const CuRpcQuery *query, CuRpcOutput output, CuRpcOutcome *outcome) {
    Answer answer = {0};
    cu_arena_reset(&rpc->scratch);
    rpc->streaming = true;
    if (!ask(rpc, &rpc->scratch, query, &answer))
        return false;
    if (answer.fault.data) {
        *outcome = CU_RPC_SLOT_SKIPPED;
        return answer.treatment == SKIP || fail(rpc, query->method, answer.fault);
    }
    *outcome = answer.result || rpc->spooled ? CU_RPC_WRITTEN : CU_RPC_NULL;
    return *outcome == CU_RPC_NULL || write_reply(rpc, output, query->member);
}
