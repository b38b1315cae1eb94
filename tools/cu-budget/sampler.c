#include "sampler.h"

#include "base/number.h"
#include "model/histogram.h"
#include "model/solana.h"

enum { LISTED_FILES = 64 };

void cu_sampler_free(CuSampler *sampler) {
    for (size_t i = 0; i < sampler->tallies.count; i++)
        cu_tally_free(sampler->tallies.items[i]);
    cu_map_free(&sampler->by_name);
    cu_map_free(&sampler->blocked.by_test);
    cu_buffer_free(&sampler->name);
    cu_buffer_free(&sampler->file);
    cu_buffer_free(&sampler->test);
    cu_buffer_free(&sampler->packing);
    cu_free_sequences(&sampler->sequences);
    cu_free_profile_uses(&sampler->profiles);
    cu_arena_free(&sampler->scratch);
    cu_arena_free(&sampler->arena);
}

/* NULL past the limit. The lowest origin wins, so that the order of the input does not matter. */
static CuTally *tally_named(CuSampler *sampler, CuText name, CuOrigin origin) {
    CuTally *tally = cu_map_get(&sampler->by_name, name);
    if (!tally && sampler->tallies.count == CU_MAX_SCENARIOS) {
        cu_set_error(sampler->context, CU_EXIT_DATA,
                     "the input has more than the limit of %d scenarios; group them with --by "
                     "program or --focus, or give new program ids one label with the key \"*\"",
                     CU_MAX_SCENARIOS);
        return NULL;
    }
    if (!tally) {
        tally = CU_NEW(&sampler->arena, CuTally);
        tally->name = cu_copy(&sampler->arena, name);
        cu_map_put(&sampler->by_name, tally->name, tally);
        *CU_APPEND(&sampler->arena, sampler->tallies) = tally;
    }
    if (origin && (!tally->origin || origin < tally->origin))
        tally->origin = origin;
    return tally;
}

bool cu_declare_scenarios(CuSampler *sampler, const CuConfig *config) {
    CU_EACH (const CuScenarioConfig, declared, config->scenario) {
        CuTally *tally = tally_named(sampler, declared->name,
                                     declared->match ? CU_ORIGIN_MATCH : CU_ORIGIN_NONE);
        if (!tally)
            return false;
        tally->config = declared;
        if (declared->match)
            *CU_APPEND(&sampler->arena, sampler->rules) = tally;
    }
    return true;
}

/* The declared scenario whose LOGS_DIR/NAME.log this is, however the path is spelled. */
static CuTally *declared_for_file(const CuSampler *sampler, CuText file) {
    CuText folder = sampler->logs_dir;
    while (cu_take(&folder, "./") || (folder.length > 1 && cu_take_suffix(&folder, "/")))
        continue;
    cu_take_suffix(&file, ".gz");
    if (!cu_take_suffix(&file, ".log"))
        return NULL;
    for (; file.length; cu_take_until(&file, '/')) {
        CuText name = cu_has_prefix(file, folder) ? cu_after(file, folder.length) : (CuText){0};
        if (cu_is(folder, ".") || !folder.length)
            name = file;
        else if (!cu_take(&name, "/"))
            continue;
        CuTally *tally = cu_map_get(&sampler->by_name, name);
        if (tally && tally->config)
            return tally;
    }
    return NULL;
}

static void list_file(CuSampler *sampler, CuText file) {
    if (sampler->totals.files.count < LISTED_FILES)
        *CU_APPEND(&sampler->arena, sampler->totals.files) = cu_copy(&sampler->arena, file);
}

static void count_transaction(CuSampler *sampler, const CuTransaction *transaction) {
    CuTotals *totals = &sampler->totals;
    CuText file = transaction->source.file;
    if (!totals->file_count || !cu_equal(file, cu_buffer_text(&sampler->file))) {
        sampler->file.length = 0;
        cu_put(&sampler->file, file);
        sampler->file_tally = declared_for_file(sampler, file);
        totals->file_count++;
        list_file(sampler, file);
    }
    if (transaction->unverified.length) {
        totals->unverified_transactions++;
        return;
    }
    totals->transactions++;
    if (transaction->total_basis == CU_BASIS_LOWER_BOUND)
        totals->inexact_transactions++;
    if (transaction->test.length)
        totals->named_transactions++;
    cu_count_sequence(&sampler->sequences, transaction,
                      &(CuProfileFinder){cu_profile_of_call, &sampler->profiles});
    if (transaction->total_cu.known)
        totals->transactions_cu =
            cu_count(cu_add(totals->transactions_cu.value, transaction->total_cu.value));
}

