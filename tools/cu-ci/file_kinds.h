/* What kind of file a path names. It ends in NUL. */
#ifndef CU_FILE_KINDS_H
#define CU_FILE_KINDS_H

#include "base/text.h"

#include <sys/stat.h>

/* A look into a pipe would take its bytes from the pipeline. */
static inline bool cu_is_plain_file(CuText path) {
    struct stat facts;
    return !cu_is(path, "-") && !cu_starts(path, "/dev/") && stat(path.data, &facts) == 0 &&
           S_ISREG(facts.st_mode);
}

static inline bool cu_is_folder(CuText path) {
    struct stat facts;
    return stat(path.data, &facts) == 0 && S_ISDIR(facts.st_mode);
}

#endif
