/*
 * pprof's profile.proto, gzipped. A repeated field's entries may stand anywhere in a message, so
 * each string, function and location is written when a sample first needs it.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats.h"
#include "model/function_costs.h"
#include "stacks.h"

#define ZLIB_CONST
#include <zlib.h>

/* The field numbers of github.com/google/pprof, proto/profile.proto. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
};
enum { VALUE_TYPE = 1, VALUE_UNIT = 2 };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE = 2, SAMPLE_LABEL = 3 };
enum { LABEL_KEY = 1, LABEL_TEXT = 2 };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4, LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2 };

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, THE_MAPPING = 1 };

typedef struct Encoder {
    CuArena *arena;
    CuBuffer profile;
    CuMap strings; /* to String */
} Encoder;

typedef struct String {
    uint64_t index; /* also the id of its function and of its location */
    bool is_function;
} String;

static void put_varint(CuBuffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        cu_putc(out, (char)(value | 0x80));
    cu_putc(out, (char)value);
}

static void put_number(CuBuffer *out, uint64_t field, uint64_t value) {
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

static void put_bytes(CuBuffer *out, uint64_t field, CuText bytes) {
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, bytes.length);
    cu_put(out, bytes);
}

/* Frees the message. */
static void put_message(CuBuffer *out, uint64_t field, CuBuffer *message) {
    put_bytes(out, field, cu_buffer_text(message));
    cu_buffer_free(message);
}

static String *intern(Encoder *encoder, CuText text) {
    String *string = cu_map_get(&encoder->strings, text);
    if (!string) {
        string = CU_NEW(encoder->arena, String);
        string->index = encoder->strings.count;
        cu_map_put(&encoder->strings, cu_copy(encoder->arena, text), string);
        put_bytes(&encoder->profile, PROFILE_STRING, text);
    }
    return string;
}

static uint64_t location_of(Encoder *encoder, CuText name) {
    String *string = intern(encoder, cu_or(name, CU_TEXT("?")));
    if (string->is_function)
        return string->index;
    string->is_function = true;
    CuBuffer function = {0};
    put_number(&function, FUNCTION_ID, string->index);
    put_number(&function, FUNCTION_NAME, string->index);
    put_message(&encoder->profile, PROFILE_FUNCTION, &function);
    CuBuffer line = {0};
    CuBuffer location = {0};
    put_number(&line, LINE_FUNCTION, string->index);
    put_number(&location, LOCATION_ID, string->index);
    put_number(&location, LOCATION_MAPPING, THE_MAPPING);
    put_message(&location, LOCATION_LINE, &line);
    put_message(&encoder->profile, PROFILE_LOCATION, &location);
    return string->index;
}

static void put_header(Encoder *encoder, bool in_bytes) {
    intern(encoder, CU_TEXT("")); /* The table must start with this. */
    CuBuffer type = {0};
    put_number(&type, VALUE_TYPE, intern(encoder, cu_text(in_bytes ? "size" : "cu"))->index);
    put_number(&type, VALUE_UNIT, intern(encoder, cu_text(in_bytes ? "bytes" : "count"))->index);
    put_message(&encoder->profile, PROFILE_SAMPLE_TYPE, &type);
    /* Without this, pprof looks for a binary to take the names from. */
    CuBuffer mapping = {0};
    put_number(&mapping, MAPPING_ID, THE_MAPPING);
    put_number(&mapping, MAPPING_FILE, intern(encoder, CU_TEXT("cu-tools"))->index);
    put_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
    put_message(&encoder->profile, PROFILE_MAPPING, &mapping);
}

static void put_label(Encoder *encoder, CuBuffer *labels, const char *key, CuText text) {
    if (!text.length)
        return;
    CuBuffer label = {0};
    put_number(&label, LABEL_KEY, intern(encoder, cu_text(key))->index);
    put_number(&label, LABEL_TEXT, intern(encoder, text)->index);
    put_message(labels, SAMPLE_LABEL, &label);
}

/* A sample for each flame beneath this one. `labels` are encoded fields that each sample gets. */
static void put_samples(Encoder *encoder, const CuFlame *caller, uint64_t times, CuText labels) {
    for (size_t i = 0; i < caller->children.count; i++) {
        const CuFlame *flame = caller->children.items[i];
        put_samples(encoder, flame, times, labels);
        if (!flame->own)
            continue;
        CuBuffer sample = {0};
        for (const CuFlame *at = flame; at->caller; at = at->caller)
            put_number(&sample, SAMPLE_LOCATION, location_of(encoder, at->name));
        put_number(&sample, SAMPLE_VALUE, cu_min(cu_multiply(flame->own, times), INT64_MAX));
        cu_put(&sample, labels);
        put_message(&encoder->profile, PROFILE_SAMPLE, &sample);
    }
}

static void put_profiles(Encoder *encoder, const CuProfiles *profiles) {
    CuArena scratch = {0};
    CU_EACH (const CuProfile, profile, *profiles) {
        CuBuffer labels = {0};
        put_label(encoder, &labels, "program", profile->program);
        put_label(encoder, &labels, "scenario", profile->scenario);
        put_samples(encoder, cu_profile_flames(&scratch, profile).root, cu_profile_calls(profile),
                    cu_buffer_text(&labels));
        cu_buffer_free(&labels);
        cu_arena_reset(&scratch);
    }
    cu_arena_free(&scratch);
}

static void put_gzipped(CuBuffer *out, CuText bytes) {
    enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.length};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        cu_out_of_memory();
    stream.avail_out = (uInt)deflateBound(&stream, bytes.length);
    stream.next_out = (Bytef *)cu_buffer_room(out, stream.avail_out);
    deflate(&stream, Z_FINISH);
    out->length += stream.total_out;
    deflateEnd(&stream);
}

/* Functions are what pprof is opened for, so traces win over scenarios. */
void cu_render_pprof(const CuPage *page) {
    const CuReport *report = page->report;
    Encoder encoder = {.arena = page->arena};
    if (report->profiles.count) {
        put_header(&encoder, false);
        put_profiles(&encoder, &report->profiles);
    } else {
        CuFlameGraph graph = cu_report_flames(page->arena, report, CU_MOST_EXPENSIVE_SAMPLE);
        put_header(&encoder, graph.in_bytes);
        put_samples(&encoder, graph.root, 1, CU_TEXT(""));
    }
    put_gzipped(page->out, cu_buffer_text(&encoder.profile));
    cu_buffer_free(&encoder.profile);
    cu_map_free(&encoder.strings);
}