/* Of several, the one that sorts first, so that the order of the input does not matter. */
static void keep_first(CuSampler *sampler, CuText *kept, CuText text) {
    if (text.length && (!kept->length || cu_compare(text, *kept) < 0))
        *kept = cu_copy(&sampler->arena, text);
}

void cu_merge_totals(CuSampler *sampler, const CuTotals *other) {
    CuTotals *totals = &sampler->totals;
    totals->transactions = cu_add(totals->transactions, other->transactions);
    totals->inexact_transactions =
        cu_add(totals->inexact_transactions, other->inexact_transactions);
    totals->unverified_transactions =
        cu_add(totals->unverified_transactions, other->unverified_transactions);
    totals->file_count = cu_add(totals->file_count, other->file_count);
    totals->named_transactions = cu_add(totals->named_transactions, other->named_transactions);
    keep_first(sampler, &totals->empty_file, other->empty_file);
    keep_first(sampler, &totals->problem, other->problem);
    cu_merge_sequences(&sampler->sequences, other);
    CU_EACH (const CuBlockedTest, test, other->blocked_tests)
        cu_add_blocked_test(&sampler->arena, &sampler->blocked, test);
    if (other->transactions_cu.known)
        totals->transactions_cu =
            cu_count(cu_add(totals->transactions_cu.value, other->transactions_cu.value));
    CU_EACH (const CuText, file, other->files)
        list_file(sampler, *file);
}

static bool is_program(const CuFrame *frame, CuText name) {
    return cu_equal(frame->label, name) || cu_is_program_named(frame->program_id, name);
}

static bool logs_hold(const CuFrame *frame, CuText part) {
    CU_EACH (const CuText, line, frame->logs)
        if (cu_find(*line, part))
            return true;
    CU_EACH (const CuFrame, child, frame->children)
        if (logs_hold(child, part))
            return true;
    return false;
}

static bool is_ignored_program(const CuSampler *sampler, const CuFrame *frame) {
    CU_EACH (const CuText, program, sampler->run->ignore)
        if (is_program(frame, *program))
            return true;
    return false;
}

static bool is_instruction(const CuFrame *frame, CuText name) {
    if (cu_is_first_byte_name(name))
        return cu_has_prefix(frame->data, cu_after(name, strlen("0x")));
    return cu_equal_loosely(name, frame->instruction) ||
           cu_equal_loosely(name, cu_broader_instruction(frame->instruction));
}

static bool fits(const CuMatch *match, const CuTransaction *transaction, const CuFrame *frame) {
    return (match->program.length ? is_program(frame, match->program) : cu_is_listed(frame)) &&
           (!match->instruction.length || is_instruction(frame, match->instruction)) &&
           (!match->test.length || cu_find(transaction->test, match->test)) &&
           (!match->log.length || logs_hold(frame, match->log));
}

typedef struct Visit {
    CuSampler *sampler;
    const CuTransaction *transaction;
    CuText test;
    const CuTally *whole; /* the scenario that took the transaction whole */
    CuTreePath at;
    bool took_damage; /* a damaged frame became a sample, so some row shows the damage */
    bool saw_damage;
    bool took_failure; /* likewise, some row shows that the transaction failed */
} Visit;

static bool count_new_tests(CuSampler *sampler, const CuTally *tally, size_t tests_before) {
    sampler->tests += tally->roster.tests.count - tests_before;
    return sampler->tests <= CU_MAX_TESTS ||
           cu_fail(sampler->context, CU_EXIT_DATA,
                   "the input has more than the limit of %d tests, counting each once for every "
                   "scenario that it runs; narrow it with --focus or --ignore",
                   CU_MAX_TESTS);
}

/*
 * Builtin instructions at an inferred boundary may be a neighbour's, so the rest is a lower bound.
 */
