/*
 * The report for a reviewer, on a terminal or in a pull request's comment. Both have one order: the
 * verdict, what changed, why each failure failed, how to accept it, and then the rest.
 */
#include "acceptance.h"
#include "base/number.h"
#include "behavior.h"
#include "blame.h"
#include "findings.h"
#include "formats.h"
#include "record/verdict.h"
#include "report/binary.h"
#include "report/names.h"
#include "summary.h"
#include "tables.h"
#include "test_changes.h"
#include "topics.h"

/* How much comes before the rest. A comment has to be read on one screen. */
typedef struct Room {
    size_t rows;
    size_t passing_rows; /* of those, how many may be changes within their limits */
    size_t sections;     /* each about one failure */
    size_t blame_rows;   /* in each table of a section */
    size_t remarks;      /* the lines under the first table */
    size_t tests;        /* named as new, and as removed */
    size_t behavior;     /* changes of behaviour */
    bool is_comment;
} Room;

static const Room terminal_room = {.rows = SIZE_MAX,
                                   .passing_rows = SIZE_MAX,
                                   .sections = SIZE_MAX,
                                   .blame_rows = 6,
                                   .remarks = SIZE_MAX,
                                   .tests = 20,
                                   .behavior = 60};
static const Room comment_room = {.rows = 20,
                                  .passing_rows = 10,
                                  .sections = 3,
                                  .blame_rows = 4,
                                  .remarks = 4,
                                  .tests = 5,
                                  .behavior = 10,
                                  .is_comment = true};

enum { SCREEN_LINES = 24, FOLDED_TESTS = 100 };

typedef struct Review {
    const CuPage *page;
    const Room *room;
    CuDocument document;
    bool compared; /* with a baseline, so that only the changes lead */
    CuScenarioOrder all;
    CuScenarioOrder leading;  /* the rows of the first table */
    CuScenarioOrder rest;     /* the other rows */
    CuScenarioOrder sections; /* the scenarios that have something of their own to say */
    CuTestChanges tests;
    CuTopics reasons;
    CU_LIST(const CuTopic *) remarks; /* the reasons that are in no section */
} Review;

/* A warning on a cost that did not move is not this change's doing. */
static bool needs_attention(const Review *review, const CuScenario *scenario) {
    if (scenario->status == CU_STATUS_WARN && !scenario->verdicts.count)
        return !review->compared || cu_known_change(scenario) || cu_is_new(scenario);
    return cu_is_failing(scenario) || cu_is_approved(scenario);
}

static int largest_change_first(const void *a, const void *b) {
    const CuScenario *first = *(const CuScenario *const *)a;
    const CuScenario *second = *(const CuScenario *const *)b;
    int order =
        cu_order(cu_magnitude(cu_known_change(second)), cu_magnitude(cu_known_change(first)));
    if (!order)
        order = cu_order(second->measurement.total_cu.value, first->measurement.total_cu.value);
    return order ? order : cu_compare(first->name, second->name);
}

static void place_rows(Review *review, const CuScenarioOrder *rows, size_t most_leading) {
    for (size_t i = 0; i < rows->count; i++) {
        bool leads = i < most_leading && review->leading.count < review->room->rows;
        CuScenarioOrder *table = leads ? &review->leading : &review->rest;
        *CU_APPEND(review->page->arena, *table) = rows->items[i];
    }
}

static void divide_rows(Review *review) {
    if (!review->compared) {
        place_rows(review, &review->all, SIZE_MAX);
        return;
    }
    CuScenarioOrder urgent = {0};
    CuScenarioOrder changed = {0};
    CuScenarioOrder unchanged = {0};
    for (size_t i = 0; i < review->all.count; i++) {
        const CuScenario *scenario = review->all.items[i];
        CuScenarioOrder *group = &unchanged;
        if (needs_attention(review, scenario))
            group = &urgent;
        else if (cu_known_change(scenario) || cu_is_new(scenario))
            group = &changed;
        *CU_APPEND(review->page->arena, *group) = scenario;
    }
    CU_SORT(changed, largest_change_first);
    place_rows(review, &urgent, SIZE_MAX);
    place_rows(review, &changed, review->room->passing_rows);
    place_rows(review, &unchanged, 0);
}

