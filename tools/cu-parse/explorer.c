#include "explorer.h"

#include "model/solana.h"

#include <inttypes.h>

/* How many lines may lie between two that are of one paste. */
enum { FOREIGN_REACH = 8 };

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

/* What follows the `> ` before each of its lines. Absent when the text has no such arrow. */
static CuText after_arrow(CuText text) {
    const char *arrow = cu_find(text, CU_TEXT("> "));
    CuText before = arrow ? cu_span(text.data, arrow) : text;
    if (!arrow || cu_contains(before, "Program") || cu_contains(before, "\""))
        return (CuText){0};
    return cu_span(arrow + strlen("> "), cu_end(text));
}

/* The Explorer leaves some lines as the runtime wrote them, such as `Program data:`. */
static bool is_unchanged(const CuExplorer *explorer, CuText listed, CuLogLine *line) {
    bool in_instruction = explorer->depth || explorer->heading.length;
    return in_instruction && cu_parse_log_line(listed, line) && line->type != CU_RECORD_INVOKE;
}

/* Supplies what the Explorer drops: the top-level `invoke`, and each line's address. */
static bool emit_line(CuExplorer *explorer, CuEvents *events, CuLogLine line) {
    if (explorer->depth == 0 && line.type != CU_RECORD_TRUNCATED) {
        if (!invoke(explorer, events, explorer->heading))
            return false;
        explorer->heading.length = 0;
    }
    if (line.type == CU_RECORD_INVOKE)
        return invoke(explorer, events, identify(line.event.text));
    bool ends_frame = line.type == CU_RECORD_SUCCESS || line.type == CU_RECORD_FAILED;
    if (ends_frame || line.type == CU_RECORD_CONSUMED)
        line.event.program_id = id_of(&explorer->open[explorer->depth - 1]);
    if (ends_frame)
        explorer->depth--;
    return cu_emit_line(events, line);
}

/* A call or a cost in words that are not the Explorer's, as in Solscan's or in a drawn table. */
static bool is_foreign(CuText text) {
    return cu_starts(text, "Invoking") || cu_starts(text, "Program returned ") ||
           cu_starts(text, "Program consumed: ") ||
           (cu_starts(text, "Program[") && cu_contains(text, "consumed "));
}

static bool refuse(CuEvents *events) {
    return cu_fail(events->context, CU_EXIT_DATA,
                   "%.*s:%" PRIu64 ": this is pasted from an explorer whose layout cannot be read "
                   "without miscounting; copy its raw logs, or run `cu-fetch --signature SIG`",
                   CU_SHOW(events->file), events->line);
}

bool cu_read_explorer_line(CuExplorer *explorer, CuEvents *events, CuText text, bool *taken) {
    text = cu_trim(text);
    read_heading(explorer, text);
    CuText listed = after_arrow(text);
    CuText content = listed.data ? listed : text; /* Pasting may lose the arrows. */
    if (explorer->used && cu_take(&content, "Runtime error: ")) {
        *taken = true;
        explorer->depth = 0;
        return cu_fail_envelope(events, content);
    }
    CuLogLine line;
    *taken = is_unchanged(explorer, listed, &line) || reword(content, &line);
    if (!*taken) {
        if (!is_foreign(content))
            return true;
        explorer->foreign_line = events->line;
        /* A build script may say `Invoking` too, but not in the middle of an instruction. */
        return !(explorer->depth || (listed.data && cu_starts(content, "Program"))) ||
               refuse(events);
    }
    if (explorer->foreign_line && events->line - explorer->foreign_line <= FOREIGN_REACH)
        return refuse(events);
    explorer->used = true;
    return emit_line(explorer, events, line);
}