static const CuTransaction *certain_part(CuArena *arena, const CuTransaction *transaction) {
    if (!transaction->uncertain_cu)
        return transaction;
    CuTransaction *part = CU_NEW(arena, CuTransaction);
    *part = *transaction;
    part->total_cu.value = cu_subtract(part->total_cu.value, part->uncertain_cu);
    part->total_basis = CU_BASIS_LOWER_BOUND;
    part->warnings.capacity = 0; /* so that the list is copied, and not added to */
    *CU_APPEND(arena, part->warnings) = (CuWarning){
        CU_TEXT("lower_bound"),
        CU_TEXT("the log does not show which transaction some builtin instructions belong to; "
                "record the tests with `cu-ci test`, or group by instruction"),
        part->source.line};
    return part;
}

/* Adds the frame that is being visited, or the whole transaction when `frame` is NULL. */
static bool add_sample(Visit *visit, CuTally *tally, const CuFrame *frame) {
    CuSampler *sampler = visit->sampler;
    if (visit->transaction->unverified.length) {
        cu_tally_unverified(tally, visit->transaction);
        return true;
    }
    CuFrames frames = frame ? (CuFrames){(CuFrame *)frame, 1, 1} : visit->transaction->instructions;
    CuNewSample incoming = {.transaction = visit->transaction,
                            .test = visit->test,
                            .frame = frame,
                            .path = &visit->at,
                            .scratch = &sampler->scratch,
                            .packing = &sampler->packing,
                            .is_mixed = !frame || (tally->config && tally->config->match) ||
                                        sampler->run->by != CU_BY_INSTRUCTION};
    if (sampler->profiles.held.count)
        incoming.profiles =
            cu_use_profiles(&sampler->profiles, tally->name, visit->transaction, &frames);
    size_t tests_before = tally->roster.tests.count;
    cu_arena_reset(&sampler->scratch);
    if (frame) {
        cu_tally_frame(tally, &incoming);
    } else {
        incoming.transaction = certain_part(&sampler->scratch, visit->transaction);
        cu_tally_transaction(tally, &incoming);
    }
    if (frame && frame->damage)
        visit->took_damage = true;
    if (!frame || frame->status == CU_OUTCOME_FAILED)
        visit->took_failure = true;
    return count_new_tests(sampler, tally, tests_before);
}

/* Ids that share a label share a scenario, which keeps the lowest. */
static void identify(CuSampler *sampler, CuTally *tally, CuText program_id, CuText instruction) {
    if (program_id.length && !cu_equal(program_id, tally->program_id) &&
        (!tally->program_id.length || cu_compare(program_id, tally->program_id) < 0))
        tally->program_id = cu_copy(&sampler->arena, program_id);
    if (!tally->instruction.data)
        tally->instruction = cu_copy(&sampler->arena, instruction);
}

/* Asked until it has a sample, which one that is ignored never gets. */
static bool is_ignored(const CuSampler *sampler, CuTally *tally) {
    if (!tally->has_no_row && !tally->state.seen && !tally->config)
        tally->has_no_row = cu_is_ignored(&sampler->run->ignore, tally->name, tally->program_id,
                                          tally->instruction);
    return tally->has_no_row;
}

CU_OUT_OF_LINE static bool sample_automatically(Visit *visit, const CuFrame *frame) {
    CuSampler *sampler = visit->sampler;
    CuBuffer *name = &sampler->name;
    CuGrouping by = sampler->run->by;
    bool by_test = by == CU_BY_TEST && visit->transaction->test.length;
    if (by_test && is_ignored_program(sampler, frame))
        return true;
    CuText instruction = by_test || by == CU_BY_PROGRAM ? (CuText){0} : frame->instruction;
    name->length = 0;
    cu_put(name, by_test ? visit->transaction->test : cu_program_name(frame));
    if (instruction.length) {
        cu_puts(name, "::");
        cu_put(name, instruction);
    }
    if (frame->status == CU_OUTCOME_FAILED)
        cu_puts(name, CU_FAILED_SUFFIX);
    CuTally *tally =
        tally_named(sampler, cu_buffer_text(name), by_test ? CU_ORIGIN_TEST : CU_ORIGIN_AUTOMATIC);
    if (!tally)
        return false;
    if (frame->status == CU_OUTCOME_FAILED)
        tally->expected = CU_EXPECT_FAILURE;
    if (!by_test)
        identify(sampler, tally, frame->program_id, instruction);
    return is_ignored(sampler, tally) || add_sample(visit, tally, frame);
}

