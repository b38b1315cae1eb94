#include "usage.h"

#include "grid.h"

enum { HELP_COLUMN = 32 };

typedef CU_LIST(const CuOptionGroup *) Groups;

static void add_groups(CuArena *arena, Groups *groups, const CuCommand *command) {
    for (size_t i = 0; i < CU_MAX_OPTION_GROUPS && command->groups[i]; i++) {
        bool known = false;
        for (size_t j = 0; j < groups->count; j++)
            known |= groups->items[j] == command->groups[i];
        if (!known)
            *CU_APPEND(arena, *groups) = command->groups[i];
    }
}

static Groups groups_of(CuArena *arena, const CuCommand *command, bool with_commands) {
    Groups groups = {0};
    add_groups(arena, &groups, command);
    for (size_t i = 0; with_commands && command->commands && command->commands[i]; i++)
        add_groups(arena, &groups, command->commands[i]);
    *CU_APPEND(arena, groups) = &cu_common_options;
    return groups;
}

static CuText full_help(CuArena *arena, const CuOption *option) {
    bool repeats = option->kind == CU_KIND_LIST || option->kind == CU_KIND_MAP;
    CuText choices =
        option->names ? cu_format(arena, " One of %s.", cu_enum_choices(arena, option->names).data)
                      : CU_TEXT("");
    return cu_format(arena, "%s%s%s", option->help, choices.data, repeats ? " May repeat." : "");
}

static void put_entry(CuBuffer *out, CuText term, CuText help) {
    size_t start = out->length;
    if (term.length + 4 > HELP_COLUMN) {
        cu_printf(out, "  %s\n", term.data);
        cu_put_wrapped(out, HELP_COLUMN, help);
        return;
    }
    cu_put_wrapped(out, HELP_COLUMN, help);
    memcpy(out->data + start + 2, term.data, term.length);
}

void cu_put_help(CuBuffer *out, const CuCommand *program, const CuCommand *command) {
    CuArena arena = {0};
    const char *words = command != program ? command->name : command->commands ? "[COMMAND]" : "";
    cu_printf(out, "Usage: %s %s%s[OPTIONS] %s\n\n", program->name, words, *words ? " " : "",
              command->operands);
    cu_put_wrapped(out, 0, cu_text(command->summary));
    if (command->commands)
        cu_puts(out, "\nCommands:\n");
    for (size_t i = 0; command->commands && command->commands[i]; i++)
        put_entry(out, cu_text(command->commands[i]->name), cu_text(command->commands[i]->summary));
    Groups groups = groups_of(&arena, command, false);
    for (size_t i = 0; i < groups.count; i++) {
        const CuOptionGroup *group = groups.items[i];
        cu_printf(out, "\n%s:\n", group->title);
        for (const CuOption *option = group->options; option < group->options + group->count;
             option++)
            put_entry(out,
                      cu_format(&arena, "--%s %s", option->name,
                                option->value_name ? option->value_name : ""),
                      full_help(&arena, option));
    }
    cu_printf(out, "\nSee %s(1).\n", program->name);
    cu_arena_free(&arena);
}

/* Puts `escape` before each byte that is in `special`. */
static void put_escaped(CuBuffer *out, const char *text, const char *special, const char *escape) {
    for (; *text; text++)
        cu_printf(out, "%s%c", strchr(special, *text) ? escape : "", *text);
}

static void put_man(CuBuffer *out, CuArena *arena, const Groups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        const CuOptionGroup *group = groups->items[i];
        cu_printf(out, ".SS %s\n", group->title);
        for (const CuOption *option = group->options; option < group->options + group->count;
             option++) {
            cu_puts(out, ".TP\n\\fB\\-\\-");
            put_escaped(out, option->name, "-", "\\");
            cu_printf(out, option->value_name ? "\\fR \\fI%s\\fR\n" : "\\fR%.0s\n",
                      option->value_name ? option->value_name : "");
            put_escaped(out, full_help(arena, option).data, "-", "\\");
            cu_putc(out, '\n');
        }
    }
}

