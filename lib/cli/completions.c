#include "completions.h"

/*
 * Every script first finds its place: the words typed so far that begin a command, such as "",
 * "baseline" or "baseline save". It then offers what is listed for that place.
 */
typedef struct Place {
    CuText words;
    const CuCommand *command; /* NULL where the words are only the start of one */
} Place;

typedef CU_LIST(Place) Places;

static void add_place(CuArena *arena, Places *places, Place place) {
    CU_EACH (Place, known, *places)
        if (cu_equal(known->words, place.words)) {
            known->command = known->command ? known->command : place.command;
            return;
        }
    *CU_APPEND(arena, *places) = place;
}

static Places places_of(CuArena *arena, const CuCommand *program) {
    Places places = {0};
    add_place(arena, &places, (Place){CU_TEXT(""), program});
    for (size_t i = 0; program->commands && program->commands[i]; i++) {
        const char *name = program->commands[i]->name;
        for (const char *space = name; (space = strchr(space + 1, ' '));)
            add_place(arena, &places, (Place){cu_span(name, space), NULL});
        add_place(arena, &places, (Place){cu_text(name), program->commands[i]});
    }
    return places;
}

static bool takes_path(const CuOption *option) {
    CuText name = cu_text(option->value_name);
    return !option->names && (cu_contains(name, "PATH") || cu_contains(name, "FILE") ||
                              cu_contains(name, "DIR") || cu_contains(name, "."));
}

static void put_choices(CuBuffer *out, const CuOption *option) {
    for (size_t i = 0; option->names && option->names[i]; i++)
        cu_printf(out, "%s%s", i ? " " : "", option->names[i]);
}

