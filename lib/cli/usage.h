/* The option tables, written out for people and for shells. */
#ifndef CU_USAGE_H
#define CU_USAGE_H

#include "options.h"

/* `command` is the program itself, or one of its commands. */
void cu_put_help(CuBuffer *out, const CuCommand *program, const CuCommand *command);

/* `form` is one of CU_DESCRIBE_*. */
void cu_put_description(CuBuffer *out, const CuCommand *program, unsigned form);

#endif
