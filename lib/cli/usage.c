#include "usage.h"

#include "base/figures.h"
#include "completions.h"

enum { HELP_COLUMN = 32 };

static void add_groups(CuArena *arena, CuOptionGroups *groups, const CuCommand *command) {
    for (size_t i = 0; i < CU_MAX_OPTION_GROUPS && command->groups[i]; i++) {
        bool known = false;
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
    CuOptionGroups groups = groups_of(&arena, command, false);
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

static void put_roff(CuBuffer *out, const char *text) {
    for (; *text; text++)
        cu_printf(out, *text == '-' ? "\\%c" : "%c", *text);
}

static void put_man(CuBuffer *out, CuArena *arena, const CuOptionGroups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        const CuOptionGroup *group = groups->items[i];
        cu_printf(out, ".SS %s\n", group->title);
        for (const CuOption *option = group->options; option < group->options + group->count;
             option++) {
            cu_puts(out, ".TP\n\\fB\\-\\-");
            put_roff(out, option->name);
            cu_printf(out, option->value_name ? "\\fR \\fI%s\\fR\n" : "\\fR%.0s\n",
                      option->value_name ? option->value_name : "");
            put_roff(out, full_help(arena, option).data);
            cu_putc(out, '\n');
        }
    }
}

void cu_put_description(CuBuffer *out, const CuCommand *program, unsigned form) {
    CuArena arena = {0};
    CuOptionGroups groups = groups_of(&arena, program, true);
    if (form == CU_DESCRIBE_MAN)
        put_man(out, &arena, &groups);
    else
        cu_put_completions(out, program, &groups, form);
    cu_arena_free(&arena);
}