/* Sets `matched` when the frame became a sample of some rule's scenario. */
CU_OUT_OF_LINE static bool sample_by_rules(Visit *visit, const CuFrame *frame, bool *matched) {
    for (size_t i = 0; i < visit->sampler->rules.count; i++) {
        CuTally *rule = visit->sampler->rules.items[i];
        if (rule == visit->whole || !fits(rule->config->match, visit->transaction, frame))
            continue;
        bool must_fail = rule->config->about.expected == CU_EXPECT_FAILURE;
        if (!must_fail && !rule->config->may_fail && frame->status == CU_OUTCOME_FAILED) {
            cu_roster_count_diverted(&rule->roster, cu_roster_test(&rule->roster, visit->test));
        } else if (!must_fail || frame->status != CU_OUTCOME_SUCCESS) {
            if (!add_sample(visit, rule, frame))
                return false;
            *matched = true;
        }
    }
    return true;
}

static inline bool sample_frame(Visit *visit, const CuFrame *frame, bool focused) {
    bool matched = false;
    if (visit->sampler->rules.count && !sample_by_rules(visit, frame, &matched))
        return false;
    if (matched || visit->whole || (!focused && !cu_is_listed(frame)))
        return true;
    return sample_automatically(visit, frame);
}

static bool sample_frames(Visit *visit, const CuFrames *frames) {
    CuText focus = visit->sampler->run->focus;
    if (visit->at.depth == CU_MAX_CALL_DEPTH)
        return true;
    size_t level = visit->at.depth++;
    for (size_t i = 0; i < frames->count; i++) {
        const CuFrame *frame = &frames->items[i];
        visit->at.steps[level] = i;
        visit->saw_damage |= frame->damage != CU_DAMAGE_NONE;
        bool focused = focus.length && is_program(frame, focus);
        if (focused || !focus.length) {
            if (!sample_frame(visit, frame, focused))
                return false;
        } else if (!sample_frames(visit, &frame->children)) {
            return false;
        }
    }
    visit->at.depth--;
    return true;
}

static CuText scenario_of_file(CuText file) {
    return cu_is(file, "-") ? CU_TEXT("stdin") : cu_path_stem(file);
}

/* Leaves `whole` NULL when the transaction's instructions are the samples. */
static bool find_whole(CuSampler *sampler, const CuTransaction *transaction, CuTally **whole) {
    if (sampler->file_tally)
        *whole = tally_named(sampler, sampler->file_tally->name, CU_ORIGIN_FILE);
    else if (transaction->scenario.length)
        *whole = tally_named(sampler, transaction->scenario, CU_ORIGIN_NAMED);
    else if (sampler->run->by == CU_BY_FILE)
        *whole = tally_named(sampler, scenario_of_file(transaction->source.file), CU_ORIGIN_FILE);
    else
        return true;
    return *whole != NULL;
}

/* Two binaries may each have a test of one name. */
static CuText test_of(CuSampler *sampler, const CuTransaction *transaction) {
    if (!transaction->test.length || !transaction->test_binary.length)
        return transaction->test;
    sampler->test.length = 0;
    cu_put(&sampler->test, transaction->test_binary);
    cu_puts(&sampler->test, CU_PATH_SEPARATOR);
    cu_put(&sampler->test, transaction->test);
    return cu_buffer_text(&sampler->test);
}

