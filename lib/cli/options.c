#include "options.h"

#include "base/number.h"

#include <inttypes.h>

static const char *const descriptions[] = {"bash", "zsh", "fish", "man", NULL};

static const CuOption common_options[] = {
    CU_OPTION("quiet", NULL, CuCommonSettings, quiet, "Print errors, and no notes."),
    CU_OPTION("verbose", NULL, CuCommonSettings, verbose,
              "Say more on stderr; also -v, and -vv or -vvv for yet more."),
    CU_OPTION("trace", NULL, CuCommonSettings, trace, NULL), /* cu-profiler's name for -vvv */
    CU_OPTION("help", NULL, CuCommonSettings, help, "Print this help; also -h."),
};
const CuOptionGroup cu_common_options =
    CU_OPTION_GROUP("Common options", CuCommonSettings, common_options);

static const CuOption about_options[] = {
    CU_CHOICE("completions", "SHELL", CuCommonSettings, describe, descriptions,
              "Print a completion script, or the flags for a man page."),
    CU_OPTION("version", NULL, CuCommonSettings, version, "Print the version; also -V."),
};
const CuOptionGroup cu_about_options =
    CU_OPTION_GROUP("About the program", CuCommonSettings, about_options);

void *cu_settings(const CuInvocation *invocation, const CuOptionGroup *group) {
    for (size_t i = 0; i < CU_MAX_OPTION_GROUPS; i++)
        if (invocation->command->groups[i] == group)
            return invocation->settings[i];
    return NULL;
}

static const CuOption *find_option(const CuOptionGroup *group, CuText name) {
    for (size_t i = 0; group && i < group->count; i++)
        if (cu_is(name, group->options[i].name))
            return &group->options[i];
    return NULL;
}

static const CuOption *find_in_command(const CuCommand *command, CuText name, size_t *group) {
    const CuOption *option = NULL;
    if (cu_has_word(cu_text(command->without), name))
        return NULL;
    for (*group = 0; *group < CU_MAX_OPTION_GROUPS; ++*group)
        if ((option = find_option(command->groups[*group], name)))
            break;
    return option;
}

const CuOption *cu_command_option(const CuCommand *command, CuText name) {
    return find_in_command(command, name, &(size_t){0});
}

static const CuOption *find_common_option(CuText name) {
    const CuOption *option = find_option(&cu_common_options, name);
    return option ? option : find_option(&cu_about_options, name);
}

bool cu_lists_option(const CuCommand *program, const CuCommand *command, const CuOption *option) {
    CuText name = cu_text(option->name);
    return option->help && (option == cu_command_option(command, name) ||
                            option == find_option(&cu_common_options, name) ||
                            (option == find_option(&cu_about_options, name) && command == program));
}

/* Whether the flag takes a value, in the program or in any of its commands. */
static bool takes_value(const CuCommand *program, CuText name) {
    size_t group = 0;
    const CuOption *option = find_in_command(program, name, &group);
    for (size_t i = 0; !option && program->commands && program->commands[i]; i++)
        option = find_in_command(program->commands[i], name, &group);
    return option && option->value_name;
}

/* Every command that has the flag, as in "`cu-ci run`, `cu-ci ci`". Absent when none has. */
static CuText commands_with(CuArena *arena, const CuCommand *program, CuText name) {
    size_t group = 0;
    CuText list = {0};
    for (size_t i = 0; program->commands && program->commands[i]; i++)
        if (find_in_command(program->commands[i], name, &group))
            list =
                cu_listed(arena, list,
                          cu_format(arena, "`%s %s`", program->name, program->commands[i]->name));
    if (!list.length && find_in_command(program, name, &group))
        return cu_format(arena, "`%s` with no command", program->name);
    return list;
}

static bool is_flag(const char *argument) {
    return argument[0] == '-' && argument[1];
}