static bool is_shared(const Review *review, const CuReason *reason) {
    const CuTopic *topic = cu_map_get(&review->reasons.by_key, reason->text);
    return topic && topic->scenarios.count > 1;
}

static CuReasons own_reasons(const Review *review, const CuScenario *scenario) {
    CuReasons all = cu_find_reasons(review->page->arena, scenario);
    CuReasons own = {0};
    CU_EACH (const CuReason, reason, all)
        if (!is_shared(review, reason))
            *CU_APPEND(review->page->arena, own) = *reason;
    return own;
}

/*
 * Groups the reasons, so that each is given once. For a scenario that needs attention, only equal
 * sentences are grouped. For the others, so are sentences that differ in their figures.
 */
static void divide_reasons(Review *review) {
    CuArena *arena = review->page->arena;
    for (size_t i = 0; i < review->all.count; i++) {
        const CuScenario *scenario = review->all.items[i];
        bool urgent = needs_attention(review, scenario);
        CuReasons reasons = cu_find_reasons(arena, scenario);
        CU_EACH (const CuReason, reason, reasons) {
            bool has_topic = cu_map_get(&review->reasons.by_key, reason->text) != NULL;
            CuText key = urgent || has_topic ? reason->text : reason->kind;
            CuTopic *topic = cu_add_to_topic(&review->reasons, key, reason->text, scenario->name);
            if (urgent)
                topic->is_urgent = true;
        }
    }
    for (size_t i = 0; i < review->reasons.list.count; i++) {
        const CuTopic *topic = review->reasons.list.items[i];
        if (!topic->is_urgent || topic->scenarios.count > 1)
            *CU_APPEND(arena, review->remarks) = topic;
    }
    for (size_t i = 0; i < review->all.count; i++) {
        const CuScenario *scenario = review->all.items[i];
        if (needs_attention(review, scenario) &&
            (cu_deserves_blame(scenario) || own_reasons(review, scenario).count))
            *CU_APPEND(arena, review->sections) = scenario;
    }
}

static void add_verdict(Review *review) {
    static const char *const circles[] = {[CU_STATUS_NONE] = "",
                                          [CU_STATUS_PASS] = "\U0001F7E2 ",
                                          [CU_STATUS_WARN] = "\U0001F7E1 ",
                                          [CU_STATUS_UNKNOWN] = "\u26AA ",
                                          [CU_STATUS_FAIL] = "\U0001F534 "};
    const CuReport *report = review->page->report;
    CuArena *arena = review->page->arena;
    bool circled = review->room->is_comment && cu_is_gated(report);
    cu_say(&review->document, "%s%s", circled ? circles[cu_verdict_status(report)] : "",
           cu_describe_verdict(arena, report).data);
}

static void add_section(Review *review, const CuScenario *scenario) {
    CuDocument *document = &review->document;
    CuArena *arena = document->arena;
    cu_heading(document, cu_format(arena, "%s: %s", cu_status_word(scenario->status),
                                   cu_display_name(arena, scenario->name).data));
    if (scenario->status == CU_STATUS_FAIL || cu_is_approved(scenario))
        cu_items(document, cu_name_failing_tests(arena, scenario));
    CuReasons reasons = own_reasons(review, scenario);
    CU_EACH (const CuReason, reason, reasons)
        cu_item(document, reason->text);
    if (cu_deserves_blame(scenario))
        cu_add_blame(document, scenario->baseline_comparison, review->room->blame_rows);
    cu_end_section(document);
}

static void add_remarks(Review *review, size_t from, size_t to) {
    for (size_t i = from; i < cu_min(to, review->remarks.count); i++)
        cu_item(&review->document,
                cu_describe_topic(review->page->arena, review->remarks.items[i]));
}

