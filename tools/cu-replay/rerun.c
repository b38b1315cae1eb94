#include "rerun.h"

#include "base/figures.h"
#include "behavior.h"
#include "lines.h"
#include "record/records.h"
#include "verify.h"

#include <inttypes.h>

typedef struct Rerun {
    CuContext *context;
    CuMachine *machine;
    const CuRerunJob *job;
    CuCaptureWalk walk;
    CuCaptureWriter old;
    CuCaptureWriter now;
    uint64_t verified;
    uint64_t unverified;
} Rerun;

static void put_opening(const Rerun *rerun, CuBuffer *out, CuArena *arena,
                        const CuReplacements *builds) {
    const CuRerunJob *job = rerun->job;
    CuPairs provenance = {0};
    CU_EACH (const CuPair, pair, job->capture->outline.provenance) {
        bool is_runtime = cu_is(pair->key, "runtime") && !job->tests;
        if (!is_runtime || !cu_equal(pair->value, rerun->machine->runtime))
            *CU_APPEND(arena, provenance) =
                (CuPair){is_runtime ? CU_TEXT("recorded_on") : pair->key, pair->value};
    }
    if (!job->tests)
        *CU_APPEND(arena, provenance) = (CuPair){CU_TEXT("runtime"), rerun->machine->runtime};
    if (job->cluster.length)
        *CU_APPEND(arena, provenance) = (CuPair){CU_TEXT("cluster"), job->cluster};
    cu_put_line(out, CU_LINE_PROVENANCE, &cu_provenance_line_schema, &provenance);
    /* That old side is joined to the capture that its programs are from, which lists them. */
    if (job->tests && builds == &job->old)
        return;
    CU_EACH (const CuStoredProgram, program, job->capture->programs) {
        const CuReplacement *build = cu_find_replacement(builds, &program->address, program->hash);
        cu_put_line(out, CU_LINE_PROGRAM, &cu_recorded_program_schema,
                    build ? &build->named : &program->named);
    }
}

static bool refuse_program(const Rerun *rerun, const CuReplacements *builds,
                           const CuAccount *account) {
    CuText what = cu_format(&rerun->machine->arena, "the program %s",
                            cu_address_text(&rerun->machine->arena, &account->address).data);
    CU_EACH (const CuReplacement, build, *builds)
        if (cu_same_address(&build->recorded->address, &account->address))
            what = cu_or(build->named.file, what);
    return cu_fail(rerun->context, CU_EXIT_UNMEASURED,
                   "%s cannot load %.*s: it is cut short, or is no sBPF program that the runtime "
                   "takes; build it again with `cargo build-sbf`",
                   rerun->machine->runtime.data, CU_SHOW(what));
}

/* A side whose programs are those of another takes that one's result. */
static bool run_side(Rerun *rerun, CuLane lane, const CuSide *recorded, const CuSide *other,
                     CuSide *side) {
    const CuReplacements *builds = lane == CU_LANE_OLD ? &rerun->job->old : &rerun->job->now;
    CuArena *arena = &rerun->walk.arena;
    side->before = cu_apply_replacements(arena, rerun->machine->store, builds, recorded->before);
    const CuSide *known[] = {recorded, other};
    for (size_t i = 0; i < CU_LENGTH(known); i++)
        if (!memcmp(known[i]->before.items, side->before.items,
                    side->before.count * sizeof(CuAccount))) {
            side->result = known[i]->result;
            return true;
        }
    if (!cu_run_transaction(rerun->machine, arena, lane, &rerun->walk.transaction, &side->before,
                            &side->result))
        return false;
    return !side->result.refused || refuse_program(rerun, builds, side->result.refused);
}

static void write_sides(Rerun *rerun, const CuSide *old, const CuSide *now) {
    const CuRerunJob *job = rerun->job;
    CuRecordedTransaction *transaction = &rerun->walk.transaction;
    CuArena *arena = &rerun->walk.arena;
    CuText test = transaction->test;
    CuBehaviors changes = {0};
    if (old->result.logs.items != now->result.logs.items || !now->result.logs.count) {
        changes =
            cu_compare_behavior(arena, rerun->machine->store, &job->layouts, transaction, old, now);
        /* A recorded profile would be of one side only, with nothing to compare it with. */
        transaction->calls = (CuText){0};
    }
    CU_EACH (CuBehavior, change, changes) {
        change->allowed = job->allow_behavior_change;
        cu_put_line(&rerun->now.pending, CU_LINE_BEHAVIOR, &cu_behavior_schema, change);
    }
    /* The costs of two outcomes do not compare, so the gate must not pair them. */
    if (job->old_output && changes.count && changes.items->kind == CU_BEHAVIOR_OUTCOME)
        test = cu_join(arena, test, CU_TEXT(" (another outcome)"));
    else if (job->old_output)
        cu_write_replayed(&rerun->old, arena, test, transaction, old);
    cu_write_replayed(&rerun->now, arena, test, transaction, now);
}

static void write_unverified(Rerun *rerun, const CuVerification *verification) {
    const CuRecordedTransaction *transaction = &rerun->walk.transaction;
    CuText objection = verification->ran_nothing ? (CuText){0} : verification->objection;
    if (objection.data)
        cu_note(rerun->context, rerun->unverified++ ? CU_VERBOSE : CU_NOTE,
                "%s:%" PRIu64 ": a transaction of `%.*s` is not verified: %.*s",
                rerun->walk.reader.name, rerun->walk.reader.number, CU_SHOW(transaction->test),
                CU_SHOW(objection));
    cu_write_unreplayed(&rerun->now, transaction, objection);
    if (rerun->job->old_output)
        cu_write_unreplayed(&rerun->old, transaction, objection);
}

