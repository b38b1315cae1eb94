#include "git.h"

#include "base/buffer.h"
#include "io/child.h"

#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

CuText cu_git(CuArena *arena, const char *const *words) {
    CuTexts command = {0};
    *CU_APPEND(arena, command) = CU_TEXT("git");
    for (; *words; words++)
        *CU_APPEND(arena, command) = cu_text(*words);
    CuChild child;
    if (cu_spawn(&child, &command, (CuChildStreams){STDIN_FILENO, CU_PIPE, STDERR_FILENO}) != 0)
        return (CuText){0};
    CuBuffer output = {0};
    for (ssize_t got = 0;
         (got = read(child.output, cu_buffer_room(&output, BLOCK_BYTES), BLOCK_BYTES)) > 0;)
        output.length += (size_t)got;
    CuText text = cu_buffer_text(&output);
    cu_take_suffix(&text, "\n");
    text = cu_reap(&child) == 0 ? cu_copy(arena, text) : (CuText){0};
    cu_buffer_free(&output);
    return text;
}