static void add_changes(Review *review) {
    CuDocument *document = &review->document;
    const CuPage *page = review->page;
    const Room *room = review->room;
    if (review->compared)
        cu_add_change_table(document, &review->leading, room->is_comment);
    else
        cu_add_cost_table(document, &review->leading);
    add_remarks(review, 0, room->remarks);
    cu_items(document, cu_list_warnings(page->arena, page->report));
    cu_add_behavior(document, page->report, room->behavior);
    for (size_t i = 0; i < cu_min(review->sections.count, room->sections); i++)
        add_section(review, review->sections.items[i]);
    cu_add_binary_changes(document, page->report);
    cu_end_section(document);
    cu_add_acceptance(document, page, &review->all);
    cu_items(document, cu_describe_test_changes(page->arena, &review->tests, room->tests));
}

static CuText describe_rest(const Review *review) {
    size_t count = review->rest.count;
    bool unchanged = review->compared;
    for (size_t i = 0; i < count; i++) {
        const CuScenario *scenario = review->rest.items[i];
        if (cu_known_change(scenario) || cu_is_new(scenario) || cu_is_failing(scenario))
            unchanged = false;
    }
    return cu_format(review->page->arena, "%s %s scenario%s", cu_grouped(count).text,
                     unchanged ? "unchanged" : "more", cu_plural(count));
}

static void add_rest(Review *review) {
    CuDocument *document = &review->document;
    const CuPage *page = review->page;
    const Room *room = review->room;
    if (room->is_comment)
        cu_open_fold(document, review->rest.count ? cu_join(page->arena, describe_rest(review),
                                                            CU_TEXT(", and details"))
                                                  : CU_TEXT("Details"));
    else if (review->rest.count && review->leading.count)
        cu_heading(document, describe_rest(review));
    cu_add_cost_table(document, &review->rest);
    cu_end_section(document);
    add_remarks(review, room->remarks, SIZE_MAX);
    if (room->is_comment &&
        cu_max(review->tests.added.count, review->tests.removed.count) > room->tests)
        cu_items(document, cu_describe_test_changes(page->arena, &review->tests, FOLDED_TESTS));
    for (size_t i = room->sections; i < review->sections.count; i++)
        add_section(review, review->sections.items[i]);
    cu_add_binary_overview(document, page->report);
    cu_add_findings(document, &review->all, !room->is_comment);
    cu_end_section(document);
    CuTexts background = cu_list_background(page->arena, page->report);
    CU_EACH (const CuText, line, background)
        cu_paragraph(document, *line);
    if (room->is_comment)
        cu_close_fold(document);
}

static void add_review(const CuPage *page, const Room *room, CuDocument document) {
    const CuReport *report = page->report;
    Review review = {.page = page,
                     .room = room,
                     .document = document,
                     .all = cu_order_for_reading(page->arena, report),
                     .tests = cu_find_test_changes(page->arena, report),
                     .reasons.arena = page->arena};
    bool binaries_alone =
        !report->scenarios.count && (report->programs.count || report->profiles.count);
    if (!binaries_alone || report->summary.exit)
        add_verdict(&review);
    if (binaries_alone) {
        cu_add_binaries(&review.document, report);
        return;
    }
    CU_EACH (const CuScenario, scenario, report->scenarios)
        if (scenario->baseline_comparison || scenario->baseline >= CU_BASELINE_NEW)
            review.compared = true;
    divide_rows(&review);
    divide_reasons(&review);
    add_changes(&review);
    if (review.all.count)
        add_rest(&review);
    cu_free_topics(&review.reasons);
}

void cu_render_table(const CuPage *page) {
    CuDocument document = cu_document_on(page, &cu_terminal_writer);
    add_review(page, &terminal_room, document);
    /* By now the first line has scrolled away. */
    if (page->report->summary.exit && cu_count_line_ends(cu_buffer_text(page->out)) > SCREEN_LINES)
        cu_paragraph(&document, cu_name_verdict(page->arena, page->report));
}

void cu_render_markdown(const CuPage *page) {
    CuDocument document = cu_document_on(page, &cu_markdown_writer);
    const CuRun *run = page->report->metadata.run;
    if (run && run->project.length)
        cu_title(&document, cu_join(page->arena, CU_TEXT("Compute units: "), run->project));
    else
        cu_title(&document, CU_TEXT("Compute units"));
    add_review(page, &comment_room, document);
}
