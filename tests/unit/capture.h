/* Runs text through cu-parse, cu-tree and cu-scope, and keeps the transactions. */
#ifndef CU_UNIT_CAPTURE_H
#define CU_UNIT_CAPTURE_H

#include "unit.h"

#include "cu-parse/parse.h"
#include "cu-scope/scope.h"
#include "cu-tree/tree.h"
#include "model/solana.h"
#include "record/records.h"

#include <stdio.h>

#define SYSTEM CU_SYSTEM_PROGRAM

#define INVOKE(id, depth) "Program " id " invoke [" #depth "]\n"
#define LOG(text) "Program log: " text "\n"
#define READING(left) "Program consumption: " #left " units remaining\n"
#define CONSUMED(id, units, of) "Program " id " consumed " #units " of " #of " compute units\n"
#define SUCCESS(id) "Program " id " success\n"
#define FAILED(id, cause) "Program " id " failed: " cause "\n"
#define ENDS(id, units, of) CONSUMED(id, units, of) SUCCESS(id)
#define CALL(id, units, of) INVOKE(id, 1) ENDS(id, units, of)
#define BUILTIN(id, depth) INVOKE(id, depth) SUCCESS(id)

typedef struct Capture {
    CuStage sink;
    CuArena arena;
    CU_LIST(CuTransaction) transactions;
} Capture;

/* The last one, which lasts until the next. */
static Capture kept;

static inline bool keep_transaction(CuStage *sink, CuRecord *record) {
    (void)sink;
    if (record->type == CU_RECORD_TRANSACTION) {
        CuTransaction *copy = CU_APPEND(&kept.arena, kept.transactions);
        *copy = *record->transaction;
        cu_own(&kept.arena, &cu_transaction_schema, copy);
    }
    return true;
}

/* Gives the transactions, of which there must be `count`. */
static inline const CuTransaction *read_capture(const char *text, size_t count) {
    CuContext context = {0};
    cu_arena_free(&kept.arena);
    kept = (Capture){.sink = {.push = keep_transaction, .context = &context}};
    FILE *file = tmpfile();
    assert_non_null(file);
    fputs(text, file);
    rewind(file);
    CuText path = cu_format(&kept.arena, "/dev/fd/%d", fileno(file));
    CuConfig config = {0};
    CuStage *scope = cu_scope_create(&kept.sink);
    CuStage *tree = cu_tree_create(&(CuTreeSettings){.config = &config}, scope);
    bool ok = cu_parse_files(&context, &(CuParseSettings){0}, &(CuTexts){&path, 1, 1}, tree,
                             (CuParseHooks){0}) &&
              tree->finish(tree);
    tree->destroy(tree);
    scope->destroy(scope);
    fclose(file);
    kept.sink.context = NULL;
    if (!ok)
        fail_msg("%s", context.message);
    assert_int_equal(kept.transactions.count, count);
    return kept.transactions.items;
}

static inline void assert_count(CuCount got, uint64_t wanted) {
    assert_true(got.known);
    assert_int_equal(got.value, wanted);
}

static inline void assert_total(const CuTransaction *transaction, uint64_t units, CuBasis basis) {
    assert_count(transaction->total_cu, units);
    assert_int_equal(transaction->total_basis, basis);
}

#endif
