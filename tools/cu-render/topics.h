/* Gathers what is said of many scenarios, so that a report says it once. */
#ifndef CU_TOPICS_H
#define CU_TOPICS_H

#include "base/map.h"

#include <cu/report.h>

typedef struct CuTopic {
    CuText text;                    /* as it was said of the first scenario */
    bool text_varies;               /* the others' figures differ */
    CuTexts scenarios;              /* their names, as they are shown */
    bool is_urgent;                 /* one of them needs attention */
    const CuDiagnostic *diagnostic; /* the first, for a topic of advice */
} CuTopic;

/* In the order in which they first came up. Set `arena`, and free it with cu_free_topics. */
typedef struct CuTopics {
    CuArena *arena;
    CU_LIST(CuTopic *) list;
    CuMap by_key;
} CuTopics;

/* Notes that `text` holds for a scenario. The key must last as long as the topics. */
CuTopic *cu_add_to_topic(CuTopics *topics, CuText key, CuText text, CuText scenario);

/* `A, B and 3 more: text`, or when the text varies, `A: text` and then who else it holds for. */
CuText cu_describe_topic(CuArena *arena, const CuTopic *topic);

void cu_free_topics(CuTopics *topics);

#endif
