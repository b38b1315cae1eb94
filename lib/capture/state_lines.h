/* The `cuData`, `cuAccount` and `cuStates` lines of a capture. */
#ifndef CU_CAPTURE_STATE_LINES_H
#define CU_CAPTURE_STATE_LINES_H

#include "state.h"

/* Fails the reader at its line with exit 5, for state that does not add up. */
bool cu_refuse_edited(CuCaptureReader *reader, const char *cause);

void cu_put_data_line(CuBuffer *out, CuArena *arena, CuStore *store, uint64_t id);
void cu_put_account_line(CuBuffer *out, CuArena *arena, uint64_t id, const CuAccount *account);

/* Puts the reader's `cuData` or `cuAccount` line in the store. One that was edited is exit 5. */
bool cu_read_state_line(CuCaptureReader *reader, CuArena *arena, CuStore *store);

/* The line after the last transaction, which shows that none was taken out. */
typedef struct CuStateCount {
    uint64_t transactions; /* that have state */
} CuStateCount;

extern const CuSchema cu_state_count_schema;

#endif
