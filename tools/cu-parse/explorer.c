#include "explorer.h"

#include "model/solana.h"

/* The Explorer's names for programs, where they are not ours. */
static const CuPair aliases[] = {
    {CU_LITERAL("Token Program"), CU_LITERAL(CU_TOKEN_PROGRAM)},
    {CU_LITERAL("Token-2022 Program"), CU_LITERAL(CU_TOKEN_2022_PROGRAM)},
    {CU_LITERAL("Token 2022 Program"), CU_LITERAL(CU_TOKEN_2022_PROGRAM)},
    {CU_LITERAL("Associated Token Program"), CU_LITERAL(CU_ASSOCIATED_TOKEN_PROGRAM)},
};

/* The address when the name gives it, else the name's letters and digits. */
static CuExplorerName identify(CuText name) {
    const CuKnownProgram *known = cu_known_program_by_label(name);
    CuText id = known ? known->id : name;
    for (size_t i = 0; i < CU_LENGTH(aliases); i++)
        if (cu_equal(name, aliases[i].key))
            id = aliases[i].value;
    if (cu_take(&name, "Unknown Program ("))
        id = cu_take_until(&name, ')');
    CuExplorerName result = {0};
    for (size_t i = 0; i < id.length && result.length < sizeof result.text; i++)
        if (cu_is_alnum(id.data[i]))
            result.text[result.length++] = id.data[i];
    return result;
}

static CuText id_of(const CuExplorerName *name) {
    return name->length ? (CuText){name->text, name->length} : CU_TEXT(CU_UNKNOWN_PROGRAM);
}

static bool invoke(CuExplorer *explorer, CuEvents *events, CuExplorerName name) {
    if (explorer->depth == CU_EXPLORER_DEPTH)
        return cu_emit_mark(events, CU_RECORD_CUT);
    explorer->open[explorer->depth++] = name;
    return cu_emit_line(
        events,
        (CuLogLine){CU_RECORD_INVOKE, {.program_id = id_of(&name), .depth = explorer->depth}});
}

static CuText unquoted(CuText text) {
    if (cu_take(&text, "\""))
        cu_take_suffix(&text, "\"");
    return text;
}

/* An invoke leaves the callee's name in `text`. */
static bool reword(CuText text, CuLogLine *line) {
    *line = (CuLogLine){0};
    if (cu_take(&text, "Program logged: ")) {
        *line = (CuLogLine){CU_RECORD_LOG, {.text = unquoted(text)}};
    } else if (cu_take(&text, "Program invoked: ")) {
        *line = (CuLogLine){CU_RECORD_INVOKE, {.text = text}};
    } else if (cu_is(text, "Program returned success")) {
        line->type = CU_RECORD_SUCCESS;
    } else if (cu_take(&text, "Program returned error: ")) {
        *line = (CuLogLine){CU_RECORD_FAILED, {.text = unquoted(text)}};
    } else if (cu_take(&text, "Program consumed: ")) {
        cu_parse_consumed(text, line);
    }
    return line->type != CU_RECORD_OTHER;
}

/* `#2 Unknown Program (ADDRESS) Instruction`; the number may be glued on, or on its own line. */
static void read_heading(CuExplorer *explorer, CuText text) {
    uint64_t number = 0;
    if (cu_take(&text, "#"))
        cu_take_count(&text, &number);
    if (cu_take_suffix(&text, " Instruction"))
        explorer->heading = identify(cu_trim(text));
}

bool cu_read_explorer_line(CuExplorer *explorer, CuEvents *events, CuText text, bool *taken) {
    text = cu_trim(text);
    read_heading(explorer, text);
    const char *arrow = cu_find(text, CU_TEXT("> "));
    CuText before = arrow ? cu_span(text.data, arrow) : text;
    CuText rest = arrow && !cu_contains(before, "Program") && !cu_contains(before, "\"")
                      ? cu_span(arrow + 2, cu_end(text))
                      : text;
    CuLogLine line;
    if (cu_take(&rest, "Runtime error: ") && explorer->used) {
        *taken = true;
        explorer->depth = 0;
        return cu_fail_envelope(events, rest);
    }
    bool unchanged = (explorer->depth || explorer->heading.length) && arrow &&
                     cu_parse_log_line(rest, &line) && line.type != CU_RECORD_INVOKE;
    if (!(*taken = unchanged || reword(rest, &line)))
        return true;
    explorer->used = true;
    if (explorer->depth == 0 && line.type != CU_RECORD_TRUNCATED) {
        if (!invoke(explorer, events, explorer->heading))
            return false;
        explorer->heading.length = 0;
    }
    if (line.type == CU_RECORD_INVOKE)
        return invoke(explorer, events, identify(line.event.text));
    bool ends = line.type == CU_RECORD_SUCCESS || line.type == CU_RECORD_FAILED;
    if (explorer->depth && (ends || line.type == CU_RECORD_CONSUMED))
        line.event.program_id = id_of(&explorer->open[explorer->depth - 1]);
    explorer->depth -= ends && explorer->depth;
    return cu_emit_line(events, line);
}
