/*
 * What the hooks wrote, gathered by test. README.md describes their lines. Samples wait in the
 * store, so memory grows only with the number of tests.
 */
#ifndef CU_RECORD_SPOOL_H
#define CU_RECORD_SPOOL_H

#include "base/buffer.h"
#include "base/context.h"
#include "base/map.h"
#include "state.h"

/* The test of the damage that is no one test's. */
#define CU_RECORDER_TEST "(recorder)"

typedef enum CuSampleKind {
    CU_SAMPLE_SENT,
    CU_SAMPLE_UNSENT, /* simulated or refused: it gives way to the same transaction sent later */
    CU_SAMPLE_LOST,
} CuSampleKind;

typedef struct CuSpooledSample {
    CuSampleKind kind;
    uint64_t id;         /* a hash of its instructions, or 0 */
    uint64_t signature;  /* a hash of its signature, or 0 */
    CuAccounts accounts; /* those that its `cuState` names */
    CuText line;         /* in the capture */
} CuSpooledSample;

/* The last attempt of one test. */
typedef struct CuSpooledTest {
    CuText name;
    uint64_t attempt;
    uint64_t samples;
    uint64_t pending; /* transactions that were sent and never answered */
    bool has_unsent;
} CuSpooledTest;

typedef struct CuSpool {
    CuArena arena;
    CuMap tests_by_name;
    CU_LIST(CuSpooledTest *) tests; /* by name */
    CuTexts runtimes;               /* those that gave a sample, by name */
    CuTexts loaded;                 /* those that the tests loaded */
    CuTexts problems;
    CuSpooledState state;
} CuSpool;

/*
 * Fills a spool that is zeroed but for `state.is_kept`, and must be freed in any case. A line that
 * is cut is a lost sample.
 */
bool cu_read_spool(CuContext *context, const char *folder, CuSpool *spool);

/* One of a test's samples, which points into `bytes`. False when the store has failed. */
bool cu_read_sample(const CuSpool *spool, const CuSpooledTest *test, uint64_t index,
                    CuBuffer *bytes, CuSpooledSample *sample);

void cu_free_spool(CuSpool *spool);

#endif