static bool takes_path(const CuOption *option) {
    CuText name = cu_text(option->value_name);
    return cu_contains(name, "PATH") || cu_contains(name, "FILE") || cu_contains(name, "DIR") ||
           cu_contains(name, ".");
}

static void put_choices(CuBuffer *out, const CuOption *option) {
    for (size_t i = 0; option->names && option->names[i]; i++)
        cu_printf(out, "%s%s", i ? " " : "", option->names[i]);
}

static void put_command_words(CuBuffer *out, const CuCommand *program) {
    for (size_t i = 0; program->commands && program->commands[i]; i++)
        cu_printf(out, "%s%s", i ? " " : "", program->commands[i]->name);
}

static void put_bash_option(CuBuffer *out, const CuCommand *program, const CuOption *option) {
    (void)program;
    cu_printf(out, "    flags+=' --%s'\n", option->name);
    if (!option->value_name)
        return;
    cu_printf(out, "    [[ $3 == --%s ]] && { COMPREPLY=($(compgen -W '", option->name);
    put_choices(out, option);
    cu_puts(out, "' -- \"$2\")); return 0; }\n");
}

static void put_zsh_option(CuBuffer *out, const CuCommand *program, const CuOption *option) {
    (void)program;
    cu_printf(out, "  '*--%s%s[", option->name, option->value_name ? "=" : "");
    for (const char *at = option->help; *at; at++)
        cu_printf(out, *at == '\'' ? "'\\'%c" : strchr("[]:", *at) ? "\\%c" : "%c", *at);
    cu_putc(out, ']');
    if (option->value_name) {
        cu_puts(out, takes_path(option) ? ":path:_files" : ":value:(");
        put_choices(out, option);
        cu_puts(out, takes_path(option) ? "" : ")");
    }
    cu_puts(out, "' \\\n");
}

static void put_fish_option(CuBuffer *out, const CuCommand *program, const CuOption *option) {
    cu_printf(out, "complete -c %s -l %s -d '", program->name, option->name);
    put_escaped(out, option->help, "'\\", "\\");
    cu_printf(out, "'%s -a '", takes_path(option) ? " -r" : option->value_name ? " -x" : "");
    put_choices(out, option);
    cu_puts(out, "'\n");
}

/* In `head` and `tail`, % stands for the program's name and @ for the words of its commands. */
static const struct Shell {
    const char *head;
    void (*put_option)(CuBuffer *out, const CuCommand *program, const CuOption *option);
    const char *tail;
} shells[] = {
    [CU_DESCRIBE_BASH] = {"_%() {\n    local flags=\n", put_bash_option,
                          "    [[ $2 == -* ]] || flags='@'\n"
                          "    COMPREPLY=($(compgen -W \"$flags\" -- \"$2\"))\n"
                          "    return 0\n}\ncomplete -o default -F _% %\n"},
    [CU_DESCRIBE_ZSH] = {"#compdef %\n_arguments \\\n", put_zsh_option,
                         "  '*: :{_alternative \"commands:command:(@)\" files:file:_files}'\n"},
    [CU_DESCRIBE_FISH] = {"complete -c % -a '@'\n", put_fish_option, ""},
};

static void put_template(CuBuffer *out, const CuCommand *program, const char *text) {
    for (; *text; text++)
        if (*text == '%')
            cu_puts(out, program->name);
        else if (*text == '@')
            put_command_words(out, program);
        else
            cu_putc(out, *text);
}

void cu_put_description(CuBuffer *out, const CuCommand *program, unsigned form) {
    CuArena arena = {0};
    Groups groups = groups_of(&arena, program, true);
    if (form == CU_DESCRIBE_MAN) {
        put_man(out, &arena, &groups);
    } else {
        put_template(out, program, shells[form].head);
        for (size_t i = 0; i < groups.count; i++)
            for (size_t j = 0; j < groups.items[i]->count; j++)
                shells[form].put_option(out, program, &groups.items[i]->options[j]);
        put_template(out, program, shells[form].tail);
    }
    cu_arena_free(&arena);
}
