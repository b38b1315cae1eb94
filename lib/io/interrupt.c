#include "interrupt.h"

#include "base/memory.h"

#include <signal.h>
#include <unistd.h>

/* More than any command has open at once. */
enum { MAX_UNFINISHED = 8 };

/* A handler can reach nothing but globals. */
static volatile sig_atomic_t interrupted;
static const char *volatile unfinished[MAX_UNFINISHED];

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void clean_up_and_die(int number) {
    for (size_t i = 0; i < MAX_UNFINISHED; i++) {
        const char *path = unfinished[i];
        if (path)
            unlink(path);
    }
    handle(number, SIG_DFL);
    raise(number);
}

static void on_first_interrupt(int number) {
    interrupted = 1;
    handle(number, clean_up_and_die);
}

void cu_catch_interrupt(void) {
    handle(SIGINT, on_first_interrupt);
}

bool cu_interrupted(void) {
    return interrupted;
}

static void replace_unfinished(const char *old, const char *new) {
    for (size_t i = 0; i < MAX_UNFINISHED; i++)
        if (unfinished[i] == old) {
            unfinished[i] = new;
            return;
        }
}

void cu_remove_on_signal(const char *path) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    replace_unfinished(NULL, path);
    for (size_t i = 0; i < CU_LENGTH(fatal); i++) {
        struct sigaction old;
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            handle(fatal[i], clean_up_and_die);
    }
}

void cu_keep_on_signal(const char *path) {
    replace_unfinished(path, NULL);
}
