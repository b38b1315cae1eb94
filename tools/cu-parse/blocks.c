#include "blocks.h"

#include "base/number.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_TOKENS = 4096,
    CACHED_TOKENS = 128, /* so few that they and their lines stay in the first-level cache */
    BLOCKS_PER_WORKER = 2,
    SPARE_BLOCKS = 4,
    MAX_BLOCKS = CU_MAX_JOBS * BLOCKS_PER_WORKER + SPARE_BLOCKS
};

/* In the order that they are handed on. */
typedef struct Block {
    CuText fragment;
    bool fragment_ends_line;
    size_t token_count;
    CuText untokenised;
    CuText unterminated;
    bool last;
    uint64_t bytes_so_far;
    CuContext failure;
    char *bytes;
    CuToken *tokens;
    CuTokeniser tokeniser;
} Block;

typedef struct Reader {
    CuInput *input;
    const CuLineHandler *handler;
    bool workers_tokenise;
    /* Under `reading`. */
    CuText carried; /* the start of a line, still in the block before */
    bool in_long_line;
    bool ended;
    uint64_t bytes;
    uint64_t filled;
    /* Under `lock`. */
    uint64_t consumed;
    bool stopping;
    bool ready[MAX_BLOCKS];
    pthread_mutex_t reading;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t block_count;
    Block blocks[MAX_BLOCKS];
} Reader;

static void tokenise(Block *block, size_t most) {
    block->token_count = cu_tokenise(&block->tokeniser, &block->untokenised, block->tokens, most);
}

/* Reads until the block holds a line end, is full, or the input ends. */
static CuText read_block(Reader *reader, Block *block) {
    size_t length = reader->carried.length;
    if (length)
        memmove(block->bytes, reader->carried.data, length);
    for (size_t got = 0;
         length < CU_BLOCK_BYTES && !(got && memchr(block->bytes + length - got, '\n', got));
         length += got) {
        bool ok = (cu_input_is_file(reader->input) ||
                   reader->handler->pause(reader->handler->self, reader->bytes)) &&
                  cu_input_read(&block->failure, reader->input, block->bytes + length,
                                CU_BLOCK_BYTES - length, &got);
        if (!ok || !got) {
            reader->ended = block->last = true;
            break;
        }
        reader->bytes += got;
    }
    return (CuText){block->bytes, length};
}

static void fill(Reader *reader, Block *block) {
    *block = (Block){.bytes = block->bytes, .tokens = block->tokens, .tokeniser = block->tokeniser};
    CuText text = read_block(reader, block);
    block->bytes_so_far = reader->bytes;
    bool has_line_end = text.length && memchr(text.data, '\n', text.length);
    if (reader->in_long_line || (!has_line_end && !block->last)) {
        block->fragment = cu_take_until(&text, '\n');
        block->fragment_ends_line = has_line_end || block->last;
        reader->in_long_line = !block->fragment_ends_line;
    }
    block->untokenised = text;
    while (block->untokenised.length && text.data[block->untokenised.length - 1] != '\n')
        block->untokenised.length--;
    reader->carried = cu_after(text, block->untokenised.length);
    if (block->last)
        block->unterminated = reader->carried;
}

static bool hand_on(CuContext *context, Reader *reader, Block *block) {
    const CuLineHandler *handler = reader->handler;
    if (block->failure.exit)
        return cu_fail(context, block->failure.exit, "%s", block->failure.message);
    bool ok = !context->exit &&
              (!block->fragment.data ||
               handler->fragment(handler->self, block->fragment, block->fragment_ends_line)) &&
              handler->lines(handler->self, block->tokens, block->token_count);
    while (ok && block->untokenised.length) {
        tokenise(block, CACHED_TOKENS);
        ok = handler->lines(handler->self, block->tokens, block->token_count);
    }
    return ok &&
           (!block->unterminated.length ||
            handler->unterminated(handler->self, block->unterminated)) &&
           (!cu_input_is_file(reader->input) || handler->pause(handler->self, block->bytes_so_far));
}

static void prepare(Block *block) {
    if (block->bytes)
        return;
    block->tokeniser = cu_new_tokeniser();
    block->tokens = cu_resize(NULL, MAX_TOKENS, sizeof *block->tokens);
    block->bytes = cu_resize(NULL, CU_BLOCK_BYTES, 1);
}

