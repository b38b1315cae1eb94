/*
 * What the hooks wrote, gathered by test. README.md describes their lines. Samples stay on
 * disk, in a chain for each test, so memory grows only with the number of tests.
 */
#ifndef CU_RECORD_SPOOL_H
#define CU_RECORD_SPOOL_H

#include "base/buffer.h"
#include "base/context.h"
#include "base/map.h"
#include "state.h"

/* What stands before each sample's text in the store. */
typedef struct CuStoredSample {
    uint64_t next;   /* the offset of the test's next sample, or 0 */
    uint64_t length; /* of the text, which ends in a JSON object's members and closing brace */
    uint64_t state_length; /* of the CuTransactionState in JSON that the text begins with */
    uint64_t id;           /* a hash of its instructions, or 0 */
    uint64_t signature;    /* a hash of its signature, or 0 */
    uint64_t kind;         /* a CuSampleKind, in a width that leaves no padding */
} CuStoredSample;

typedef enum CuSampleKind {
    CU_SAMPLE_SENT,
    CU_SAMPLE_UNSENT, /* simulated or refused: it gives way to the same transaction sent later */
    CU_SAMPLE_LOST,
} CuSampleKind;

/* The last attempt of one test. */
typedef struct CuSpooledTest {
    CuText name;
    uint64_t attempt;
    uint64_t first;   /* the offset of its first sample, or 0 */
    uint64_t last;    /* and of its last */
    uint64_t pending; /* transactions that were sent and never answered */
    bool has_unsent;
} CuSpooledTest;

typedef struct CuSpool {
    CuArena arena;
    int store; /* a descriptor, or 0 */
    uint64_t store_length;
    CuMap tests_by_name;
    CU_LIST(CuSpooledTest *) tests; /* by name */
    CuTexts runtimes;               /* those that gave a sample, by name */
    CuTexts loaded;                 /* those that the tests loaded */
    CuTexts problems;
    CuSpooledState state;
} CuSpool;

/* Fills a zeroed spool, which must be freed in any case. A line that is cut is a lost sample. */
bool cu_read_spool(CuContext *context, const char *folder, CuSpool *spool);

/* Reads the sample at `offset`, and appends its text unless `text` is NULL. */
bool cu_read_sample(CuContext *context, const CuSpool *spool, uint64_t offset,
                    CuStoredSample *sample, CuBuffer *text);

void cu_free_spool(CuSpool *spool);

#endif
