/* However a capture is split into reads, cu-parse gives the same records. */
#include "unit.h"

#include "base/number.h"
#include "cu-parse/parse.h"
#include "record/records.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct Feed {
    CuStage sink;
    CuBuffer records;
    CuText rest;
    uint64_t seed;
    size_t largest_piece;
    int socket;
} Feed;

static bool keep(CuStage *sink, CuRecord *record) {
    cu_encode_record(&((Feed *)sink)->records, record);
    return true;
}

static void *write_pieces(void *argument) {
    Feed *feed = argument;
    for (ssize_t written = 1; feed->rest.length && written > 0;
         feed->rest = cu_after(feed->rest, (size_t)written))
        written =
            write(feed->socket, feed->rest.data,
                  cu_min(feed->rest.length, 1 + next_random(&feed->seed) % feed->largest_piece));
    shutdown(feed->socket, SHUT_WR);
    return NULL;
}

/* A socket of packets hands over one write for each read, which a pipe would join. */
static CuBuffer parse_in_pieces(CuText capture, size_t largest_piece) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    Feed feed = {.sink.push = keep,
                 .rest = capture,
                 .seed = capture.length + 1,
                 .largest_piece = largest_piece,
                 .socket = ends[1]};
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_pieces, &feed), 0);
    CuContext context = {0};
    assert_true(cu_parse_files(&context, &(CuParseSettings){0}, &(CuTexts){&CU_TEXT("-"), 1, 1},
                               &feed.sink, (CuParseHooks){0}));
    pthread_join(writer, NULL);
    close(ends[0]);
    close(ends[1]);
    return feed.records;
}

TEST(any_split_gives_the_same_records) {
    enum { LARGEST_CAPTURE = 1 << 15 };
    static const size_t largest_pieces[] = {1, 3, 100, 1000};
    static char bytes[LARGEST_CAPTURE];
    CuArena arena = {0};
    glob_t found;
    assert_int_equal(
        glob(cu_format(&arena, "%s/[cr][ap][pc]*/*", getenv("FIXTURES")).data, 0, NULL, &found), 0);
    assert_true(found.gl_pathc > 40);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        int file = open(found.gl_pathv[i], O_RDONLY);
        CuText capture = {bytes, (size_t)read(file, bytes, sizeof bytes)};
        close(file);
        assert_in_range(capture.length, 1, LARGEST_CAPTURE - 1);
        CuBuffer whole = parse_in_pieces(capture, SIZE_MAX);
        for (size_t j = 0; j < CU_LENGTH(largest_pieces); j++) {
            CuBuffer split = parse_in_pieces(capture, largest_pieces[j]);
            if (!cu_equal(cu_buffer_text(&split), cu_buffer_text(&whole)))
                fail_msg("%s differs in pieces of up to %zu bytes", found.gl_pathv[i],
                         largest_pieces[j]);
            cu_buffer_free(&split);
        }
        cu_buffer_free(&whole);
    }
    globfree(&found);
    cu_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_split_gives_the_same_records)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
