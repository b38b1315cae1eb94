/* The issue comments of GitHub's REST API, version 2022-11-28. A pull request is an issue there. */
#include "comment.h"

#include "data/json_writer.h"
#include "data/value.h"
#include "net/http.h"

#include <inttypes.h>
#include <stdlib.h>

enum { COMMENTS_A_PAGE = 100, MAX_PAGES = 100 };

#define DEFAULT_API_URL "https://api.github.com"
/* What GitHub says when a workflow's token lacks the right. */
#define READ_ONLY_MESSAGE "Resource not accessible by integration"

typedef struct Client {
    CuContext *context;
    const CuComment *comment;
    CuHttp *http;
    CuArena arena;
    CuArena page;
    CuText own_login; /* absent until it has been asked for; empty for a token with no user */
    bool read_only;
} Client;

typedef struct Reply {
    long status;
    bool has_next_page;
    CuValue json; /* null when the body is not JSON */
} Reply;

static bool call(Client *client, CuHttpRequest request, CuArena *arena, Reply *reply) {
    CuHttpResponse response;
    if (!cu_http_send(client->http, &request, &response))
        return false;
    *reply = (Reply){.status = response.status, .has_next_page = response.has_next_page};
    if (!cu_parse_json(&(CuContext){0}, arena, cu_copy(arena, response.body), "reply", CU_EXIT_DATA,
                       &reply->json))
        reply->json = (CuValue){0};
    return true;
}

static const char *advice_for(long status) {
    return status == 401   ? "; check GITHUB_TOKEN"
           : status == 403 ? "; the token needs the right `pull-requests: write`"
           : status == 404 ? "; check the repository, the number, and that the token can see them"
           : status / 100 == 3 ? "; the repository has moved, so give its new name"
                               : "";
}

/* Always false. It is no error when it only finds that the token is read-only. */
static bool refused(Client *client, const char *what, const Reply *reply) {
    CuText message = cu_text_in(&reply->json, "message");
    client->read_only = reply->status == 403 && cu_starts(message, READ_ONLY_MESSAGE);
    if (client->read_only)
        return false;
    return cu_fail(client->context, CU_EXIT_UNMEASURED,
                   "%s on %s#%" PRIu64 " at %s failed: HTTP %ld, %s%s", what,
                   client->comment->repository.data, client->comment->pull_request,
                   cu_http_origin(client->http), reply->status,
                   cu_http_quote(client->http, cu_or(message, CU_TEXT("not a reply of GitHub's"))),
                   cu_contains(message, "rate limit") ? "" : advice_for(reply->status));
}

static bool learn_own_login(Client *client) {
    if (client->own_login.data)
        return true;
    CuHttpRequest request = {.what = "asking for the user", .method = "GET", .path = "/user"};
    Reply reply;
    if (!call(client, request, &client->arena, &reply))
        return false;
    client->own_login = cu_or(cu_text_in(&reply.json, "login"), CU_TEXT(""));
    return true;
}

/* People quote and paste the report, marker and all. Their comments are left alone. */
static bool is_ours(Client *client, const CuValue *comment, bool *ours) {
    const CuValue *user = cu_value_get(comment, "user");
    *ours = cu_has_prefix(cu_text_in(comment, "body"), client->comment->tag) &&
            cu_count_in(comment, "id").known;
    if (!*ours || !cu_is(cu_text_in(user, "type"), "User"))
        return true;
    if (!learn_own_login(client))
        return false;
    *ours = cu_equal(cu_text_in(user, "login"), client->own_login);
    return true;
}

static const char *comments_path(Client *client) {
    return cu_format(&client->arena, "/repos/%s/issues/%" PRIu64 "/comments",
                     client->comment->repository.data, client->comment->pull_request)
        .data;
}

/* Pages are asked for by number, so that no header can send the token to another host. */
static bool find_comment(Client *client, const CuValue **found) {
    for (int page = 1; page <= MAX_PAGES; page++) {
        cu_arena_reset(&client->page);
        CuText path = cu_format(&client->page, "%s?per_page=%d&page=%d", comments_path(client),
                                COMMENTS_A_PAGE, page);
        CuHttpRequest request = {.what = "listing comments", .method = "GET", .path = path.data};
        Reply reply;
        if (!call(client, request, &client->page, &reply))
            return false;
        if (!cu_http_succeeded(reply.status) || reply.json.kind != CU_VALUE_LIST)
            return refused(client, request.what, &reply);
        CU_EACH (const CuValue, comment, reply.json.items) {
            bool ours = false;
            if (!is_ours(client, comment, &ours))
                return false;
            *found = ours ? comment : NULL;
            if (ours)
                return true;
        }
        if (!reply.has_next_page)
            return true;
    }
    return cu_fail(client->context, CU_EXIT_UNMEASURED,
                   "the pull request has more than %d comments, which is too many to search",
                   MAX_PAGES * COMMENTS_A_PAGE);
}

