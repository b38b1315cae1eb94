#include "knobs.h"

#include "base/codec.h"
#include "base/number.h"
#include "fields.h"
#include "world.h"

typedef struct Finder {
    CuKnobs *knobs;
    CuArena *arena;
    const CuPlan *plan;
    CuMap visited;
} Finder;

static void visit_name(Finder *finder, CuText name);

static void visit_fields(Finder *finder, const CuPlanFields *fields) {
    CU_EACH (CuPlanField, field, *fields) {
        if (field->free)
            *CU_APPEND(finder->arena, finder->knobs->list) =
                (CuKnob){.field = field, .kept_field = *field};
        visit_name(finder, cu_or(field->key, field->bump));
    }
}

static void visit_state(Finder *finder, const CuPlanState *state) {
    visit_fields(finder, &state->fields);
    if (state->mint) {
        visit_name(finder, state->mint->authority);
        visit_name(finder, state->mint->freeze_authority);
    }
    if (state->token) {
        visit_name(finder, state->token->mint);
        visit_name(finder, state->token->authority);
    }
}

static void visit_name(Finder *finder, CuText name) {
    CuPlanAccount *account = name.data ? cu_plan_account(finder->plan, name) : NULL;
    if (!account || cu_map_get(&finder->visited, name))
        return;
    cu_map_put(&finder->visited, name, account);
    if (account->free)
        *CU_APPEND(finder->arena, finder->knobs->list) =
            (CuKnob){.account = account, .kept_address = account->address};
    if (account->pda)
        visit_fields(finder, &account->pda->seeds);
    visit_state(finder, &account->state);
}

void cu_find_knobs(CuKnobs *knobs, CuArena *arena, CuPlan *plan, CuPlanScenario *scenario) {
    Finder finder = {knobs, arena, .plan = plan};
    for (size_t i = 0; i < cu_step_count(plan, scenario); i++) {
        const CuPlanStep *step = cu_step_at(plan, scenario, i);
        visit_name(&finder, cu_or(cu_or(step->payer, plan->payer), CU_TEXT(CU_DEFAULT_PAYER)));
        for (size_t index = 0; index <= step->then.count; index++) {
            const CuPlanCall *call = cu_call_at(step, index);
            visit_fields(&finder, &call->fields);
            CU_EACH (const CuPlanMeta, meta, call->account) {
                visit_name(&finder, meta->pubkey);
                visit_state(&finder, &meta->state);
            }
        }
    }
    cu_map_free(&finder.visited);
}

/* From 0 to `most`. A chain of hashes, so that a seed gives one search on every system. */
static uint64_t draw(CuKnobs *knobs, uint64_t most) {
    knobs->random = cu_hash(CU_TEXT("cu-bench"), knobs->random);
    return most == UINT64_MAX ? knobs->random : knobs->random % (most + 1);
}

/* Branches turn on edges, on sizes and on single bytes, so each gets a share of the tries. */
static uint64_t vary_integer(CuKnobs *knobs, CuIntegerRange range) {
    enum { EDGE, STEP, ONE_BYTE, ANY_MAGNITUDE, ANY_VALUE, LAST_WAY = ANY_VALUE + 1 };
    uint64_t span = range.most - range.least;
    uint64_t offset = range.value - range.least;
    uint64_t bit = draw(knobs, (uint64_t)(63 - __builtin_clzll(span | 1)));
    uint64_t step = UINT64_C(1) << bit;
    switch (draw(knobs, LAST_WAY)) {
    case EDGE:
        offset = draw(knobs, 1) ? span : 0;
        break;
    case STEP:
        if (draw(knobs, 1))
            offset = cu_add(offset, step);
        else
            offset = cu_subtract(offset, step);
        break;
    case ONE_BYTE:
        offset ^= (1 + draw(knobs, UINT8_MAX - 1)) << bit / 8 * 8;
        break;
    case ANY_MAGNITUDE:
        offset = step + draw(knobs, step - 1);
        break;
    default:
        offset = draw(knobs, span);
    }
    return range.least + cu_min(offset, span);
}

static CuText vary_hex(CuKnobs *knobs, CuText hex) {
    CuBuffer bytes = {0};
    CuBuffer digits = {0};
    cu_decode_hex(&bytes, hex);
    unsigned char *byte = (unsigned char *)bytes.data + draw(knobs, bytes.length - 1);
    *byte = (unsigned char)vary_integer(knobs, (CuIntegerRange){*byte, 0, UINT8_MAX});
    cu_put_hex(&digits, cu_buffer_text(&bytes));
    hex = cu_copy(&knobs->trying, cu_buffer_text(&digits));
    cu_buffer_free(&bytes);
    cu_buffer_free(&digits);
    return hex;
}

static void turn(CuKnobs *knobs, const CuKnob *knob) {
    CuIntegerRange range;
    if (knob->account) {
        CuAddress address = cu_generate_address(knob->account->name, draw(knobs, UINT64_MAX));
        knob->account->address = cu_address_text(&knobs->trying, &address);
    } else if (cu_integer_range(knob->field, &range)) {
        cu_set_integer(&knobs->trying, knob->field, vary_integer(knobs, range));
    } else if (knob->field->boolean.known) {
        knob->field->boolean.value = !knob->field->boolean.value;
    } else {
        knob->field->hex = vary_hex(knobs, knob->field->hex);
    }
}

void cu_turn_knobs(CuKnobs *knobs) {
    do
        turn(knobs, &knobs->list.items[draw(knobs, knobs->list.count - 1)]);
    while (!draw(knobs, 2));
}

void cu_keep_knobs(CuKnobs *knobs) {
    CuArena kept = {0};
    CU_EACH (CuKnob, knob, knobs->list) {
        CuIntegerRange range;
        if (knob->account) {
            knob->kept_address = knob->account->address = cu_copy(&kept, knob->account->address);
            continue;
        }
        if (cu_integer_range(knob->field, &range))
            cu_set_integer(&kept, knob->field, range.value);
        knob->field->hex = cu_copy(&kept, knob->field->hex);
        knob->kept_field = *knob->field;
    }
    cu_arena_free(&knobs->kept);
    cu_arena_reset(&knobs->trying);
    knobs->kept = kept;
}

void cu_undo_knobs(CuKnobs *knobs) {
    CU_EACH (const CuKnob, knob, knobs->list)
        if (knob->account)
            knob->account->address = knob->kept_address;
        else
            *knob->field = knob->kept_field;
    cu_arena_reset(&knobs->trying);
}

void cu_knobs_free(CuKnobs *knobs) {
    cu_arena_free(&knobs->trying);
    cu_arena_free(&knobs->kept);
}
