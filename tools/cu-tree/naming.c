#include "naming.h"

#include "anchor_error.h"
#include "idl_read.h"
#include "instructions.h"
#include "logged_names.h"
#include "model/names.h"
#include "model/solana.h"

static bool load_idls(CuNamer *namer, CuContext *context, const CuTexts *flags) {
    const CuTexts *paths = flags->count ? flags : &namer->config->anchor.idl;
    CU_EACH (const CuText, path, *paths) {
        size_t first = namer->idls.count;
        if (!cu_load_idls(context, &namer->arena, path->data, &namer->idls))
            return false;
        for (size_t i = first; flags->count && i < namer->idls.count; i++)
            namer->idls.items[i].flag = *path;
    }
    return true;
}

static void note_if_unplaced(CuNamer *namer, CuContext *context, const CuIdl *idl) {
    CuText label = cu_plain_name(&namer->arena, idl->label);
    bool placed = idl->program_id.length > 0;
    CU_EACH (const CuPair, pair, namer->config->program_labels)
        placed |= cu_equal(label, cu_plain_name(&namer->arena, pair->value));
    if (!placed)
        cu_note(context, CU_NOTE,
                "the IDL of %.*s has no address: give its program the label %.*s under "
                "program_labels in the config",
                CU_SHOW(idl->label), CU_SHOW(idl->label));
}

static void put_if_new(CuMap *map, CuText key, void *value) {
    if (key.length && !cu_map_get(map, key))
        cu_map_put(map, key, value);
}

bool cu_namer_open(CuNamer *namer, CuContext *context, const CuConfig *config,
                   const CuTexts *idls) {
    namer->config = config;
    if (!load_idls(namer, context, idls))
        return false;
    CU_EACH (CuIdl, idl, namer->idls) {
        CuIdlIndex *index = cu_index_idl(&namer->arena, idl);
        *CU_APPEND(&namer->arena, namer->indexes) = index;
        put_if_new(&namer->index_by_address, idl->program_id, index);
        put_if_new(&namer->index_by_label, cu_plain_name(&namer->arena, idl->label), index);
        if (idl->program_id.length)
            cu_map_put(&namer->labels, idl->program_id, &idl->label);
        note_if_unplaced(namer, context, idl);
    }
    CU_EACH (CuPair, pair, config->program_labels)
        cu_map_put(&namer->labels, pair->key, &pair->value);
    namer->any_label = cu_pairs_get(&config->program_labels, CU_TEXT("*"));
    return true;
}

void cu_namer_close(CuNamer *namer) {
    for (size_t i = 0; i < namer->indexes.count; i++)
        cu_idl_index_free(namer->indexes.items[i]);
    cu_map_free(&namer->index_by_address);
    cu_map_free(&namer->index_by_label);
    cu_map_free(&namer->labels);
    cu_arena_free(&namer->arena);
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
        if (cu_is_program_named(frame->program_id, program->program) ||
            cu_equal(program->program, frame->label))
            CU_EACH (const CuNameRule, rule, program->rules)
                if (fits_rule(rule, frame))
                    return rule->name;
    return (CuText){0};
}

typedef struct Walk {
    CuNamer *namer;
    CuArena *arena;
    bool is_recorded;
    bool has_only_logs;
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
        /* A CPI's program may be in a lookup table, whose addresses few runtimes report. */
        bool is_looked_up = call->inner && !call->program_id.length;
        bool fits = (is_looked_up || cu_equal(call->program_id, frame->program_id)) &&
                    frame->damage != CU_DAMAGE_INTERLEAVED;
        if (!fits && call->inner)
            return NULL;
        walk->calls.items++;
        walk->calls.count = fits ? walk->calls.count - 1 : 0;
        return fits ? call : NULL;
    }
    return NULL;
}

/* By address, else by label: an old IDL has no address, and a test may load a program anywhere. */
static const CuIdlIndex *idl_of(const Walk *walk, const CuFrame *frame) {
    const CuNamer *namer = walk->namer;
    if (!namer->idls.count)
        return NULL;
    const CuIdlIndex *index = cu_map_get(&namer->index_by_address, frame->program_id);
    return index ? index
                 : cu_map_get(&namer->index_by_label, cu_plain_name(walk->arena, frame->label));
}

static void note_resemblance(const Walk *walk, const CuFrame *frame) {
    CuNamer *namer = walk->namer;
    for (size_t i = 0; i < namer->indexes.count; i++) {
        const CuIdlIndex *index = namer->indexes.items[i];
        if (!index->idl->ran_as.length && !cu_known_program(frame->program_id) &&
            cu_resembles_idl(walk->arena, index, frame))
            index->idl->ran_as = cu_copy(&namer->arena, frame->program_id);
    }
}

static inline CuText name_in_logs(CuArena *arena, const CuFrame *frame) {
    return frame->logs.count ? cu_name_in_logs(arena, &frame->logs) : (CuText){0};
}

static void name_by_every_source(Walk *walk, CuFrame *frame) {
    const CuNamer *namer = walk->namer;
    const CuText *label = cu_map_get(&namer->labels, frame->program_id);
    if (label || (!frame->label.length && !cu_is(frame->program_id, CU_UNKNOWN_PROGRAM)))
        frame->label = label ? *label : namer->any_label;
    const CuCall *call = next_call(walk, frame);
    if (call)
        frame->data = cu_copy(walk->arena, call->data);
    frame->instruction = name_by_config(namer->config, frame);
    CuText usual = {0};
    if (!frame->instruction.length) {
        usual = call ? cu_name_of_call(walk->arena, frame->program_id, call) : usual;
        CuText logged = name_in_logs(walk->arena, frame);
        bool is_outer = logged.length && cu_has_prefix(usual, logged) &&
                        cu_starts(cu_after(usual, logged.length), "::");
        frame->instruction = is_outer ? usual : logged;
    }
    const CuIdlIndex *index = idl_of(walk, frame);
    if (index) {
        cu_apply_idl(walk->arena, index, frame, call ? call->data_bytes : (CuCount){0}, usual);
    } else {
        note_resemblance(walk, frame);
        frame->instruction = cu_or(frame->instruction, usual);
    }
    /* Damage may have taken a name that it logged. */
    if (!frame->instruction.length && walk->is_recorded && !frame->damage)
        frame->instruction = cu_name_of_data(walk->arena, frame);
}

static void name_frames(Walk *walk, CuFrames *frames) {
    CU_EACH (CuFrame, frame, *frames) {
        if (frame->status == CU_OUTCOME_FAILED)
            cu_read_anchor_error(walk->arena, frame);
        if (walk->has_only_logs)
            frame->instruction = name_in_logs(walk->arena, frame);
        else
            name_by_every_source(walk, frame);
        if (frame->children.count)
            name_frames(walk, &frame->children);
    }
}

void cu_name_frames(CuNamer *namer, CuArena *arena, CuFrames *instructions,
                    const CuCloseEvent *facts) {
    bool is_recorded = facts->test.length > 0;
    bool has_only_logs = !namer->labels.count && !namer->idls.count &&
                         !namer->config->instruction_names.count && !facts->calls.count &&
                         !is_recorded;
    name_frames(&(Walk){namer, arena, is_recorded, has_only_logs, facts->calls}, instructions);
}
