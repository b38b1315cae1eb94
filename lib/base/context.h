/* Errors and notes. */
#ifndef CU_CONTEXT_H
#define CU_CONTEXT_H

#include <cu/stage.h>

/* Keeps the first error of the run. A message names the place, the cause and the fix. */
__attribute__((format(printf, 3, 4))) void cu_set_error(CuContext *context, CuExit code,
                                                        const char *format, ...);

/* The same, as an expression that is false: `return cu_fail(...)`. */
#define cu_fail(...) (cu_set_error(__VA_ARGS__), cu_false())

static inline bool cu_false(void) {
    return false;
}

/* Tells the user something that is no error, if they asked for that `level`. */
__attribute__((format(printf, 3, 4))) void cu_note(CuContext *context, CuVerbosity level,
                                                   const char *format, ...);

/* Refuses a record that an earlier stage should have consumed, and names that stage. */
bool cu_fail_missing_stage(CuContext *context, CuRecordType unusable);

#endif
