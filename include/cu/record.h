/* What stages pass to each other: a struct in one process, a line of JSON on a pipe. */
#ifndef CU_RECORD_H
#define CU_RECORD_H

#include <cu/behavior.h>
#include <cu/binary.h>
#include <cu/event.h>
#include <cu/scenario.h>

typedef enum CuRecordType {
    CU_RECORD_OTHER, /* a type that this release does not know; it has bytes and no body */
    CU_RECORD_INVOKE,
    CU_RECORD_SUCCESS,
    CU_RECORD_LOG,
    CU_RECORD_CONSUMED,
    CU_RECORD_FAILED,
    CU_RECORD_DATA,
    CU_RECORD_RETURN,
    CU_RECORD_READING,
    CU_RECORD_TEXT,
    CU_RECORD_TRUNCATED,
    CU_RECORD_CUT,
    CU_RECORD_OPEN,
    CU_RECORD_CLOSE,
    CU_RECORD_SOURCE,
    CU_RECORD_TRANSACTION,
    CU_RECORD_PROVENANCE,
    CU_RECORD_COVERAGE,
    CU_RECORD_RUN,
    CU_RECORD_SCENARIO,
    CU_RECORD_TOTALS,
    CU_RECORD_VERDICT,
    CU_RECORD_PROGRAM,
    CU_RECORD_PROFILE,
    CU_RECORD_BEHAVIOR,
    CU_RECORD_BEGIN,
    CU_RECORD_END,
    CU_RECORD_TYPE_COUNT,
} CuRecordType;

/* The first record of a stream. */
typedef struct CuBegin {
    uint64_t schema_version;
} CuBegin;

/* The last. A stream without it was cut short. */
typedef struct CuEnd {
    uint64_t exit;  /* a CuExit */
    CuText message; /* why the stream stopped early */
} CuEnd;

typedef struct CuRecord {
    CuRecordType type;
    union {
        void *body; /* NULL when the stage said that it has no need of it */
        CuLineEvent *line;
        CuCloseEvent *close;
        CuSourceEvent *source;
        CuTransaction *transaction;
        CuPair *provenance;
        CuCoverage *coverage;
        CuRun *run;
        CuScenario *scenario;
        CuTotals *totals;
        CuVerdict *verdict;
        CuProgram *program;
        CuProfile *profile;
        CuBehavior *behavior;
        CuBegin *begin;
        CuEnd *end;
    };
    /* The line it was decoded from, which is what a filter writes. Absent once the body changes. */
    CuText bytes;
} CuRecord;

/* True for a log line, `open` and `close`: the records that only cu-tree can use. */
static inline bool cu_is_log_event(CuRecordType type) {
    return type >= CU_RECORD_INVOKE && type <= CU_RECORD_CLOSE;
}

#endif