/* The index of the first operand from `at` on, or argc. */
static int next_operand(const CuCommand *program, int argc, char **argv, int at) {
    for (; at < argc && is_flag(argv[at]); at++) {
        CuText name = cu_text(argv[at]);
        if (cu_is(name, "--"))
            return argc;
        if (cu_take(&name, "--") && takes_value(program, name))
            at++;
    }
    return at < argc ? at : argc;
}

/* Sets `words` to how many operands the command's name takes up. */
static const CuCommand *pick_command(const CuCommand *program, int argc, char **argv, int from,
                                     size_t *words) {
    for (size_t i = 0; program->commands && program->commands[i]; i++) {
        CuText name = cu_text(program->commands[i]->name);
        int at = from;
        bool fits = true;
        for (*words = 0; fits && name.length; ++*words, at++) {
            at = next_operand(program, argc, argv, at);
            fits = at < argc && cu_is(cu_take_word(&name), argv[at]);
        }
        if (fits)
            return program->commands[i];
    }
    *words = 0;
    return program;
}

static bool refuse_flag(const CuCommand *program, CuInvocation *invocation, CuText name) {
    const char *owner = commands_with(invocation->arena, program, name).data;
    if (!owner && program->owner_of)
        owner = program->owner_of(name);
    if (owner)
        return cu_fail(invocation->context, CU_EXIT_USAGE, "--%.*s is a flag of %s: give it there",
                       CU_SHOW(name), owner);
    enum { MOST_TYPOS = 3 };
    CuNearest nearest = {.wanted = name};
    cu_offer_name(&nearest, CU_TEXT("help"));
    for (const CuOptionGroup *const *group = invocation->command->groups;
         group < invocation->command->groups + CU_MAX_OPTION_GROUPS && *group; group++)
        for (size_t i = 0; i < (*group)->count; i++)
            if ((*group)->title &&
                cu_command_option(invocation->command, cu_text((*group)->options[i].name)))
                cu_offer_name(&nearest, cu_text((*group)->options[i].name));
    return cu_fail(invocation->context, CU_EXIT_USAGE, "unknown flag --%.*s; try --%s",
                   CU_SHOW(name), nearest.distance <= MOST_TYPOS ? nearest.name.data : "help");
}

static bool set_option(CuInvocation *invocation, const CuOption *option, char *settings,
                       CuText value) {
    void *member = settings + option->offset;
    CuArena *arena = invocation->arena;
    const char *expected = NULL;
    if (option->kind == CU_KIND_LIST) {
        *CU_APPEND(arena, *(CuTexts *)member) = value;
    } else if (option->kind == CU_KIND_MAP) {
        CuPair pair = {.value = value};
        pair.key = cu_copy(arena, cu_take_until(&pair.value, '='));
        *CU_APPEND(arena, *(CuPairs *)member) = pair;
        expected = pair.key.length && pair.value.length ? NULL : option->value_name;
    } else if (option->kind == CU_KIND_UINT && !option->value_name) {
        ++*(uint64_t *)member;
    } else {
        expected = cu_assign(arena, option->kind, option->names, member, value);
    }
    return !expected || cu_fail(invocation->context, CU_EXIT_USAGE, "--%s must be %s, not `%.*s`",
                                option->name, expected, CU_SHOW(value));
}

static bool parse_letters(CuContext *context, const char *argument, CuCommonSettings *common) {
    if (argument[1 + strspn(argument + 1, "hVvq")])
        return cu_fail(context, CU_EXIT_USAGE, "unknown flag %s; try --help", argument);
    for (const char *letter = argument + 1; *letter; letter++) {
        common->help |= *letter == 'h';
        common->version |= *letter == 'V';
        common->quiet |= *letter == 'q';
        if (*letter == 'v')
            common->verbose++;
    }
    return true;
}

