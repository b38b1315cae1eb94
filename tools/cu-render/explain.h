/* All that a report knows of one scenario, or of what could be saved, for `cu-ci explain`. */
#ifndef CU_EXPLAIN_H
#define CU_EXPLAIN_H

#include "report/page.h"

/* Those with a sample as expensive as the one in its `call_tree`. Empty when that is not known. */
CuTexts cu_most_expensive_tests(CuArena *arena, const CuScenario *scenario);

/* Each draws the page's `subject`. */
CuRenderer cu_render_explanation, cu_render_explanation_markdown, cu_render_explanation_json;
/* Each ranks the savings of the whole report. */
CuRenderer cu_render_savings, cu_render_savings_markdown, cu_render_savings_json;

#endif
