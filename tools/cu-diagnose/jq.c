#include "jq.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { CHUNK_BYTES = 4096, MAX_KEPT_ERROR_BYTES = 4096 };

int cu_jq_start(CuJq *jq, CuText program) {
    *jq = (CuJq){0};
    if (pipe(jq->input) != 0)
        return errno;
    fcntl(jq->input[0], F_SETFD, FD_CLOEXEC);
    fcntl(jq->input[1], F_SETFD, FD_CLOEXEC);
    fcntl(jq->input[1], F_SETFL, O_NONBLOCK);
    CuText words[] = {CU_TEXT("jq"), CU_TEXT("--compact-output"), CU_TEXT("--unbuffered"), program};
    CuTexts arguments = {words, CU_LENGTH(words), CU_LENGTH(words)};
    int error = cu_spawn(&jq->child, &arguments, (CuChildStreams){jq->input[0], CU_PIPE, CU_PIPE});
    jq->running = !error;
    if (error) {
        close(jq->input[0]);
        close(jq->input[1]);
    }
    return error;
}

/* Closes the descriptor at its end, and sets it to -1, which poll passes over. */
static void receive(int *descriptor, CuBuffer *into) {
    ssize_t length = read(*descriptor, cu_buffer_room(into, CHUNK_BYTES), CHUNK_BYTES);
    if (length > 0) {
        into->length += (size_t)length;
    } else if (length == 0 || errno != EINTR) {
        close(*descriptor);
        *descriptor = -1;
    }
}

/* Serves all three pipes at once, so that neither side can wait for ever on a full one. */
static bool exchange(CuJq *jq) {
    struct pollfd pipes[] = {{.fd = jq->unsent.length ? jq->input[1] : -1, .events = POLLOUT},
                             {.fd = jq->child.output, .events = POLLIN},
                             {.fd = jq->child.errors, .events = POLLIN}};
    int ready = poll(pipes, CU_LENGTH(pipes), CU_JQ_PATIENCE_SECONDS * 1000);
    if (ready <= 0)
        return ready < 0 && errno == EINTR;
    if (pipes[0].revents) {
        ssize_t sent = write(jq->input[1], jq->unsent.data, jq->unsent.length);
        jq->unsent = cu_after(jq->unsent, sent > 0 ? (size_t)sent : 0);
    }
    if (pipes[1].revents)
        receive(&jq->child.output, &jq->heard);
    if (pipes[2].revents)
        receive(&jq->child.errors, &jq->errors);
    if (jq->errors.length > MAX_KEPT_ERROR_BYTES)
        jq->errors.length = MAX_KEPT_ERROR_BYTES;
    return true;
}

static time_t seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

CuJqReply cu_jq_listen(CuJq *jq, CuText *line) {
    if (jq->answered == jq->heard.length)
        jq->answered = jq->heard.length = 0;
    time_t deadline = seconds_now() + CU_JQ_PATIENCE_SECONDS;
    for (;;) {
        CuText waiting = cu_after(cu_buffer_text(&jq->heard), jq->answered);
        if (cu_contains(waiting, "\n")) {
            *line = cu_take_until(&waiting, '\n');
            jq->answered += line->length + 1;
            return CU_JQ_LINE;
        }
        if (jq->child.output < 0 && jq->child.errors < 0)
            return CU_JQ_ENDED;
        if (seconds_now() > deadline || !exchange(jq))
            return CU_JQ_SILENT;
    }
}

CuText cu_jq_complaint(const CuJq *jq) {
    static const CuText asides[] = {CU_LITERAL(" (Unix shell quoting"),
                                    CU_LITERAL(" at <top-level>")};
    CuText all = cu_buffer_text(&jq->errors);
    CuText line = cu_take_until(&all, '\n');
    cu_take(&line, "jq: error: ");
    for (size_t i = 0; i < CU_LENGTH(asides); i++) {
        const char *aside = cu_find(line, asides[i]);
        if (aside)
            line = cu_span(line.data, aside);
    }
    return cu_or(line, CU_TEXT("it gave no reason"));
}

void cu_jq_stop(CuJq *jq) {
    if (jq->running) {
        close(jq->input[0]);
        close(jq->input[1]);
        /* The child has nothing to save, and may be inside a rule that never ends. */
        kill(jq->child.id, SIGKILL);
        cu_reap(&jq->child);
    }
    cu_buffer_free(&jq->heard);
    cu_buffer_free(&jq->errors);
    *jq = (CuJq){0};
}
