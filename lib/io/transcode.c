#include "transcode.h"

#include <errno.h>

enum { SNIFFED_BYTES = 4 };

/* Drops the BOM. Gives iconv's name for UTF-16, or NULL for UTF-8. */
static const char *detect_utf16(CuText *start) {
    if (cu_take(start, "\xff\xfe"))
        return "UTF-16LE";
    if (cu_take(start, "\xfe\xff"))
        return "UTF-16BE";
    cu_take(start, "\xef\xbb\xbf");
    return NULL;
}

static bool has_alternate_nuls(CuText start) {
    const char *b = start.data;
    return start.length >= SNIFFED_BYTES && (b[0] ? !b[1] && b[2] && !b[3] : b[1] && !b[2] && b[3]);
}

static const char *decide_encoding(CuTranscoder *transcoder, CuText *start) {
    const char *utf16 = detect_utf16(start);
    if (!utf16 && has_alternate_nuls(*start))
        return "starts with a NUL in every other byte, as UTF-16 with no byte order mark does";
    if (utf16 && (intptr_t)(transcoder->from_utf16 = iconv_open("UTF-8", utf16)) == -1)
        return "is in UTF-16, which this system's iconv cannot read";
    transcoder->encoding = utf16 ? CU_UTF16 : CU_UTF8;
    return NULL;
}

/* Returns the bytes that make no whole character yet. */
static CuText put_utf16(CuBuffer *out, CuText bytes, iconv_t from_utf16) {
    for (;;) {
        char *from = (char *)bytes.data;
        size_t room = 2 * bytes.length;
        char *to = cu_buffer_room(out, room);
        size_t result = iconv(from_utf16, &from, &bytes.length, &to, &room);
        bytes.data = from;
        out->length = (size_t)(to - out->data);
        if (result != (size_t)-1 || errno != EILSEQ)
            return bytes;
        cu_puts(out, "\xef\xbf\xbd"); /* for half of a surrogate pair */
        bytes = cu_after(bytes, 2);
    }
}

static void decide_line_end(CuTranscoder *transcoder, CuText text) {
    if (transcoder->line_end || !text.length)
        return;
    CuText first = cu_take_until(&(CuText){text.data, text.length}, '\n');
    if (cu_contains(first, "\r"))
        transcoder->line_end = CU_LINE_END_CR;
    else if (first.length < text.length)
        transcoder->line_end = CU_LINE_END_LF;
}

static void normalise_line_ends(CuTranscoder *transcoder) {
    CuBuffer *out = &transcoder->out;
    CuText rest = cu_buffer_text(out);
    for (out->length = 0; rest.length;) {
        if (transcoder->after_cr)
            cu_take(&rest, "\n");
        size_t before = rest.length;
        CuText line = cu_take_until(&rest, '\r');
        memmove(out->data + out->length, line.data, line.length);
        out->length += line.length;
        if ((transcoder->after_cr = line.length < before))
            out->data[out->length++] = '\n';
    }
}

const char *cu_transcode(CuTranscoder *transcoder, CuText bytes, CuText *text) {
    *text = bytes;
    if (transcoder->encoding == CU_UTF8) {
        decide_line_end(transcoder, bytes);
        if (transcoder->line_end != CU_LINE_END_CR)
            return NULL;
    }
    cu_put(&transcoder->held, bytes);
    CuText rest = cu_buffer_text(&transcoder->held);
    transcoder->out.length = 0;
    if (!transcoder->encoding && (rest.length >= SNIFFED_BYTES || !bytes.length)) {
        const char *fault = decide_encoding(transcoder, &rest);
        if (fault)
            return fault;
    }
    if (transcoder->encoding == CU_UTF8) {
        cu_put(&transcoder->out, rest);
        rest.length = 0;
    } else if (transcoder->encoding) {
        rest = put_utf16(&transcoder->out, rest, transcoder->from_utf16);
    }
    if (rest.length)
        memmove(transcoder->held.data, rest.data, rest.length);
    transcoder->held.length = rest.length;
    decide_line_end(transcoder, cu_buffer_text(&transcoder->out));
    if (transcoder->line_end == CU_LINE_END_CR)
        normalise_line_ends(transcoder);
    *text = cu_buffer_text(&transcoder->out);
    return NULL;
}

void cu_transcoder_free(CuTranscoder *transcoder) {
    if (transcoder->encoding == CU_UTF16)
        iconv_close(transcoder->from_utf16);
    cu_buffer_free(&transcoder->held);
    cu_buffer_free(&transcoder->out);
}
