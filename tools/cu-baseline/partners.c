#include "partners.h"

#include "base/number.h"
#include "baseline_file.h"
#include "model/histogram.h"
#include "model/test_names.h"

/* What two tests may have in common. */
enum {
    NAME = 1 << 0,
    TITLES = 1 << 1,     /* the name without its file */
    LAST_TITLE = 1 << 2, /* and without its groups */
    GROUP = 1 << 3,      /* the name without its last title */
    ANY_NUMBER = 1 << 4, /* the numbers in the name do not count */
    SENDS = 1 << 5,
    COSTS = 1 << 6,
    SAMPLES = 1 << 7, /* how many it has */
};

/* Comparing titles takes time in the square of this. */
enum { MOST_JOINED_BY_TITLES = 64 };

/* Which tests a rule is for. */
typedef enum Among {
    ALL,
    WITH_SENDS,   /* those of which it is known what they send */
    NO_NAMESAKES, /* those whose name says more than their position */
    UNTOLD,       /* those, and the namesakes that nothing else told apart */
} Among;

typedef struct Rule {
    unsigned shared;
    Among among;
    bool in_order_of_name; /* when several are alike; else by their titles, and then by cost */
} Rule;

/* From the strongest evidence to the weakest. Each takes the tests that those above it left. */
static const Rule rules[] = {
    {NAME | SENDS, NO_NAMESAKES, true},
    /* The cases of a loop, which a new case renumbers. */
    {NAME | ANY_NUMBER | SENDS | COSTS, ALL, true},
    {NAME | ANY_NUMBER | SENDS, WITH_SENDS, true},
    /* A test that was edited. */
    {NAME, UNTOLD, true},
    /* A file that was moved. Data that is drawn at random changes with the keys. */
    {TITLES | SENDS, NO_NAMESAKES, true},
    {TITLES | ANY_NUMBER | SENDS, WITH_SENDS, true},
    {TITLES, NO_NAMESAKES, true},
    /* A group or a test that was reworded. */
    {LAST_TITLE | SENDS, WITH_SENDS, false},
    {GROUP | SENDS, WITH_SENDS, false},
    {SENDS | COSTS, WITH_SENDS, true},
    {SENDS, WITH_SENDS, false},
    {LAST_TITLE | SAMPLES, NO_NAMESAKES, false},
};

static CuWholeTest *test_named(CuArena *arena, CuSuite *suite, CuText name) {
    CuWholeTest *test = cu_map_get(&suite->by_name, name);
    if (!test) {
        test = CU_NEW(arena, CuWholeTest);
        test->name = cu_copy(arena, name);
        cu_map_put(&suite->by_name, test->name, test);
        *CU_APPEND(arena, suite->tests) = test;
    }
    return test;
}

static uint64_t hash_number(uint64_t number, uint64_t seed) {
    return cu_hash((CuText){(const char *)&number, sizeof number}, seed);
}

static void add_samples(CuSuite *suite, CuWholeTest *test, const CuTestSamples *part) {
    test->sends = (uint32_t)(test->sends + part->sends);
    suite->has_sends |= part->sends != 0;
    CU_EACH (const CuSampleSet, set, part->samples) {
        uint64_t count = cu_samples_in(set);
        uint64_t without_luck = cu_subtract(set->cu, set->luck.value);
        suite->has_luck |= set->luck.known;
        test->samples = cu_add(test->samples, count);
        test->cu = cu_add(test->cu, cu_multiply(count, set->cu));
        test->cu_without_luck = cu_add(test->cu_without_luck, cu_multiply(count, without_luck));
        test->costs += count * hash_number(set->cu, 0);
        test->costs_without_luck += count * hash_number(without_luck, 0);
    }
}

void cu_add_run_tests(CuArena *arena, CuPartners *partners, const CuRoster *roster) {
    CU_EACH (const CuTestSamples, test, roster->tests)
        add_samples(&partners->after, test_named(arena, &partners->after, test->name), test);
}

void cu_add_blocked_tests(CuArena *arena, CuPartners *partners, const CuTotals *totals) {
    CU_EACH (const CuBlockedTest, test, totals->blocked_tests)
        test_named(arena, &partners->after, test->name);
}

/* The tests that the hooks numbered because they share a name, with the first of them. */
typedef struct Namesakes {
    size_t before;
    size_t after;
    bool told_apart; /* what they send has paired one of them */
} Namesakes;

typedef struct Pairer {
    CuArena *arena;
    CuPartners *partners;
    CuMap namesakes; /* by the name that they share */
    bool use_sends;  /* both sides have them */
    bool use_luck;
    bool takes_set_up; /* which at first waits for its test */
} Pairer;

static Namesakes *namesakes_of(const Pairer *pairer, CuWholeTest *test) {
    return cu_map_get(&pairer->namesakes, cu_unnumbered_test(pairer->arena, test->name));
}

