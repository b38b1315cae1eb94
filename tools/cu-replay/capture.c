#include "capture.h"

#include "base/figures.h"
#include "base/map.h"
#include "base/number.h"
#include "capture/state_lines.h"
#include "cli/program.h"
#include "model/padding.h"

#include <stdio.h>

enum { BAR_COLUMNS = 30, PROGRESS_STEPS = 200 };

static void show_progress(const CuCaptureWalk *walk) {
    uint64_t all = walk->capture->outline.samples + walk->capture->outline.lost;
    if (!walk->activity || walk->transactions > all ||
        (walk->transactions - 1) % (all / PROGRESS_STEPS + 1))
        return;
    char bar[BAR_COLUMNS + 1] = {0};
    memset(bar, ' ', BAR_COLUMNS);
    memset(bar, '#', BAR_COLUMNS * walk->transactions / all);
    char status[CU_MAX_MESSAGE_BYTES];
    snprintf(status, sizeof status, "%s [%s] %s of %s", walk->activity, bar,
             cu_grouped(walk->transactions).text, cu_grouped(all).text);
    cu_show_progress(walk->reader.context, status);
}

void cu_begin_walk(CuContext *context, const CuCapture *capture, const char *activity,
                   CuCaptureWalk *walk) {
    *walk = (CuCaptureWalk){.capture = capture, .activity = activity};
    cu_open_capture(context, capture->path.data, &walk->reader);
    walk->reader.name = capture->name.data;
}

bool cu_walk_on(CuCaptureWalk *walk) {
    cu_arena_reset(&walk->arena);
    walk->reader.failed |= cu_store_failed(walk->capture->store);
    if (!cu_next_line(&walk->reader))
        return false;
    if (walk->reader.kind != CU_LINE_TEST)
        return true;
    walk->transactions++;
    show_progress(walk);
    if (!cu_read_transaction(&walk->reader, &walk->arena, walk->capture->store, &walk->transaction))
        return false;
    if (walk->capture->keeps_line_numbers)
        walk->transaction.kept_number = walk->reader.number;
    return true;
}

bool cu_end_walk(CuCaptureWalk *walk) {
    cu_show_progress(walk->reader.context, NULL);
    cu_arena_free(&walk->arena);
    return cu_close_capture(&walk->reader);
}

static uint64_t test_key(const CuCapture *capture, CuText name) {
    return cu_hash(name, cu_hash(capture->path, 0));
}

bool cu_has_test(const CuCapture *capture, CuText name) {
    return cu_store_get(capture->store, test_key(capture, name), NULL);
}

static void note_program(CuArena *arena, CuCapture *capture, const CuAccount *account,
                         CuCode code) {
    uint64_t hash = cu_hash_code(capture->store, code);
    CuText address = cu_address_bytes(&account->address);
    if (!cu_store_put(capture->store, cu_hash(address, test_key(capture, address) ^ hash),
                      CU_TEXT("")))
        return;
    CuStoredProgram program = {
        .named = {.address = cu_address_text(arena, &account->address),
                  .hash = cu_hash_text(arena, hash)},
        .address = account->address,
        .hash = hash,
        .data = code.holder->data,
        .offset = code.offset,
    };
    CU_EACH (const CuRecordedProgram, line, capture->outline.programs)
        if (cu_equal(line->address, program.named.address) &&
            cu_equal(line->hash, program.named.hash))
            program.named.file = line->file;
    *CU_APPEND(arena, capture->programs) = program;
}

static void note_transaction(CuArena *arena, CuCapture *capture,
                             const CuRecordedTransaction *transaction) {
    cu_store_put(capture->store, test_key(capture, transaction->test), CU_TEXT(""));
    CU_EACH (const CuAccount, account, transaction->before) {
        CuCode code = cu_code_of(capture->store, &transaction->before, account);
        if (code.holder)
            note_program(arena, capture, account, code);
    }
}

static bool load_state(CuContext *context, CuArena *arena, CuCapture *capture) {
    CuCaptureWalk walk;
    CuCaptureReader *reader = &walk.reader;
    uint64_t uncounted = 0; /* the transactions with state since the last `cuStates` */
    cu_begin_walk(context, capture, NULL, &walk);
    while (cu_walk_on(&walk)) {
        CuStateCount count = {0};
        if (reader->kind == CU_LINE_DATA || reader->kind == CU_LINE_ACCOUNT) {
            cu_read_state_line(reader, &walk.arena, capture->store);
        } else if (reader->kind == CU_LINE_TEST) {
            note_transaction(arena, capture, &walk.transaction);
            uncounted += walk.transaction.state.check.data != NULL;
        } else if (reader->kind == CU_LINE_STATES &&
                   cu_decode_next(reader, &walk.arena, &cu_state_count_schema, &count)) {
            if (count.transactions != uncounted)
                cu_refuse_edited(reader, "the number of transactions is not the one given here");
            uncounted = 0;
        } else if (reader->kind == CU_LINE_OTHER) {
            cu_refuse_edited(reader, "this is no line of a recording");
        }
    }
    if (!reader->failed && (uncounted || !capture->outline.exit.known))
        cu_refuse_edited(reader, "the recording's last lines are missing");
    return cu_end_walk(&walk);
}

/* How sure it is that the team builds this program. A fixture may be a copy of somebody else's. */
static int ownership(const CuStoredProgram *program) {
    if (cu_known_program(program->named.address))
        return 0;
    if (!program->named.file.length)
        return 1;
    return cu_contains(program->named.file, "deploy/") ? 3 : 2;
}

static void mark_teams_programs(CuCapture *capture) {
    int surest = 1;
    CU_EACH (const CuStoredProgram, program, capture->programs)
        surest = ownership(program) > surest ? ownership(program) : surest;
    CU_EACH (CuStoredProgram, program, capture->programs)
        program->is_teams = ownership(program) == surest;
}

bool cu_load_capture(CuContext *context, CuArena *arena, CuCapture *capture) {
    if (!cu_outline_capture(context, arena, capture->path.data, &capture->outline))
        return false;
    if (!capture->outline.with_state)
        return cu_fail(context, CU_EXIT_UNMEASURED,
                       "%s holds no state, so it cannot be replayed; record the tests with "
                       "`cu-ci test` or cu-record, without --no-state",
                       capture->name.data);
    if (!load_state(context, arena, capture))
        return false;
    mark_teams_programs(capture);
    return true;
}

void cu_put_elf(CuBuffer *out, CuStore *store, const CuStoredProgram *program) {
    CuBuffer data = {0};
    cu_store_get(store, program->data, &data);
    cu_put(out, cu_without_padding(
                    cu_after(cu_buffer_text(&data), cu_min(program->offset, data.length))));
    cu_buffer_free(&data);
}