/* Moves `at` past a value that is an argument of its own. */
static bool parse_flag(const CuCommand *program, char **argv, int *at, CuInvocation *invocation,
                       CuCommonSettings *common) {
    CuText value = cu_text(argv[*at] + 2);
    bool attached = cu_contains(value, "=");
    CuText name = cu_take_until(&value, '=');
    size_t group = 0;
    const CuOption *option = find_in_command(invocation->command, name, &group);
    void *settings = option ? invocation->settings[group] : common;
    if (!option && !(option = find_common_option(name)))
        return refuse_flag(program, invocation, name);
    if (!attached && option->value_name &&
        (!argv[*at + 1] || cu_starts(cu_text(argv[*at + 1]), "--")))
        return cu_fail(invocation->context, CU_EXIT_USAGE, "--%s needs a value: --%s %s",
                       option->name, option->name, option->value_name);
    if (!attached)
        value = option->value_name ? cu_text(argv[++*at]) : CU_TEXT("true");
    return set_option(invocation, option, settings, value);
}

bool cu_parse_command_line(const CuCommand *program, int argc, char **argv,
                           CuInvocation *invocation, CuCommonSettings *common) {
    int first = next_operand(program, argc, argv, 1);
    common->help = program->commands && first < argc && strcmp(argv[first], "help") == 0;
    size_t words = 0;
    invocation->argv0 = argv[0];
    invocation->command = pick_command(program, argc, argv, common->help ? first + 1 : 1, &words);
    for (size_t i = 0; i < CU_MAX_OPTION_GROUPS && invocation->command->groups[i]; i++)
        invocation->settings[i] =
            cu_arena_array(invocation->arena, 1, invocation->command->groups[i]->size);
    bool flags = true;
    bool ok = true;
    for (int at = 1; ok && at < argc; at++) {
        bool flag = flags && is_flag(argv[at]);
        if (flag && strcmp(argv[at], "--") == 0)
            flags = false;
        else if (flag && argv[at][1] == '-')
            ok = parse_flag(program, argv, &at, invocation, common);
        else if (flag)
            ok = parse_letters(invocation->context, argv[at], common);
        else if (words)
            words--;
        else
            *CU_APPEND(invocation->arena, invocation->operands) = cu_text(argv[at]);
    }
    return ok &&
           (!common->quiet || !(common->verbose || common->trace) ||
            cu_fail(invocation->context, CU_EXIT_USAGE, "--quiet cannot go with -v or --trace"));
}

static CuText scalar_text(CuArena *arena, const CuOption *option, const void *member) {
    switch (option->kind) {
    case CU_KIND_TEXT:
        return *(const CuText *)member;
    case CU_KIND_ENUM:
        return cu_text(cu_enum_name(option->names, *(const unsigned *)member));
    case CU_KIND_BOOL:
    case CU_KIND_SWITCH:
        return cu_text(*(const bool *)member ? "true" : "false");
    case CU_KIND_DOUBLE:
    case CU_KIND_REAL:
        return cu_format(arena, "%.17g", *(const double *)member);
    default:
        return cu_format(arena, "%" PRIu64, *(const uint64_t *)member);
    }
}

static void restate(CuArena *arena, const CuOption *option, CuText value, CuTexts *arguments) {
    CuText flag = cu_format(arena, "--%s=%.*s", option->name, CU_SHOW(value));
    *CU_APPEND(arena, *arguments) = flag;
}

void cu_restate_options(CuArena *arena, const CuOptionGroup *group, const void *settings,
                        CuTexts *arguments) {
    for (const CuOption *option = group->options; option < group->options + group->count;
         option++) {
        const void *member = (const char *)settings + option->offset;
        if (option->kind == CU_KIND_LIST) {
            CU_EACH (const CuText, item, *(const CuTexts *)member)
                restate(arena, option, *item, arguments);
        } else if (option->kind == CU_KIND_MAP) {
            CU_EACH (const CuPair, pair, *(const CuPairs *)member)
                restate(arena, option, cu_format(arena, "%s=%s", pair->key.data, pair->value.data),
                        arguments);
        } else if (!cu_is_unset(&(CuField){.kind = option->kind}, member)) {
            restate(arena, option, scalar_text(arena, option, member), arguments);
        }
    }
}
