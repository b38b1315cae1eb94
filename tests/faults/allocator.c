/*
 * For LD_PRELOAD under glibc: fails allocation number $FAIL_AT, in the program or in any library.
 * If that many were never made, it creates the file `not-reached`, which ends the test's loop.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static atomic_long left = -1;

__attribute__((constructor)) static void start(void) {
    const char *number = getenv("FAIL_AT");
    left = number ? strtol(number, NULL, 10) : -1;
}

__attribute__((destructor)) static void stop(void) {
    if (left > 0)
        close(open("not-reached", O_WRONLY | O_CREAT, 0666));
}

static bool fails(void) {
    if (--left != 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size) {
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    return fails() ? NULL : __libc_realloc(memory, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