typedef struct Job {
    Reader *reader;
    Block *block;
} Job;

static void fill_job(void *argument) {
    Job *job = argument;
    fill(job->reader, job->block);
}

/* The next block, filled; NULL when there is no more to do. */
static Block *claim_and_fill(Reader *reader) {
    pthread_mutex_lock(&reader->reading);
    pthread_mutex_lock(&reader->lock);
    while (!reader->stopping && !reader->ended &&
           reader->filled - reader->consumed >= reader->block_count)
        pthread_cond_wait(&reader->changed, &reader->lock);
    bool wanted = !reader->stopping && !reader->ended;
    pthread_mutex_unlock(&reader->lock);
    Job job = {reader, wanted ? &reader->blocks[reader->filled++ % reader->block_count] : NULL};
    if (job.block && !cu_guard(fill_job, &job)) {
        cu_set_error(&job.block->failure, CU_EXIT_DATA, "out of memory");
        reader->ended = true;
    }
    pthread_mutex_unlock(&reader->reading);
    return job.block;
}

static void announce(Reader *reader, bool *flag) {
    pthread_mutex_lock(&reader->lock);
    *flag = true;
    pthread_cond_broadcast(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
}

static void *work(void *argument) {
    Reader *reader = argument;
    for (Block *block = NULL; (block = claim_and_fill(reader));) {
        if (reader->workers_tokenise)
            tokenise(block, MAX_TOKENS);
        announce(reader, &reader->ready[block - reader->blocks]);
    }
    return NULL;
}

typedef struct Consumer {
    CuContext *context;
    Reader *reader;
    bool ok;
} Consumer;

static void consume(void *argument) {
    Consumer *consumer = argument;
    Reader *reader = consumer->reader;
    for (bool last = false; consumer->ok && !last;) {
        size_t slot = reader->consumed % reader->block_count;
        pthread_mutex_lock(&reader->lock);
        while (!reader->ready[slot])
            pthread_cond_wait(&reader->changed, &reader->lock);
        pthread_mutex_unlock(&reader->lock);
        last = reader->blocks[slot].last;
        consumer->ok = hand_on(consumer->context, reader, &reader->blocks[slot]);
        pthread_mutex_lock(&reader->lock);
        reader->ready[slot] = false;
        reader->consumed++;
        pthread_cond_broadcast(&reader->changed);
        pthread_mutex_unlock(&reader->lock);
    }
}

/* Reads the rest. False, with nothing read, when no thread could be started. */
static bool read_with_workers(CuContext *context, Reader *reader, size_t wanted, bool *ok) {
    pthread_t workers[CU_MAX_JOBS];
    size_t started = 0;
    reader->block_count = wanted * BLOCKS_PER_WORKER + SPARE_BLOCKS;
    for (size_t i = 0; i < reader->block_count; i++)
        prepare(&reader->blocks[i]);
    /* Inflating is the slower side, so a lone worker that has it leaves the rest to this thread. */
    reader->workers_tokenise = wanted > 1 || !cu_input_is_compressed(reader->input);
    while (started < wanted && pthread_create(&workers[started], NULL, work, reader) == 0)
        started++;
    Consumer consumer = {context, reader, true};
    bool had_memory = !started || cu_guard(consume, &consumer);
    announce(reader, &reader->stopping);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
    if (!had_memory)
        cu_out_of_memory();
    *ok = consumer.ok;
    return started > 0;
}

bool cu_read_lines(CuContext *context, CuInput *input, size_t jobs, const CuLineHandler *handler) {
    Reader reader = {.input = input,
                     .handler = handler,
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    Block *block = reader.blocks;
    prepare(block);
    bool ok = true;
    for (bool may_thread = cu_input_is_file(input); ok && !reader.ended;) {
        size_t workers = jobs ? cu_min(jobs, CU_MAX_JOBS) - 1 : cu_input_is_compressed(input);
        if (may_thread && workers && reader.bytes >= CU_BLOCK_BYTES) {
            if (read_with_workers(context, &reader, workers, &ok))
                break;
            may_thread = false;
        }
        fill(&reader, block);
        ok = hand_on(context, &reader, block);
    }
    for (size_t i = 0; i < MAX_BLOCKS; i++) {
        free(reader.blocks[i].bytes);
        free(reader.blocks[i].tokens);
    }
    return ok;
}
