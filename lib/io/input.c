#include "input.h"

#include "base/number.h"
#include "output.h"
#include "transcode.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MAGIC_BYTES = 4, CHUNK_BYTES = 64 * 1024, GZIP_WINDOW = 15 + 16, INTERRUPT_CHECK_MS = 100 };

struct CuInput {
    const char *name;
    int descriptor;
    bool owned;
    bool is_file;
    bool is_capture;
    bool sniffed;
    bool compressed;
    bool in_member;
    bool inflater_full; /* it filled the last read, so it may hold more */
    uint64_t allowed;   /* how many more bytes may be read from the descriptor */
    CuText raw;         /* read from the descriptor and not used yet */
    CuText ready;       /* transcoded and not handed out yet */
    char *raw_memory;
    z_stream inflater;
    CuTranscoder transcoder;
};

CuInput *cu_input_borrow(int descriptor, const char *name) {
    CuInput *input = cu_allocate(1, sizeof *input);
    struct stat facts = {0};
    input->name = name;
    input->descriptor = descriptor;
    input->allowed = UINT64_MAX;
    input->is_file = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    input->raw_memory = cu_resize(NULL, CHUNK_BYTES, 1);
    if (!input->is_file)
        cu_widen_pipe(descriptor);
    return input;
}

static CuInput *open_path(CuContext *context, const char *path) {
    if (strcmp(path, "-") == 0)
        return cu_input_borrow(STDIN_FILENO, "standard input");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        cu_set_error(context, CU_EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    CuInput *input = cu_input_borrow(descriptor, path);
    input->owned = true;
    return input;
}

void cu_input_protect(CuContext *context, const CuInput *input) {
    cu_protect_descriptor(context, input->descriptor);
}

CuInput *cu_input_open(CuContext *context, const char *path) {
    CuInput *input = open_path(context, path);
    if (input)
        cu_input_protect(context, input);
    return input;
}

CuInput *cu_input_open_capture(CuContext *context, const char *path) {
    CuInput *input = open_path(context, path);
    if (input)
        input->is_capture = true;
    return input;
}

CuInput *cu_input_open_range(CuContext *context, const char *path, uint64_t start, uint64_t end) {
    CuInput *input = open_path(context, path);
    if (!input)
        return NULL;
    input->allowed = end - start;
    if (lseek(input->descriptor, (off_t)start, SEEK_SET) >= 0)
        return input;
    cu_set_error(context, CU_EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    cu_input_close(input);
    return NULL;
}

void cu_input_close(CuInput *input) {
    if (!input)
        return;
    if (input->compressed)
        inflateEnd(&input->inflater);
    if (input->owned)
        close(input->descriptor);
    cu_transcoder_free(&input->transcoder);
    free(input->raw_memory);
    free(input);
}

bool cu_input_is_file(const CuInput *input) {
    return input->is_file;
}

bool cu_input_is_compressed(const CuInput *input) {
    return input->compressed;
}

static bool descriptor_is_ready(const CuInput *input, int milliseconds) {
    struct pollfd watched = {.fd = input->descriptor, .events = POLLIN};
    return input->is_file || poll(&watched, 1, milliseconds) != 0;
}

bool cu_input_wait(CuInput *input, int milliseconds) {
    return input->ready.length || input->raw.length || input->inflater_full ||
           descriptor_is_ready(input, milliseconds);
}

static bool read_descriptor(CuContext *context, CuInput *input, char *to, size_t room,
                            size_t *length) {
    for (*length = 0; !cu_interrupted();) {
        /* A signal that came just before a blocking read would not wake it. */
        if (!descriptor_is_ready(input, INTERRUPT_CHECK_MS) || cu_interrupted())
            continue;
        ssize_t got = read(input->descriptor, to, cu_min(room, input->allowed));
        if (got >= 0) {
            *length = (size_t)got;
            input->allowed -= *length;
            break;
        }
        if (errno != EINTR && errno != EAGAIN)
            return cu_fail(context, CU_EXIT_USAGE, "cannot read %s: %s", input->name,
                           strerror(errno));
    }
    return true;
}

/* Parts of an archive can be plain text, which would pass for the whole. */
static bool refuse_archive(CuContext *context, const CuInput *input) {
    static const struct {
        const char *magic;
        const char *format;
        const char *command;
    } archives[] = {
        /* The folders in GitHub's archive of a run repeat the files beside them. */
        {"PK\3\4", "zip", "unzip -p FILE -x '*/*'"},
        {"\x28\xb5\x2f\xfd", "zstd", "zstdcat FILE"},
        {"\3757zX", "xz", "xzcat FILE"},
        {"BZh", "bzip2", "bzcat FILE"},
    };
    for (size_t i = 0; i < CU_LENGTH(archives); i++)
        if (cu_starts(input->raw, archives[i].magic))
            return cu_fail(
                context, CU_EXIT_DATA,
                "%s is in the %s format, and only gzip is unpacked; pass the output of `%s`",
                input->name, archives[i].format, archives[i].command);
    return true;
}

static bool sniff(CuContext *context, CuInput *input) {
    input->sniffed = true;
    input->raw.data = input->raw_memory;
    for (size_t got = 1; got && input->raw.length < MAGIC_BYTES; input->raw.length += got)
        if (!read_descriptor(context, input, input->raw_memory + input->raw.length,
                             CHUNK_BYTES - input->raw.length, &got))
            return false;
    if (!cu_starts(input->raw, "\x1f\x8b"))
        return !input->is_capture || refuse_archive(context, input);
    if (inflateInit2(&input->inflater, GZIP_WINDOW) != Z_OK)
        cu_out_of_memory();
    input->compressed = true;
    return true;
}

static size_t hand_out(CuText *held, char *to, size_t room) {
    size_t length = cu_min(held->length, room);
    memcpy(to, held->data, length);
    *held = cu_after(*held, length);
    return length;
}

static bool inflate_step(CuContext *context, CuInput *input, char *to, size_t room,
                         size_t *length) {
    z_stream *stream = &input->inflater;
    stream->next_in = (Bytef *)input->raw.data;
    stream->avail_in = (uInt)input->raw.length;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)cu_min(room, UINT32_MAX);
    int result = inflate(stream, Z_NO_FLUSH);
    *length = (size_t)((char *)stream->next_out - to);
    input->raw = (CuText){(const char *)stream->next_in, stream->avail_in};
    input->in_member = result != Z_STREAM_END;
    input->inflater_full = input->in_member && stream->avail_out == 0;
    if (result == Z_MEM_ERROR)
        cu_out_of_memory();
    if (result == Z_STREAM_END)
        inflateReset(stream);
    return result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR ||
           cu_fail(context, CU_EXIT_DATA,
                   "%s: the gzip data is corrupt (%s); fetch or compress the file again",
                   input->name, stream->msg ? stream->msg : "bad stream");
}

static bool read_inflated(CuContext *context, CuInput *input, char *to, size_t room,
                          size_t *length) {
    for (*length = 0; *length == 0;) {
        if (!input->raw.length && !input->inflater_full) {
            input->raw.data = input->raw_memory;
            if (!read_descriptor(context, input, input->raw_memory, CHUNK_BYTES,
                                 &input->raw.length))
                return false;
            if (!input->raw.length)
                return !input->in_member || cu_interrupted() ||
                       cu_fail(context, CU_EXIT_DATA,
                               "%s: the gzip data is cut short; fetch or compress the file again",
                               input->name);
        }
        /* Tapes and some uploaders pad the last member with zeros. */
        while (!input->in_member && input->raw.length && input->raw.data[0] == 0)
            input->raw = cu_after(input->raw, 1);
        if ((input->raw.length || input->in_member) &&
            !inflate_step(context, input, to, room, length))
            return false;
    }
    return true;
}

static bool read_bytes(CuContext *context, CuInput *input, char *to, size_t room, size_t *length) {
    if (!input->sniffed && !sniff(context, input))
        return false;
    if (input->compressed)
        return read_inflated(context, input, to, room, length);
    if (!input->raw.length)
        return read_descriptor(context, input, to, room, length);
    *length = hand_out(&input->raw, to, room);
    return true;
}

bool cu_input_read(CuContext *context, CuInput *input, char *to, size_t room, size_t *length) {
    while (!input->ready.length) {
        if (!read_bytes(context, input, to, room, length))
            return false;
        CuText bytes = {to, *length};
        const char *fault = cu_transcode(&input->transcoder, bytes, &input->ready);
        if (fault)
            return cu_fail(context, CU_EXIT_DATA, "%s %s; convert the file to UTF-8", input->name,
                           fault);
        if (input->ready.data == to || (!bytes.length && !input->ready.length)) {
            input->ready = (CuText){0};
            return true;
        }
    }
    *length = hand_out(&input->ready, to, room);
    return true;
}

bool cu_copy_input(CuContext *context, CuInput *input, int output, const char *output_name) {
    CuBuffer block = {0};
    bool ok = input != NULL;
    for (size_t got = 1; ok && got;)
        ok =
            cu_input_read(context, input, cu_buffer_room(&block, CHUNK_BYTES), CHUNK_BYTES, &got) &&
            cu_write(context, output, output_name, (CuText){block.data, got});
    cu_buffer_free(&block);
    cu_input_close(input);
    return ok;
}

bool cu_read_text_file(CuContext *context, CuArena *arena, const char *path, size_t limit,
                       CuText *text) {
    CuInput *input = cu_input_open(context, path);
    CuBuffer whole = {0};
    bool ok = input != NULL;
    for (size_t got = 1; ok && got; whole.length += got)
        ok =
            cu_input_read(context, input, cu_buffer_room(&whole, CHUNK_BYTES), CHUNK_BYTES, &got) &&
            (whole.length + got <= limit ||
             cu_fail(context, CU_EXIT_USAGE,
                     "%s is larger than the limit of %zu MiB for such a file", path, limit >> 20));
    if (ok)
        *text = cu_copy(arena, cu_buffer_text(&whole));
    cu_buffer_free(&whole);
    cu_input_close(input);
    return ok;
}
