#include "behavior.h"

#include "base/number.h"
#include "report/names.h"

#include <inttypes.h>

CuText cu_name_behavior_subject(CuArena *arena, const CuBehavior *change, const char *quote) {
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
        subject = cu_format(arena, "%.*s of %s%.*s%s", CU_SHOW(subject), quote,
                            CU_SHOW(change->account), quote);
    else if (change->account_index.known)
        subject = cu_format(arena, "%.*s of account %" PRIu64, CU_SHOW(subject),
                            change->account_index.value);
    else if (change->address.length)
        subject = cu_join(arena, subject, CU_TEXT(" of an account"));
    return subject;
}

CuText cu_name_behavior(CuArena *arena, const CuBehavior *change) {
    return cu_format(arena, "%.*s: %.*s", CU_SHOW(change->instruction),
                     CU_SHOW(cu_name_behavior_subject(arena, change, "`")));
}

CuText cu_describe_changed_bytes(CuArena *arena, const CuBehavior *change) {
    uint64_t first = change->offset.value;
    if (!change->offset.known)
        return (CuText){0};
    if (change->length.value <= 1)
        return cu_format(arena, "at byte %" PRIu64, first);
    return cu_format(arena, "at bytes %" PRIu64 " to %" PRIu64, first,
                     first + change->length.value - 1);
}

static CuText describe_subject(CuArena *arena, const CuBehavior *change) {
    CuText subject = cu_name_behavior_subject(arena, change, "`");
    if (change->address.length)
        subject = cu_format(arena, "%.*s (%.*s)", CU_SHOW(subject), CU_SHOW(change->address));
    CuText bytes = cu_describe_changed_bytes(arena, change);
    return bytes.length ? cu_format(arena, "%.*s, %s,", CU_SHOW(subject), bytes.data) : subject;
}

static CuText describe_difference(CuArena *arena, const CuBehavior *change) {
    return cu_format(arena, "%.*s was %.*s and is now %.*s",
                     CU_SHOW(describe_subject(arena, change)), CU_SHOW(change->before),
                     CU_SHOW(change->after));
}

CuText cu_describe_behavior_tests(CuArena *arena, const CuBehavior *change) {
    CuText tests = cu_join(arena, CU_TEXT("test: "), change->test);
    if (change->other_tests.count)
        tests = cu_format(arena, "tests: %.*s; %.*s", CU_SHOW(change->test),
                          CU_SHOW(change->other_tests.items[0]));
    /* A report keeps only the first few tests, so it is the transactions that can be counted. */
    if (change->other_tests.count > 1)
        return cu_format(arena, "%s; and others (%s transactions in all)", tests.data,
                         cu_grouped(change->transactions).text);
    if (change->transactions > 1)
        return cu_format(arena, "%s (%s transactions)", tests.data,
                         cu_grouped(change->transactions).text);
    return tests;
}

CuText cu_describe_behavior(CuArena *arena, const CuBehavior *change) {
    return cu_format(arena, "%s; %s", describe_difference(arena, change).data,
                     cu_describe_behavior_tests(arena, change).data);
}

bool cu_next_behavior_shares_tests(CuArena *arena, const CuBehaviors *changes,
                                   const CuBehavior *change) {
    const CuBehavior *next = change + 1;
    return next < changes->items + changes->count &&
           cu_equal(change->instruction, next->instruction) &&
           cu_equal(cu_describe_behavior_tests(arena, change),
                    cu_describe_behavior_tests(arena, next));
}

void cu_add_behavior(CuDocument *document, const CuReport *report, size_t most) {
    CuArena *arena = document->arena;
    const CuBehavior *first = report->behavior.items;
    size_t count = cu_min(report->behavior.count, most);
    for (size_t i = 0; i < count; i++) {
        if (!i || !cu_equal(first[i].instruction, first[i - 1].instruction)) {
            cu_end_section(document);
            cu_heading(document, cu_format(arena, "%s: %s behaves differently",
                                           first[i].allowed ? "Allowed" : "FAIL",
                                           cu_display_name(arena, first[i].instruction).data));
        }
        cu_item(document, describe_difference(arena, &first[i]));
        if (i + 1 == count || !cu_next_behavior_shares_tests(arena, &report->behavior, &first[i]))
            cu_item(document, cu_describe_behavior_tests(arena, &first[i]));
    }
    if (count)
        cu_end_section(document);
    if (count < report->behavior.count)
        cu_say(document, "The JSON and HTML reports have %s more change%s of behaviour.",
               cu_grouped(report->behavior.count - count).text,
               cu_plural(report->behavior.count - count));
}
