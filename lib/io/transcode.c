#include "transcode.h"

#include "base/utf8.h"

enum { SNIFFED_BYTES = 4 };

/* Drops the BOM. Without one, two ASCII characters in a row still give UTF-16 away. */
static CuEncoding detect(CuText *start) {
    if (cu_take(start, "\xff\xfe"))
        return CU_UTF16_LITTLE;
    if (cu_take(start, "\xfe\xff"))
        return CU_UTF16_BIG;
    if (cu_take(start, "\xef\xbb\xbf") || start->length < SNIFFED_BYTES)
        return CU_UTF8;
    const char *b = start->data;
    if (b[0] && !b[1] && b[2] && !b[3])
        return CU_UTF16_LITTLE;
    return !b[0] && b[1] && !b[2] && b[3] ? CU_UTF16_BIG : CU_UTF8;
}

static uint32_t unit_at(CuText bytes, size_t at, CuEncoding encoding) {
    bool big = encoding == CU_UTF16_BIG;
    return (uint32_t)(uint8_t)bytes.data[at + !big] << 8 | (uint8_t)bytes.data[at + big];
}

/* Returns the bytes that make no whole character yet. */
static CuText put_utf16(CuBuffer *out, CuText bytes, CuEncoding encoding) {
    while (bytes.length >= 2) {
        uint32_t unit = unit_at(bytes, 0, encoding);
        if (cu_is_high_surrogate(unit) && bytes.length < 4)
            break;
        if (cu_is_high_surrogate(unit) && cu_is_low_surrogate(unit_at(bytes, 2, encoding))) {
            bytes = cu_after(bytes, 2);
            unit = cu_join_surrogates(unit, unit_at(bytes, 0, encoding));
        }
        cu_put_character(out, unit);
        bytes = cu_after(bytes, 2);
    }
    return bytes;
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

CuText cu_transcode(CuTranscoder *transcoder, CuText bytes) {
    if (transcoder->encoding == CU_UTF8) {
        decide_line_end(transcoder, bytes);
        if (transcoder->line_end != CU_LINE_END_CR)
            return bytes;
    }
    cu_put(&transcoder->held, bytes);
    CuText rest = cu_buffer_text(&transcoder->held);
    transcoder->out.length = 0;
    if (!transcoder->encoding && (rest.length >= SNIFFED_BYTES || !bytes.length))
        transcoder->encoding = detect(&rest);
    if (transcoder->encoding == CU_UTF8) {
        cu_put(&transcoder->out, rest);
        rest.length = 0;
    } else if (transcoder->encoding) {
        rest = put_utf16(&transcoder->out, rest, transcoder->encoding);
    }
    if (rest.length)
        memmove(transcoder->held.data, rest.data, rest.length);
    transcoder->held.length = rest.length;
    decide_line_end(transcoder, cu_buffer_text(&transcoder->out));
    if (transcoder->line_end == CU_LINE_END_CR)
        normalise_line_ends(transcoder);
    return cu_buffer_text(&transcoder->out);
}

void cu_transcoder_free(CuTranscoder *transcoder) {
    cu_buffer_free(&transcoder->held);
    cu_buffer_free(&transcoder->out);
}
