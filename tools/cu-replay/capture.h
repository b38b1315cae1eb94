/* A capture that has been read through and found whole, with its state in a store. */
#ifndef CU_REPLAY_CAPTURE_H
#define CU_REPLAY_CAPTURE_H

#include "capture/outline.h"
#include "transaction.h"

typedef struct CuStoredProgram {
    CuRecordedProgram named;
    CuAddress address;
    uint64_t hash;
    uint64_t data; /* the id of the data that has its ELF file, from `offset` on */
    size_t offset;
    bool is_teams;
} CuStoredProgram;

typedef struct CuCapture {
    CuText path;             /* a file, which can be read again */
    CuText name;             /* for messages */
    bool keeps_line_numbers; /* what is made from it says which of its lines each transaction is */
    CuStore *store;
    CuOutline outline;
    CU_LIST(CuStoredProgram) programs;
} CuCapture;

/* Set the first four members before this. A capture with no state is exit 3, and a cut one 5. */
bool cu_load_capture(CuContext *context, CuArena *arena, CuCapture *capture);

/* Appends the program's ELF file, less its account's padding. */
void cu_put_elf(CuBuffer *out, CuStore *store, const CuStoredProgram *program);

/* Whether some transaction of the capture is of a test with this name. */
bool cu_has_test(const CuCapture *capture, CuText name);

/* Goes through a loaded capture, and shows how far it is on a terminal. */
typedef struct CuCaptureWalk {
    const CuCapture *capture;
    const char *activity; /* for the progress bar; NULL for none */
    CuCaptureReader reader;
    CuArena arena;                     /* is reset for each line */
    CuRecordedTransaction transaction; /* when the reader's kind says so */
    uint64_t transactions;             /* so far, with that one */
} CuCaptureWalk;

/* cu_end_walk must follow. It is false if reading failed. */
void cu_begin_walk(CuContext *context, const CuCapture *capture, const char *activity,
                   CuCaptureWalk *walk);
bool cu_walk_on(CuCaptureWalk *walk);
bool cu_end_walk(CuCaptureWalk *walk);

#endif
