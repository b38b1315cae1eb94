#include "behavior.h"

#include "base/figures.h"
#include "report/names.h"

#include <inttypes.h>

static CuText name_subject(CuArena *arena, const CuBehavior *change) {
    static const char *const subjects[] = {
        [CU_BEHAVIOR_NONE] = "",
        [CU_BEHAVIOR_OUTCOME] = "the outcome",
        [CU_BEHAVIOR_RETURN_DATA] = "the return data",
        [CU_BEHAVIOR_EVENT] = "the events",
        [CU_BEHAVIOR_LAMPORTS] = "the lamports",
        [CU_BEHAVIOR_OWNER] = "the owner",
        [CU_BEHAVIOR_SIZE] = "the size",
        [CU_BEHAVIOR_DATA] = "the data",
    };
    CuText subject = cu_or(change->field, cu_text(subjects[change->kind]));
    if (change->kind == CU_BEHAVIOR_EVENT && change->offset.known)
        subject = change->field.length ? cu_join(arena, CU_TEXT("the event "), change->field)
                                       : CU_TEXT("an event");
    if (change->account.length)
        subject = cu_format(arena, "%.*s of `%.*s`", CU_SHOW(subject), CU_SHOW(change->account));
    else if (change->account_index.known)
        subject = cu_format(arena, "%.*s of account %" PRIu64, CU_SHOW(subject),
                            change->account_index.value);
    else if (change->address.length)
        subject = cu_join(arena, subject, CU_TEXT(" of an account"));
    return subject;
}

CuText cu_name_behavior(CuArena *arena, const CuBehavior *change) {
    return cu_format(arena, "%.*s: %.*s", CU_SHOW(change->instruction),
                     CU_SHOW(name_subject(arena, change)));
}

static CuText describe_subject(CuArena *arena, const CuBehavior *change) {
    CuText subject = name_subject(arena, change);
    if (change->address.length)
        subject = cu_format(arena, "%s (%.*s)", subject.data, CU_SHOW(change->address));
    if (!change->offset.known)
        return subject;
    uint64_t first = change->offset.value;
    if (change->length.value <= 1)
        return cu_format(arena, "%.*s, at byte %" PRIu64 ",", CU_SHOW(subject), first);
    return cu_format(arena, "%.*s, at bytes %" PRIu64 " to %" PRIu64 ",", CU_SHOW(subject), first,
                     first + change->length.value - 1);
}

static CuText describe_difference(CuArena *arena, const CuBehavior *change) {
    return cu_format(arena, "%.*s was %.*s and is now %.*s",
                     CU_SHOW(describe_subject(arena, change)), CU_SHOW(change->before),
                     CU_SHOW(change->after));
}

/* The first test is the one that the figures are from. */
static CuText describe_tests(CuArena *arena, const CuBehavior *change) {
    CuText tests = change->test;
    CU_EACH (const CuText, test, change->other_tests)
        tests = cu_format(arena, "%.*s; %.*s", CU_SHOW(tests), CU_SHOW(*test));
    if (change->transactions <= 1)
        return cu_join(arena, CU_TEXT("test: "), tests);
    return cu_format(arena, "%s transactions, such as in: %.*s",
                     cu_grouped(change->transactions).text, CU_SHOW(tests));
}

CuText cu_describe_behavior(CuArena *arena, const CuBehavior *change) {
    return cu_format(arena, "%s; %s", describe_difference(arena, change).data,
                     describe_tests(arena, change).data);
}

/* One cause often changes several fields in the same tests, which are then named once. */
static bool shares_tests(CuArena *arena, const CuBehavior *change, const CuBehavior *next) {
    return cu_equal(change->instruction, next->instruction) &&
           cu_equal(describe_tests(arena, change), describe_tests(arena, next));
}

void cu_add_behavior(CuDocument *document, const CuReport *report, size_t most) {
    CuArena *arena = document->arena;
    const CuBehavior *first = report->behavior.items;
    size_t count = report->behavior.count < most ? report->behavior.count : most;
    for (size_t i = 0; i < count; i++) {
        if (!i || !cu_equal(first[i].instruction, first[i - 1].instruction)) {
            cu_end_section(document);
            cu_heading(document, cu_format(arena, "%s: %s behaves otherwise",
                                           first[i].allowed ? "Allowed" : "FAIL",
                                           cu_display_name(arena, first[i].instruction).data));
        }
        cu_item(document, describe_difference(arena, &first[i]));
        if (i + 1 == count || !shares_tests(arena, &first[i], &first[i + 1]))
            cu_item(document, describe_tests(arena, &first[i]));
    }
    if (count)
        cu_end_section(document);
    if (count < report->behavior.count)
        cu_say(document, "The JSON and HTML reports have %s more changes of behaviour.",
               cu_grouped(report->behavior.count - count).text);
}
