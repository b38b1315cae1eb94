#include "usage.h"

#include "base/figures.h"
#include "completions.h"

enum { COMMAND_COLUMN = 20, FLAG_COLUMN = 32 };

static void add_groups(CuArena *arena, CuOptionGroups *groups, const CuCommand *command) {
    for (size_t i = 0; i < CU_MAX_OPTION_GROUPS && command->groups[i]; i++) {
        bool known = !command->groups[i]->title;
        for (size_t j = 0; j < groups->count; j++)
            known |= groups->items[j] == command->groups[i];
        if (!known)
            *CU_APPEND(arena, *groups) = command->groups[i];
    }
}

static CuOptionGroups groups_of(CuArena *arena, const CuCommand *command, bool with_commands) {
    CuOptionGroups groups = {0};
    add_groups(arena, &groups, command);
    for (size_t i = 0; with_commands && command->commands && command->commands[i]; i++)
        add_groups(arena, &groups, command->commands[i]);
    *CU_APPEND(arena, groups) = &cu_common_options;
    *CU_APPEND(arena, groups) = &cu_about_options;
    return groups;
}

static CuText full_help(CuArena *arena, const CuOption *option) {
    bool repeats = option->kind == CU_KIND_LIST || option->kind == CU_KIND_MAP;
    CuText choices =
        option->names ? cu_format(arena, " One of %s.", cu_enum_choices(arena, option->names).data)
                      : CU_TEXT("");
    return cu_format(arena, "%s%s%s", option->help, choices.data, repeats ? " May repeat." : "");
}

static void put_entry(CuBuffer *out, size_t column, CuText term, CuText help) {
    size_t start = out->length;
    if (term.length + 4 > column) {
        cu_printf(out, "  %s\n", term.data);
        cu_put_wrapped(out, column, help);
        return;
    }
    cu_put_wrapped(out, column, help);
    memcpy(out->data + start + 2, term.data, term.length);
}

static CuText first_sentence(const char *text) {
    const char *stop = strstr(text, ". ");
    if (stop)
        return cu_span(text, stop + 1);
    return cu_text(text);
}

/* A program that runs one of its commands by default leaves its flags to that command's help. */
static bool has_flags_of_a_command(const CuCommand *program) {
    for (size_t i = 0; program->commands && program->commands[i]; i++)
        if (!memcmp((const void *)program->groups, (const void *)program->commands[i]->groups,
                    sizeof program->groups))
            return true;
    return false;
}

static void put_option(CuBuffer *out, CuArena *arena, const CuOption *option) {
    put_entry(
        out, FLAG_COLUMN,
        cu_format(arena, "--%s %s", option->name, option->value_name ? option->value_name : ""),
        full_help(arena, option));
}

static void put_usual_options(CuBuffer *out, CuArena *arena, const CuCommand *command) {
    CuText names = cu_text(command->usual);
    cu_puts(out, names.length ? "\nThe usual options:\n" : "");
    while (names.length)
        put_option(out, arena, cu_command_option(command, cu_take_word(&names)));
}

static bool takes_first_unlisted(const CuCommand *command, const CuOptionGroup *group) {
    for (size_t i = 0; i < group->count; i++)
        if (!group->options[i].help)
            return cu_command_option(command, cu_text(group->options[i].name)) != NULL;
    return false;
}

static void put_group(CuBuffer *out, CuArena *arena, const CuCommand *program,
                      const CuCommand *command, const CuOptionGroup *group) {
    size_t start = out->length;
    for (const CuOption *option = group->options; option < group->options + group->count;
         option++) {
        if (!cu_lists_option(program, command, option) ||
            cu_has_word(cu_text(command->usual), cu_text(option->name)))
            continue;
        if (out->length == start)
            cu_printf(out, "\n%s:\n", group->title);
        put_option(out, arena, option);
    }
    if (group->footnote && takes_first_unlisted(command, group))
        cu_put_wrapped(out, 2, cu_text(group->footnote));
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
        put_entry(out, COMMAND_COLUMN, cu_text(command->commands[i]->name),
                  first_sentence(command->commands[i]->summary));
    CuOptionGroups groups = {0};
    if (has_flags_of_a_command(command))
        cu_printf(out, "\n`%s COMMAND --help` lists a command's options.", program->name);
    else
        groups = groups_of(&arena, command, false);
    put_usual_options(out, &arena, command);
    for (size_t i = 0; i < groups.count; i++)
        put_group(out, &arena, program, command, groups.items[i]);
    cu_printf(out, "\nSee %s(1).\n", program->name);
    cu_arena_free(&arena);
}

static void put_roff(CuBuffer *out, const char *text) {
    for (; *text; text++)
        cu_printf(out, *text == '-' ? "\\%c" : "%c", *text);
}

static bool lists_any(const CuCommand *program, const CuCommand *command,
                      const CuOptionGroup *group) {
    for (size_t i = 0; i < group->count; i++)
        if (cu_lists_option(program, command, &group->options[i]))
            return true;
    return false;
}

/* The commands that take some of the group, or those of them that lack the flag `lacked`. */
static void put_commands(CuBuffer *out, const CuCommand *program, const CuOptionGroup *group,
                         const CuOption *lacked) {
    const char *lead = lacked ? "Not for\n" : "Commands that take these:\n";
    size_t count = 0;
    if (group == &cu_common_options)
        return;
    for (const CuCommand *const *command = program->commands; command && *command; command++)
        if (lists_any(program, *command, group) &&
            !(lacked && cu_lists_option(program, *command, lacked)))
            cu_printf(out, "%s\\fB%s\\fR", count++ ? ",\n" : lead, (*command)->name);
    cu_puts(out, count ? ".\n" : "");
}

static void put_man(CuBuffer *out, CuArena *arena, const CuCommand *program,
                    const CuOptionGroups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        const CuOptionGroup *group = groups->items[i];
        cu_printf(out, ".SS %s\n", group->title);
        put_commands(out, program, group, NULL);
        for (const CuOption *option = group->options; option < group->options + group->count;
             option++) {
            if (!option->help)
                continue;
            cu_puts(out, ".TP\n\\fB\\-\\-");
            put_roff(out, option->name);
            cu_printf(out, option->value_name ? "\\fR \\fI%s\\fR\n" : "\\fR%.0s\n",
                      option->value_name ? option->value_name : "");
            put_roff(out, full_help(arena, option).data);
            cu_putc(out, '\n');
            put_commands(out, program, group, option);
        }
        if (group->footnote) {
            cu_puts(out, ".PP\n");
            put_roff(out, group->footnote);
            cu_putc(out, '\n');
        }
    }
}

void cu_put_description(CuBuffer *out, const CuCommand *program, unsigned form) {
    CuArena arena = {0};
    CuOptionGroups groups = groups_of(&arena, program, true);
    if (form == CU_DESCRIBE_MAN)
        put_man(out, &arena, program, &groups);
    else
        cu_put_completions(out, program, &groups, form);
    cu_arena_free(&arena);
}