/* For the inside of single quotes, with a backslash before each byte that is in `special`. */
static void put_quoted(CuBuffer *out, const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            cu_puts(out, "'\\''");
        else
            cu_printf(out, strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void put_bash_option(CuBuffer *out, const CuOption *option) {
    cu_printf(out, "flags+=' --%s'", option->name);
    if (!option->value_name)
        return;
    cu_printf(out, "; [[ $before == --%s ]] && values='", option->name);
    put_choices(out, option);
    cu_puts(out, " '");
}

static void put_bash_word(CuBuffer *out, CuText word, const char *summary) {
    (void)summary;
    cu_printf(out, "next+=' %.*s'", CU_SHOW(word));
}

static void put_zsh_option(CuBuffer *out, const CuOption *option) {
    cu_printf(out, "cu_flags+=('*--%s%s[", option->name, option->value_name ? "=" : "");
    put_quoted(out, option->help, "[]:\\");
    cu_putc(out, ']');
    if (takes_path(option)) {
        cu_puts(out, ":path:_files");
    } else if (option->value_name) {
        cu_puts(out, option->names ? ":value:(" : ":value: ");
        put_choices(out, option);
        cu_puts(out, option->names ? ")" : "");
    }
    cu_puts(out, "')");
}

static void put_zsh_word(CuBuffer *out, CuText word, const char *summary) {
    cu_printf(out, "cu_next+=('%.*s:", CU_SHOW(word));
    put_quoted(out, summary, "\\");
    cu_puts(out, "')");
}

static void put_fish_option(CuBuffer *out, const CuOption *option) {
    cu_printf(out, "complete $offer -l %s -d '", option->name);
    put_quoted(out, option->help, "\\");
    cu_puts(out, takes_path(option) ? "' -r -F" : option->value_name ? "' -x" : "'");
    cu_puts(out, option->names ? " -a '" : "");
    put_choices(out, option);
    cu_puts(out, option->names ? "'" : "");
}

static void put_fish_word(CuBuffer *out, CuText word, const char *summary) {
    cu_printf(out, "complete $offer -a %.*s -d '", CU_SHOW(word));
    put_quoted(out, summary, "\\");
    cu_putc(out, '\'');
}

/* In the templates, % stands for the program's name and @ for a list of places. */
typedef struct Shell {
    const char *head;
    const char *open_block;
    const char *close_block;
    const char *tail;
    const char *place_separator;
    const char *indent;
    void (*put_option)(CuBuffer *out, const CuOption *option);
    void (*put_word)(CuBuffer *out, CuText word, const char *summary);
} Shell;

static const Shell shells[] = {
    /* macOS has bash 3.2, which knows neither mapfile nor compopt. */
    [CU_DESCRIBE_BASH] = {.head = "_%() {\n"
                                  "    local place= flags= next= values= before=$3 at longer\n"
                                  "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                                  "    for ((at = 1; at < COMP_CWORD; at++)); do\n"
                                  "        longer=${place:+$place }${COMP_WORDS[at]}\n"
                                  "        case $longer in @) place=$longer ;; esac\n"
                                  "    done\n",
                          .open_block = "    case $place in @)\n",
                          .close_block = "    esac\n",
                          .tail = "    [[ $2 == -* ]] && next=$flags\n"
                                  "    COMPREPLY=($(compgen -W \"${values:-$next}\" -- \"$2\"))\n"
                                  "    return 0\n"
                                  "}\n"
                                  "complete -o default -F _% %\n",
                          .place_separator = " | ",
                          .indent = "        ",
                          .put_option = put_bash_option,
                          .put_word = put_bash_word},
    [CU_DESCRIBE_ZSH] = {.head = "#compdef %\n"
                                 "local place= word longer\n"
                                 "local -a cu_flags cu_next\n"
                                 "for word in ${words[2,CURRENT-1]}; do\n"
                                 "    longer=${place:+$place }$word\n"
                                 "    case $longer in (@) place=$longer ;; esac\n"
                                 "done\n",
                         .open_block = "case $place in (@)\n",
                         .close_block = "esac\n",
                         .tail = "_arguments $cu_flags '*: :{_describe command cu_next; _files}'\n",
                         .place_separator = "|",
                         .indent = "    ",
                         .put_option = put_zsh_option,
                         .put_word = put_zsh_word},
    [CU_DESCRIBE_FISH] = {.head = "function __%_is_at\n"
                                  "    set -l place ''\n"
                                  "    for word in (commandline -opc)[2..-1]\n"
                                  "        set -l longer (string trim -- \"$place $word\")\n"
                                  "        contains -- \"$longer\" @; and set place $longer\n"
                                  "    end\n"
                                  "    contains -- \"$place\" $argv\n"
                                  "end\n",
                          .open_block = "set -l offer -c % -n \"__%_is_at @\"\n",
                          .close_block = "",
                          .tail = "",
                          .place_separator = " ",
                          .indent = "",
                          .put_option = put_fish_option,
                          .put_word = put_fish_word},
};

typedef struct Script {
    CuBuffer *out;
    CuArena arena;
    const Shell *shell;
    const CuCommand *program;
    Places places;
} Script;

static void put_template(Script *script, const char *text, const Places *places) {
    for (; *text; text++)
        if (*text == '%')
            cu_puts(script->out, script->program->name);
        else if (*text != '@')
            cu_putc(script->out, *text);
        else
            CU_EACH (const Place, place, *places)
                cu_printf(script->out, "%s'%.*s'",
                          place == places->items ? "" : script->shell->place_separator,
                          CU_SHOW(place->words));
}

static void put_group(Script *script, const CuOptionGroup *group) {
    for (const CuOption *option = group->options; option < group->options + group->count;
         option++) {
        Places offering = {0};
        CU_EACH (const Place, place, script->places)
            if (place->command && cu_lists_option(script->program, place->command, option))
                *CU_APPEND(&script->arena, offering) = *place;
        if (!offering.count)
            continue;
        put_template(script, script->shell->open_block, &offering);
        cu_puts(script->out, script->shell->indent);
        script->shell->put_option(script->out, option);
        cu_printf(script->out, "\n%s", script->shell->close_block);
    }
}

/* Offers the last word of a place at the place before it. */
static void put_way_to(Script *script, const Place *place) {
    CuText word = place->words;
    Place before = {.words = {word.data, 0}};
    while (cu_contains(word, " "))
        before.words = cu_span(place->words.data, cu_end(cu_take_until(&word, ' ')));
    put_template(script, script->shell->open_block, &(Places){&before, 1, 1});
    cu_puts(script->out, script->shell->indent);
    script->shell->put_word(script->out, word,
                            place->command ? place->command->summary : "A group of commands.");
    cu_printf(script->out, "\n%s", script->shell->close_block);
}

void cu_put_completions(CuBuffer *out, const CuCommand *program, const CuOptionGroups *groups,
                        unsigned shell) {
    Script script = {.out = out, .shell = &shells[shell], .program = program};
    script.places = places_of(&script.arena, program);
    put_template(&script, script.shell->head, &script.places);
    for (size_t i = 0; i < groups->count; i++)
        put_group(&script, groups->items[i]);
    CU_EACH (const Place, place, script.places)
        if (place->words.length)
            put_way_to(&script, place);
    put_template(&script, script.shell->tail, &script.places);
    cu_arena_free(&script.arena);
}
