#include "sequences.h"

#include "base/number.h"
#include "model/costs.h"
#include "model/solana.h"

#include <stdlib.h>

struct CuSequenceRow {
    CuText key;          /* each instruction's name, followed by a NUL */
    CuSequence sequence; /* without its instructions */
    char key_bytes[];
};

static int by_key(const void *a, const void *b) {
    return cu_compare((*(CuSequenceRow *const *)a)->key, (*(CuSequenceRow *const *)b)->key);
}

static void keep_first(CuSequenceTable *table) {
    CU_SORT(table->rows, by_key);
    if (table->rows.count <= CU_MAX_SEQUENCES)
        return;
    while (table->rows.count > CU_MAX_SEQUENCES)
        free(table->rows.items[--table->rows.count]);
    table->last_kept = table->rows.items[CU_MAX_SEQUENCES - 1]->key;
    cu_map_free(&table->by_key);
    for (size_t i = 0; i < table->rows.count; i++)
        cu_map_put(&table->by_key, table->rows.items[i]->key, table->rows.items[i]);
}

/* The row of the key in `table->key`; NULL when it is not to be kept. */
static CuSequence *find_row(CuSequenceTable *table) {
    CuText key = cu_buffer_text(&table->key);
    CuSequenceRow *row = cu_map_get(&table->by_key, key);
    if (row)
        return &row->sequence;
    if (table->rows.count == 2 * (size_t)CU_MAX_SEQUENCES)
        keep_first(table);
    if (table->last_kept.data && cu_compare(key, table->last_kept) > 0)
        return NULL;
    row = cu_allocate(1, sizeof *row + key.length);
    row->key = (CuText){memcpy(row->key_bytes, key.data, key.length), key.length};
    cu_map_put(&table->by_key, row->key, row);
    *CU_APPEND(&table->arena, table->rows) = row;
    return &row->sequence;
}

void cu_count_sequence(CuSequenceTable *table, const CuTransaction *transaction,
                       const CuProfileFinder *finder) {
    if (transaction->status != CU_OUTCOME_SUCCESS)
        return;
    CuBuffer *key = &table->key;
    key->length = 0;
    CU_EACH (const CuFrame, frame, transaction->instructions) {
        if (cu_is(frame->program_id, CU_COMPUTE_BUDGET_PROGRAM) ||
            cu_is(frame->program_id, CU_VOTE_PROGRAM))
            continue;
        cu_put(key, cu_program_name(frame));
        if (frame->instruction.length) {
            cu_puts(key, "::");
            cu_put(key, frame->instruction);
        }
        cu_putc(key, '\0');
    }
    if (!key->length)
        return;
    table->transactions++;
    CuSequence *row = find_row(table);
    if (!row)
        return;
    row->samples++;
    if (!transaction->total_cu.known || transaction->total_basis == CU_BASIS_LOWER_BOUND) {
        row->inexact++;
        return;
    }
    row->measured_cu = cu_max(row->measured_cu, transaction->total_cu.value);
    if (transaction->total_cu.value / CU_PDA_TRY_COST > row->max_tries)
        row->max_tries = cu_max(row->max_tries, cu_count_search_tries(transaction, finder));
}

void cu_merge_sequences(CuSequenceTable *table, const CuTotals *other) {
    table->transactions = cu_add(table->transactions, other->unlisted_sequences);
    CU_EACH (const CuSequence, sequence, other->sequences) {
        table->transactions = cu_add(table->transactions, sequence->samples);
        table->key.length = 0;
        CU_EACH (const CuText, name, sequence->instructions) {
            cu_put(&table->key, *name);
            cu_putc(&table->key, '\0');
        }
        CuSequence *row = find_row(table);
        if (!row)
            continue;
        row->samples = cu_add(row->samples, sequence->samples);
        row->inexact = cu_add(row->inexact, sequence->inexact);
        row->measured_cu = cu_max(row->measured_cu, sequence->measured_cu);
        row->max_tries = cu_max(row->max_tries, sequence->max_tries);
    }
}

void cu_list_sequences(CuSequenceTable *table, CuTotals *totals) {
    keep_first(table);
    totals->unlisted_sequences = table->transactions;
    for (size_t i = 0; i < table->rows.count; i++) {
        CuSequence sequence = table->rows.items[i]->sequence;
        for (CuText rest = table->rows.items[i]->key; rest.length;)
            *CU_APPEND(&table->arena, sequence.instructions) = cu_take_until(&rest, '\0');
        *CU_APPEND(&table->arena, totals->sequences) = sequence;
        totals->unlisted_sequences = cu_subtract(totals->unlisted_sequences, sequence.samples);
    }
}

void cu_free_sequences(CuSequenceTable *table) {
    for (size_t i = 0; i < table->rows.count; i++)
        free(table->rows.items[i]);
    cu_map_free(&table->by_key);
    cu_buffer_free(&table->key);
    cu_arena_free(&table->arena);
}
