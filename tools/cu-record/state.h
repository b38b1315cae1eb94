/* Takes the hooks' state into a store, where equal accounts and equal data are one. */
#ifndef CU_RECORD_STATE_H
#define CU_RECORD_STATE_H

#include "capture/programs.h"
#include "capture/state.h"
#include "data/value.h"

typedef struct CuSpooledState {
    bool is_kept; /* the capture holds the state, and not only what that shows */
    CuStore *store;
    uint64_t file; /* the number of the spool file that is being read */
    CuArena arena;
    CuRecordedPrograms programs;
} CuSpooledState;

/* Takes a `content` line. Any other line is left alone. */
void cu_take_content(CuSpooledState *spooled, CuArena *arena, const CuValue *line);

/*
 * Writes the members of a sample's `record`, and those that its `state` adds unless that is NULL or
 * unsound. Gives the accounts that the `cuState` among them names.
 */
CuAccounts cu_put_members(CuBuffer *out, CuSpooledState *spooled, CuArena *arena, CuText record,
                          const CuValue *state);

/* Sorts the programs, and gives each the file in the current folder's project that has its hash. */
void cu_find_program_files(CuSpooledState *spooled);

void cu_free_spooled_state(CuSpooledState *spooled);

#endif
