#include "sequences.h"

#include "annotations.h"
#include "base/number.h"
#include "model/costs.h"
#include "model/solana.h"

#include <stdlib.h>

/* In hex. No discriminator is looked for past the second, and the first sets rows apart. */
enum { TAG_DIGITS = 2, KEPT_DIGITS = 32 };

struct CuSequenceRow {
    CuText key;          /* each instruction's name, followed by a NUL */
    CuSequence sequence; /* without its instructions and program */
    char data[KEPT_DIGITS];
    char key_bytes[];
};

static int by_key(const void *a, const void *b) {
    return cu_compare((*(CuSequenceRow *const *)a)->key, (*(CuSequenceRow *const *)b)->key);
}

static void keep_first(CuSequenceRows *rows) {
    CU_SORT(rows->all, by_key);
    if (rows->all.count <= CU_MAX_SEQUENCES)
        return;
    while (rows->all.count > CU_MAX_SEQUENCES)
        free(rows->all.items[--rows->all.count]);
    rows->last_kept = rows->all.items[CU_MAX_SEQUENCES - 1]->key;
    cu_map_free(&rows->by_key);
    for (size_t i = 0; i < rows->all.count; i++)
        cu_map_put(&rows->by_key, rows->all.items[i]->key, rows->all.items[i]);
}

/* The row of the key in `table->key`; NULL when it is not to be kept. */
static CuSequenceRow *find_row(CuSequenceTable *table, CuSequenceRows *rows) {
    CuText key = cu_buffer_text(&table->key);
    CuSequenceRow *row = cu_map_get(&rows->by_key, key);
    if (row)
        return row;
    if (rows->all.count == 2 * (size_t)CU_MAX_SEQUENCES)
        keep_first(rows);
    if (rows->last_kept.data && cu_compare(key, rows->last_kept) > 0)
        return NULL;
    row = cu_allocate(1, sizeof *row + key.length);
    row->key = (CuText){memcpy(row->key_bytes, key.data, key.length), key.length};
    cu_map_put(&rows->by_key, row->key, row);
    *CU_APPEND(&table->arena, rows->all) = row;
    return row;
}

static void keep_shared_data(CuSequenceRow *row, CuText data) {
    CuText *kept = &row->sequence.data;
    size_t length = cu_min(data.length, kept->data ? kept->length : KEPT_DIGITS);
    if (!kept->data)
        kept->data = memcpy(row->data, data.data, length);
    size_t shared = 0;
    while (shared < length && row->data[shared] == data.data[shared])
        shared++;
    kept->length = shared - shared % 2;
}

static void add_to_row(CuSequenceTable *table, CuSequenceRows *rows, const CuSequence *more) {
    CuSequenceRow *row = find_row(table, rows);
    if (!row)
        return;
    CuSequence *sum = &row->sequence;
    sum->samples = cu_add(sum->samples, more->samples);
    sum->version_1_samples = cu_add(sum->version_1_samples, more->version_1_samples);
    sum->inexact = cu_add(sum->inexact, more->inexact);
    sum->measured_cu = cu_max(sum->measured_cu, more->measured_cu);
    cu_raise_demand(&sum->demand, cu_sequence_demand(more));
    if (more->data.length)
        keep_shared_data(row, more->data);
}

/* `table->key` has its name. One name may stand for several programs, and for several tags. */
static void add_instruction(CuSequenceTable *table, const CuSequence *instruction) {
    cu_put(&table->key, instruction->program_id);
    cu_putc(&table->key, '\0');
    cu_put(&table->key,
           (CuText){instruction->data.data, cu_min(instruction->data.length, TAG_DIGITS)});
    add_to_row(table, &table->instructions, instruction);
}

static bool is_listed(const CuFrame *frame) {
    return !cu_is(frame->program_id, CU_COMPUTE_BUDGET_PROGRAM) &&
           !cu_is(frame->program_id, CU_VOTE_PROGRAM);
}

static void put_name(CuBuffer *key, const CuFrame *frame) {
    cu_put(key, cu_program_name(frame));
    if (frame->instruction.length) {
        cu_puts(key, "::");
        cu_put(key, frame->instruction);
    }
    cu_putc(key, '\0');
}

/*
 * Empty data reads as a zero, as it does to the Associated Token program. A frame also lacks data
 * when there is no message, and under jsonParsed when its program is a known one.
 */
static CuText data_of(const CuTransaction *transaction, const CuFrame *frame) {
    if (frame->data.length || !transaction->writable_accounts.known)
        return frame->data;
    bool is_empty = cu_is(frame->program_id, CU_ASSOCIATED_TOKEN_PROGRAM)
                        ? cu_is(frame->instruction, "Create")
                        : !cu_known_program(frame->program_id);
    return is_empty ? CU_TEXT("00") : (CuText){0};
}