static void list_numbered(Pairer *pairer, const CuSuite *suite) {
    for (size_t i = 0; i < suite->tests.count; i++) {
        CuText name = suite->tests.items[i]->name;
        CuText shared = cu_unnumbered_test(pairer->arena, name);
        if (shared.length < name.length && !cu_map_get(&pairer->namesakes, shared))
            cu_map_put(&pairer->namesakes, shared, CU_NEW(pairer->arena, Namesakes));
    }
}

static void count_namesakes(const Pairer *pairer, const CuSuite *suite) {
    for (size_t i = 0; pairer->namesakes.count && i < suite->tests.count; i++) {
        Namesakes *namesakes = namesakes_of(pairer, suite->tests.items[i]);
        suite->tests.items[i]->has_namesakes = namesakes != NULL;
        if (namesakes)
            ++*(suite == &pairer->partners->before ? &namesakes->before : &namesakes->after);
    }
}

static bool applies(const Pairer *pairer, const Rule *rule, CuWholeTest *test) {
    if (rule->among == WITH_SENDS)
        return pairer->use_sends && test->sends;
    if (rule->among == ALL || !test->has_namesakes)
        return true;
    const Namesakes *namesakes = namesakes_of(pairer, test);
    return rule->among == UNTOLD && namesakes->before == namesakes->after && !namesakes->told_apart;
}

static uint64_t key_of(const Pairer *pairer, const Rule *rule, const CuWholeTest *test) {
    CuText name = rule->shared & NAME ? test->name : CU_TEXT("");
    if (rule->shared & TITLES)
        name = cu_titles_of_test(test->name);
    if (rule->shared & LAST_TITLE)
        name = cu_last_title_of_test(cu_unnumbered_test(pairer->arena, test->name));
    if (rule->shared & GROUP)
        name = cu_span(test->name.data, cu_last_title_of_test(test->name).data);
    if (rule->shared & ANY_NUMBER)
        name = cu_without_digits(pairer->arena, cu_unnumbered_test(pairer->arena, name));
    uint64_t key = cu_hash(name, 0);
    if (rule->shared & SENDS && pairer->use_sends)
        key = hash_number(test->sends, key);
    if (rule->shared & COSTS)
        key = hash_number(pairer->use_luck ? test->costs_without_luck : test->costs, key);
    return rule->shared & SAMPLES ? hash_number(test->samples, key) : key;
}

typedef struct Candidate {
    uint64_t key;
    uint64_t rank; /* among those with its key */
    CuWholeTest *test;
} Candidate;

typedef CU_LIST(Candidate) Candidates;

static int by_key(const void *a, const void *b) {
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->key != second->key)
        return cu_order(first->key, second->key);
    if (first->rank != second->rank)
        return cu_order(first->rank, second->rank);
    return cu_compare(first->test->name, second->test->name);
}

static Candidates list_candidates(const Pairer *pairer, const Rule *rule, const CuSuite *suite,
                                  CuArena *scratch) {
    Candidates candidates = {0};
    for (size_t i = 0; i < suite->tests.count; i++) {
        CuWholeTest *test = suite->tests.items[i];
        if (test->partner || (test->owner && !pairer->takes_set_up) || !applies(pairer, rule, test))
            continue;
        uint64_t cu = pairer->use_luck ? test->cu_without_luck : test->cu;
        /* The shorter name first, so that case 9 comes before case 10. */
        *CU_APPEND(scratch, candidates) = (Candidate){
            key_of(pairer, rule, test), rule->in_order_of_name ? test->name.length : cu, test};
    }
    CU_SORT(candidates, by_key);
    return candidates;
}

/* Removes and returns the leading ones, if they have this key. */
static Candidates take_alike(Candidates *candidates, uint64_t key) {
    Candidates alike = {candidates->items, 0, 0};
    while (alike.count < candidates->count && alike.items[alike.count].key == key)
        alike.count++;
    candidates->items += alike.count;
    candidates->count -= alike.count;
    return alike;
}

static void join(const Pairer *pairer, const Rule *rule, CuWholeTest *old, CuWholeTest *new) {
    old->partner = new;
    new->partner = old;
    if (old->has_namesakes && rule->shared & SENDS &&
        (pairer->use_sends || !cu_equal(old->name, new->name)))
        namesakes_of(pairer, old)->told_apart = true;
}

/* Each new test in turn takes the old one that shares most titles, and the cheapest of those. */
static void join_by_titles(const Pairer *pairer, const Rule *rule, Candidates old, Candidates new) {
    CU_EACH (const Candidate, added, new) {
        CuWholeTest *nearest = NULL;
        size_t most = 0;
        CU_EACH (const Candidate, removed, old) {
            size_t shared = cu_shared_titles(added->test->name, removed->test->name);
            if (!removed->test->partner && (!nearest || shared > most)) {
                nearest = removed->test;
                most = shared;
            }
        }
        if (nearest)
            join(pairer, rule, nearest, added->test);
    }
}

