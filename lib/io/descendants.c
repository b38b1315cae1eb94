#include "descendants.h"

#include "paths.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#ifdef __APPLE__
#include <libproc.h>
#endif

typedef CU_LIST(pid_t) Processes;

#ifdef __APPLE__

enum { MAX_CHILDREN = 4096 };

static void add_descendants(CuArena *arena, Processes *found) {
    for (size_t i = 0; i < found->count; i++) {
        pid_t children[MAX_CHILDREN + 1] = {0};
        proc_listchildpids(found->items[i], children, MAX_CHILDREN * sizeof *children);
        for (const pid_t *child = children; *child > 0; child++)
            *CU_APPEND(arena, *found) = *child;
    }
}

#else

typedef struct Process {
    uint64_t id;
    uint64_t parent;
} Process;

/* The line begins `ID (NAME) STATE PARENT`, and the name may hold any character. */
static bool read_process(const char *path, Process *process) {
    char line[256] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool was_read = read(file, line, sizeof line - 1) > 0;
    close(file);
    CuText start = cu_text(line);
    CuText rest = cu_text(strrchr(line, ')'));
    cu_take_word(&rest);
    cu_take_word(&rest);
    return was_read && cu_take_count(&start, &process->id) &&
           cu_parse_count(cu_take_word(&rest), &process->parent);
}

static void add_descendants(CuArena *arena, Processes *found) {
    CU_LIST(Process) all = {0};
    CuTexts paths = cu_matching_paths(arena, "/proc/[1-9]*/stat");
    CU_EACH (const CuText, path, paths) {
        Process process = {0};
        if (read_process(path->data, &process))
            *CU_APPEND(arena, all) = process;
    }
    for (size_t i = 0; i < found->count; i++)
        CU_EACH (Process, process, all)
            if (process->parent == (uint64_t)found->items[i]) {
                *CU_APPEND(arena, *found) = (pid_t)process->id;
                process->parent = 0;
            }
}

#endif

/* False when each one had been stopped already. */
static bool stop_new(CuArena *arena, pid_t root, Processes *stopped) {
    size_t before = stopped->count;
    Processes found = {0};
    *CU_APPEND(arena, found) = root;
    add_descendants(arena, &found);
    CU_EACH (const pid_t, id, found) {
        size_t i = 0;
        while (i < before && stopped->items[i] != *id)
            i++;
        if (i == before && kill(*id, SIGSTOP) == 0)
            *CU_APPEND(arena, *stopped) = *id;
    }
    return stopped->count > before;
}

/* All are stopped first: the child of one that forks and then ends could no longer be told. */
void cu_signal_with_descendants(pid_t root, int number) {
    CuArena arena = {0};
    Processes stopped = {0};
    while (stop_new(&arena, root, &stopped))
        continue;
    CU_EACH (const pid_t, id, stopped)
        kill(*id, number);
    CU_EACH (const pid_t, id, stopped)
        kill(*id, SIGCONT);
    cu_arena_free(&arena);
}
