/*
 * The stage interface. A stage holds no globals, never exits and never prints: it writes records to
 * its sink and tells its context what went wrong.
 */
#ifndef CU_STAGE_H
#define CU_STAGE_H

#include <cu/record.h>

enum { CU_MAX_MESSAGE_BYTES = 1024 };

typedef enum CuVerbosity {
    CU_QUIET = -1,
    CU_NOTE = 0,
    CU_VERBOSE = 1,
    CU_DEBUG = 2,
    CU_TRACE = 3,
} CuVerbosity;

/* Shared by the stages of one run. A function that takes one and returns false has filled it. */
typedef struct CuContext {
    CuExit exit;
    char message[CU_MAX_MESSAGE_BYTES];
    CuVerbosity verbosity;
    void (*listen)(void *listener, const char *note); /* may be NULL */
    void *listener;
    /* The device and inode of each file that no output may replace. NULL keeps no such list. */
    CuCounts *protected_files;
} CuContext;

typedef struct CuStage CuStage;

/* The first member of every stage's state. A sink is a stage too: the next one, or a writer. */
struct CuStage {
    /*
     * The record is lent until the call returns. The stage may amend it and pass it on, and copies
     * whatever it keeps. After false, only destroy may be called.
     */
    bool (*push)(CuStage *self, CuRecord *record);
    /* Writes what was held back. Called only when the input was whole. Does not finish the sink. */
    bool (*finish)(CuStage *self);
    void (*destroy)(CuStage *self);
    /* False when the stage would forward this line untouched, so that it need not be decoded. NULL
     * means that it needs every record. */
    bool (*needs)(const CuStage *self, CuRecordType type, CuText bytes);
    CuContext *context;
    CuStage *sink;
};

/* The `finish` of a stage that holds nothing back. */
static inline bool cu_hold_nothing(CuStage *stage) {
    (void)stage;
    return true;
}

/* Passes on a record that the stage did not change. */
static inline bool cu_forward(CuStage *stage, CuRecord *record) {
    return stage->sink->push(stage->sink, record);
}

static inline bool cu_push(CuStage *sink, CuRecordType type, void *body) {
    CuRecord record; /* An initialiser would also clear the padding, which stalls the next read. */
    record.type = type;
    record.body = body;
    record.bytes = (CuText){0};
    return sink->push(sink, &record);
}

/* Passes on a body that the stage made or changed. */
static inline bool cu_emit(CuStage *stage, CuRecordType type, void *body) {
    return cu_push(stage->sink, type, body);
}

#endif
