#include "program_limits.h"

#include "base/number.h"
#include "model/sizes.h"
#include "record/verdict.h"
#include "sbf/isa.h"

enum { NAMED = 3, NAME_COLUMNS = 80 };

static void judge(CuArena *arena, const CuPolicy *policy, CuProgram *program,
                  CuPolicyResult result) {
    cu_add_result(arena, &program->policy_results, &program->status, result);
    bool unknown = result.status == CU_STATUS_UNKNOWN;
    if (unknown || (result.status == CU_STATUS_FAIL && cu_is_on(policy->fail_on_budget, true)))
        cu_add_verdict(arena, &program->verdicts, unknown ? CU_EXIT_UNMEASURED : CU_EXIT_POLICY,
                       result.message);
}

static CuText add_name(CuArena *arena, CuText list, size_t index, CuText name, uint64_t bytes) {
    name = cu_elide(arena, name, NAME_COLUMNS);
    return cu_format(arena, "%s%s%.*s (%s)", list.data, index ? ", " : "", CU_SHOW(name),
                     cu_grouped(bytes).text);
}

static void hold_size(CuArena *arena, const CuPolicy *policy, CuProgram *program) {
    uint64_t limit = policy->max_size_bytes.value;
    bool over = program->size > limit;
    CuText message =
        cu_format(arena, "%s bytes is %s the limit of %s", cu_grouped(program->size).text,
                  over ? "over" : "within", cu_grouped(limit).text);
    if (over)
        message =
            cu_format(arena, "%s by %s%s", message.data, cu_grouped(program->size - limit).text,
                      program->functions.count ? "; the largest functions are " : "");
    for (size_t i = 0; over && i < cu_min(program->functions.count, NAMED); i++)
        message = add_name(arena, message, i, program->functions.items[i].name,
                           program->functions.items[i].size);
    judge(arena, policy, program,
          (CuPolicyResult){.policy_id = CU_TEXT("max_size_bytes"),
                           .status = over ? CU_STATUS_FAIL : CU_STATUS_PASS,
                           .actual = cu_real((double)program->size),
                           .expected = cu_real((double)limit),
                           .message = message,
                           .remediation = CU_TEXT("Run cu-elf on it to see where the bytes go, or "
                                                  "raise max_size_bytes.")});
}

static int deepest_first(const void *a, const void *b) {
    int order = cu_order(((const CuSize *)b)->size, ((const CuSize *)a)->size);
    return order ? order : cu_order_by_name(a, b);
}

/* The config may leave out the modules before a function's own name. */
static bool is_accepted(const CuPolicy *policy, CuText function) {
    CU_EACH (const CuText, name, policy->accept_frames) {
        size_t start = function.length - cu_min(name->length, function.length);
        if (cu_equal(cu_after(function, start), *name) &&
            (!start || cu_ends((CuText){function.data, start}, "::")))
            return true;
    }
    return false;
}

/* The largest frame that the limit applies to. */
static CuCount deepest_frame(const CuPolicy *policy, const CuProgram *program) {
    if (!policy->accept_frames.count || !program->functions.count)
        return program->max_frame_bytes;
    uint64_t deepest = 0;
    CU_EACH (const CuFunction, function, program->functions)
        if (!is_accepted(policy, function->name))
            deepest = cu_max(deepest, function->frame_bytes);
    return cu_count(deepest);
}

static CuText name_deep_frames(CuArena *arena, const CuPolicy *policy, const CuProgram *program,
                               uint64_t limit) {
    CuSizes frames = {0};
    CU_EACH (const CuFunction, function, program->functions)
        if (function->frame_bytes > limit && !is_accepted(policy, function->name))
            *CU_APPEND(arena, frames) = (CuSize){function->name, function->frame_bytes};
    CU_SORT(frames, deepest_first);
    CuText list = frames.count ? CU_TEXT(": ") : CU_TEXT("");
    for (size_t i = 0; i < cu_min(frames.count, NAMED); i++)
        list = add_name(arena, list, i, frames.items[i].name, frames.items[i].size);
    return frames.count <= NAMED ? list
                                 : cu_format(arena, "%s and %s more", list.data,
                                             cu_grouped(frames.count - NAMED).text);
}

static void hold_frames(CuArena *arena, const CuPolicy *policy, CuProgram *program) {
    uint64_t limit = policy->max_frame_bytes.known ? policy->max_frame_bytes.value : CU_FRAME_BYTES;
    CuCount deepest = deepest_frame(policy, program);
    CuPolicyResult result = {.policy_id = CU_TEXT("max_frame_bytes"),
                             .status = CU_STATUS_UNKNOWN,
                             .actual = {(double)deepest.value, deepest.known},
                             .expected = cu_real((double)limit),
                             .message = CU_TEXT("its record has no max_frame_bytes to check"),
                             .remediation = CU_TEXT("Write the record again with cu-elf.")};
    if (deepest.known) {
        bool over = deepest.value > limit;
        result.status = over ? CU_STATUS_FAIL : CU_STATUS_PASS;
        result.message =
            cu_format(arena, "a stack frame of %s%s bytes is %s the limit of %s%s",
                      program->max_frame_is_lower_bound ? "at least " : "",
                      cu_grouped(deepest.value).text, over ? "over" : "within",
                      cu_grouped(limit).text, name_deep_frames(arena, policy, program, limit).data);
        result.remediation =
            CU_TEXT("Box large values, or mark the functions that were inlined #[inline(never)]. "
                    "To allow one function's frame, name it in accept_frames.");
    }
    judge(arena, policy, program, result);
}

void cu_hold_program(CuArena *arena, const CuPolicy *policy, CuProgram *program) {
    program->status = CU_STATUS_NONE;
    program->policy_results = (CuPolicyResults){0};
    program->verdicts = (CuVerdicts){0};
    if (policy->max_size_bytes.known)
        hold_size(arena, policy, program);
    hold_frames(arena, policy, program);
}

CuText cu_unheld_program_limit(CuArena *arena, const CuPolicy *policy) {
    const char *key = policy->max_size_bytes.known            ? "max_size_bytes"
                      : policy->max_size_regression_pct.known ? "max_size_regression_pct"
                      : policy->max_frame_bytes.known         ? "max_frame_bytes"
                                                              : NULL;
    return key ? cu_format(arena,
                           "%s is set, and the run has no program to check; give --program "
                           "FILE.so, or `programs` in the config",
                           key)
               : (CuText){0};
}