bool cu_sample_transaction(CuSampler *sampler, const CuTransaction *transaction) {
    count_transaction(sampler, transaction);
    CuTally *whole = NULL;
    if (!find_whole(sampler, transaction, &whole))
        return false;
    if (whole && is_ignored(sampler, whole))
        return true;
    if (whole && transaction->expected > whole->expected)
        whole->expected = transaction->expected;
    Visit visit; /* Its path is large, and is filled as it is used. */
    visit.sampler = sampler;
    visit.transaction = transaction;
    visit.test = test_of(sampler, transaction);
    visit.whole = whole;
    visit.at.depth = 0;
    visit.took_damage = visit.saw_damage = visit.took_failure = false;
    if ((whole && !add_sample(&visit, whole, NULL)) ||
        !sample_frames(&visit, &transaction->instructions))
        return false;
    if (transaction->unverified.length)
        return true;
    if (visit.test.length && cu_is_blocked(transaction))
        cu_add_blocked_test(&sampler->arena, &sampler->blocked,
                            &(CuBlockedTest){visit.test, transaction->error, visit.took_failure});
    if (whole || visit.took_damage || !(transaction->unseen || visit.saw_damage))
        return true;
    CuTally *unseen = tally_named(sampler, CU_TEXT(CU_UNSEEN_SCENARIO), CU_ORIGIN_UNSEEN);
    if (unseen)
        cu_tally_unseen(unseen, transaction);
    return unseen != NULL;
}

bool cu_sample_source(CuSampler *sampler, const CuSourceEvent *source) {
    CuText file = source->file;
    if (source->problem.length)
        keep_first(
            sampler, &sampler->totals.problem,
            cu_format(&sampler->scratch, "%.*s: %.*s", CU_SHOW(file), CU_SHOW(source->problem)));
    if (!source->empty)
        return true;
    if (source->named)
        keep_first(sampler, &sampler->totals.empty_file, file);
    return sampler->run->by != CU_BY_FILE || declared_for_file(sampler, file) ||
           tally_named(sampler, scenario_of_file(file), CU_ORIGIN_FILE);
}

/* Takes what another run knows of the scenario. False when its samples are not wanted. */
static bool takes_merge(CuSampler *sampler, CuTally *tally, CuExpected expected, CuText program_id,
                        CuText instruction) {
    if (expected > tally->expected)
        tally->expected = expected;
    identify(sampler, tally, program_id, instruction);
    return tally->origin == CU_ORIGIN_UNSEEN || !is_ignored(sampler, tally);
}

bool cu_merge_scenario(CuSampler *sampler, const CuScenario *scenario) {
    const CuState *state = scenario->state;
    if (scenario->baseline == CU_BASELINE_VANISHED && !state)
        return true;
    if (!state || !cu_histogram_is_valid(&state->costs) || !cu_histogram_is_valid(&state->own))
        return cu_fail(sampler->context, CU_EXIT_DATA,
                       "the scenario `%.*s` has no whole `state` to merge; give cu-budget the "
                       "records that cu-budget wrote",
                       CU_SHOW(scenario->name));
    CuTally *tally = tally_named(sampler, scenario->name, scenario->origin);
    if (!tally)
        return false;
    if (!takes_merge(sampler, tally, scenario->about.expected, scenario->program_id,
                     scenario->instruction))
        return true;
    size_t tests_before = tally->roster.tests.count;
    cu_tally_merge(tally, state, &sampler->packing);
    return count_new_tests(sampler, tally, tests_before);
}

static bool absorb_tally(CuSampler *sampler, CuTally *part, uint64_t line_offset) {
    CuTally *tally = tally_named(sampler, part->name, part->origin);
    if (!tally)
        return false;
    if (!takes_merge(sampler, tally, part->expected, part->program_id, part->instruction))
        return true;
    size_t tests_before = tally->roster.tests.count;
    cu_arena_reset(&sampler->scratch);
    cu_tally_absorb(tally, part, line_offset, &sampler->scratch);
    cu_tally_free(part);
    return count_new_tests(sampler, tally, tests_before);
}

bool cu_absorb_sampler(CuSampler *sampler, CuSampler *part, uint64_t line_offset) {
    CuTotals totals = part->totals;
    cu_list_sequences(&part->sequences, &totals);
    totals.blocked_tests = cu_list_blocked_tests(&part->arena, &part->blocked);
    /*
     * Only a part that continues a file has an offset, and the part before has counted that file.
     */
    if (line_offset) {
        totals.file_count--;
        totals.files.items++;
        totals.files.count--;
    }
    cu_merge_totals(sampler, &totals);
    for (size_t i = 0; i < part->tallies.count; i++)
        if (!absorb_tally(sampler, part->tallies.items[i], line_offset))
            return false;
    return true;
}
