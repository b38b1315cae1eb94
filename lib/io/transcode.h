/* Turns a stream of saved text into UTF-8 with LF line ends. A zeroed transcoder is ready. */
#ifndef CU_TRANSCODE_H
#define CU_TRANSCODE_H

#include "base/buffer.h"

#include <iconv.h>

typedef enum CuEncoding { CU_ENCODING_UNDECIDED, CU_UTF8, CU_UTF16 } CuEncoding;

typedef enum CuLineEnd { CU_LINE_END_UNDECIDED, CU_LINE_END_LF, CU_LINE_END_CR } CuLineEnd;

typedef struct CuTranscoder {
    CuEncoding encoding;
    iconv_t from_utf16;
    CuLineEnd line_end; /* decided by the first line */
    bool after_cr;
    CuBuffer held; /* too few bytes to decide on, or to make a character */
    CuBuffer out;
} CuTranscoder;

/*
 * Takes the next bytes, or none at the end. Gives `bytes` itself when they need no change, else
 * text that is valid until the next call, which may be empty. How the stream is split into calls
 * makes no difference to the result. Returns NULL, or why the stream cannot be read, in words that
 * follow its name.
 */
const char *cu_transcode(CuTranscoder *transcoder, CuText bytes, CuText *text);
void cu_transcoder_free(CuTranscoder *transcoder);

#endif
