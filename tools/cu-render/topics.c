#include "topics.h"

#include "base/figures.h"
#include "report/names.h"

enum { NAMED_SCENARIOS = 3 };

CuTopic *cu_add_to_topic(CuTopics *topics, CuText key, CuText text, CuText scenario) {
    CuTopic *topic = cu_map_get(&topics->by_key, key);
    if (!topic) {
        topic = CU_NEW(topics->arena, CuTopic);
        topic->text = text;
        cu_map_put(&topics->by_key, key, topic);
        *CU_APPEND(topics->arena, topics->list) = topic;
    }
    if (!cu_equal(topic->text, text))
        topic->text_varies = true;
    CuText name = cu_display_name(topics->arena, scenario);
    CuTexts *names = &topic->scenarios;
    if (!names->count || !cu_equal(names->items[names->count - 1], name))
        *CU_APPEND(topics->arena, *names) = name;
    return topic;
}

CuText cu_describe_topic(CuArena *arena, const CuTopic *topic) {
    const CuTexts *names = &topic->scenarios;
    if (!topic->text_varies || names->count == 1)
        return cu_format(arena, "%s: %.*s", cu_list_names(arena, names, NAMED_SCENARIOS).data,
                         CU_SHOW(topic->text));
    CuTexts others = {names->items + 1, names->count - 1, 0};
    return cu_format(arena, "%s: %.*s%s Likewise %s.", names->items[0].data, CU_SHOW(topic->text),
                     cu_ends(topic->text, ".") ? "" : ".",
                     cu_list_names(arena, &others, NAMED_SCENARIOS - 1).data);
}

void cu_free_topics(CuTopics *topics) {
    cu_map_free(&topics->by_key);
}
