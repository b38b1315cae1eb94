#include "child.h"

#include "descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

enum { STREAMS = 3 };

static volatile sig_atomic_t relayed_signal;
static volatile sig_atomic_t signal_to_pass;

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static int start(pid_t *id, const CuTexts *arguments, const int given[STREAMS]) {
    char **argv = cu_allocate(arguments->count + 1, sizeof *argv);
    for (size_t i = 0; i < arguments->count; i++)
        argv[i] = (char *)arguments->items[i].data;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        cu_out_of_memory();
    for (int stream = 0; !error && stream < STREAMS; stream++)
        if (given[stream] != stream)
            error = posix_spawn_file_actions_adddup2(&actions, given[stream], stream);
    if (!error)
        error = argv[0] ? posix_spawnp(id, argv[0], &actions, NULL, argv, environ) : EINVAL;
    posix_spawn_file_actions_destroy(&actions);
    free((void *)argv);
    return error;
}

int cu_spawn(CuChild *child, const CuTexts *arguments, CuChildStreams streams) {
    *child = (CuChild){-1, -1, -1, -1};
    int given[STREAMS] = {streams.input, streams.output, streams.errors};
    int *ours[STREAMS] = {&child->input, &child->output, &child->errors};
    int error = 0;
    for (int stream = 0; !error && stream < STREAMS; stream++) {
        int ends[2] = {-1, -1};
        if (given[stream] != CU_PIPE)
            continue;
        error = pipe(ends) == 0 ? 0 : errno;
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        bool child_reads = stream == STDIN_FILENO;
        given[stream] = child_reads ? ends[0] : ends[1];
        *ours[stream] = child_reads ? ends[1] : ends[0];
    }
    if (!error)
        error = start(&child->id, arguments, given);
    for (int stream = 0; stream < STREAMS; stream++)
        if (*ours[stream] >= 0) {
            close(given[stream]);
            if (error)
                close_once(ours[stream]);
        }
    return error;
}

int cu_reap(CuChild *child) {
    close_once(&child->input);
    close_once(&child->output);
    close_once(&child->errors);
    int status = 0;
    while (waitpid(child->id, &status, 0) < 0)
        if (errno != EINTR)
            return CU_SIGNAL_EXIT_BASE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : CU_SIGNAL_EXIT_BASE + WTERMSIG(status);
}

/* Only Linux marks a signal as the terminal's. Elsewhere we know only that one can reach us. */
static bool is_from_terminal(const siginfo_t *origin) {
#ifdef SI_KERNEL
    return origin->si_code == SI_KERNEL;
#else
    (void)origin;
    int saved_errno = errno;
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool in_foreground = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
    if (terminal >= 0)
        close(terminal);
    errno = saved_errno;
    return in_foreground;
#endif
}

static void relay(int number, siginfo_t *origin, void *unused) {
    (void)unused;
    relayed_signal = number;
    /* Ctrl-C has reached the child already, and many programs take a second one as an order to
     * skip their clean-up. */
    bool from_keyboard = (number == SIGINT || number == SIGQUIT) && is_from_terminal(origin);
    if (!from_keyboard)
        signal_to_pass = number;
}

void cu_relay_signals(bool on) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = SIG_DFL};
    if (on)
        action = (struct sigaction){.sa_sigaction = relay, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < CU_LENGTH(numbers); i++) {
        struct sigaction old;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

int cu_relayed_signal(void) {
    return relayed_signal;
}

static void wake(int number) {
    (void)number;
}

/* macOS also reports a child that is only stopped. */
static bool has_ended(pid_t id) {
    siginfo_t facts = {0};
    return waitid(P_PID, (id_t)id, &facts, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           (facts.si_pid && facts.si_code != CLD_STOPPED && facts.si_code != CLD_CONTINUED);
}

/* Signals are let in only while it sleeps, so none is missed between a look and the sleep. */
static void pass_signals_until_end(pid_t id, bool to_descendants) {
    sigset_t all;
    sigset_t usual;
    struct sigaction old;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, &old);
    sigset_t asleep = usual;
    sigdelset(&asleep, SIGCHLD);
    while (!has_ended(id)) {
        if (signal_to_pass && to_descendants)
            cu_signal_with_descendants(id, signal_to_pass);
        else if (signal_to_pass)
            kill(id, signal_to_pass);
        signal_to_pass = 0;
        sigsuspend(&asleep);
    }
    sigaction(SIGCHLD, &old, NULL);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

static int run(const CuTexts *arguments, CuChildStreams streams, bool relays, int *exit_code) {
    CuChild child;
    int error = cu_spawn(&child, arguments, streams);
    if (error)
        return error;
    pass_signals_until_end(child.id, !relays);
    *exit_code = cu_reap(&child);
    return 0;
}

int cu_run_child(const CuTexts *arguments, CuChildStreams streams, int *exit_code) {
    return run(arguments, streams, false, exit_code);
}

int cu_run_relaying_child(const CuTexts *arguments, CuChildStreams streams, int *exit_code) {
    return run(arguments, streams, true, exit_code);
}
