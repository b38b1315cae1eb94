/* Completion scripts, written from the option tables. Each command is offered its own flags. */
#ifndef CU_COMPLETIONS_H
#define CU_COMPLETIONS_H

#include "options.h"

typedef CU_LIST(const CuOptionGroup *) CuOptionGroups;

/* `groups` are those of the program and all its commands. `shell` is one of CU_DESCRIBE_*. */
void cu_put_completions(CuBuffer *out, const CuCommand *program, const CuOptionGroups *groups,
                        unsigned shell);

#endif
