#include "naming.h"

#include "anchor_error.h"
#include "base/scan.h"
#include "instructions.h"
#include "model/solana.h"

enum { LONGEST_NAME = 64, MOST_DIGITS_IN_NAME = 4 };

static bool load_idls(CuNamer *namer, CuContext *context, const CuTexts *paths) {
    CU_EACH (const CuText, path, *paths)
        if (!cu_load_idl(context, &namer->arena, path->data, CU_APPEND(&namer->arena, namer->idls)))
            return false;
    return true;
}

static void note_if_unplaced(CuContext *context, const CuConfig *config, const CuIdl *idl) {
    bool placed = idl->program_id.length > 0;
    CU_EACH (const CuPair, pair, config->program_labels)
        placed |= cu_same_idl_name(idl->label, pair->value);
    if (!placed)
        cu_note(context, CU_NOTE,
                "the IDL of %.*s has no address: give its program the label %.*s under "
                "program_labels in the config",
                CU_SHOW(idl->label), CU_SHOW(idl->label));
}

bool cu_namer_open(CuNamer *namer, CuContext *context, const CuConfig *config,
                   const CuTexts *idls) {
    namer->config = config;
    if (!load_idls(namer, context, idls->count ? idls : &config->anchor.idl))
        return false;
    for (size_t i = 0; i < idls->count; i++)
        namer->idls.items[i].flag = idls->items[i];
    CU_EACH (CuIdl, idl, namer->idls) {
        if (idl->program_id.length)
            cu_map_put(&namer->labels, idl->program_id, &idl->label);
        note_if_unplaced(context, config, idl);
    }
    CU_EACH (CuPair, pair, config->program_labels)
        cu_map_put(&namer->labels, pair->key, &pair->value);
    namer->any_label = cu_pairs_get(&config->program_labels, CU_TEXT("*"));
    return true;
}

void cu_namer_close(CuNamer *namer) {
    cu_map_free(&namer->labels);
    cu_arena_free(&namer->arena);
}

static CuText take_identifier(CuText *text) {
    CuText whole = *text;
    while (text->length) {
        *text = cu_span(cu_scan_word(text->data, cu_end(*text)), cu_end(*text));
        if (!cu_take(text, "_"))
            break;
    }
    return (CuText){whole.data, whole.length - text->length};
}

/* Few digits and no run of capitals, which keeps addresses and base64 out. */
static bool is_camel_case(CuText word) {
    size_t digits = 0;
    size_t lower = 0;
    for (size_t i = 0; i < word.length; i++) {
        digits += cu_is_digit(word.data[i]);
        lower += cu_is_lower(word.data[i]);
    }
    return word.length <= LONGEST_NAME && lower && cu_is_upper(word.data[0]) &&
           digits <= MOST_DIGITS_IN_NAME && cu_scan_word(word.data, cu_end(word)) == cu_end(word) &&
           (word.length < 20 || 3 * lower >= 2 * word.length);
}

/* Some programs write `Init Pool`; what follows a name is data, and would split its row. */
static CuText announced_name(CuText text) {
    text = cu_trim(text);
    CuText name = take_identifier(&text);
    while (cu_take(&text, " ") || cu_take(&text, "::")) {
        CuText word = take_identifier(&text);
        if (!is_camel_case(word) || (text.length && !cu_is_space(text.data[0])))
            break;
        name = cu_span(name.data, cu_end(word));
    }
    return name.length && name.length <= LONGEST_NAME ? name : (CuText){0};
}

CuText cu_name_in_message(CuText message, bool first) {
    if (cu_take(&message, "Instruction: "))
        return announced_name(message);
    message = cu_take_until(&message, '\n');
    if (!first || message.length > 2 * (size_t)LONGEST_NAME)
        return (CuText){0};
    message = cu_trim(message);
    CuText name = take_identifier(&message);
    if (name.length && !cu_ends(name, "Error") && !cu_is(name, "error") && cu_take(&message, ": "))
        name = take_identifier(&message);
    return !message.length && is_camel_case(name) ? name : (CuText){0};
}

