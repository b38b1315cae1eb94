#include "logged_names.h"

#include "base/scan.h"
#include "idl.h"
#include "model/names.h"
#include "model/solana.h"

enum { LONGEST_BARE_NAME = 128, MOST_DIGITS_IN_NAME = 4 };

/*
 * The bytes of the letter beyond ASCII that begins the text; 0 for a symbol, a space or an emoji.
 */
static size_t wide_letter_length(CuText text) {
    uint8_t lead = text.length ? (uint8_t)text.data[0] : 0;
    bool is_symbol = lead == 0xe2 || cu_starts(text, "\xe3\x80"); /* U+2000 to U+303F */
    size_t length = 0;
    if (lead >= 0xc3 && lead <= 0xdf)
        length = 2;
    else if (lead >= 0xe0 && lead <= 0xed && !is_symbol)
        length = 3;
    return length <= text.length ? length : 0;
}

/* Letters of any script, digits and `_`. */
static CuText take_identifier(CuText *text) {
    CuText whole = *text;
    for (size_t more = 1; more;) {
        *text = cu_span(cu_scan_word(text->data, cu_end(*text)), cu_end(*text));
        if (!text->length)
            break;
        more = text->data[0] == '_' ? 1 : wide_letter_length(*text);
        *text = cu_after(*text, more);
    }
    return (CuText){whole.data, whole.length - text->length};
}

/* Identifiers joined by `::`. */
static CuText take_path(CuText *text) {
    CuText path = take_identifier(text);
    for (CuText rest = *text;
         path.length && cu_take(&rest, "::") && take_identifier(&rest).length;) {
        path = cu_span(path.data, rest.data);
        *text = rest;
    }
    return path;
}

/* Few digits and no run of capitals, which keeps addresses and base64 out. */
static bool is_camel_case(CuText word) {
    size_t digits = 0;
    size_t lower = 0;
    for (size_t i = 0; i < word.length; i++)
        if (cu_is_digit(word.data[i]))
            digits++;
        else if (cu_is_lower(word.data[i]))
            lower++;
        else if (!cu_is_upper(word.data[i]))
            return false;
    return word.length <= LONGEST_BARE_NAME && lower && cu_is_upper(word.data[0]) &&
           digits <= MOST_DIGITS_IN_NAME && (word.length < 20 || 3 * lower >= 2 * word.length);
}

static bool is_version(CuText word) {
    uint64_t number = 0;
    return (cu_take(&word, "v") || cu_take(&word, "V")) && cu_parse_count(word, &number);
}

/* A word of a name in several, unlike an amount or an address. */
static bool continues_name(CuText word) {
    bool is_ascii = cu_scan_unprintable(word.data, cu_end(word)) == cu_end(word);
    return is_ascii ? is_camel_case(word) || is_version(word) : !cu_is_digit(word.data[0]);
}

/* These lead up to data, or are some, so no name ends in one. */
static bool may_end_name(CuText word) {
    static const char *const words[] = {"at", "by",   "for", "from", "in",    "of", "on",
                                        "to", "with", "the", "true", "false", "and"};
    for (size_t i = 0; i < CU_LENGTH(words); i++)
        if (cu_is(word, words[i]))
            return false;
    return true;
}

/* Some programs write `Init Pool` or `Set fee`; what follows a name is data, and would split its
 * row. */
static CuText announced_name(CuText text) {
    /* The short way for the usual name, which is one word. */
    if (text.length && text.length <= CU_MAX_NAME_BYTES &&
        cu_scan_word(text.data, cu_end(text)) == cu_end(text))
        return text;
    text = cu_trim(text);
    CuText name = take_path(&text);
    while (name.length && (cu_take(&text, " ") || cu_take(&text, "-"))) {
        CuText word = take_identifier(&text);
        bool stands_alone = !text.length || cu_is_space(text.data[0]);
        if (cu_is_plain_word(word) ? cu_starts(text, "=") : !continues_name(word) || !stands_alone)
            break;
        if (may_end_name(word))
            name = cu_span(name.data, cu_end(word));
    }
    return name.length && name.length <= CU_MAX_NAME_BYTES ? name : (CuText){0};
}

static bool is_only_words(CuText text) {
    while (text.length) {
        CuText word = cu_take_word(&text);
        if (is_version(word))
            continue;
        for (size_t i = 0; i < word.length; i++)
            if (!cu_is_lower(cu_lower(word.data[i])))
                return false;
    }
    return true;
}

/* After `IX: `, programs write a phrase: `Mint New Edition from Master Edition`. */
static CuText phrase_name(CuText text) {
    text = cu_trim(cu_take_until(&text, '\n'));
    bool is_phrase = text.length && text.length <= CU_MAX_NAME_BYTES && is_only_words(text);
    return is_phrase ? text : announced_name(text);
}

/* `Enum::Variant`, alone or before the fields that `{:?}` prints. */
static bool is_variant(CuText path, CuText rest) {
    const char *colons = cu_find(path, CU_TEXT("::"));
    return colons && path.length <= CU_MAX_NAME_BYTES && cu_is_upper(path.data[0]) &&
           cu_is_upper(colons[2]) && !cu_contains(cu_span(path.data, colons), "Error") &&
           (!rest.length || cu_starts(rest, " {") || cu_starts(rest, "("));
}

static CuText name_in_first_message(CuText message) {
    message = cu_trim(cu_take_until(&message, '\n'));
    CuText name = take_path(&message);
    if (name.length && !cu_ends(name, "Error") && !cu_is(name, "error") && cu_take(&message, ": "))
        name = take_path(&message);
    return (!message.length && is_camel_case(name)) || is_variant(name, message) ? name
                                                                                 : (CuText){0};
}

CuText cu_name_in_message(CuText message, bool first) {
    if (cu_take(&message, "Instruction: "))
        return announced_name(message);
    if (cu_take(&message, "IX: ") || cu_take(&message, "Ix: "))
        return phrase_name(message);
    return first ? name_in_first_message(message) : (CuText){0};
}

/* `PausableInstruction::Pause` or `TransferFeeInstruction: SetTransferFee`. */
static CuText inner_name(CuText line) {
    if (!cu_take(&line, CU_MESSAGE_PREFIX))
        return (CuText){0};
    CuText type = take_identifier(&line);
    if (!cu_take_suffix(&type, "Instruction") || !type.length ||
        !(cu_take(&line, "::") || cu_take(&line, ": ")))
        return (CuText){0};
    CuText variant = take_identifier(&line);
    return is_camel_case(variant) ? variant : (CuText){0};
}

static CuText with_inner_name(CuArena *arena, CuText outer, CuText next_line) {
    CuText inner = outer.length ? inner_name(next_line) : (CuText){0};
    if (!inner.length || cu_equal_loosely(outer, inner))
        return outer;
    return cu_join(arena, outer, CU_TEXT("::"), inner);
}

CuText cu_name_in_logs(CuArena *arena, const CuTexts *logs) {
    CU_EACH (const CuText, line, *logs) {
        CuText message = *line;
        if (!cu_take(&message, CU_MESSAGE_PREFIX "Instruction: "))
            continue;
        CuText name = announced_name(message);
        return line + 1 < logs->items + logs->count ? with_inner_name(arena, name, line[1]) : name;
    }
    bool first = true;
    CU_EACH (const CuText, line, *logs) {
        CuText message = *line;
        if (!cu_take(&message, CU_MESSAGE_PREFIX) || cu_starts(message, "CU_PROFILER_"))
            continue;
        CuText name = cu_name_in_message(message, first);
        if (name.length)
            return name;
        first = false;
    }
    return (CuText){0};
}