static bool run_both_sides(Rerun *rerun, CuVerification *verification, CuSide *old, CuSide *now) {
    CuRecordedTransaction *transaction = &rerun->walk.transaction;
    if (!cu_verify(rerun->machine, &rerun->walk.arena, transaction, verification))
        return false;
    CuSide recorded = {transaction->before, verification->result};
    return verification->objection.data ||
           (run_side(rerun, CU_LANE_OLD, &recorded, &recorded, old) &&
            run_side(rerun, CU_LANE_NEW, &recorded, old, now));
}

static bool rerun_if_chosen(Rerun *rerun) {
    const CuRecordedTransaction *transaction = &rerun->walk.transaction;
    const CuText *old_name = cu_map_get(rerun->job->tests, transaction->test);
    CuArena *arena = &rerun->walk.arena;
    CuVerification verification;
    CuSide old = {0};
    CuSide now = {0};
    if (old_name && !run_both_sides(rerun, &verification, &old, &now))
        return false;
    if (!old_name || verification.objection.data) {
        cu_write_recorded(&rerun->now, transaction);
        return true;
    }
    cu_write_replayed(&rerun->old, arena, *old_name, transaction, &old);
    cu_write_replayed(&rerun->now, arena, transaction->test, transaction, &now);
    return true;
}

static bool rerun_transaction(Rerun *rerun) {
    CuVerification verification;
    CuSide old = {0};
    CuSide now = {0};
    if (!rerun->walk.transaction.meta.data) {
        cu_write_recorded(&rerun->now, &rerun->walk.transaction);
        return true;
    }
    if (!run_both_sides(rerun, &verification, &old, &now))
        return false;
    if (verification.objection.data) {
        write_unverified(rerun, &verification);
    } else {
        rerun->verified++;
        write_sides(rerun, &old, &now);
    }
    return true;
}

static bool take_line(Rerun *rerun) {
    const CuCaptureReader *reader = &rerun->walk.reader;
    CuCaptureWriter *writers[] = {&rerun->now, &rerun->old};
    if (reader->kind == CU_LINE_TEST)
        return rerun->job->tests ? rerun_if_chosen(rerun) : rerun_transaction(rerun);
    for (size_t i = 0; i < (rerun->job->old_output ? 2 : 1); i++) {
        if (reader->kind == CU_LINE_PROVENANCE)
            put_opening(rerun, &writers[i]->pending, &rerun->walk.arena,
                        i ? &rerun->job->old : &rerun->job->now);
        if (reader->kind == CU_LINE_PROFILE)
            cu_copy_line(&writers[i]->pending, reader->line);
        if (reader->kind == CU_LINE_COMMAND) {
            cu_write_state_count(writers[i]);
            cu_copy_line(&writers[i]->pending, reader->line);
        }
    }
    return true;
}

bool cu_rerun(CuContext *context, CuMachine *machine, const CuRerunJob *job) {
    Rerun rerun = {
        .context = context,
        .machine = machine,
        .job = job,
        .old = {.context = context, .output = job->old_output, .store = machine->store, .id = 1},
        .now = {.context = context, .output = job->output, .store = machine->store, .id = 2},
    };
    bool ok = true;
    cu_begin_walk(context, job->capture, "replaying", &rerun.walk);
    while (ok && cu_walk_on(&rerun.walk))
        ok = take_line(&rerun) && cu_flush_some(&rerun.now) && cu_flush_some(&rerun.old);
    ok = cu_end_walk(&rerun.walk) && ok && cu_flush_all(&rerun.now) &&
         (!job->old_output || cu_flush_all(&rerun.old));
    if (ok && !job->tests)
        cu_note(context, CU_NOTE, "replayed %s on %s: %s of %s transactions are verified",
                job->capture->name.data, machine->runtime.data, cu_grouped(rerun.verified).text,
                cu_grouped(rerun.verified + rerun.unverified).text);
    cu_buffer_free(&rerun.old.pending);
    cu_buffer_free(&rerun.now.pending);
    return ok;
}

bool cu_find_accepted_tests(CuContext *context, CuArena *arena, CuMachine *machine,
                            const CuRerunJob *job, const CuTexts *names, CuTexts *accepted) {
    Rerun rerun = {.context = context, .machine = machine, .job = job};
    bool *refusals = cu_arena_array(arena, names->count, sizeof *refusals);
    CuMap by_name = {0};
    for (size_t i = 0; i < names->count; i++)
        cu_map_put(&by_name, names->items[i], &refusals[i]);
    bool ok = true;
    cu_begin_walk(context, job->capture, NULL, &rerun.walk);
    while (ok && cu_walk_on(&rerun.walk)) {
        bool *is_refused = rerun.walk.reader.kind == CU_LINE_TEST
                               ? cu_map_get(&by_name, rerun.walk.transaction.test)
                               : NULL;
        CuVerification verification = {0};
        CuSide old = {0};
        CuSide now = {0};
        if (!is_refused || *is_refused)
            continue;
        ok = run_both_sides(&rerun, &verification, &old, &now);
        *is_refused = (verification.objection.data && !verification.ran_nothing) ||
                      !cu_equal(old.result.error, now.result.error);
    }
    for (size_t i = 0; i < names->count; i++)
        if (!refusals[i])
            *CU_APPEND(arena, *accepted) = names->items[i];
    cu_map_free(&by_name);
    return cu_end_walk(&rerun.walk) && ok;
}