CuText cu_name_in_logs(const CuTexts *logs) {
    CuText first = {0};
    CU_EACH (const CuText, line, *logs) {
        CuText message = *line;
        if (!cu_take(&message, CU_MESSAGE_PREFIX))
            continue;
        if (cu_starts(message, "Instruction: "))
            return cu_name_in_message(message, false);
        if (!first.data && !cu_starts(message, "CU_PROFILER_"))
            first = message;
    }
    return first.data ? cu_name_in_message(first, true) : first;
}

static bool fits_rule(const CuNameRule *rule, const CuFrame *frame) {
    if (rule->data.length && cu_has_prefix(frame->data, rule->data))
        return true;
    CU_EACH (const CuText, line, frame->logs) {
        CuText message = *line;
        if (rule->log.length && cu_take(&message, CU_MESSAGE_PREFIX) &&
            cu_has_prefix(message, rule->log))
            return true;
    }
    return false;
}

static CuText name_by_config(const CuConfig *config, const CuFrame *frame) {
    CU_EACH (const CuNameRules, program, config->instruction_names)
        if (cu_equal(program->program, frame->program_id) ||
            cu_equal(program->program, frame->label))
            CU_EACH (const CuNameRule, rule, program->rules)
                if (fits_rule(rule, frame))
                    return rule->name;
    return (CuText){0};
}

typedef struct Walk {
    CuNamer *namer;
    CuArena *arena;
    CuCalls calls; /* those not yet matched; emptied at the first that does not fit */
} Walk;

/* The log shows calls in the envelope's order, less the precompiles and what never ran. */
static const CuCall *next_call(Walk *walk, const CuFrame *frame) {
    for (; walk->calls.count; walk->calls.items++, walk->calls.count--) {
        const CuCall *call = walk->calls.items;
        if (frame->depth > 1 && !call->inner)
            return NULL;
        const CuKnownProgram *known = cu_known_program(call->program_id);
        if ((frame->depth == 1 && call->inner) || (known && known->metering == CU_PRECOMPILE))
            continue;
        bool fits =
            cu_equal(call->program_id, frame->program_id) && frame->damage != CU_DAMAGE_INTERLEAVED;
        if (!fits && call->inner)
            return NULL;
        walk->calls.items++;
        walk->calls.count = fits ? walk->calls.count - 1 : 0;
        return fits ? call : NULL;
    }
    return NULL;
}

/* By address, else by label: an old IDL has no address, and a test may load a program anywhere. */
static CuIdl *idl_of(const CuNamer *namer, const CuFrame *frame) {
    CU_EACH (CuIdl, idl, namer->idls)
        if (cu_equal(idl->program_id, frame->program_id))
            return idl;
    CU_EACH (CuIdl, idl, namer->idls)
        if (frame->label.length && cu_same_idl_name(idl->label, frame->label))
            return idl;
    return NULL;
}

static void name_frame(Walk *walk, CuFrame *frame) {
    const CuNamer *namer = walk->namer;
    const CuText *label =
        namer->labels.count ? cu_map_get(&namer->labels, frame->program_id) : NULL;
    if (label || (!frame->label.length && !cu_is(frame->program_id, CU_UNKNOWN_PROGRAM)))
        frame->label = label ? *label : namer->any_label;
    const CuCall *call = next_call(walk, frame);
    if (call)
        frame->data = cu_copy(walk->arena, call->data);
    frame->instruction = name_by_config(namer->config, frame);
    if (!frame->instruction.length && frame->logs.count)
        frame->instruction = cu_name_in_logs(&frame->logs);
    if (!frame->instruction.length && call)
        frame->instruction = cu_name_of_call(walk->arena, call);
    if (frame->status == CU_OUTCOME_FAILED)
        cu_read_anchor_error(walk->arena, frame);
    CuIdl *idl = idl_of(namer, frame);
    if (idl)
        cu_apply_idl(walk->arena, idl, frame);
    CU_EACH (CuFrame, child, frame->children)
        name_frame(walk, child);
}

void cu_name_frames(CuNamer *namer, CuArena *arena, CuFrames *instructions, const CuCalls *calls) {
    Walk walk = {namer, arena, *calls};
    CU_EACH (CuFrame, frame, *instructions)
        name_frame(&walk, frame);
}
