/*
 * What stands in front of the runtime's lines in this capture. No prefix is known in advance: the
 * last one seen tells a line of free text, or a message's second line, from another writer's.
 */
#ifndef CU_PREFIX_H
#define CU_PREFIX_H

#include <cu/base.h>

enum { CU_PREFIX_ENDING_BYTES = 16 };

typedef struct CuPrefix {
    size_t length;
    char ending[CU_PREFIX_ENDING_BYTES];
    size_t ending_length;
    size_t logger_at; /* where env_logger's `[` stands, after any wrappers */
    bool logger;      /* it is env_logger's, with a target of the runtime */
    bool surfpool;    /* it is that of Surfpool's own copy of each line */
    bool blank;
    bool indented;
} CuPrefix;

CuPrefix cu_learn_prefix(CuText text);

/* Whether a runtime line behind `found` is only a further line of a message behind `usual`. */
bool cu_is_imitation(const CuPrefix *usual, const CuPrefix *found, bool in_record);

/*
 * The text of a line that the runtime wrote in no known form; absent for another writer's line.
 * `continues` goes in as whether a message came last, and comes out as whether this is part of it.
 */
CuText cu_free_text(const CuPrefix *usual, CuText line, bool in_record, bool *continues);

/* Whether a last line with no line end is the first part of a runtime line. */
bool cu_is_cut_line(const CuPrefix *usual, CuText line);

#endif
