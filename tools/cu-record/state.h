/* Takes the hooks' state into a store, where equal accounts and equal data are one. */
#ifndef CU_RECORD_STATE_H
#define CU_RECORD_STATE_H

#include "capture/programs.h"
#include "capture/state.h"
#include "data/value.h"

typedef struct CuSpooledState {
    CuStore *store;
    uint64_t file; /* the number of the spool file that is being read */
    CuArena arena;
    CuRecordedPrograms programs;
    CuBuffer scratch;
} CuSpooledState;

/* Takes a `content` line. Any other line is left alone. */
void cu_take_content(CuSpooledState *spooled, const CuValue *line);

/* Writes a sample's `state` as a CuTransactionState in JSON, or nothing if it is unsound. */
void cu_take_state(CuSpooledState *spooled, CuArena *arena, const CuValue *given, CuText record,
                   CuBuffer *json);

/* Sorts the programs, and gives each the file in the current folder's project that has its hash. */
void cu_find_program_files(CuSpooledState *spooled);

void cu_free_spooled_state(CuSpooledState *spooled);

#endif