static void count_instruction(CuSequenceTable *table, const CuTransaction *transaction,
                              const CuFrame *frame, const CuProfileFinder *finder) {
    CuSequence sample = {
        .program_id = frame->program_id, .data = data_of(transaction, frame), .samples = 1};
    if (frame->damage || !frame->units_consumed.known || frame->basis == CU_BASIS_LOWER_BOUND) {
        sample.inexact = 1;
    } else {
        sample.measured_cu = frame->units_consumed.value;
        sample.demand = cu_instruction_demand(transaction, frame, finder);
    }
    table->key.length = 0;
    put_name(&table->key, frame);
    add_instruction(table, &sample);
}

void cu_count_sequence(CuSequenceTable *table, const CuTransaction *transaction,
                       const CuProfileFinder *finder) {
    if (transaction->status != CU_OUTCOME_SUCCESS)
        return;
    table->key.length = 0;
    CU_EACH (const CuFrame, frame, transaction->instructions)
        if (is_listed(frame))
            put_name(&table->key, frame);
    if (!table->key.length)
        return;
    table->transactions++;
    CuSequence sample = {.samples = 1, .version_1_samples = transaction->footprint.version_1};
    if (!transaction->total_cu.known || transaction->total_basis == CU_BASIS_LOWER_BOUND) {
        sample.inexact = 1;
    } else {
        sample.measured_cu = transaction->total_cu.value;
        sample.demand = cu_transaction_demand(transaction, finder);
    }
    add_to_row(table, &table->sequences, &sample);
    CU_EACH (CuFrame, frame, transaction->instructions) {
        if (is_listed(frame))
            count_instruction(table, transaction, frame, finder);
        if (frame->annotation)
            cu_add_program_hashes(&table->arena, &table->program_hashes, &(CuFrames){frame, 1, 1});
    }
}

static void set_key(CuSequenceTable *table, const CuTexts *names) {
    table->key.length = 0;
    CU_EACH (const CuText, name, *names) {
        cu_put(&table->key, *name);
        cu_putc(&table->key, '\0');
    }
}

void cu_merge_sequences(CuSequenceTable *table, const CuTotals *other) {
    table->transactions = cu_add(table->transactions, other->unlisted_sequences);
    CU_EACH (const CuSequence, sequence, other->sequences) {
        table->transactions = cu_add(table->transactions, sequence->samples);
        set_key(table, &sequence->instructions);
        add_to_row(table, &table->sequences, sequence);
    }
    CU_EACH (const CuSequence, instruction, other->instructions) {
        set_key(table, &instruction->instructions);
        add_instruction(table, instruction);
    }
    CU_EACH (const CuPair, program, other->program_hashes)
        cu_add_program_hash(&table->arena, &table->program_hashes, *program);
}

void cu_list_sequences(CuSequenceTable *table, CuTotals *totals) {
    CuArena *arena = &table->arena;
    keep_first(&table->sequences);
    keep_first(&table->instructions);
    totals->unlisted_sequences = table->transactions;
    for (size_t i = 0; i < table->sequences.all.count; i++) {
        const CuSequenceRow *row = table->sequences.all.items[i];
        CuSequence sequence = row->sequence;
        for (CuText rest = row->key; rest.length;)
            *CU_APPEND(arena, sequence.instructions) = cu_take_until(&rest, '\0');
        *CU_APPEND(arena, totals->sequences) = sequence;
        totals->unlisted_sequences = cu_subtract(totals->unlisted_sequences, sequence.samples);
    }
    for (size_t i = 0; i < table->instructions.all.count; i++) {
        const CuSequenceRow *row = table->instructions.all.items[i];
        CuSequence instruction = row->sequence;
        CuText rest = row->key;
        *CU_APPEND(arena, instruction.instructions) = cu_take_until(&rest, '\0');
        instruction.program_id = cu_take_until(&rest, '\0');
        *CU_APPEND(arena, totals->instructions) = instruction;
    }
    totals->program_hashes = table->program_hashes;
}

static void free_rows(CuSequenceRows *rows) {
    for (size_t i = 0; i < rows->all.count; i++)
        free(rows->all.items[i]);
    cu_map_free(&rows->by_key);
}

void cu_free_sequences(CuSequenceTable *table) {
    free_rows(&table->sequences);
    free_rows(&table->instructions);
    cu_buffer_free(&table->key);
    cu_arena_free(&table->arena);
}
