#include "prefix.h"

#include "base/number.h"
#include "base/text.h"

/* Of messages in `solana logs`, and of a message's further lines in env_logger. */
#define INDENT "    "
enum { INDENT_BYTES = sizeof INDENT - 1 };

CuPrefix cu_learn_prefix(CuText text) {
    CuPrefix prefix = {
        .length = text.length, .blank = !cu_trim(text).length, .indented = cu_ends(text, INDENT)};
    prefix.ending_length = cu_min(text.length, CU_PREFIX_ENDING_BYTES);
    if (text.length)
        memcpy(prefix.ending, cu_end(text) - prefix.ending_length, prefix.ending_length);
    if (!cu_ends(text, "] "))
        return prefix;
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '[')
            prefix.logger_at = i;
    CuText header = cu_after(text, prefix.logger_at);
    prefix.logger = cu_contains(header, " solana_") || cu_contains(header, " agave_");
    prefix.surfpool = cu_contains(header, " surfpool");
    return prefix;
}

bool cu_is_imitation(const CuPrefix *usual, const CuPrefix *found, bool in_record) {
    if (found->logger || found->surfpool)
        return false;
    if (usual->logger)
        return true;
    return (usual->blank && !found->blank) || (in_record && usual->indented && !found->indented);
}

/* Digits may differ, as in a timestamp. */
static bool has_prefix(const CuPrefix *usual, CuText line) {
    if (line.length < usual->length)
        return false;
    const char *ending = line.data + usual->length - usual->ending_length;
    for (size_t i = 0; i < usual->ending_length; i++)
        if (ending[i] != usual->ending[i] &&
            !(cu_is_digit(ending[i]) && cu_is_digit(usual->ending[i])))
            return false;
    return true;
}

CuText cu_free_text(const CuPrefix *usual, CuText line, bool in_record, bool *continues) {
    if (has_prefix(usual, line)) {
        *continues &= !usual->logger && !in_record;
        return cu_after(line, usual->length);
    }
    if (!*continues)
        return (CuText){0};
    if (usual->logger && line.length > usual->logger_at) {
        CuText text = cu_after(line, usual->logger_at);
        return cu_take(&text, INDENT) ? text : (CuText){0};
    }
    size_t wrapper = usual->length - (usual->indented ? INDENT_BYTES : 0);
    return in_record && usual->indented && line.length > wrapper ? cu_after(line, wrapper)
                                                                 : (CuText){0};
}

bool cu_is_cut_line(const CuPrefix *usual, CuText line) {
    if (!has_prefix(usual, line))
        return usual->logger && line.length > usual->logger_at && line.length < usual->length &&
               line.data[usual->logger_at] == '[' &&
               !cu_contains(cu_after(line, usual->logger_at), "]");
    CuText text = cu_after(line, usual->length);
    return cu_starts(text, "Program ") ||
           (text.length ? cu_has_prefix(CU_TEXT("Program"), text) : !usual->blank);
}
