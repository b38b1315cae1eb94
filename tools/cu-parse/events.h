/* Where every reader of a capture writes: it repairs text, and keeps envelopes and sources in
 * order. */
#ifndef CU_EVENTS_H
#define CU_EVENTS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/context.h"
#include "grammar.h"

enum { CU_REMEMBERED_ENDINGS = 64 };

#define CU_UNREAD_LINE                                                                             \
    "this looks like a line of the runtime's that is wrapped, cut or followed by other text, so "  \
    "it is not read; print each on a line of its own, and redirect the output to a file"

typedef enum CuTailKind {
    CU_TAIL_OF_TEN, /* web3.js prints ten lines, and does not say whether there were more */
    CU_TAIL_CUT,    /* its heading says that there were more */
    CU_TAIL_WHOLE,  /* Surfpool restates the whole log in its error message */
} CuTailKind;

/*
 * An error that prints only its last lines is held back, since the whole log is often printed
 * beside it, and the same lines must not count twice.
 */
typedef struct CuTail {
    CuTailKind kind;
    CU_LIST(CuLogLine) lines;
    uint64_t ending; /* a hash of its last lines */
    CuText error;    /* from the message above it */
    CuArena arena;
} CuTail;

typedef struct CuEvents {
    CuContext *context;
    CuStage *sink;
    CuPairs given_provenance; /* by flags, whose keys win over those in a capture */
    uint64_t line;
    uint64_t evidence; /* how many events have shown that the file holds a transaction */
    CuText file;
    bool is_recording;       /* cu-record wrote the file */
    bool command_is_running; /* a `cuCommand` has opened and not closed */
    CuBuffer problem;        /* the first reason why no gate may pass on the file */
    uint64_t unread_line;    /* the first that holds a runtime line which could not be read */
    CuBuffer rpc_error;      /* the message of the first error reply */
    CuBuffer last_error;     /* `Error processing Instruction N: ...`, as last printed */
    uint64_t last_error_line;
    CuBuffer test;
    CuBuffer test_binary;
    CuBuffer scenario;
    CuExpected expected;
    bool live;
    bool source_changed;
    bool has_memory; /* a line of the file has been read that may change how later ones are */
    bool in_envelope;
    CuCloseEvent facts; /* of the open envelope, for its reader to fill */
    CuArena arena;      /* for the texts of `facts` */
    CuBuffer repaired;
    bool collecting; /* the open envelope is `tail` */
    CuTail tail;
    CuTail held;
    bool noting_ending;
    uint64_t last_hashes[3];
    uint64_t endings[CU_REMEMBERED_ENDINGS]; /* of the last whole logs that were printed */
    uint64_t ending_count;
} CuEvents;

void cu_events_free(CuEvents *events);

bool cu_begin_file(CuEvents *events, CuText file);
/* Closes what is open, and writes what was held back. */
bool cu_end_file(CuEvents *events);
/* Tells later stages that a file or folder held no transaction. */
bool cu_emit_empty_input(CuEvents *events, CuText path, bool named);

/* Keeps the file's first problem, which cu_end_file writes. */
void cu_report_problem(CuEvents *events, const char *problem);

/* Marks the place of a runtime line that was noticed and could not be read. */
bool cu_emit_unread(CuEvents *events);

/* For the message that explains a file with no transaction. */
void cu_note_rpc_error(CuEvents *events, CuText message);
/* An error that names an instruction. A tail that follows at once is of its transaction. */
void cu_note_error(CuEvents *events, CuText error);

/* The two `cuCommand` lines of a recording. */
void cu_begin_recording(CuEvents *events);
void cu_end_recording(CuEvents *events, CuText exit_code);

/* Each applies to the transactions that begin after it. An empty name is none. */
void cu_set_test(CuEvents *events, CuText name);
void cu_set_test_binary(CuEvents *events, CuText name);
void cu_set_scenario(CuEvents *events, CuText name, CuExpected expected, bool live);

/* For a line that is known to be plain ASCII. */
bool cu_emit_plain_line(CuEvents *events, CuLogLine *line);
bool cu_emit_line(CuEvents *events, CuLogLine line);
bool cu_emit_mark(CuEvents *events, CuRecordType type);
bool cu_emit_provenance(CuEvents *events, CuText key, CuText value);

/* Closes the one before. `printed` says that a tail of the same log may be printed too. */
bool cu_open_envelope(CuEvents *events, bool printed);
/* Writes `facts`. Does nothing when no envelope is open. */
bool cu_close_envelope(CuEvents *events);
/* Ends the transaction in progress, with or without an envelope. */
bool cu_emit_boundary(CuEvents *events);

/* Ends the transaction in progress as failed, for a cause that its log does not show. */
bool cu_fail_envelope(CuEvents *events, CuText error);

/* Opens an envelope whose lines may be only the last of a log. */
bool cu_open_tail(CuEvents *events, CuTailKind kind);

/* A repaired copy that lasts until the envelope closes. */
CuText cu_keep_fact(CuEvents *events, CuText text);

#endif
