#ifdef __linux__
#define _GNU_SOURCE /* F_SETPIPE_SZ */
#endif
#include "output.h"

#include "base/escape.h"
#include "interrupt.h"
#include "protect.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 };

static bool cannot_write(CuContext *context, const char *name) {
    if (errno == EPIPE)
        return cu_fail(context, CU_EXIT_CLOSED_PIPE, "%s", "");
    return cu_fail(context, CU_EXIT_DATA, "cannot write %s: %s", name, strerror(errno));
}

bool cu_write(CuContext *context, int descriptor, const char *name, CuText bytes) {
    while (bytes.length) {
        ssize_t written = write(descriptor, bytes.data, bytes.length);
        if (written >= 0)
            bytes = cu_after(bytes, (size_t)written);
        else if (errno == EAGAIN) /* Node hands its children pipes that do not block. */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return cannot_write(context, name);
    }
    return true;
}

bool cu_write_stdout(CuContext *context, CuText bytes) {
    return cu_write(context, STDOUT_FILENO, "standard output", bytes);
}

bool cu_in_github_actions(void) {
    return cu_is(cu_text(getenv("GITHUB_ACTIONS")), "true");
}

bool cu_print(CuContext *context, int descriptor, CuText lines) {
    CuBuffer inert = {0};
    if (cu_in_github_actions()) {
        cu_put_without_commands(&inert, lines);
        lines = cu_buffer_text(&inert);
    }
    bool ok = cu_write(context, descriptor,
                       descriptor == STDERR_FILENO ? "standard error" : "standard output", lines);
    cu_buffer_free(&inert);
    return ok;
}

/* A failure shows when the file itself is opened. */
static void make_folders_above(const char *path) {
    CuBuffer folder = {0};
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/')); folder.length = 0) {
        cu_printf(&folder, "%.*s", (int)(slash - path), path);
        mkdir(folder.data, 0777);
    }
    cu_buffer_free(&folder);
}

bool cu_new_file(CuContext *context, CuNewFile *file, const char *path) {
    *file = (CuNewFile){.descriptor = -1};
    make_folders_above(path);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool direct = (exists && !S_ISREG(old.st_mode)) || cu_starts(cu_text(path), "/dev/fd/") ||
                  cu_starts(cu_text(path), "/dev/std");
    /* Through a symbolic link, so that the link stays one. */
    char *target = exists && !direct ? realpath(path, NULL) : NULL;
    cu_printf(&file->path, "%s", target ? target : path);
    free(target);
    if (direct) {
        file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    } else {
        cu_printf(&file->temporary, "%s.%ld.tmp", file->path.data, (long)getpid());
        unlink(file->temporary.data);
        cu_remove_on_signal(file->temporary.data);
        file->descriptor =
            open(file->temporary.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->descriptor >= 0 && exists)
            fchmod(file->descriptor, old.st_mode & 0777);
    }
    if (file->descriptor >= 0)
        return true;
    cannot_write(context, path);
    cu_abandon_file(file);
    return false;
}

bool cu_commit_file(CuContext *context, CuNewFile *file) {
    bool ok = !file->temporary.length ||
              (fsync(file->descriptor) == 0 && rename(file->temporary.data, file->path.data) == 0);
    if (ok)
        file->temporary.length = 0;
    else
        cannot_write(context, file->path.data);
    cu_abandon_file(file);
    return ok;
}

void cu_abandon_file(CuNewFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary.length)
        unlink(file->temporary.data);
    cu_keep_on_signal(file->temporary.data);
    cu_buffer_free(&file->path);
    cu_buffer_free(&file->temporary);
    file->descriptor = -1;
}

bool cu_write_file(CuContext *context, const char *path, CuText bytes) {
    if (!path || strcmp(path, "-") == 0)
        return cu_write_stdout(context, bytes);
    CuNewFile file;
    return cu_new_file(context, &file, path) &&
           cu_close_new_file(context, &file, cu_write(context, file.descriptor, path, bytes));
}

bool cu_append_file(CuContext *context, const char *path, CuText bytes) {
    make_folders_above(path);
    int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return cannot_write(context, path);
    cu_protect_descriptor(context, descriptor);
    flock(descriptor, LOCK_EX);
    off_t size = lseek(descriptor, 0, SEEK_END);
    char last = '\n';
    bool mid_line = size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n';
    bool ok = (!mid_line || cu_write(context, descriptor, path, CU_TEXT("\n"))) &&
              cu_write(context, descriptor, path, bytes);
    if (!ok && size >= 0 && ftruncate(descriptor, size) != 0)
        cu_note(context, CU_NOTE, "the last line of %s may be cut short", path);
    return close(descriptor) == 0 ? ok : cannot_write(context, path);
}

int cu_lock_folder_of(CuContext *context, const char *path) {
    make_folders_above(path);
    const char *slash = strrchr(path, '/');
    CuBuffer folder = {0};
    cu_printf(&folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    int descriptor = open(folder.data, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        cannot_write(context, path);
    /* Some network file systems have no locks. The rename still keeps the file whole. */
    while (descriptor >= 0 && flock(descriptor, LOCK_EX) != 0 && errno == EINTR)
        continue;
    cu_buffer_free(&folder);
    return descriptor;
}

bool cu_file_exists(const char *path) {
    return access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

bool cu_wants_colour(int descriptor) {
    return !cu_text(getenv("NO_COLOR")).length && !cu_is(cu_text(getenv("TERM")), "dumb") &&
           isatty(descriptor);
}

void cu_widen_pipe(int descriptor) {
#ifdef F_SETPIPE_SZ
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
#else
    (void)descriptor;
#endif
}

int64_t cu_file_time(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_mtime : 0;
}

void cu_set_file_time(const char *path, int64_t seconds) {
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = (time_t)seconds}};
    utimensat(AT_FDCWD, path, times, 0);
}
