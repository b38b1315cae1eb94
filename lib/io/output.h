/* Writing. Every failure is reported, so that no run exits 0 with its output cut short. */
#ifndef CU_OUTPUT_H
#define CU_OUTPUT_H

#include "base/buffer.h"
#include "base/context.h"

/* A closed pipe is exit 141 with no message; any other failure is exit 5. */
bool cu_write(CuContext *context, int descriptor, const char *name, CuText bytes);
bool cu_write_stdout(CuContext *context, CuText bytes);

bool cu_in_github_actions(void);
/* Writes whole lines for people. Under GitHub Actions, none of them is a workflow command. */
bool cu_print(CuContext *context, int descriptor, CuText lines);

/* A file that appears whole, by rename, or not at all. */
typedef struct CuNewFile {
    int descriptor;
    CuBuffer path;
    CuBuffer temporary; /* empty when the path is a device or a pipe, which is written directly */
} CuNewFile;

/* Creates the folders above `path`. After true, the file must be committed or abandoned. */
bool cu_new_file(CuContext *context, CuNewFile *file, const char *path);
bool cu_commit_file(CuContext *context, CuNewFile *file);
void cu_abandon_file(CuNewFile *file);

/* Commits the file if `is_whole`, and else abandons it and is false. */
static inline bool cu_close_new_file(CuContext *context, CuNewFile *file, bool is_whole) {
    if (!is_whole)
        cu_abandon_file(file);
    return is_whole && cu_commit_file(context, file);
}

/* All three steps. A NULL path, or "-", is standard output. */
bool cu_write_file(CuContext *context, const char *path, CuText bytes);

/* Adds to a file that others may be adding to. A failure takes back what it wrote. The file is then
 * protected. */
bool cu_append_file(CuContext *context, const char *path, CuText bytes);

/* Locks the folder that holds `path`, creating it. Returns a descriptor to close, or -1. */
int cu_lock_folder_of(CuContext *context, const char *path);

bool cu_file_exists(const char *path);

/* When it was last changed, in seconds; 0 when there is no such file. */
int64_t cu_file_time(const char *path);
void cu_set_file_time(const char *path, int64_t seconds);

/* True for a terminal, unless NO_COLOR is set or TERM is dumb. */
bool cu_wants_colour(int descriptor);

/* Asks for a larger pipe buffer, where the system has them. */
void cu_widen_pipe(int descriptor);

#endif