static void apply(const Pairer *pairer, const Rule *rule, CuArena *scratch) {
    Candidates before = list_candidates(pairer, rule, &pairer->partners->before, scratch);
    Candidates after = list_candidates(pairer, rule, &pairer->partners->after, scratch);
    while (before.count && after.count) {
        uint64_t key = cu_min(before.items->key, after.items->key);
        Candidates old = take_alike(&before, key);
        Candidates new = take_alike(&after, key);
        /* With more on one side, nothing says which came or went, unless they cost the same. */
        if (old.count != new.count && !(rule->shared & COSTS))
            continue;
        if (!rule->in_order_of_name && old.count <= MOST_JOINED_BY_TITLES)
            join_by_titles(pairer, rule, old, new);
        else
            for (size_t i = 0; i < cu_min(old.count, new.count); i++)
                join(pairer, rule, old.items[i].test, new.items[i].test);
    }
}

static void apply_rules(const Pairer *pairer) {
    CuArena scratch = {0};
    for (size_t i = 0; i < CU_LENGTH(rules); i++) {
        cu_arena_reset(&scratch);
        apply(pairer, &rules[i], &scratch);
    }
    cu_arena_free(&scratch);
}

static void find_owners(const CuSuite *suite) {
    for (size_t i = 0; i < suite->tests.count; i++) {
        CuWholeTest *test = suite->tests.items[i];
        CuText owner = cu_test_without_set_up(test->name);
        test->owner = owner.length < test->name.length ? cu_map_get(&suite->by_name, owner) : NULL;
    }
}

/* The tests of a group all have the same set-up, so only its test says which one it is. */
static void follow_owners(const Pairer *pairer) {
    const CuPartners *partners = pairer->partners;
    for (size_t i = 0; i < partners->before.tests.count; i++) {
        CuWholeTest *old = partners->before.tests.items[i];
        if (!old->owner || !old->owner->partner)
            continue;
        CuText set_up = cu_after(old->name, old->owner->name.length);
        CuWholeTest *new = cu_map_get(&partners->after.by_name,
                                      cu_join(pairer->arena, old->owner->partner->name, set_up));
        if (new && !new->partner) {
            old->partner = new;
            new->partner = old;
        }
    }
}

static void add_baseline_tests(CuArena *arena, CuSuite *suite, const CuBaseline *baseline,
                               const CuRun *run) {
    CU_EACH (const CuBaselineEntry, entry, baseline->records)
        if (cu_run_selects(run, entry))
            CU_EACH (const CuTestSamples, test, entry->roster.tests)
                add_samples(suite, test_named(arena, suite, test->name), test);
}

static void count_missing(CuPartners *partners) {
    const CuSuite *before = &partners->before;
    partners->expected = partners->missing = 0;
    for (size_t i = 0; i < before->tests.count; i++) {
        const CuWholeTest *test = before->tests.items[i];
        if (test->owner)
            continue;
        partners->expected++;
        partners->missing += test->partner ? 0 : 1;
    }
}

void cu_pair_tests(CuArena *arena, CuPartners *partners, const CuBaseline *baseline,
                   const CuRun *run) {
    CuSuite *before = &partners->before;
    CuSuite *after = &partners->after;
    add_baseline_tests(arena, before, baseline, run);
    CuArena names = {0};
    Pairer pairer = {.arena = &names,
                     .partners = partners,
                     .use_sends = before->has_sends && after->has_sends,
                     .use_luck = before->has_luck && after->has_luck};
    list_numbered(&pairer, before);
    list_numbered(&pairer, after);
    count_namesakes(&pairer, before);
    count_namesakes(&pairer, after);
    find_owners(before);
    find_owners(after);
    apply_rules(&pairer);
    follow_owners(&pairer);
    pairer.takes_set_up = true;
    apply_rules(&pairer);
    count_missing(partners);
    for (size_t i = 0; i < after->tests.count; i++)
        cu_map_put(&partners->files, cu_file_of_test(after->tests.items[i]->name), partners);
    cu_map_free(&pairer.namesakes);
    cu_arena_free(&names);
}

bool cu_is_new_test(const CuPartners *partners, CuText name) {
    const CuWholeTest *test = cu_map_get(&partners->after.by_name, name);
    return test && !test->partner;
}

bool cu_run_has_file_of(const CuPartners *partners, CuText test) {
    return cu_map_get(&partners->files, cu_file_of_test(test)) != NULL;
}

void cu_forget_renames(CuArena *arena, CuPartners *partners) {
    for (size_t i = 0; i < partners->before.tests.count; i++) {
        CuWholeTest *test = partners->before.tests.items[i];
        if (!test->partner || cu_equal(cu_unnumbered_test(arena, test->name),
                                       cu_unnumbered_test(arena, test->partner->name)))
            continue;
        test->partner->partner = NULL;
        test->partner = NULL;
    }
    count_missing(partners);
}

void cu_free_partners(CuPartners *partners) {
    cu_map_free(&partners->before.by_name);
    cu_map_free(&partners->after.by_name);
    cu_map_free(&partners->files);
}
