/* Decides what each line of a capture is, and hands it to the reader for that. */
#ifndef CU_TEXT_READER_H
#define CU_TEXT_READER_H

#include "blocks.h"
#include "dump.h"
#include "explorer.h"
#include "harness.h"
#include "headers.h"
#include "prefix.h"
#include "recorded.h"

/* A line with no JSON in it; JSON may be of any length. */
enum { CU_MAX_LINE_BYTES = 16 << 20 };

typedef struct CuTextReader CuTextReader;

struct CuTextReader {
    CuEvents *events;
    CuPrefix prefix; /* of the last runtime line */
    bool has_prefix;
    uint64_t depth;         /* of the open frames */
    CuRecordType last_type; /* of the line before, if it was the runtime's or part of its message */
    bool saw_message;
    bool saw_logger;      /* the runtime's own lines, which make Surfpool's copies repeats */
    bool saw_validator;   /* a line of a validator that says nothing about programs */
    bool painted;         /* a colour code ends this line */
    bool runtime_painted; /* and ended the runtime's last */
    bool in_builtin;      /* whose free text is no message */
    CuHarness harness;
    bool lines_since_silence; /* so the next silence has a transaction to end */
    CuHeader header;
    uint64_t long_line_bytes; /* so far, of a line that comes in fragments */
    bool skipping_long_line;
    CuBuffer uncoloured;
    CuBuffer respaced;
    CuExplorer explorer;
    CuDump dump;
    CuSideLine side_line;
    size_t nesting;      /* how many strings deep this reader is */
    CuTextReader *inner; /* for text inside strings */
};

CuTextReader *cu_text_reader_new(CuEvents *events);
void cu_text_reader_free(CuTextReader *reader);

/* Lines of the form at `index`, ending in NULL; NULL past the last form. For the test of hints. */
const char *const *cu_form_examples(size_t index);

bool cu_read_tokens(CuTextReader *reader, CuToken *tokens, size_t count);
bool cu_read_fragment(CuTextReader *reader, CuText text, bool ends_line);
bool cu_read_unterminated(CuTextReader *reader, CuText text);
/* Ends the last transaction if no frame is open, for when a live source has gone quiet. */
bool cu_read_silence(CuTextReader *reader);
bool cu_read_end(CuTextReader *reader);

#endif
