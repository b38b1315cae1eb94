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

/* NULL when it is not to be kept. */
static CuSequenceRow *find_row(CuSequenceTable *table, CuSequenceRows *rows, CuText key) {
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

static inline void add_to_row(CuSequenceRow *row, const CuSequence *more) {
    if (!row)
        return;
    CuSequence *sum = &row->sequence;
    sum->samples = cu_add(sum->samples, more->samples);
    sum->version_1_samples = cu_add(sum->version_1_samples, more->version_1_samples);
    sum->inexact = cu_add(sum->inexact, more->inexact);
    sum->measured_cu = cu_max(sum->measured_cu, more->measured_cu);
    cu_raise_demand(&sum->demand, more->demand);
    if (more->data.length)
        keep_shared_data(row, more->data);
}

static void add_sequence(CuSequenceTable *table, const CuSequence *sequence) {
    add_to_row(find_row(table, &table->sequences, cu_buffer_text(&table->key)), sequence);
}

/* `table->key` ends in the name, which may stand for several programs and several tags. */
static inline void add_instruction(CuSequenceTable *table, size_t name_start,
                                   const CuSequence *instruction) {
    CuBuffer *key = &table->key;
    size_t name_end = key->length;
    cu_put(key, instruction->program_id);
    cu_putc(key, '\0');
    cu_put(key, (CuText){instruction->data.data, cu_min(instruction->data.length, TAG_DIGITS)});
    add_to_row(find_row(table, &table->instructions, cu_after(cu_buffer_text(key), name_start)),
               instruction);
    key->length = name_end;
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

static inline void begin_sample(CuSequence *sample, CuCount cost, bool is_exact, CuDemand demand) {
    cu_clear(sample, sizeof *sample);
    sample->samples = 1;
    sample->inexact = !is_exact;
    if (is_exact) {
        sample->measured_cu = cost.value;
        sample->demand = demand;
    }
}

/* Also adds its name to `table->key`. */
static void count_instruction(CuSequenceTable *table, const CuTransaction *transaction,
                              const CuFrame *frame, CuDemand demand) {
    CuSequence sample;
    CuCount cost = frame->units_consumed;
    begin_sample(&sample, cost,
                 cost.known && !frame->damage && frame->basis != CU_BASIS_LOWER_BOUND, demand);
    sample.program_id = frame->program_id;
    sample.data = data_of(transaction, frame);
    size_t name_start = table->key.length;
    put_name(&table->key, frame);
    add_instruction(table, name_start, &sample);
}

static bool has_listed(const CuFrames *instructions) {
    CU_EACH (const CuFrame, frame, *instructions)
        if (cu_is_listed(frame))
            return true;
    return false;
}

CU_OUT_OF_LINE static void count_sequence(CuSequenceTable *table, const CuTransaction *transaction,
                                          const CuProfileFinder *finder) {
    table->transactions++;
    table->key.length = 0;
    CuSurvey survey;
    cu_begin_survey(&survey, transaction, finder);
    CU_EACH (CuFrame, frame, transaction->instructions) {
        CuDemand demand = cu_survey_instruction(&survey, frame);
        if (cu_is_listed(frame))
            count_instruction(table, transaction, frame, demand);
        if (frame->annotation)
            cu_add_program_hashes(&table->arena, &table->program_hashes, &(CuFrames){frame, 1, 1});
    }
    CuSequence sample;
    CuCount total = transaction->total_cu;
    begin_sample(&sample, total, total.known && transaction->total_basis != CU_BASIS_LOWER_BOUND,
                 cu_end_survey(&survey));
    sample.version_1_samples = transaction->footprint.version_1;
    add_sequence(table, &sample);
}

void cu_count_sequence(CuSequenceTable *table, const CuTransaction *transaction,
                       const CuProfileFinder *finder) {
    if (transaction->status == CU_OUTCOME_SUCCESS && has_listed(&transaction->instructions))
        count_sequence(table, transaction, finder);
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
        CuSequence more = *sequence;
        more.demand = cu_sequence_demand(sequence);
        add_sequence(table, &more);
    }
    CU_EACH (const CuSequence, instruction, other->instructions) {
        set_key(table, &instruction->instructions);
        add_instruction(table, 0, instruction);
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