static CuText json_body(Client *client) {
    CuBuffer json = {0};
    cu_puts(&json, "{\"body\":");
    cu_put_json_string(&json, client->comment->body);
    cu_putc(&json, '}');
    CuText text = cu_copy(&client->arena, cu_buffer_text(&json));
    cu_buffer_free(&json);
    return text;
}

static bool tell(Client *client, const char *deed) {
    cu_note(client->context, CU_NOTE, "%s the comment on %s#%" PRIu64, deed,
            client->comment->repository.data, client->comment->pull_request);
    return true;
}

static bool create(Client *client) {
    /* After a time-out it may exist, and a second try would leave two. */
    CuHttpRequest request = {.what = "posting the comment",
                             .path = comments_path(client),
                             .body = json_body(client),
                             .at_most_once = true};
    Reply reply;
    if (!call(client, request, &client->arena, &reply))
        return false;
    if (!cu_http_succeeded(reply.status))
        return refused(client, request.what, &reply);
    return tell(client, "posted");
}

static bool update(Client *client, const CuValue *old) {
    if (cu_equal(cu_trim(cu_text_in(old, "body")), cu_trim(client->comment->body)))
        return tell(client, "nothing changed in");
    CuText path = cu_format(&client->arena, "/repos/%s/issues/comments/%" PRIu64,
                            client->comment->repository.data, cu_count_in(old, "id").value);
    CuHttpRequest request = {.what = "updating the comment",
                             .method = "PATCH",
                             .path = path.data,
                             .body = json_body(client)};
    Reply reply;
    if (!call(client, request, &client->arena, &reply))
        return false;
    if (reply.status == 404) /* deleted since it was listed */
        return create(client);
    if (!cu_http_succeeded(reply.status))
        return refused(client, request.what, &reply);
    return tell(client, "updated");
}

static bool update_or_create(Client *client) {
    const CuValue *old = NULL;
    if (!find_comment(client, &old))
        return false;
    if (old)
        return update(client, old);
    return create(client);
}

static bool connect_to_github(Client *client, const CuCommentSettings *settings) {
    static const char *const headers[] = {"Accept: application/vnd.github+json",
                                          "X-GitHub-Api-Version: 2022-11-28", NULL};
    CuText token = cu_copy(&client->arena, cu_trim(cu_text(getenv("GITHUB_TOKEN"))));
    if (!token.length)
        return cu_fail(client->context, CU_EXIT_USAGE,
                       "GITHUB_TOKEN is not set; in a workflow, give the step "
                       "`env: {GITHUB_TOKEN: \"${{ github.token }}\"}`");
    if (strpbrk(token.data, " \t\r\n"))
        return cu_fail(client->context, CU_EXIT_USAGE,
                       "GITHUB_TOKEN holds white space; set it to the token alone");
    CuHttpSettings server = {
        .url = cu_or(cu_text(getenv("GITHUB_API_URL")), CU_TEXT(DEFAULT_API_URL)).data,
        .url_source = "GITHUB_API_URL",
        .token = token.data,
        .headers = headers,
        .timeout = settings->timeout,
        .retries = settings->retries,
    };
    client->http = cu_http_open(client->context, &server);
    return client->http != NULL;
}

bool cu_post_comment(CuContext *context, const CuCommentSettings *settings,
                     const CuComment *comment) {
    Client client = {.context = context, .comment = comment};
    bool ok = connect_to_github(&client, settings) && update_or_create(&client);
    if (client.read_only)
        cu_note(context, CU_NOTE,
                "no comment was posted: the token is read-only, as it is for a pull request from a "
                "fork. Otherwise, give the job `permissions: {pull-requests: write}`");
    cu_http_close(client.http);
    cu_arena_free(&client.page);
    cu_arena_free(&client.arena);
    return ok || client.read_only;
}
